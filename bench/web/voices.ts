// knell beside Chromium's own nodes: the processor time of the page and its audio thread, for moving voices:
// voices.ts [SECONDS [PASSES]]
import { readdirSync, readFileSync } from "node:fs";
import { Rig } from "../../tests/hosts/web/browser.js";
import { openBenchPage } from "./open.js";

const [seconds = 4, passes = 6] = process.argv.slice(2).map(Number);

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

  /** Microseconds for 10 ms of sound: the best of a few stretches of one render, since code is compiled in the first. */
  async function cost(contender: string, kind: string, voices: number): Promise<number> {
    const page = await openBenchPage(rig, browser);
    await page.evaluate(`prepare(${JSON.stringify({ contender, kind, voices, seconds, passes })})`);
    let least = Infinity;
    for (let pass = 0; pass < passes; pass++) {
      const before = await busy();
      await page.evaluate("renderPass()");
      const after = await busy();
      least = Math.min(least, [...after].reduce((sum, [thread, time]) => sum + time - (before.get(thread) ?? 0), 0));
    }
    if (((await page.evaluate("lastPeak()")) as number) < 1e-3 && voices > 0) throw new Error(`${contender} rendered silence`);
    await page.close();
    return (1e4 * least) / seconds;
  }

  console.log(`Both figures include ${(await cost("nodes", "pan", 0)).toFixed(0)} µs for stopping the render at each frame.`);
  console.log("| case | voices | knell, µs | nodes, µs | ratio |\n|---|---|---|---|---|");
  for (const kind of ["pan", "reverb", "hrtf"]) {
    for (const voices of [32, 256]) {
      const [ours, theirs] = [await cost("knell", kind, voices), await cost("nodes", kind, voices)];
      console.log(`| ${kind} | ${voices} | ${ours.toFixed(0)} | ${theirs.toFixed(0)} | ${(theirs / ours).toFixed(1)} |`);
    }
  }
} finally {
  await rig.stop();
}
