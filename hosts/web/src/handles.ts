// What a game holds on to: voices, buses and the pieces of its level.
import type { CFunction, Cone, Ducking, VoiceInfo } from "../generated/api.js";
import { toArray, type Vec3 } from "./abi.js";
import type { Ref } from "./binding.js";
import type { Link } from "./link.js";
import { levelMesh, silence } from "./protocol.js";

/** Waits, to the sample, for another voice's next beat, bar or end. */
export interface When {
  at: "nextBeat" | "nextBar" | "nextEnd";
  of: Voice;
}

export const whenOf = (when?: When | null): object | null => (when ? { at: when.at, of: when.of.ref } : null);

/** One playing of a sound. Once it has ended, calls ignore it. Fades are in seconds. */
export class Voice {
  /** True from `play()` until it ends: while it waits, is paused, is inaudible or fades out, too. */
  playing = true;
  /** Settles when it ends, for whatever reason. */
  readonly ended: Promise<void>;
  /** @internal */
  end!: () => void;

  /** @internal */
  constructor(
    private readonly link: Link,
    /** @internal */ readonly ref: Ref,
  ) {
    this.ended = new Promise((resolve) => {
      this.end = (): void => {
        this.playing = false;
        resolve();
      };
    });
  }

  stop(fade = 0, when?: When): void {
    this.#call("knell_voice_stop_at", fade, whenOf(when));
  }
  /** Ends its repeats and leaves its loops, plays what is left, and starts its release layers. */
  release(when?: When): void {
    this.#call("knell_voice_release", whenOf(when));
  }
  /** For this voice alone. */
  setParameter(name: string, value: number, seconds = 0, when?: When): void {
    this.#call("knell_voice_set_parameter", name, value, seconds, whenOf(when));
  }
  pause(): void {
    this.#call("knell_voice_pause");
  }
  resume(): void {
    this.#call("knell_voice_resume");
  }
  seek(seconds: number): void {
    this.#call("knell_voice_seek", seconds);
  }
  setVolume(gain: number, fade = 0): void {
    this.#call("knell_voice_set_volume", gain, fade);
  }
  setPitch(pitch: number, fade = 0): void {
    this.#call("knell_voice_set_pitch", pitch, fade);
  }
  setPan(pan: number, fade = 0): void {
    this.#call("knell_voice_set_pan", pan, fade);
  }
  /** Moves a voice that was played with a position. */
  setPosition(position: Vec3): void {
    if (this.playing) this.link.move(this.ref, position);
  }
  /** Null works it out from how the position moves. */
  setVelocity(velocity: Vec3 | null): void {
    this.#call("knell_voice_set_velocity", velocity);
  }
  setCone(cone: Partial<Cone> | null): void {
    this.#call("knell_voice_set_cone", cone);
  }
  /** Its time, its parameters, the gain of every stage, and `why` it is as quiet as it is. */
  info(): Promise<VoiceInfo> {
    return this.link.ask("knell_voice_get_info", this.ref);
  }

  #call(name: CFunction, ...values: unknown[]): void {
    if (this.playing) this.link.both({ name, values: [this.ref, ...values] }, keyOf(name, this.ref.id, values));
  }
}

/** A category of sounds, such as "music" or "voice/radio". Fades are in seconds. */
export class Bus {
  /** @internal */
  constructor(
    private readonly link: Link,
    readonly name: string,
  ) {}

  setVolume(gain: number, fade = 0): void {
    this.#call("knell_category_set_volume", gain, fade);
  }
  /** The player's own setting, which multiplies the game's. */
  setPlayerVolume(gain: number): void {
    this.#call("knell_category_set_player_volume", gain);
  }
  setMuted(muted: boolean): void {
    this.#call("knell_category_set_muted", muted);
  }
  setPitch(pitch: number, fade = 0): void {
    this.#call("knell_category_set_pitch", pitch, fade);
  }
  setLowPass(hertz: number | null, fade = 0): void {
    this.#call("knell_category_set_low_pass", hertz, fade);
  }
  setDucking(ducking: Partial<Ducking>): void {
    this.link.both({ name: "knell_category_set_ducking", values: [this.name, ducking] });
  }
  stop(fade = 0): void {
    this.link.both({ name: "knell_category_stop", values: [this.name, fade] });
  }
  pause(): void {
    this.#call("knell_category_pause");
  }
  resume(): void {
    this.#call("knell_category_resume");
  }
  /** Its recent output, as amplitudes. */
  level(): Promise<{ peak: number; rms: number }> {
    return this.link.ask("knell_category_get_level", this.name);
  }

