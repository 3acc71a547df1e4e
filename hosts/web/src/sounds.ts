// Makes sounds on the page: fetches and decodes what a description names, synthesises the rest, and sends the samples on.
import type { CFunction, Format } from "../generated/api.js";
import type { Ref } from "./binding.js";
import type { Files } from "./instance.js";
import type { Link } from "./link.js";
import { type Bundle, bytesInWholeClip, type Clip } from "./protocol.js";

/** What a `.sound.json` file holds, such as `{zzfx: "…", volume_db: -6}` or `{layers: […]}`. */
export type SoundFile = Record<string, unknown>;

/** Seconds. A one-shot that is shorter is not played late. */
const shortSound = 3;
const mostLinesKept = 256;
const trial: Ref = { id: -4 };

/** Something to play. Voices that are playing it outlive `dispose()`. */
export class Sound {
  /** @internal */
  constructor(
    /** @internal */ protected readonly link: Link,
    /** @internal */ readonly ref: Ref,
    /** @internal */ readonly isFleeting: boolean,
  ) {}

  dispose(): void {
    this.link.send({ name: "knell_sound_destroy", values: [this.ref], frees: this.ref });
  }
}

function clipOf(rate: number, channels: Float32Array[]): Clip {
  return { rate, channels, storage: channels.length * channels[0].byteLength > bytesInWholeClip ? "stream" : "memory" };
}

export function clipOfBuffer(buffer: AudioBuffer): Clip {
  return clipOf(buffer.sampleRate, Array.from({ length: buffer.numberOfChannels }, (_, i) => buffer.getChannelData(i).slice()));
}

/** The files of one description. knell reads at once and the browser cannot, so each try lists what it found missing. */
class Gathering implements Files {
  readonly texts = new Map<string, Uint8Array>();
  readonly clips = new Map<string, Clip>();
  readonly missing = new Map<string, "text" | "audio">();
  /** The sound that they make plays until it is released. */
  goesOn = false;

  constructor(private readonly link: Link) {}

  /** Throws if knell cannot play it. `audio()` runs inside knell, which an exception must not cross. */
  add(name: string, clip: Clip): void {
    const { local } = this.link;
    local.makeSound({ ...clip, storage: "stream" }, trial);
    local.destroy(trial);
    this.clips.set(name, clip);
  }

  text(path: string): Uint8Array | undefined {
    if (!this.texts.has(path) && /\.(json|mres)$/i.test(path)) this.missing.set(path, "text");
    return this.texts.get(path);
  }

  audio(name: string, isSynthesised: boolean): number {
    const clip = this.clips.get(name) ?? (isSynthesised ? this.#synthesise(name) : undefined);
    if (!clip && !isSynthesised) this.missing.set(name, "audio");
    return clip ? this.link.local.makeSound({ ...clip, storage: "stream" }) : 0;
  }

  /** Nothing if it fails, so that knell tries again and reports it in its place. */
  #synthesise(part: string): Clip | undefined {
    const { local } = this.link;
    const { binding } = local;
    const made = this.link.newRef();
    try {
      local.withFiles(undefined, () => binding.call("knell_sound_from_json_for", [part, null], made));
    } catch {
      return undefined;
    }
    const { rate, channels, frames } = binding.call("knell_sound_get_format", [made]) as Format;
    const address = binding.allocate(4 * channels * frames);
    binding.exports.knell_sound_read(binding.handles.get(made.id) ?? 0, 0n, address, frames);
    const samples = new Float32Array(binding.bytes.buffer, address, channels * frames);
    const planes = Array.from({ length: channels }, (_, channel) =>
      channels === 1 ? samples.slice() : samples.filter((_sample, i) => i % channels === channel),
    );
    binding.exports.free(address);
    local.destroy(made);
    this.clips.set(part, clipOf(rate, planes));
    return this.clips.get(part);
  }
}

export class SoundMaker {
  /** The least lately played first. */
  readonly #lines = new Map<string, Sound>();

  constructor(private readonly link: Link) {}

