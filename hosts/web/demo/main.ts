// The demo: joins the level, the visitor and the page's controls to knell.
import RAPIER from "@dimforge/rapier3d-compat";
import { Knell, type Voice } from "knell";
import { Overlay } from "knell/overlay";
import { hearRapier } from "knell/rapier";
import { listenFrom, playOn } from "knell/three";
import * as THREE from "three";
import { House, type Thing } from "./house.js";
import { describeRoom, describeWay } from "./readout.js";
import { Walker } from "./walker.js";

const presets = {
  Pickup: "zzfx(...[,,763,,.0909,.232,1,.65,,,191,.0754])",
  Laser: "zzfx(...[1.2,,1020,,.079,.154,1,.761,-14.7,63.2,,,,,,,.0278])",
  Explosion: "zzfx(...[2,,101,,.155,1.09,4,.666,,,,,,,,.08,,.509,.12,,-1490])",
  Jump: "zzfx(...[,,198,.01,.099,.161,,.761,2.59])",
  Blip: "zzfx(...[,,468,.002,.0325,.0334,,.761])",
};
/** A broken chord: each note's semitones above middle C. */
const tune = [12, 16, 19, 24, 19, 16, 9, 12, 16, 21, 16, 12, 5, 9, 12, 17, 7, 11, 14, 19];
const noteLength = 0.24; // Seconds.

const element = <T extends HTMLElement = HTMLButtonElement>(id: string): T => document.getElementById(id) as T;
const say = (text: string): void => void (element("note").textContent = text);
const view = element<HTMLCanvasElement>("view");
const line = element<HTMLTextAreaElement>("line");

const failToStart = (error: unknown): never => {
  element("start").textContent = "This browser cannot run it";
  element("pitch").textContent = String(error);
  throw error;
};
const [audio, renderer] = await RAPIER.init()
  .then(async () => [await Knell.create({ mode: "hrtf" }), new THREE.WebGLRenderer({ canvas: view, antialias: true })] as const)
  .catch(failToStart);
renderer.shadowMap.enabled = true;

// A link can bring a sound of any volume, to a visitor in headphones.
await audio.loadMix('data:application/json,{"format": 1, "ceiling_db": -6}');

const house = new House();
const walker = new Walker(house.world, view, element("stick"));
const { camera } = walker;
const overlay = new Overlay(audio, element("marked"));
hearRapier(audio, house.world);
listenFrom(audio, camera);
walker.onStep = (position): void => audio.footstep({ position, strength: 0.5 });

const musicBox = audio.sound({
  repeat: tune.length * noteLength, caption: "Music box", category: "ambience", min_distance: 2,
  layers: tune.map((note, i) => ({ zzfx: `zzfx(...[.7,0,${262 * 2 ** (note / 12)},.002,.02,.5,1,,,,,,,,,,,.4,.05])`, delay: i * noteLength })),
});

const done = new Set<string>();
const tasks = {
  walk: "Walk in. Listen to the gravel, the stone, and the hall.",
  pane: "Throw something at the glass pane on the left.",
  door: "A music box plays behind the far door. Open it, and shut it.",
  compare: "Now switch Acoustics off and on, and compare.",
  end: "Try the crates, the pond, or a sound of your own.",
};
function finish(task: string): void {
  if (done.has(task)) return;
  done.add(task);
  const [next, text] = Object.entries(tasks).find(([name]) => !done.has(name)) ?? [];
  element("task").textContent = text ?? "";
  document.body.dataset.task = next;
}

function useDoor(): void {
  house.isDoorOpen = !house.isDoorOpen;
  audio.impact({ position: [0.5, 1, -9.9], a: "metal", b: "wood", speed: 0.6, mass: 0.1, size: 0.08 });
  if (!house.isDoorOpen) finish("door");
}

let thrown: Thing | undefined;
let throws = 0;
function throwSomething(direction = camera.getWorldDirection(new THREE.Vector3())): void {
  const material = ["stone", "metal", "wood", "rubber"][throws++ % 4];
  thrown = house.addLoose(material, material === "wood" ? [0.3, 0.2, 0.2] : 0.09, camera.position.clone().addScaledVector(direction, 0.4).toArray());
  thrown.body.setLinvel(direction.multiplyScalar(11).add({ x: 0, y: 1.5, z: 0 }), true);
}

