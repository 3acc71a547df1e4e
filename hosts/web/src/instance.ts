// One copy of knell, with an engine and a level. The audio thread's plays. The page's never renders: it checks each call,
// synthesises, builds triangle trees and answers questions about the level, so that the other need not.
import { Binding, type Callbacks, type Ref } from "./binding.js";
import { type Clip, type Command, levelMesh } from "./protocol.js";

/** Where a sound file's text and audio come from, during the call that loads it. */
export interface Files {
  text(path: string): Uint8Array | undefined;
  /** The address of a sound for knell to take, or 0 to leave it to knell. */
  audio(name: string, isSynthesised: boolean): number;
}

export type Log = (level: number, message: string) => void;

const scratchSound: Ref = { id: -2 };

export class Instance {
  binding!: Binding;
  #files?: Files;
  readonly #clips = new Map<number, Clip>();
  #lastClip = 0;

  static async create(wasm: Uint8Array<ArrayBuffer>, settings: object, log: Log): Promise<Instance> {
    const instance = new Instance();
    const binding = (instance.binding = await Binding.create(wasm, instance.#callbacks(log)));
    binding.exports.use_page_files();
    binding.call("knell_engine_create", [{ ...settings, log: binding.exports.log_callback() }]);
    binding.call("knell_mesh_create", [], levelMesh);
    return instance;
  }

  run({ name, values, into, alsoInto, frees, clip, bundle }: Command): unknown {
    if (clip && into) return this.makeSound(clip, into);
    const call = (): unknown => this.binding.call(name, values, into, alsoInto);
    try {
      if (!bundle) return call();
      return this.withFiles({ text: (path) => bundle.texts.get(path), audio: (path) => this.#share(bundle.sounds.get(path)) }, call);
    } finally {
      if (frees) this.binding.forget(frees.id);
      bundle?.sounds.forEach((part) => this.destroy(part));
    }
  }

  destroy(sound: Ref): void {
    this.run({ name: "knell_sound_destroy", values: [sound], frees: sound });
  }

  withFiles<T>(files: Files | undefined, call: () => T): T {
    const outer = this.#files;
    this.#files = files;
    try {
      return call();
    } finally {
      this.#files = outer;
    }
  }

  /** Returns its address. A streamed clip stays in JavaScript, and is read as it plays. */
  makeSound(clip: Clip, into = scratchSound): number {
    const { rate, channels, storage } = clip;
    const { decode_callback, release_callback } = this.binding.exports;
    this.#clips.set(++this.#lastClip, clip);
    const decoder = { rate, storage, channels: channels.length, frames: channels[0].length, user: this.#lastClip };
    this.binding.call("knell_sound_from_decoder", [{ ...decoder, read: decode_callback(), release: release_callback() }], into);
    return Number(this.binding.handles.get(into.id));
  }

  #share(sound?: Ref): number {
    if (!sound) return 0;
    this.binding.call("knell_sound_with", [sound], scratchSound);
    return Number(this.binding.handles.get(scratchSound.id));
  }

  #callbacks(log: Log): Callbacks {
    const text = (path: number): Uint8Array | undefined => this.#files?.text(this.binding.string(path));
    return {
      log: (_: number, level: number, message: number) => log(level, this.binding.string(message)),
      fileSize: (path: number) => text(path)?.length ?? -1,
      readFile: (path: number, offset: bigint, to: number, count: number) => {
        this.binding.bytes.set(text(path)?.subarray(Number(offset), Number(offset) + count) ?? [], to);
        return 1;
      },
      loadAudio: (_: number, name: number, isSynthesised: number) =>
        this.#files?.audio(this.binding.string(name), isSynthesised !== 0) ?? 0,
      decode: (clip: number, first: bigint, to: number, frames: number) => {
        const channels = this.#clips.get(clip)?.channels ?? [];
        interleave(channels, Number(first), new Float32Array(this.binding.bytes.buffer, to, frames * channels.length));
        return 1;
      },
      releaseClip: (clip: number) => this.#clips.delete(clip),
    };
  }
}

export function interleave(channels: Float32Array[], first: number, to: Float32Array): void {
  for (let channel = 0; channel < channels.length; channel++) {
    const from = channels[channel];
    for (let i = channel, frame = first; i < to.length; i += channels.length) to[i] = from[frame++];
  }
}
