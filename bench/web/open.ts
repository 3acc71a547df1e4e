import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import type { Browser, Page } from "puppeteer-core";
import type { Rig } from "../../tests/hosts/web/browser.js";

const here = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** A new page that runs a script of this folder on the built package. */
export async function openBenchPage(rig: Rig, browser: Browser, script = "page"): Promise<Page> {
  const alias = Object.fromEntries(["knell", "knell/three", "knell/rapier"].map((name) => [name, here(`../../hosts/web/dist/${basename(name)}.js`)]));
  buildSync({ entryPoints: [here(`${script}.ts`)], alias, bundle: true, format: "esm", outdir: rig.folder });
  writeFileSync(join(rig.folder, "bench.html"), `<!doctype html><script type="module" src="${script}.js"></script>`);
  const page = await browser.newPage();
  await page.goto(rig.url("bench.html"));
  return page;
}
