// Times each feature of the package in Chromium, at three sizes: features.ts [WORDS], which picks the rows that hold them.
import { Rig } from "../../tests/hosts/web/browser.js";
import { openBenchPage } from "./open.js";

const rig = new Rig();
await rig.start();
try {
  const page = await openBenchPage(rig, await rig.launch("chrome"), "features_page");
  const rows = (await page.evaluate(`timeFeatures(${JSON.stringify(process.argv[2] ?? "")})`)) as string[];
  console.log(["| job | sizes | the page, ms | the audio thread, ms |", "|---|---|---|---|", ...rows].join("\n"));
} finally {
  await rig.stop();
}
