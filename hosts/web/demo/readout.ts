// Puts into words what the engine has worked out, for a visitor who wants to know what they are hearing.
import type { Knell, Voice } from "knell";
import * as THREE from "three";

export async function describeRoom(audio: Knell): Promise<string> {
  const { enclosure, material, rt60 } = await audio.room();
  if (enclosure < 0.8) return "open air";
  return `mostly ${material ?? "bare"}, with ${rt60[rt60.length >> 1].toFixed(1)} s of reverb`;
}

/** How a voice gets from its `source` to the listener, and what it loses. */
export async function describeWay(audio: Knell, voice: Voice, source: THREE.Vector3): Promise<string> {
  const [{ stages }, cues] = await Promise.all([voice.info(), audio.cues()]);
  const cue = cues.find(({ category }) => category === "ambience");
  if (!cue) return "out of earshot";
  const loss = stages.reduce((sum, { name, gainDb }) => (name === "distance" || name === "occlusion" ? sum - gainDb : sum), 0);
  const isBent = source.distanceTo(new THREE.Vector3().fromArray(cue.position as number[])) > 1;
  return `${Math.round(Math.max(0, loss))} dB down, ${isBent ? "by way of the door" : cue.muffled ? "through the wall" : "in a straight line"}`;
}
