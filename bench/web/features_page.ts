// Runs in the page: each feature of the package as a job of a given size.
import RAPIER from "@dimforge/rapier3d-compat";
import { Knell, type Sound, type Voice } from "knell";
import { hearRapier } from "knell/rapier";
import { addLevel } from "knell/three";
import * as THREE from "three";

/** What is timed. It is followed by an update. */
type Work = (frame: number) => void;

interface Job {
  name: string;
  sizes: number[];
  /** Work that a game does in every frame is timed over so many. */
  frames?: number;
  prepare(audio: Knell, size: number): Work;
}

const many = <T>(count: number, make: (index: number) => T): T[] => Array.from({ length: count }, (_, i) => make(i));
const somewhere = (): number[] => [40 * Math.random() - 20, 1, 40 * Math.random() - 20];
const loop = (audio: Knell): Sound => audio.sound({ zzfx: "[,0,200,,1,0]", loop: true, pitch: { rpm: [[0, 1], [1, 2]] } });
const playLoops = (audio: Knell, count: number, sound = loop(audio)): Voice[] => many(count, () => audio.play(sound, { position: somewhere() }));

/** Crates that rain into a heap. */
function heap(count: number): RAPIER.World {
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  world.createCollider(RAPIER.ColliderDesc.cuboid(50, 0.5, 50).setTranslation(0, -0.5, 0));
  const side = Math.ceil(Math.sqrt(count / 4));
  for (let i = 0; i < count; i++) {
    const place = RAPIER.RigidBodyDesc.dynamic().setTranslation((i % side) + 0.3 * Math.random(), 0.3 + 0.6 * Math.floor(i / side ** 2), Math.floor(i / side) % side);
    world.createCollider(RAPIER.ColliderDesc.cuboid(0.2, 0.2, 0.2).setDensity(500), world.createRigidBody(place.setUserData({ material: "wood" })));
  }
  return world;
}

const jobs: Job[] = [
  {
    name: "make ZzFX sounds",
    sizes: [3, 30, 300],
    prepare: (audio, size) => () => many(size, () => audio.sound({ zzfx: `[,,${100 + 900 * Math.random()},.02,.1,.2,1]` })),
  },
  {
    name: "take a stereo `AudioBuffer`; seconds",
    sizes: [1, 12, 120],
    prepare(audio, size) {
      const buffer = new AudioBuffer({ numberOfChannels: 2, length: 48000 * size, sampleRate: 48000 });
      return () => audio.sound(buffer);
    },
  },
  {
    name: "start voices",
    sizes: [25, 256, 2560],
    prepare(audio, size) {
      const sound = loop(audio);
      return () => playLoops(audio, size, sound);
    },
  },
  {
    name: "a frame that moves voices and sets a parameter of each",
    sizes: [25, 256, 2560],
    frames: 30,
    prepare(audio, size) {
      const voices = playLoops(audio, size);
      return (frame) => voices.forEach((voice, i) => {
        voice.setPosition([Math.cos(i + frame / 60), 0, i % 20]);
        voice.setParameter("rpm", frame / 60);
      });
    },
  },
  {
    name: "add a three.js level; thousand triangles",
    sizes: [10, 100, 1000],
    prepare(audio, size) {
      const side = Math.round(Math.sqrt(500 * size));
      const dome = new THREE.Mesh(new THREE.SphereGeometry(30, side, side));
      return () => addLevel(audio, dome);
    },
  },
  {
    name: "a frame with three.js pieces, of which one moves",
    sizes: [10, 100, 1000],
    frames: 30,
    prepare(audio, size) {
      const pieces = many(size, () => new THREE.Mesh(new THREE.BoxGeometry(1, 2, 0.1)));
      for (const piece of pieces) piece.position.fromArray(somewhere());
      for (const piece of pieces) addLevel(audio, piece);
      return () => pieces[0].rotateY(0.02);
    },
  },
  {
    name: "a noise among walls; hearers",
    sizes: [5, 50, 500],
    frames: 30,
    prepare(audio, size) {
      audio.level.addBox([-21, -1, -21], [21, 0, 21], "stone");
      audio.level.addBox([-21, 3, -21], [21, 4, 21], "stone");
      for (const [x, , z] of many(20, somewhere)) audio.level.addBox([x, 0, z], [x + 6, 3, z + 0.3], "stone");
      const guards = many(size, somewhere);
      return () => audio.hear(somewhere(), guards);
    },
  },
  {
    name: "a step of Rapier that is not heard; bodies",
    sizes: [20, 200, 2000],
    frames: 60,
    prepare(_, size) {
      const world = heap(size);
      return () => world.step();
    },
  },
  {
    name: "a step of Rapier that is heard; bodies",
    sizes: [20, 200, 2000],
    frames: 60,
    prepare(audio, size) {
      const world = heap(size);
      hearRapier(audio, world);
      return () => world.step();
    },
  },
];

/** Milliseconds a frame: on the page, and from then until the audio thread has answered. */
async function cost(job: Job, size: number): Promise<number[]> {
  const context = new OfflineAudioContext(2, 128, 48000);
  const audio = await Knell.create({ context, emitters: 4096 });
  const send = (): Promise<unknown> => {
    const answer = audio.status();
    audio.update(1 / 60);
    return answer;
  };
  const work = job.prepare(audio, size);
  await send();
  const frames = job.frames ?? 1;
  let [onPage, onAudioThread] = [0, 0];
  for (let frame = 0; frame < frames; frame++) {
    const start = performance.now();
    work(frame);
    const answer = send();
    const sent = performance.now();
    await answer;
    onPage += sent - start;
    onAudioThread += performance.now() - sent;
  }
  await audio.close();
  return [onPage / frames, onAudioThread / frames];
}

Object.assign(globalThis, {
  /** A Markdown row for each job whose name holds `words`. Each figure is the least of three. */
  async timeFeatures(words: string): Promise<string[]> {
    await RAPIER.init();
    const rows: string[] = [];
    for (const job of jobs.filter(({ name }) => name.includes(words))) {
      const costs: number[][][] = [];
      for (const size of job.sizes) costs.push([await cost(job, size), await cost(job, size), await cost(job, size)]);
      const cell = (thread: number): string => costs.map((tries) => Number(Math.min(...tries.map((each) => each[thread])).toPrecision(2))).join(" / ");
      rows.push(`| ${job.name} | ${job.sizes.join(" / ")} | ${cell(0)} | ${cell(1)} |`);
    }
    return rows;
  },
});