/** Looks a step ahead, so that what was thrown flies on through. */
function breakPaneIfHit(): void {
  const { pane, paneAt, paneSize } = house;
  if (!pane || !thrown?.body.isValid()) return;
  const speed = new THREE.Vector3().copy(thrown.body.linvel()).length();
  const reach = 0.2 + speed * house.world.timestep;
  if (speed < 4 || new THREE.Box3().setFromObject(pane.mesh).distanceToPoint(thrown.mesh.position) > reach) return;
  audio.break({ position: paneAt, speed, pieces: 20, body: { material: "glass", mass: 20, size: paneSize[0] } });
  house.remove(pane);
  house.pane = undefined;
  for (let i = 0; i < 9; i++)
    house.addLoose("glass", [0.1 + 0.2 * Math.random(), 0.2, 0.02], [paneAt[0] + 0.45 * ((i % 3) - 1), 1 + 0.45 * Math.floor(i / 3), paneAt[2] - 0.12]);
  setTimeout(() => house.mendPane(), 8000);
  finish("pane");
}

/** One at a time, and it can be stopped, since a link may bring a long one. */
let lineVoice: Voice | undefined;
function playLine(): void {
  lineVoice?.stop(0.05);
  try {
    lineVoice = audio.play(line.value, { position: camera.localToWorld(new THREE.Vector3(0, 0, -1.5)), caption: "Your sound" });
    say("");
  } catch (error) {
    say((error as Error).message);
  }
}

function onSwitch(id: string, turn: (on: boolean) => void): void {
  const box = element<HTMLInputElement>(id);
  box.checked = true;
  box.onchange = (): void => turn(box.checked);
}

onSwitch("acoustics", (on) => {
  audio.setAcoustics({ occlusion: on, paths: on, reverb: on, echoes: on });
  if (on) finish("compare");
});
onSwitch("headphones", (on) => audio.setMode(on ? "hrtf" : "stereo"));
onSwitch("marks", (on) => audio.setAccess({ visualizer: on, captions: on }));
element("door").onclick = useDoor;
element("throw").onclick = (): void => throwSomething();
walker.onTap = throwSomething;
walker.onKey = (code): void => {
  if (/^(Key[WASD]|Arrow)/.test(code)) start();
  if (code === "KeyE") useDoor();
  if (code === "KeyF") throwSomething();
};
element("describe").onclick = async (): Promise<void> => {
  element("description").textContent = await overlay.describe();
  element("description").scrollIntoView({ block: "nearest" });
};
element("stop").onclick = (): void => lineVoice?.stop(0.05);
element("play").onclick = playLine;
element("share").onclick = async (): Promise<void> => {
  history.replaceState(null, "", `#${new URLSearchParams({ zzfx: line.value }).toString()}`);
  await navigator.clipboard.writeText(location.href).then(() => say("The link is copied."), () => say("The link is in the address bar."));
};
for (const [name, preset] of Object.entries(presets)) {
  const onclick = (): void => {
    line.value = preset;
    playLine();
  };
  element("presets").append(Object.assign(document.createElement("button"), { textContent: name, onclick }));
}
function readLink(): void {
  const shared = new URLSearchParams(location.hash.slice(1)).get("zzfx");
  line.value = shared ?? presets.Pickup;
  if (shared === null) return;
  say("This link came with a sound. Press Play to hear it.");
  element("note").scrollIntoView({ block: "nearest" });
}
addEventListener("hashchange", readLink);
readLink();

Object.assign(element("start"), { disabled: false, textContent: "Start, with sound" });
element("start").focus();
element("start").onclick = start;
function start(): void {
  if (done.has("start")) return;
  element("welcome").remove();
  view.focus();
  finish("start");
  void keepReadout(playOn(audio, house.musicBox, musicBox));
}

async function keepReadout(voice: Voice): Promise<void> {
  while (voice.playing) {
    const [room, way] = await Promise.all([describeRoom(audio), describeWay(audio, voice, house.musicBox.position)]);
    element("room").textContent = element<HTMLInputElement>("acoustics").checked ? room : "ignored";
    element("way").textContent = way;
    await new Promise((resolve) => setTimeout(resolve, 250));
  }
}

new ResizeObserver(() => {
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  renderer.setSize(view.clientWidth, view.clientHeight, false);
  camera.aspect = view.clientWidth / view.clientHeight;
  camera.fov = camera.aspect < 1 ? 80 : 68;
  camera.updateProjectionMatrix();
}).observe(view);

let simulatedUntil = 0; // Seconds.
renderer.setAnimationLoop((milliseconds) => {
  const { timestep } = house.world;
  for (simulatedUntil = Math.max(simulatedUntil, milliseconds / 1000 - 0.25); simulatedUntil < milliseconds / 1000; simulatedUntil += timestep) {
    walker.step(timestep);
    breakPaneIfHit();
    house.step();
  }
  if (camera.position.z < -1 && Math.abs(camera.position.x) < 5) finish("walk");
  audio.update();
  renderer.render(house.scene, camera);
});
