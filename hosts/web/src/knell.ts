// The package's entry: an engine in an AudioWorklet.
import type * as c from "../generated/api.js";
import { processorSource, wasmGzipBase64 } from "../generated/payload.js";
import type { Vec3 } from "./abi.js";
import { Bus, keyOf, Level, Voice, type When, whenOf } from "./handles.js";
import { Instance } from "./instance.js";
import { Link } from "./link.js";
import { Music } from "./music.js";
import { accessHandle, engineProcessor, liveRayBudget, type Report, type Setup, silence } from "./protocol.js";
import { clipOfBuffer, Sound, type SoundFile, SoundMaker } from "./sounds.js";

export type { Bus, Level, Music, Sound, SoundFile, Vec3, Voice, When };
export type { Piece, Rotation } from "./handles.js";

/** Null, or leaving a key out, takes the default. */
type Given<T> = { [Key in keyof T]?: T[Key] | null };
export type PlayOptions = Given<Omit<c.PlayOptions, "when" | "parameters" | "cone">> & {
  when?: When;
  /** The voice's own first values. */
  parameters?: Record<string, number>;
  cone?: Given<c.Cone>;
};
export type Marker = Omit<c.Marker, "voice"> & { voice?: Voice };
/** A sound, or a line as the ZzFX designer writes it. */
export type Playable = Sound | string;

export interface KnellOptions extends Partial<Omit<c.EngineSettings, "rate" | "log" | "logUser">> {
  /** The game's own. It is left open by `close()`. */
  context?: BaseAudioContext;
  /** Where `output` is connected: by default the context's destination, and with null nowhere. */
  destination?: AudioNode | null;
  /** Told of what goes wrong while sounds play. By default the console is. */
  onLog?: (message: string, level: "info" | "warning" | "error") => void;
}

const gestures = ["pointerdown", "pointerup", "touchend", "keydown", "visibilitychange"];
const logLevels = ["info", "warning", "error"] as const;
const speakerCounts: Record<string, number> = { "5.1": 6, "7.1": 8 };
const contextsWithModule = new WeakMap<BaseAudioContext, Promise<void>>();
let lastKey = 0;

