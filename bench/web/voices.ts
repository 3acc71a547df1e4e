// knell beside Chromium's own nodes: the processor time of the page and its audio thread, for moving voices.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { Rig } from "../../tests/hosts/web/browser.js";

const seconds = 10;
const passes = 3;
const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

const rig = new Rig();
await rig.start();
try {
  buildSync({ entryPoints: [here("page.ts")], alias: { knell: here("../../hosts/web/dist/knell.js") }, bundle: true, format: "esm", outdir: rig.folder });
  writeFileSync(join(rig.folder, "bench.html"), '<!doctype html><script type="module" src="page.js"></script>');
  const browser = await rig.launch("chrome");
  const session = await browser.target().createCDPSession();
  // An offline render's thread ends with it, so time is read by process.
  const busy = async (): Promise<number> =>
    (await session.send("SystemInfo.getProcessInfo")).processInfo.reduce((sum, { type, cpuTime }) => sum + (type === "renderer" ? cpuTime : 0), 0);

  /** Microseconds for 10 ms of sound: the best of a few passes. */
  async function cost(contender: string, kind: string, voices: number): Promise<number> {
    const page = await browser.newPage();
    await page.goto(rig.url("bench.html"));
    let least = Infinity;
    for (let pass = 0; pass < passes; pass++) {
      await page.evaluate(`prepare(${JSON.stringify({ contender, kind, voices, seconds })})`);
      const before = await busy();
      if (((await page.evaluate("render()")) as number) < 1e-3) throw new Error(`${contender} rendered silence`);
      least = Math.min(least, (await busy()) - before);
    }
    await page.close();
    return (1e4 * least) / seconds;
  }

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
