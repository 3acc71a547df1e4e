// Runs in the page: looping voices that circle the listener, moved once a frame, in knell or in Web Audio's own nodes.
import { Knell } from "knell";

interface Job {
  contender: "knell" | "nodes";
  /** The last two have reverb on. */
  kind: "pan" | "reverb" | "hrtf";
  voices: number;
  /** Of each pass. */
  seconds: number;
  passes: number;
}

type Frame = (time: number) => void;

const rate = 48000;
const frameLength = 768 / rate; // Whole quanta, near 60 frames a second.
const reverbLength = 1.5; // Seconds.

function noise(channels: number, seconds: number, sampleRate: number, decay = 0): AudioBuffer {
  const buffer = new AudioBuffer({ numberOfChannels: channels, length: seconds * sampleRate, sampleRate });
  for (let channel = 0; channel < channels; channel++)
    buffer.copyToChannel(Float32Array.from({ length: buffer.length }, (_, i) => 0.05 * (Math.random() - 0.5) * Math.exp((-decay * i) / buffer.length)), channel);
  return buffer;
}

const placeOf = (voice: number, time: number): number[] => [(2 + (voice % 7)) * Math.cos(voice + time), 0, (2 + (voice % 7)) * Math.sin(voice + time)];
const pitchOf = (voice: number): number => 0.9 + (voice % 20) / 100;

const noises = (): AudioBuffer[] => Array.from({ length: 16 }, () => noise(1, 2, 44100));
const wait = (seconds: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

let audio: Knell;

async function withKnell(context: BaseAudioContext, { kind, voices }: Pick<Job, "kind" | "voices">, clips: AudioBuffer[]): Promise<Frame> {
  audio = await Knell.create({ context, mode: kind === "hrtf" ? "hrtf" : "stereo", doppler: false });
  if (kind !== "pan") audio.setRoom("stone");
  const sounds = clips.map((clip) => audio.sound(clip, { loop: true }));
  const playing = Array.from({ length: voices }, (_, i) => audio.play(sounds[i % sounds.length], { position: placeOf(i, 0), pitch: pitchOf(i) }));
  const ready = audio.status();
  audio.update();
  await ready;
  return (time) => {
    playing.forEach((voice, i) => voice.setPosition(placeOf(i, time)));
    audio.update();
  };
}

/** Chromium works a moving panner out for every sample if any parameter of it or of the listener is a-rate. */
function makeKRate(owner: PannerNode | AudioListener): void {
  for (const name in owner) {
    const member: unknown = Reflect.get(owner, name);
    if (member instanceof AudioParam) member.automationRate = "k-rate";
  }
}

/** At their cheapest: positions once a quantum, no glide, and one convolver for all. */
function withNodes(context: OfflineAudioContext, { kind, voices }: Job, clips: AudioBuffer[]): Frame {
  makeKRate(context.listener);
  const bus = new GainNode(context);
  bus.connect(context.destination);
  if (kind !== "pan") bus.connect(new ConvolverNode(context, { buffer: noise(2, reverbLength, rate, 7) })).connect(context.destination);
  const panners = Array.from({ length: voices }, (_, i) => {
    const source = new AudioBufferSourceNode(context, { buffer: clips[i % clips.length], loop: true, playbackRate: pitchOf(i) });
    const panner = new PannerNode(context, { panningModel: kind === "hrtf" ? "HRTF" : "equalpower" });
    makeKRate(panner);
    source.connect(panner).connect(bus);
    source.start();
    return panner;
  });
  return (time) => panners.forEach((panner, i) => ([panner.positionX.value, panner.positionY.value, panner.positionZ.value] = placeOf(i, time)));
}

let context: OfflineAudioContext;
let rendered: Promise<AudioBuffer> | undefined;
let onStop: () => void;

Object.assign(globalThis, {
  async prepare(job: Job): Promise<void> {
    const framesInPass = Math.round(job.seconds / frameLength);
    context = new OfflineAudioContext(2, Math.round((job.passes * framesInPass + 1) * frameLength * rate), rate);
    const frame = await (job.contender === "knell" ? withKnell : withNodes)(context, job, noises());
    const stopAt = (count: number): void => void context.suspend(count * frameLength).then(() => {
      frame(count * frameLength);
      if (count < job.passes * framesInPass) stopAt(count + 1);
      return count % framesInPass === 0 ? onStop() : context.resume();
    });
    stopAt(1);
  },
  renderPass: (): Promise<void> => new Promise((resolve) => {
    onStop = resolve;
    if (rendered) void context.resume();
    else rendered = context.startRendering();
  }),
  async lastPeak(): Promise<number> {
    void context.resume();
    return Math.max(...((await rendered)?.getChannelData(0).subarray(-1000) ?? []));
  },

  wait,
  async playLive(): Promise<void> {
    const frame = await withKnell(new AudioContext({ sampleRate: rate }), { kind: "hrtf", voices: 32 }, noises());
    audio.setRoom(null);
    setInterval(() => frame(performance.now() / 1000), 1000 * frameLength);
    await wait(3);
  },
  /** A bumpy dome round all the voices, and its floor. */
  async loadLevel(): Promise<void> {
    const side = 225;
    const vertices: number[] = [];
    const indices: number[] = [];
    for (let i = 0; i < side * side; i++) {
      const [turn, tilt] = [(2 * Math.PI * (i % side)) / (side - 1), (Math.PI * Math.floor(i / side)) / (side - 1)];
      const radius = 12 + Math.sin(9 * turn) * Math.sin(7 * tilt);
      vertices.push(radius * Math.sin(tilt) * Math.cos(turn), Math.max(-1.5, radius * Math.cos(tilt)), radius * Math.sin(tilt) * Math.sin(turn));
      if (i % side > 0 && i >= side) indices.push(i, i - 1, i - side, i - 1, i - side - 1, i - side);
    }
    audio.level.addTriangles(vertices, indices, "stone");
    do await wait(2);
    while ((await audio.room()).enclosure < 0.9);
  },
});
