import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import type { Browser, Page } from "puppeteer-core";
import type { Rig } from "../../tests/hosts/web/browser.js";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** A new page that runs page.ts on the built package. */
export async function openBenchPage(rig: Rig, browser: Browser): Promise<Page> {
  buildSync({ entryPoints: [here("page.ts")], alias: { knell: here("../../hosts/web/dist/knell.js") }, bundle: true, format: "esm", outdir: rig.folder });
  writeFileSync(join(rig.folder, "bench.html"), '<!doctype html><script type="module" src="page.js"></script>');
  const page = await browser.newPage();
  await page.goto(rig.url("bench.html"));
  return page;
}