  line(zzfx: string): Sound {
    const sound = this.#lines.get(zzfx) ?? this.make({ zzfx });
    this.#lines.delete(zzfx);
    this.#lines.set(zzfx, sound);
    for (const [oldest, unused] of this.#lines) {
      if (this.#lines.size <= mostLinesKept) break;
      this.#lines.delete(oldest);
      unused.dispose();
    }
    return sound;
  }

  /** `clip` stands for the description's `file`. */
  make(description: SoundFile, clip?: Clip): Sound {
    const files = new Gathering(this.link);
    if (clip) files.add(String(description.file), clip);
    const values = [JSON.stringify({ format: 1, ...description }), null];
    if (!this.#try("knell_sound_from_json_for", values, files))
      throw new Error(`this sound names the file ${[...files.missing.keys()][0]}; use load() for it`);
    return this.#send(values, files);
  }

  /** `description` names its files relative to `url`. */
  async load(url: URL, description: (path: string) => SoundFile): Promise<Sound> {
    const path = pathOf(url);
    const values = [JSON.stringify({ format: 1, ...description(path) }), null];
    return this.#send(values, await this.#gather("knell_sound_from_json_for", values, url));
  }

  /** Runs a call that takes a file's path, here and on the audio thread. */
  async loadWith(name: CFunction, url: URL): Promise<void> {
    const values = [pathOf(url)];
    this.#sendWith(name, values, await this.#gather(name, values, url));
  }

  async #gather(name: CFunction, values: unknown[], url: URL): Promise<Gathering> {
    const files = new Gathering(this.link);
    while (!this.#try(name, values, files))
      await Promise.all(Array.from(files.missing, ([path, kind]) => this.#fetch(path, kind, url, files)));
    return files;
  }

  /** False if files are missing. Any other failure throws. */
  #try(name: CFunction, values: unknown[], files: Gathering): boolean {
    const { local } = this.link;
    files.missing.clear();
    try {
      local.withFiles(files, () => local.binding.call(name, values, trial));
    } catch (error) {
      // A line and column in the JSON that was made here would mean nothing to the game.
      if (files.missing.size === 0) throw new Error((error as Error).message.replace(/^text:\d+:\d+: /, ""), { cause: error });
    }
    files.goesOn = local.binding.handles.has(trial.id) && local.binding.call("knell_sound_goes_on", [trial]) === true;
    local.destroy(trial);
    return files.missing.size === 0;
  }

  async #fetch(path: string, kind: "text" | "audio", base: URL, files: Gathering): Promise<void> {
    const failure = (what: string) => (cause: unknown): never => {
      throw new Error(`${path}: ${what}: ${(cause as Error).message}`, { cause });
    };
    const url = path === pathOf(base) ? base : new URL(path.split("/").map(encodeURIComponent).join("/"), base);
    const bytes = await fetch(url).then(bodyOf).catch(failure("cannot open"));
    if (kind === "text") return void files.texts.set(path, new Uint8Array(bytes));
    const buffer = await this.link.node.context.decodeAudioData(bytes).catch(failure("this browser cannot decode it"));
    try {
      files.add(path, clipOfBuffer(buffer));
    } catch (cause) {
      failure("cannot play it")(cause);
    }
  }

  #send(values: unknown[], files: Gathering): Sound {
    const isShort = [...files.clips.values()].every(({ channels, rate }) => channels[0].length < shortSound * rate);
    const sound = new Sound(this.link, this.link.newRef(), isShort && !files.goesOn);
    this.#sendWith("knell_sound_from_json_for", values, files, sound.ref);
    return sound;
  }

  #sendWith(name: CFunction, values: unknown[], { texts, clips }: Gathering, into?: Ref): void {
    const bundle: Bundle = { texts, sounds: new Map() };
    for (const [path, clip] of clips) {
      const part = this.link.newRef();
      bundle.sounds.set(path, part);
      this.link.send({ name: "knell_sound_from_decoder", values: [], clip, into: part });
    }
    this.link.send({ name, values, bundle, into });
  }
}

function bodyOf(response: Response): Promise<ArrayBuffer> {
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  // As Vite's does for a file that is not there.
  if (response.headers.get("content-type")?.startsWith("text/html")) throw new Error("the server sent a web page in its place");
  return response.arrayBuffer();
}

/** The name by which knell, and its messages, know a URL. A bundler may have made a small file into a `data:` URL. */
function pathOf(url: URL): string {
  if (url.protocol === "data:" || url.protocol === "blob:") return url.pathname.includes("/json") ? "/inline.json" : "/inline";
  return decodeURIComponent(url.pathname).replace(/\/+/g, "/");
}
