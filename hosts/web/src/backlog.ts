// Spreads large commands over several quanta, so that the audio thread is never late. Those that need what a waiting one
// makes wait behind it; all others go ahead.
import type { Binding, Ref } from "./binding.js";
import { bytesInQuantum, type Command } from "./protocol.js";

/** Bytes. At this, knell uses a tree where it lies. */
const uploadAlignment = 64;

export class Backlog {
  readonly #waiting: Command[] = [];
  readonly #unmade = new Set<number>();
  /** The first command's bytes, as far as they are in the instance's memory. */
  #upload?: { address: number; copied: number };
  #allowance = bytesInQuantum;

  constructor(
    private readonly binding: Binding,
    private readonly run: (command: Command) => void,
    private readonly isUnhurried: boolean,
  ) {}

  isUnmade(id: number): boolean {
    return this.#unmade.has(id);
  }

  take(command: Command): void {
    this.#waiting.push(command);
    if (command.into) this.#unmade.add(command.into.id);
    if (this.#waiting.length === 1) this.#advance();
    else if (costOf(command) === 0 && !this.#needsUnmade([command.values, ...(command.bundle?.sounds.values() ?? [])])) this.#finish(this.#waiting.pop());
  }

  /** Once a quantum. */
  work(): void {
    this.#allowance = bytesInQuantum;
    this.#advance();
  }

  #needsUnmade(value: unknown): boolean {
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return false;
    return this.#unmade.has((value as Ref).id) || Object.values(value).some((member) => this.#needsUnmade(member));
  }

  #advance(): void {
    while (this.#waiting.length > 0) {
      const command = this.#waiting[0];
      const cost = costOf(command);
      if (this.isUnhurried) this.#allowance = Infinity;
      const bytes = uploadOf(command);
      if (bytes && !this.#uploadSome(command, bytes)) return;
      if (!bytes && cost > 0 && cost > this.#allowance && this.#allowance < bytesInQuantum) return;
      if (!bytes) this.#allowance -= cost;
      this.#finish(this.#waiting.shift());
    }
  }

  /** Once all is copied, the command has the address in place of the bytes, and the call takes them over. */
  #uploadSome(command: Command, bytes: Uint8Array): boolean {
    const upload = (this.#upload ??= { address: this.binding.allocate(bytes.length, uploadAlignment), copied: 0 });
    const slice = bytes.subarray(upload.copied, upload.copied + Math.max(0, Math.min(this.#allowance, bytes.length)));
    this.binding.bytes.set(slice, upload.address + upload.copied);
    upload.copied += slice.length;
    this.#allowance -= slice.length;
    if (upload.copied < bytes.length) return false;
    command.values = command.values.map((value) => (value === bytes ? upload.address : value));
    this.#upload = undefined;
    return true;
  }

  #finish(command?: Command): void {
    if (!command) return;
    if (command.into) this.#unmade.delete(command.into.id);
    this.run(command);
  }
}

const uploadOf = ({ values }: Command): Uint8Array | undefined => values.find((value) => value instanceof Uint8Array);

function costOf(command: Command): number {
  const { clip } = command;
  if (!clip) return uploadOf(command)?.length ?? 0;
  return Math.min(bytesInQuantum, clip.channels.length * clip.channels[0].byteLength);
}
