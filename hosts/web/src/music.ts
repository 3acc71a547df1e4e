// Long audio that the browser streams and decodes, fed to a live sound.
import type { SoundSettings } from "../generated/api.js";
import type { Ref } from "./binding.js";
import type { Voice } from "./handles.js";
import type { Link } from "./link.js";
import { type FeedSetup, feedProcessor } from "./protocol.js";
import { Sound } from "./sounds.js";

/** Milliseconds by which an element's last samples may follow its `ended` event. */
const lastSamplesDelay = 200;

/** A sound with one place in time, so playing it again ends its last voice. Pausing its voice or bus pauses `element` too. */
export class Music extends Sound {
  /** @internal */
  onDispose?: () => void;
  readonly #feed: AudioWorkletNode;
  readonly #live: Ref;
  readonly #settings: Partial<SoundSettings>;
  readonly #loops: boolean;
  #voice?: Voice;

  /** @internal */
  static async open(link: Link, key: number, url: URL, settings: Partial<SoundSettings>): Promise<Music> {
    const element = new Audio();
    element.crossOrigin = "anonymous";
    element.src = url.href;
    await new Promise((resolve, reject) => {
      element.onloadedmetadata = resolve;
      element.onerror = (): void => reject(new Error(`${url.pathname}: cannot open or decode it: ${element.error?.message}`));
    });
    return new Music(link, key, element, settings);
  }

  private constructor(link: Link, key: number, readonly element: HTMLAudioElement, { loop = false, ...settings }: Partial<SoundSettings>) {
    super(link, link.newRef(), false);
    this.#live = link.newRef();
    this.#settings = { category: "music", ...settings };
    this.#loops = loop;
    this.#makeLive();
    const context = link.node.context as AudioContext;
    const processorOptions: FeedSetup = { key, live: this.#live };
    this.#feed = new AudioWorkletNode(context, feedProcessor, { processorOptions, channelCount: 2, channelCountMode: "explicit" });
    this.#feed.port.onmessage = ({ data: isFull }: MessageEvent<boolean>): void => {
      if (isFull) element.pause();
      else if (!element.ended) this.#resume();
    };
    context.createMediaElementSource(element).connect(this.#feed).connect(link.node);
  }

  override dispose(): void {
    this.#voice?.stop();
    this.#voice = undefined;
    this.element.removeAttribute("src");
    this.element.load();
    this.#feed.port.postMessage(null);
    this.#feed.disconnect();
    this.#destroyLive();
    this.onDispose?.();
  }

  /** @internal */
  start(voice: Voice, offset: number, loop?: boolean | null): void {
    if (this.#voice) {
      // A new live sound holds nothing of the last play. It must be there before the element gives anything.
      this.#voice.stop();
      this.#destroyLive();
      this.#makeLive();
      this.link.flush(0);
    }
    this.#voice = voice;
    this.element.loop = loop ?? this.#loops;
    this.element.currentTime = offset;
    this.element.onended = (): void => void setTimeout(() => this.#voice === voice && this.#destroyLive(), lastSamplesDelay);
    this.#resume();
    void voice.ended.then(() => this.#voice === voice && this.element.pause());
  }

  #makeLive(): void {
    const format = { rate: this.link.node.context.sampleRate, channels: 2, latency: 0.1, capacity: 2, followDrift: false };
    this.link.both({ name: "knell_live_create", values: [format, this.#settings], into: this.#live, alsoInto: this.ref });
  }

  /** Its voice ends once it has played the rest. */
  #destroyLive(): void {
    this.link.both({ name: "knell_live_destroy", values: [this.#live], frees: this.#live });
    this.link.both({ name: "knell_sound_destroy", values: [this.ref], frees: this.ref });
  }

  /** A browser refuses this until the first gesture, which is also what starts the context. */
  #resume(): void {
    if (!this.#voice?.playing) return;
    this.element.play().catch(() => this.#feed.context.addEventListener("statechange", () => this.element.ended || this.#resume(), { once: true }));
  }
}