  #call(name: CFunction, ...values: unknown[]): void {
    this.link.both({ name, values: [this.name, ...values] }, keyOf(name, this.name, values));
  }
}

/** The latest call of one name on one subject is all that counts. A first value that is text names a parameter. */
export function keyOf(name: CFunction, subject: number | string, values: unknown[] = []): { key: string } {
  return { key: `${name} ${subject} ${typeof values[0] === "string" ? values[0] : ""}` };
}

export type Rotation = ArrayLike<number> | { x: number; y: number; z: number; w: number };

/** A rigid part of the level. */
export class Piece {
  removed = false;
  #placement = "";

  /** @internal */
  constructor(
    private readonly link: Link,
    private readonly ref: Ref,
  ) {}

  /** Turns it about its own origin by a quaternion, then moves it. Where it is already costs nothing. */
  move(to: Vec3, turn: Rotation = [0, 0, 0, 1]): void {
    const position = toArray(to);
    const rotation = "w" in turn ? [turn.x, turn.y, turn.z, turn.w] : Array.from(turn);
    const placement = [position, rotation].join();
    if (this.removed || placement === this.#placement) return;
    this.link.both({ name: "knell_mesh_move", values: [levelMesh, this.ref, { position, rotation }] }, keyOf("knell_mesh_move", this.ref.id));
    this.#placement = placement;
  }

  remove(): void {
    if (this.removed) return;
    this.removed = true;
    this.link.both({ name: "knell_mesh_remove", values: [levelMesh, this.ref], frees: this.ref });
  }
}

/** What sound meets. A sound that is played with a piece's `body` is not muffled by it. */
export class Level {
  #isInUse = false;

  /** @internal */
  constructor(private readonly link: Link) {}

  /** Solid. */
  addBox(min: Vec3, max: Vec3, material = "default", body = 0): Piece {
    const into = this.link.newRef();
    this.link.both({ name: "knell_mesh_add_box", values: [levelMesh, min, max, material, body], into });
    return this.#piece(into);
  }

  /** `vertices` has x, y and z in turn, and `indices` three for each triangle. One material for all, or one for each. */
  addTriangles(vertices: ArrayLike<number>, indices: ArrayLike<number>, material: string | string[] = "default", body = 0): Piece {
    if (vertices.length % 3 !== 0 || indices.length % 3 !== 0) throw new RangeError("vertices and indices should come in threes");
    const into = this.link.newRef();
    const materials = [material].flat();
    const points = [Float32Array.from(vertices), vertices.length / 3];
    const triangles = [Uint32Array.from(indices), indices.length / 3];
    const { binding } = this.link.local;
    binding.call("knell_mesh_add_triangles", [levelMesh, ...points, ...triangles, materials, materials.length, body], into);
    // The tree is built here, and the audio thread takes it over as it is.
    const size = binding.call("knell_mesh_export_piece", [levelMesh, into, null, 0]) as number;
    const address = binding.allocate(size);
    binding.call("knell_mesh_export_piece", [levelMesh, into, address, size]);
    const tree = binding.bytes.slice(address, address + size);
    binding.exports.free(address);
    this.link.send({ name: "knell_mesh_import_piece", values: [levelMesh, tree, size, binding.exports.free_callback(), body], into });
    return this.#piece(into);
  }

  #piece(ref: Ref): Piece {
    if (!this.#isInUse) {
      this.link.both({ name: "knell_set_geometry_mesh", values: [levelMesh] });
      this.#warmUp();
    }
    this.#isInUse = true;
    return new Piece(this.link, ref);
  }

  /** A browser compiles each function at its first call, for both threads, so the page runs the acoustics first. */
  #warmUp(): void {
    const { binding } = this.link.local;
    binding.call("knell_play", [silence, { position: [3, 0, -30], loop: true }]);
    for (let frame = 0; frame < 20; frame++) binding.call("knell_update", [1 / 60]);
  }
}
