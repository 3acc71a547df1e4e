// The page's end of the line to the audio thread. It gathers a frame's commands into one message, and holds them while
// the context is locked or interrupted.
import type { CFunction } from "../generated/api.js";
import { toArray, type Vec3 } from "./abi.js";
import type { Ref } from "./binding.js";
import type { Instance } from "./instance.js";
import type { Command, Frame, Report } from "./protocol.js";

/** Milliseconds after which a short sound that could not be sent is too late to play. */
const staleAfter = 300;
/** The same for one that the unlocking gesture made, since a device can be slow to start. */
const staleAfterWaking = 2000;
/** Milliseconds that commands wait for an update before they are sent without one. */
const longestWait = 200;

export interface Sending {
  /** While held, a later command with the same key replaces this one. */
  key?: string;
  /** It is dropped if it goes stale while held. */
  isFleeting?: boolean;
}

/** A plain copy, since a game may change or reuse its vectors before the frame is sent. Bytes are our own. */
function snapshot(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (ArrayBuffer.isView(value)) return value instanceof Uint8Array ? value : structuredClone(value);
  if (Array.isArray(value)) return value.map(snapshot);
  if ("z" in value) return toArray(value as Vec3);
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, snapshot(member)]));
}

/** A copy with room for as much again, and `more`. */
function doubled<T extends Uint8Array | Float64Array>(array: T, Kind: new (length: number) => T, more: number): T {
  const larger = new Kind(2 * array.length + more);
  larger.set(array);
  return larger;
}

export class Link {
  onEnded: (id: number) => void = () => undefined;
  readonly #outbox = new Map<string | number, { command: Command; expires: number }>();
  /** As a frame has them, and where in that each voice that has moved is. */
  #positions = new Float64Array();
  readonly #moved = new Map<number, number>();
  #contacts = new Uint8Array();
  #contactCount = 0;
  #contactSize = 0;
  readonly #questions = new Map<number, { resolve: (value: never) => void; reject: (error: Error) => void }>();
  #serial = 0;
  /** When what has been gathered is sent, if no update comes first. */
  #due?: number;
  /** It is left running through updates, since setting one for each frame costs as much as mixing several voices. */
  #timer?: ReturnType<typeof setTimeout>;
  #isClosed = false;
  #wasHeld = false;
  #isWaking = false;

  constructor(
    readonly node: AudioWorkletNode,
    readonly local: Instance,
    private readonly isOffline: boolean,
  ) {}

  get #isHeld(): boolean {
    return !this.isOffline && this.node.context.state !== "running";
  }

  newRef(): Ref {
    return { id: ++this.#serial };
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** A gesture has asked the context to start, and this frame's sounds are the answer to it. */
  wake(): void {
    this.#isWaking = true;
    this.#flushSoon();
  }

  /** Runs it here first, which throws knell's own message for a wrong argument, and then sends it. */
  both(command: Command, sending?: Sending): void {
    this.local.run(command);
    this.send(command, sending);
  }

  send(command: Command, { key, isFleeting }: Sending = {}): void {
    if (this.#isClosed) return;
    this.#wasHeld ||= this.#isHeld;
    const slot = key && this.#isHeld ? key : ++this.#serial;
    this.#outbox.delete(slot);
    const expires = isFleeting ? performance.now() + (this.#isWaking ? staleAfterWaking : staleAfter) : Infinity;
    this.#outbox.set(slot, { command: { ...command, values: command.values.map(snapshot) }, expires });
    this.#flushSoon();
  }

  /** One that comes while the context is held would be too late to hear. */
  touch(contact: object): void {
    const bytes = this.local.binding.pack("knell_contact", contact, "contact");
    if (this.#isHeld || this.#isClosed) return;
    const at = this.#contactCount++ * (this.#contactSize = bytes.length);
    if (at === this.#contacts.length) this.#contacts = doubled(this.#contacts, Uint8Array, bytes.length);
    this.#contacts.set(bytes, at);
    this.#flushSoon();
  }

  move(voice: Ref, position: Vec3): void {
    const point = "x" in position ? toArray(position) : position;
    if (typeof point[2] !== "number") throw new TypeError("position should be three numbers");
    const at = this.#moved.get(voice.id) ?? 4 * this.#moved.size;
    this.#moved.set(voice.id, at);
    if (at === this.#positions.length) this.#positions = doubled(this.#positions, Float64Array, 4);
    this.#positions[at] = voice.id;
    for (let axis = 0; axis < 3; axis++) this.#positions[at + 1 + axis] = point[axis];
    this.#flushSoon();
  }

  /** The answer is as of the next update. */
  ask<T>(name: CFunction, ...values: unknown[]): Promise<T> {
    if (this.#isClosed) return Promise.reject(new Error("knell is closed"));
    const question = ++this.#serial;
    this.send({ name, values, question });
    return new Promise<T>((resolve, reject) => this.#questions.set(question, { resolve, reject }));
  }

  flush(seconds: number): void {
    this.#due = undefined;
    this.#isWaking = false;
    if (this.#wasHeld || this.#isHeld) this.#dropStale();
    this.#wasHeld = this.#isHeld;
    const count = this.#contactCount;
    const contacts = count > 0 ? { bytes: this.#contacts.slice(0, count * this.#contactSize), count } : undefined;
    this.#contactCount = 0;
    if (this.#isHeld || this.#isClosed) return;
    const positions = this.#positions.slice(0, 4 * this.#moved.size);
    const commands = Array.from(this.#outbox.values(), ({ command }) => command);
    this.#outbox.clear();
    this.#moved.clear();
    const large = commands.flatMap<ArrayBufferView>(({ clip, values }) => clip?.channels ?? values.filter((value) => value instanceof Uint8Array));
    this.node.port.postMessage({ seconds, commands, positions, contacts } satisfies Frame, large.map(({ buffer }) => buffer));
  }

  receive({ ended, answers }: Report): void {
    for (const id of ended) this.onEnded(id);
    for (const { question, value, error } of answers) {
      const asker = this.#questions.get(question);
      this.#questions.delete(question);
      if (error === undefined) asker?.resolve(value as never);
      else asker?.reject(new Error(error));
    }
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#timer);
    this.#outbox.clear();
    for (const { reject } of this.#questions.values()) reject(new Error("knell is closed"));
    this.#questions.clear();
    this.node.port.postMessage(null);
    this.node.port.onmessage = null;
    this.node.disconnect();
  }

  #flushSoon(): void {
    this.#due ??= performance.now() + longestWait;
    this.#timer ??= setTimeout(() => this.#flushIfDue(), this.#due - performance.now());
  }

  #flushIfDue(): void {
    this.#timer = undefined;
    if (this.#due === undefined) return;
    if (performance.now() < this.#due) this.#flushSoon();
    else this.flush(0);
  }

  #dropStale(): void {
    const now = performance.now();
    for (const [slot, { command, expires }] of this.#outbox) {
      if (now < expires) continue;
      this.#outbox.delete(slot);
      if (command.into) this.onEnded(command.into.id);
    }
  }
}
