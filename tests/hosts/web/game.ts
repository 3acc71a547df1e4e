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
  /** Runs before each update. */
  onFrame: () => void = () => undefined;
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

  /** Plays for this long by the audio's own clock, and returns the left and right channels. */
  async run(seconds: number, isUpdating = true): Promise<Float32Array[]> {
    const start = this.context.currentTime * rate;
    const recorded = (): Quantum[] => (this.#quanta = this.#quanta.filter(({ frame }) => frame >= start));
    while (recorded().length * 128 < seconds * rate) {
      if (isUpdating) {
        this.onFrame();
        this.audio.update();
      }
      await sleep(1 / 60);
    }
    return [0, 1].map((channel) => Float32Array.from(this.#quanta.flatMap((quantum) => [...quantum.channels[channel]])));
  }

  /** The same for a fifth of a second, once any change has settled. */
  async settled(after = 0.5): Promise<Float32Array[]> {
    await this.run(after);
    return this.run(0.2);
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
