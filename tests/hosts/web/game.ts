// Runs in the page: a game loop with a recorder on knell's output, and the checks that a scenario makes.
import { Knell, type Sound } from "knell";
import { rate, sine } from "./signal.js";

/** Posts each quantum. Given a number of them, it posts null once it has recorded as many more. */
const recorder = `registerProcessor("recorder", class extends AudioWorkletProcessor {
  left = 0;
  constructor() {
    super();
    this.port.onmessage = ({ data }) => (this.left = data);
  }
  process([channels]) {
    this.port.postMessage(channels);
    if (--this.left === 0) this.port.postMessage(null);
    return true;
  }
});`;

export const sleep = (seconds: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

export function check(isTrue: boolean, what: string): void {
  if (!isTrue) throw new Error(what);
}

export function near(value: number, expected: number, margin: number, what: string): void {
  check(Math.abs(value - expected) <= margin, `${what} is ${value}, not within ${margin} of ${expected}`);
}

export async function fails(work: () => unknown, message: RegExp): Promise<void> {
  const said = await (async (): Promise<unknown> => work())().then(() => "no failure", (error: Error) => error.message);
  check(message.test(said), `"${said}" does not match ${message}`);
}

export class Game {
  readonly #tap: AudioWorkletNode;
  #quanta: Float32Array[][] = [];
  #isRecording = false;

  /** Returns with the context running, since knell drops short sounds while it is not. */
  static async start(context?: AudioContext): Promise<Game> {
    const log: string[] = [];
    await context?.resume();
    const audio = await Knell.create({ context, onLog: (message) => log.push(message) });
    await audio.context.audioWorklet.addModule(URL.createObjectURL(new Blob([recorder], { type: "text/javascript" })));
    await (audio.context as AudioContext).resume();
    return new Game(audio.context as AudioContext, audio, log);
  }

  private constructor(
    readonly context: AudioContext,
    readonly audio: Knell,
    readonly log: string[],
  ) {
    this.#tap = new AudioWorkletNode(context, "recorder");
    this.#tap.port.onmessage = ({ data }: MessageEvent<Float32Array[] | null>): void => {
      if (data) this.#quanta.push(data);
      else this.#isRecording = false;
    };
    audio.output.connect(this.#tap).connect(context.destination);
  }

  /**
   * Plays for this long, counted by the audio thread from when it has taken what is waiting, and returns the left and
   * right channels from the call on. A busy machine makes that longer, and never shorter.
   */
  async run(seconds: number, isUpdating = true): Promise<Float32Array[]> {
    this.#quanta = [];
    if (isUpdating) await this.answer(this.audio.status());
    this.#isRecording = true;
    this.#tap.port.postMessage(Math.ceil((seconds * this.context.sampleRate) / 128));
    while (this.#isRecording) {
      if (isUpdating) this.audio.update();
      await sleep(1 / 60);
    }
    return [0, 1].map((channel) => {
      const samples = new Float32Array(128 * this.#quanta.length);
      this.#quanta.forEach((quantum, i) => samples.set(quantum[channel] ?? [], 128 * i));
      return samples;
    });
  }

  answer<T>(question: Promise<T>): Promise<T> {
    this.audio.update();
    return question;
  }

  /** Plays until a measure of the latest 0.15 s has been near what is expected twice running, or fails after 15 s of sound. */
  async comesTo(measure: (sides: Float32Array[]) => number | Promise<number>, expected: number, margin: number, what: string): Promise<void> {
    let value = NaN;
    for (let tries = 0, passes = 0; tries < 100; tries++) {
      value = await measure((await this.run(0.15)).map((side) => side.subarray(-0.15 * rate)));
      passes = Math.abs(value - expected) <= margin ? passes + 1 : 0;
      if (passes === 2) return;
    }
    throw new Error(`${what} is ${value}, and did not settle within ${margin} of ${expected}`);
  }

  /** A loop of amplitude 0.25. */
  tone(hertz: number, settings: Record<string, unknown> = {}): Sound {
    const buffer = new AudioBuffer({ length: rate, sampleRate: rate });
    buffer.copyToChannel(sine(hertz, 1), 0);
    return this.audio.sound(buffer, { loop: true, ...settings });
  }

  async stop(): Promise<void> {
    await this.audio.close();
    if (this.context.state !== "closed") await this.context.close();
  }
}
