// Long audio that the browser streams and decodes, fed to a live sound.
import type { SoundSettings } from "../generated/api.js";
import type { Link } from "./link.js";
import { type FeedSetup, feedProcessor } from "./protocol.js";
import { Sound } from "./sounds.js";

/** A sound with one place in time, so it plays on one voice at once. Pausing its voice or bus pauses `element` too. */
export class Music extends Sound {
  readonly #feed: AudioWorkletNode;
  readonly #release: () => void;
  #isPlaying = false;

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
    const context = link.node.context as AudioContext;
    const live = link.newRef();
    const format = { rate: context.sampleRate, channels: 2, latency: 0.1, capacity: 2, followDrift: false };
    link.send({ name: "knell_live_create", values: [format, { category: "music", ...settings }], into: live, alsoInto: this.ref });
    this.#release = (): void => link.send({ name: "knell_live_destroy", values: [live], frees: live });
    const processorOptions: FeedSetup = { key, live };
    this.#feed = new AudioWorkletNode(context, feedProcessor, { processorOptions, channelCount: 2, channelCountMode: "explicit" });
    this.#feed.port.onmessage = ({ data: isFull }: MessageEvent<boolean>): void => {
      if (isFull) element.pause();
      else if (this.#isPlaying && !element.ended) this.#resume();
    };
    element.loop = loop;
    context.createMediaElementSource(element).connect(this.#feed).connect(link.node);
  }

  override dispose(): void {
    this.#isPlaying = false;
    this.element.removeAttribute("src");
    this.element.load();
    this.#feed.port.postMessage(null);
    this.#feed.disconnect();
    this.#release();
    super.dispose();
  }

  /** @internal */
  start(offset: number, stop: () => void, ended: Promise<void>): void {
    this.#isPlaying = true;
    this.element.currentTime = offset;
    // The last of it is still on its way when the element ends.
    this.element.onended = (): void => void setTimeout(stop, 700);
    this.#resume();
    void ended.then(() => {
      this.#isPlaying = false;
      this.element.pause();
    });
  }

  /** A browser refuses this until the first gesture, which is also what starts the context. */
  #resume(): void {
    const retry = (): void => void (this.#isPlaying && this.#resume());
    this.element.play().catch(() => this.#feed.context.addEventListener("statechange", retry, { once: true }));
  }
}