async function unpackWasm(): Promise<Uint8Array<ArrayBuffer>> {
  const packed = new Blob([Uint8Array.from(atob(wasmGzipBase64), (letter) => letter.charCodeAt(0))]);
  return new Uint8Array(await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

async function addProcessor(context: BaseAudioContext): Promise<void> {
  if (!isSecureContext) throw new Error("knell needs an AudioWorklet, which browsers give only to https and localhost");
  const url = URL.createObjectURL(new Blob([processorSource], { type: "text/javascript" }));
  await context.audioWorklet.addModule(url).finally(() => URL.revokeObjectURL(url));
}

export class Knell {
  readonly level: Level;
  /** Told of each beat, bar and marker, shortly before it is heard. */
  onMarker?: (marker: Marker) => void;
  readonly #link: Link;
  readonly #sounds: SoundMaker;
  readonly #voices = new Map<number, Voice>();
  readonly #music = new Set<Music>();
  readonly #updaters = new Set<() => void>();
  readonly #closing = new AbortController();
  #lastUpdate?: number;

  static async create({ context: given, destination, onLog, ...settings }: KnellOptions = {}): Promise<Knell> {
    const wasm = await unpackWasm();
    // The page's engine is only asked whether a call is right, so it needs no room for voices.
    const local = await Instance.create(wasm, { ...settings, voices: 1, emitters: 1 }, () => undefined);
    local.makeSound({ rate: 48000, channels: [new Float32Array(1)], storage: "memory" }, silence);
    const context = given ?? new AudioContext();
    try {
      if (!contextsWithModule.has(context)) contextsWithModule.set(context, addProcessor(context));
      await contextsWithModule.get(context);
      const isOffline = context instanceof OfflineAudioContext;
      const setup: Setup = { key: ++lastKey, wasm, isOffline, settings: { ...settings, rate: context.sampleRate } };
      const channels = Math.max(2, Math.min(speakerCounts[settings.mode ?? ""] ?? 2, context.destination.maxChannelCount));
      const node = new AudioWorkletNode(context, engineProcessor, { processorOptions: setup, outputChannelCount: [channels] });
      await new Promise<void>((resolve, reject) => {
        node.port.onmessage = ({ data }: MessageEvent<string | null>): void => (data ? reject(new Error(data)) : resolve());
      });
      if (!given) context.destination.channelCount = channels;
      if (destination !== null) node.connect(destination ?? context.destination);
      return new Knell(node, new Link(node, local, isOffline), setup.key, !given, onLog);
    } catch (error) {
      if (!given) void (context as AudioContext).close();
      throw error;
    }
  }

  private constructor(
    readonly output: AudioNode,
    link: Link,
    private readonly key: number,
    private readonly ownsContext: boolean,
    onLog: KnellOptions["onLog"] = (message, level): void => console[level === "warning" ? "warn" : level](`knell: ${message}`),
  ) {
    this.#link = link;
    this.#sounds = new SoundMaker(link);
    this.level = new Level(link);
    link.onEnded = (id): void => {
      this.#voices.get(id)?.end();
      this.#voices.delete(id);
    };
    link.node.port.onmessage = ({ data }: MessageEvent<Report>): void => {
      for (const marker of data.markers) this.onMarker?.({ ...marker, voice: this.#voices.get(marker.voice) });
      link.receive(data);
      for (const { level, message } of data.log) onLog(message, logLevels[level]);
    };
    link.node.onprocessorerror = (): void => onLog("the audio thread has failed; close this engine and create another", "error");
    const { context } = this;
    if (!(context instanceof AudioContext)) return;
    this.setAcoustics({ rayBudget: liveRayBudget });
    const { signal } = this.#closing;
    // A game that suspends its own context means it, so only a lock or an interruption is lifted there.
    let hasRun = context.state === "running";
    const unlock = (): void => {
      if (context.state !== "interrupted" && !(context.state === "suspended" && (ownsContext || !hasRun))) return;
      link.wake();
      // If it is refused, the next gesture asks again.
      context.resume().catch(() => undefined);
    };
    for (const gesture of gestures) document.addEventListener(gesture, unlock, { capture: true, signal });
    context.addEventListener("statechange", () => {
      hasRun ||= context.state === "running";
      link.flush(0);
    }, { signal });
  }

  get context(): BaseAudioContext {
    return this.output.context;
  }

  // Every frame

  /** Sends this frame's changes. `seconds` defaults to the time since the last update. */
  update(seconds?: number): void {
    const now = this.context instanceof OfflineAudioContext ? this.context.currentTime : performance.now() / 1000;
    for (const updater of this.#updaters) updater();
    this.#link.flush(seconds ?? now - (this.#lastUpdate ?? now));
    this.#lastUpdate = now;
  }

  /** Runs `work` at the start of each update, until the returned function is called. */
  beforeUpdate(work: () => void): () => void {
    this.#updaters.add(work);
    return () => void this.#updaters.delete(work);
  }

  setListener(listener: Given<c.Listener>): void {
    this.#set("knell_set_listener", listener);
  }

  /** Makes the engine 2D: what the screen shows, in the pixels that positions use. */
  setView(x: number, y: number, width: number, height: number): void {
    this.#set("knell_set_view", x, y, width, height);
  }

  // Sounds

  /** From a description that names no file, or from audio that the game has decoded. */
  sound(source: SoundFile | AudioBuffer, settings: SoundFile = {}): Sound {
    if (source instanceof AudioBuffer) return this.#sounds.make({ ...settings, file: "buffer" }, clipOfBuffer(source));
    return this.#sounds.make({ ...source, ...settings });
  }

  /** An audio file, a sound file, or a description whose files are relative to the page. */
  load(source: string | URL | SoundFile, settings: SoundFile = {}): Promise<Sound> {
    if (typeof source === "string" || source instanceof URL)
      return this.#sounds.load(new URL(source, document.baseURI), (file) => ({ ...settings, file }));
    return this.#sounds.load(new URL(".", document.baseURI), () => ({ ...source, ...settings }));
  }

  /** Long audio, which is never held whole. */
  async stream(url: string | URL, settings: Partial<c.SoundSettings> = {}): Promise<Music> {
    const music = await Music.open(this.#link, this.key, new URL(url, document.baseURI), settings);
    this.#music.add(music);
    music.onDispose = (): void => void this.#music.delete(music);
    return music;
  }

  play(playable: Playable, options: PlayOptions = {}): Voice {
    if (typeof playable !== "string" && !(playable instanceof Sound))
      throw new TypeError("play() takes a ZzFX line or a sound; await what load() and stream() return");
    const sound = playable instanceof Sound ? playable : this.#sounds.line(playable);
    const parameters = Object.entries(options.parameters ?? {}).map(([name, value]) => ({ name, value }));
    const own = { ...options, parameters, when: whenOf(options.when), ...(sound instanceof Music && { offset: 0, loop: null }) };
    this.#link.local.run({ name: "knell_play", values: [silence, own] });
    const voice = new Voice(this.#link, this.#link.newRef());
    if (this.#link.isClosed) {
      voice.end();
      return voice;
    }
    if (sound instanceof Music) sound.start(voice, options.offset ?? 0, options.loop);
    const isFleeting = sound.isFleeting && !options.loop && !options.when && !options.paused;
    this.#link.send({ name: "knell_play", values: [sound.ref, own], into: voice.ref }, { isFleeting });
    this.#voices.set(voice.ref.id, voice);
    return voice;
  }

  // The mix

  /** For every sound and bus with a curve over it. It glides there over `seconds`. */
  setParameter(name: string, value: number, seconds = 0, when?: When): void {
    const values = [name, value, seconds, whenOf(when)];
    this.#link.both({ name: "knell_set_parameter", values }, keyOf("knell_set_parameter", name));
  }

  /** A `.mix.json` file. One that fails leaves the mix as it was. */
  loadMix(url: string | URL): Promise<void> {
    return this.#sounds.loadWith("knell_load_mix", new URL(url, document.baseURI));
  }

  bus(name: string): Bus {
    return new Bus(this.#link, name);
  }

  // Output and acoustics

  setMode(mode: c.EngineSettings["mode"]): void {
    this.#set("knell_set_mode", mode);
  }

  setAcoustics(changes: Partial<c.AcousticSettings>): void {
    const now = this.#link.local.binding.call("knell_get_acoustic_settings") as c.AcousticSettings;
    this.#set("knell_set_acoustic_settings", { ...now, ...changes });
  }

  /** Stands in for the measured room, as in a game with no level. Null goes back to measuring. */
  setRoom(preset: string | null, changes: Given<c.Room> = {}): void {
    const room = preset && (this.#link.local.binding.call("knell_room_init", [preset]) as c.Room);
    this.#set("knell_set_room", room ? { ...room, ...changes } : null);
  }

  /** The listener's room. */
  room(): Promise<c.Room> {
    return this.#link.ask("knell_get_room");
  }

  /** How a game's characters hear a noise. It answers at once, and changes nothing that the player hears. */
  hear(noise: Vec3, hearers: Vec3[], body = 0): c.NoiseHeard[] {
    const places = hearers.map((position) => ({ position }));
    return this.#link.local.binding.call("knell_heard_by", [noise, body, places, places.length]) as c.NoiseHeard[];
  }

  status(): Promise<c.Status> {
    return this.#link.ask("knell_get_status");
  }

  // Physics

  /** The first of the names that is a material's or has an obvious word in it, as "M_OakPlanks_02" has. */
  guessMaterial(...names: string[]): string {
    for (const name of names) {
      try {
        return this.#link.local.binding.call("knell_find_material", [name]) as string;
      } catch {
        continue;
      }
    }
    return "default";
  }

  /** Two bodies touching in one physics step. Report new and lasting contacts alike. */
  contact(contact: { [Key in keyof c.Contact]?: c.Contact[Key] | Given<c.Contact[Key]> | null }): void {
    this.#link.touch(contact);
  }
  impact(impact: Given<c.Impact>): void {
    this.#happen("knell_report_impact", impact);
  }
  break(broken: Given<Omit<c.Break, "body">> & { body: Given<c.ContactBody> }): void {
    this.#happen("knell_report_break", broken);
  }
  footstep(step: Given<c.Footstep>): void {
    this.#happen("knell_play_footstep", step);
  }

  // Accessibility

  /** One for each sound that reaches the listener. */
  cues(): Promise<c.Cue[]> {
    return this.#link.ask("knell_list_cues");
  }

  setAccess(changes: Given<c.AccessSettings>): void {
    const access = this.#access();
    const now = this.#link.local.binding.call("knell_access_get_settings", [access]) as c.AccessSettings;
    this.#set("knell_access_set_settings", access, { ...now, ...changes });
  }

  /** The lines to show now, top first. */
  captions(): Promise<string[]> {
    return this.#link.ask("knell_access_list_captions", this.#access());
  }

  /** The marks and captions for a screen of this many pixels. */
  draw(width: number, height: number): Promise<c.DrawList> {
    return this.#link.ask("knell_access_draw", this.#access(), width, height);
  }

  /** The surroundings in a sentence or two. */
  describe(): Promise<string> {
    return this.#link.ask("knell_access_describe", this.#access());
  }

  /** Sweeps the surroundings with a tone from each direction, higher for a nearer wall. */
  ping(): void {
    this.#link.send({ name: "knell_ping", values: [] }, { isFleeting: true });
  }

  /** Ends every voice and frees the engine. */
  async close(): Promise<void> {
    if (this.#closing.signal.aborted) return;
    this.#closing.abort();
    for (const music of this.#music) music.dispose();
    for (const voice of this.#voices.values()) voice.end();
    this.#voices.clear();
    this.#updaters.clear();
    this.#link.close();
    if (this.ownsContext) await (this.context as AudioContext).close();
  }

  #access(): typeof accessHandle {
    if (!this.#link.local.binding.handles.has(accessHandle.id)) this.#link.both({ name: "knell_access_create", values: [], into: accessHandle });
    return accessHandle;
  }

  #set(name: c.CFunction, ...values: unknown[]): void {
    this.#link.both({ name, values }, keyOf(name, ""));
  }

  #happen(name: c.CFunction, event: object): void {
    this.#link.local.binding.check(name, [event]);
    this.#link.send({ name, values: [event] }, { isFleeting: true });
  }
}
