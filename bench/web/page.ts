// Runs in the page: looping voices that circle the listener, moved once a frame, in knell or in Web Audio's own nodes.
import { Knell } from "knell";

interface Job {
  contender: "knell" | "nodes";
  /** The last two have reverb on. */
  kind: "pan" | "reverb" | "hrtf";
  voices: number;
  seconds: number;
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

async function withKnell(context: OfflineAudioContext, { kind, voices }: Job, clips: AudioBuffer[]): Promise<Frame> {
  const audio = await Knell.create({ context, mode: kind === "hrtf" ? "hrtf" : "stereo", doppler: false });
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

/** At their cheapest: positions once a quantum, no glide, and one convolver for all. */
function withNodes(context: OfflineAudioContext, { kind, voices }: Job, clips: AudioBuffer[]): Frame {
  const bus = new GainNode(context);
  bus.connect(context.destination);
  if (kind !== "pan") bus.connect(new ConvolverNode(context, { buffer: noise(2, reverbLength, rate, 7) })).connect(context.destination);
  const panners = Array.from({ length: voices }, (_, i) => {
    const source = new AudioBufferSourceNode(context, { buffer: clips[i % clips.length], loop: true, playbackRate: pitchOf(i) });
    const panner = new PannerNode(context, { panningModel: kind === "hrtf" ? "HRTF" : "equalpower" });
    for (const axis of [panner.positionX, panner.positionY, panner.positionZ]) axis.automationRate = "k-rate";
    source.connect(panner).connect(bus);
    source.start();
    return panner;
  });
  return (time) => panners.forEach((panner, i) => ([panner.positionX.value, panner.positionY.value, panner.positionZ.value] = placeOf(i, time)));
}

let context: OfflineAudioContext;

Object.assign(globalThis, {
  async prepare(job: Job): Promise<void> {
    context = new OfflineAudioContext(2, job.seconds * rate, rate);
    const clips = Array.from({ length: 16 }, () => noise(1, 2, 44100));
    const frame = await (job.contender === "knell" ? withKnell : withNodes)(context, job, clips);
    for (let time = frameLength; time < job.seconds - frameLength; time += frameLength) {
      void context.suspend(time).then(() => {
        frame(time);
        return context.resume();
      });
    }
  },
  render: async (): Promise<number> => Math.max(...(await context.startRendering()).getChannelData(0).subarray(-1000)),
});
