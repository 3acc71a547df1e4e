// Runs in the page: a game loop with a recorder on knell's output, and the checks that a scenario makes.
import { Knell, type KnellOptions, type Sound } from "knell";
import { rate, sine } from "./signal.js";

const recorder = `registerProcessor("recorder", class extends AudioWorkletProcessor {
  process([channels]) {
    if (channels.length > 0) this.port.postMessage({ frame: currentFrame, channels });
    return true;
  }
});`;

interface Quantum {
  frame: number;
  channels: Float32Array[];
}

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
  #quanta: Quantum[] = [];

  static async start(options: KnellOptions = {}): Promise<Game> {
    const context = new AudioContext({ sampleRate: rate });
    const log: string[] = [];
    const audio = await Knell.create({ context, onLog: (message) => log.push(message), ...options });
    await context.audioWorklet.addModule(URL.createObjectURL(new Blob([recorder], { type: "text/javascript" })));
    return new Game(context, audio, log);
  }

  private constructor(
    readonly context: AudioContext,
    readonly audio: Knell,
    readonly log: string[],
  ) {
    const tap = new AudioWorkletNode(context, "recorder");
    tap.port.onmessage = ({ data }: MessageEvent<Quantum>): number => this.#quanta.push(data);
    audio.output.connect(tap).connect(context.destination);
  }

  /**
   * Plays for this long by the audio's own clock, counted from when the audio thread has taken what is waiting, and
   * returns the left and right channels from the call on. A busy machine makes that longer, and never shorter.
   */
  async run(seconds: number, isUpdating = true): Promise<Float32Array[]> {
    const start = this.context.currentTime * rate;
    if (isUpdating) await this.answer(this.audio.status());
    const end = (this.context.currentTime + seconds) * rate;
    while ((this.#quanta.at(-1)?.frame ?? 0) < end) {
      if (isUpdating) this.audio.update();
      await sleep(1 / 60);
    }
    this.#quanta = this.#quanta.filter(({ frame }) => frame >= start);
    return [0, 1].map((channel) => {
      const samples = new Float32Array(128 * this.#quanta.length);
      this.#quanta.forEach((quantum, i) => samples.set(quantum.channels[channel], 128 * i));
      return samples;
    });
  }

  answer<T>(question: Promise<T>): Promise<T> {
    this.audio.update();
    return question;
  }

  /** Plays until a measure has been near what is expected twice running, or fails after 15 s of sound. */
  async comesTo(measure: (sides: Float32Array[]) => number | Promise<number>, expected: number, margin: number, what: string): Promise<void> {
    let value = NaN;
    for (let tries = 0, passes = 0; tries < 100; tries++) {
      value = await measure(await this.run(0.15));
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
    await this.context.close();
  }
}
