// Plays the demo in Chromium as a restless visitor would, and counts dropouts at the sound server and the page's memory:
// endurance.ts [MINUTES]. It needs a quiet machine.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { KeyInput } from "puppeteer-core";
import { built, Rig } from "../../tests/hosts/web/browser.js";

const minutes = Number(process.argv[2] ?? 10);
/** Megabytes by which the later half's least may pass the earlier half's most. The first minute is left out. */
const mostGrowth = 2;
/** A faint constant on the demo's own context, so that only a dropout is ever zero. Drawing is in software, so it is slowed. */
const preparation = `
  AudioContext = class extends AudioContext {
    constructor(options) {
      super(options);
      const pilot = new ConstantSourceNode(this, { offset: 0.001 });
      pilot.connect(this.destination);
      pilot.start();
    }
  };
  const draw = WebGL2RenderingContext.prototype.drawElements;
  let frames = 0;
  const ask = requestAnimationFrame;
  requestAnimationFrame = (callback) => (frames++, ask(callback));
  WebGL2RenderingContext.prototype.drawElements = function (...given) { if (frames % 60 === 0) draw.apply(this, given); };`;

const rig = new Rig();
await rig.start();
try {
  cpSync(join(built, "demo"), join(rig.folder, "demo"), { recursive: true });
  const browser = await rig.launch("chrome");
  const session = await browser.target().createCDPSession();
  const page = await browser.newPage();
  await page.setViewport({ width: 320, height: 480 });
  await page.evaluateOnNewDocument(preparation);
  await page.goto(rig.url("demo/index.html"));
  await page.locator("#start:enabled").setTimeout(120_000).click();

  const hold = async (key: KeyInput, seconds: number): Promise<void> => {
    await page.keyboard.down(key);
    await sleep(1000 * seconds);
    await page.keyboard.up(key);
  };
  const press = (id: string): Promise<unknown> => page.evaluate(`document.getElementById("${id}").click()`);
  async function wander(): Promise<void> {
    for (const key of ["KeyW", "KeyS"] as const) {
      await hold(key, 6.5);
      for (const id of ["door", "throw", "play", "throw", key === "KeyW" ? "acoustics" : "headphones"]) await press(id);
    }
  }
  async function megabytes(): Promise<number> {
    await page.evaluate("gc()");
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const own = (id: number): number => Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]) / 1000;
    return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(({ id }) => own(id)));
  }

  await wander();
  let [dropouts, zeros, isOver] = [0, 0, false];
  const listening = (async (): Promise<void> => {
    for await (const samples of rig.record()) {
      for (const sample of samples) if ((zeros = sample === 0 ? zeros + 1 : 0) === 16) dropouts++;
      if (isOver) break;
    }
  })();
  const memory: number[] = [];
  console.log("| minute | dropouts so far | the page's memory, MB |\n|---|---|---|");
  for (const start = Date.now(); memory.length < minutes; ) {
    while (Date.now() < start + 60_000 * (memory.length + 1)) await wander();
    memory.push(await megabytes());
    console.log(`| ${memory.length} | ${dropouts} | ${memory.at(-1)?.toFixed(1)} |`);
  }
  isOver = true;
  await listening;
  const half = Math.ceil(minutes / 2);
  const hasGrown = half > 1 && Math.min(...memory.slice(half)) > Math.max(...memory.slice(1, half)) + mostGrowth;
  console.log(`${dropouts} dropouts. Memory ${half > 1 ? (hasGrown ? "grew" : "did not grow") : "needs a longer run"}.`);
  process.exitCode = Number(dropouts > 0 || hasGrown);
} finally {
  await rig.stop();
}
