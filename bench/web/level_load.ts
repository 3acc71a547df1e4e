// The audio thread's processor time while a level of 100,000 triangles loads during play, from a trace of Chromium's.
import { Rig } from "../../tests/hosts/web/browser.js";
import { openBenchPage } from "./open.js";

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** Microseconds: when it began, and the processor time that it took. */
  ts: number;
  tdur?: number;
}

const quantum = 128 / 48; // Milliseconds.
const render = "RealtimeAudioDestinationHandler::Render";
const message = "SimpleWatcher::OnHandleReady";

/** For each quantum, milliseconds spent on it and on the messages since the last. */
function costsOf(events: TraceEvent[]): number[] {
  const first = events.find(({ name }) => name === render);
  if (!first) throw new Error(`the trace has no ${render}`);
  const own = events.filter(({ pid, tid, name }) => pid === first.pid && tid === first.tid && (name === render || name === message));
  if (!own.some(({ name }) => name === message)) throw new Error(`the audio thread's trace has no ${message}`);
  const costs = [0];
  for (const { name, tdur = 0 } of own.sort((a, b) => a.ts - b.ts)) {
    costs[costs.length - 1] += tdur / 1000;
    if (name === render) costs.push(0);
  }
  return costs;
}

const rig = new Rig();
await rig.start();
try {
  const page = await openBenchPage(rig, await rig.launch("chrome"));
  await page.mouse.click(10, 10);
  await page.evaluate("playLive()");
  console.log(`32 voices with HRTF. A quantum lasts ${quantum.toFixed(2)} ms.\n| during | mean, ms | worst, ms | worst four in a row, ms |\n|---|---|---|---|`);
  for (const [label, work] of [["play", "wait(2)"], ["the first load", "loadLevel()"], ["a second load", "loadLevel()"]]) {
    await page.tracing.start({ categories: ["webaudio", "toplevel"] });
    await page.evaluate(work);
    const costs = costsOf((JSON.parse(new TextDecoder().decode(await page.tracing.stop())) as { traceEvents: TraceEvent[] }).traceEvents);
    const sum = (some: number[]): number => some.reduce((total, cost) => total + cost, 0);
    // A sound card takes about four at a time.
    const figures = [sum(costs) / costs.length, Math.max(...costs), Math.max(...costs.map((_, i) => sum(costs.slice(i, i + 4))))];
    console.log(`| ${label} | ${figures.map((figure) => figure.toFixed(2)).join(" | ")} |`);
  }
} finally {
  await rig.stop();
}
