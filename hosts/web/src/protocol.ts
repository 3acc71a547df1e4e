// All that passes between the page and the audio thread.
import type { CFunction, Marker } from "../generated/api.js";
import type { Ref } from "./binding.js";

export const engineProcessor = "knell";
export const feedProcessor = "knell-feed";

export const levelMesh: Ref = { id: -1 };
export const accessHandle: Ref = { id: -3 };
/** What the page's engine plays, to check a play's options. */
export const silence: Ref = { id: -5 };
/** Bytes that the audio thread copies in one quantum. Into memory that it has never touched, that can take 0.6 ms. */
export const bytesInQuantum = 1 << 18;
/** The audio thread takes a clip of up to so many bytes whole, and reads a longer one as it plays. */
export const bytesInWholeClip = 1 << 20;
/** Half the engine's default, since here rays share a thread with the mix. */
export const liveRayBudget = 512;

/** Decoded or synthesised samples, a channel each. */
export interface Clip {
  rate: number;
  channels: Float32Array[];
  storage: "memory" | "stream";
}

/** All that a sound file or a mix leads to, by name. The call that is given it frees its sounds. */
export interface Bundle {
  texts: Map<string, Uint8Array>;
  sounds: Map<string, Ref>;
}

export interface Command {
  name: CFunction;
  values: unknown[];
  /** The handles that it makes. */
  into?: Ref;
  alsoInto?: Ref;
  /** The handle that it frees. */
  frees?: Ref;
  /** Numbers a call whose result the page waits for. */
  question?: number;
  /** Stands for the values of a call that makes a sound from a decoder. */
  clip?: Clip;
  bundle?: Bundle;
}

/** One update of the game. */
export interface Frame {
  seconds: number;
  commands: Command[];
  /** A voice's id, x, y and z, over and over: games move hundreds in a frame. */
  positions: Float64Array;
  /** `knell_contact`s end to end, since a heap of bodies makes thousands. */
  contacts?: { bytes: Uint8Array; count: number };
}

export interface Setup {
  key: number;
  wasm: Uint8Array<ArrayBuffer>;
  settings: object;
  /** With no deadline, nothing is done in slices. */
  isOffline: boolean;
}

export interface Report {
  ended: number[];
  markers: Marker[];
  answers: { question: number; value?: unknown; error?: string }[];
  log: { level: number; message: string }[];
}

export interface FeedSetup {
  key: number;
  live: Ref;
}
