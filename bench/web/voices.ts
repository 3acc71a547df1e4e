// knell beside Chromium's own nodes: the processor time of the page and its audio thread, for moving voices:
// voices.ts [SECONDS [PASSES]]
import { readdirSync, readFileSync } from "node:fs";
import { Rig } from "../../tests/hosts/web/browser.js";
import { openBenchPage } from "./open.js";

const [seconds = 2, passes = 12] = process.argv.slice(2).map(Number);

const rig = new Rig();
await rig.start();
try {
  const browser = await rig.launch("chrome");
  const session = await browser.target().createCDPSession();
  /** Seconds of processor time so far, for each thread of the process that renders. */
  async function busy(): Promise<Map<string, number>> {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    const threads = processInfo
      .filter(({ type }) => type === "renderer")
      .map(({ id }) => readdirSync(`/proc/${id}/task`).map((thread) => `/proc/${id}/task/${thread}`))
      .filter((own) => own.some((thread) => readFileSync(`${thread}/comm`, "utf8").startsWith("Offline")))
      .flat();
    return new Map(threads.map((thread) => [thread, parseInt(readFileSync(`${thread}/schedstat`, "utf8")) / 1e9]));
  }

  /**
   * Each contender's microseconds for 10 ms of sound: the best of some stretches of one render, since code is compiled
   * in the first. They take turns, so that both meet the same load on the machine.
   */
  async function costs(contenders: string[], kind: string, voices: number): Promise<number[]> {
    const runs = [];
    for (const contender of contenders) {
      const page = await openBenchPage(rig, browser);
      await page.evaluate(`prepare(${JSON.stringify({ contender, kind, voices, seconds, passes })})`);
      runs.push({ contender, page, least: Infinity });
    }
    for (let pass = 0; pass < passes; pass++) {
      for (const run of runs) {
        await run.page.bringToFront();
        const before = await busy();
        await run.page.evaluate("renderPass()");
        const after = await busy();
        run.least = Math.min(run.least, [...after].reduce((sum, [thread, time]) => sum + time - (before.get(thread) ?? 0), 0));
      }
    }
    for (const { contender, page } of runs) {
      if (((await page.evaluate("lastPeak()")) as number) < 1e-3 && voices > 0) throw new Error(`${contender} rendered silence`);
      await page.close();
    }
    return runs.map(({ least }) => (1e4 * least) / seconds);
  }

  const [idle] = await costs(["nodes"], "pan", 0);
  console.log(`Both figures include ${idle.toFixed(0)} µs for stopping the render at each frame.`);
  console.log("| case | voices | knell, µs | nodes, µs | ratio |\n|---|---|---|---|---|");
  for (const kind of ["pan", "reverb", "hrtf"]) {
    for (const voices of [32, 256]) {
      const [ours, theirs] = await costs(["knell", "nodes"], kind, voices);
      console.log(`| ${kind} | ${voices} | ${ours.toFixed(0)} | ${theirs.toFixed(0)} | ${(theirs / ours).toFixed(1)} |`);
    }
  }
} finally {
  await rig.stop();
}
