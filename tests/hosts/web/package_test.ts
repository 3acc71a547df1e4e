// The packed package, installed in a fresh project, and the demo, in Chromium and Firefox.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import type { Browser, Page } from "puppeteer-core";
import { browsers, built, patience, Rig } from "./browser.js";
import { amplitude, peak, sine, stretches, wav } from "./signal.js";

const rig = new Rig();
const installed = join(rig.folder, "node_modules/knell/dist");

function write(name: string, contents: string | Uint8Array): void {
  mkdirSync(dirname(join(rig.folder, name)), { recursive: true });
  writeFileSync(join(rig.folder, name), contents);
}

const firstGame = (from: string): string => `<!doctype html><script type="module">
import { Knell } from "${from}";
const audio = await Knell.create();
audio.play("zzfx(...[,0,700,,2,0])", { loop: true });
setInterval(() => audio.update(), 16);
window.quit = () => audio.close();
console.log("ready");
</script>`;

before(async () => {
  await rig.start();
  const run = (command: string, ...words: string[]): unknown => execFileSync(command, words, { cwd: rig.folder, stdio: "pipe" });
  write("package.json", '{"private": true, "type": "module"}');
  run("npm", "install", "--no-audit", "--no-fund", "vite@8", join(built, readdirSync(built).find((name) => name.endsWith(".tgz")) ?? ""));
  write("index.html", firstGame("knell"));
  run("npx", "vite", "build", "--base=./");
  write("plain.html", firstGame("./node_modules/knell/dist/knell.js"));

  const alias = Object.fromEntries(["", "/three", "/rapier", "/overlay"].map((part) => [`knell${part}`, `${installed}${part || "/knell"}.js`]));
  const entryPoints = [fileURLToPath(new URL("scenarios.ts", import.meta.url))];
  buildSync({ entryPoints, alias, bundle: true, format: "esm", outdir: rig.folder });
  write("scenarios.html", '<!doctype html><meta charset="utf-8"><script type="module" src="scenarios.js"></script>');
  write("sfx/takes/idle.wav", wav(sine(400, 1)));
  write("sfx/long.wav", wav(sine(600, 30)));
  write("sfx/two.wav", wav(Float32Array.from([...sine(600, 1), ...sine(900, 1)])));
  write("sfx/garbage.wav", "not audio");
  write("sfx/broken.sound.json", '{"format": 1, "zzfx": "zzfx(1)", "volume_db": "loud"}');
  write("sfx/engine é.sound.json", `\uFEFF{"format": 1, "layers": [
    {"file": "takes/idle.wav", "loop": true, "pitch": {"rpm": [[0, 1], [1, 2]]}},
    {"zzfx": "zzfx(...[,0,3000,,.3,.02])", "on_release": true}]}`);
  write("sfx/game.mix.json", '{"format": 1, "categories": {"voice": {"volume_db": -6}, "voice/radio": {"volume_db": -6}}}');
  cpSync(join(built, "demo"), join(rig.folder, "demo"), { recursive: true });
});
after(() => rig.stop());

test("the engine is under 650 KB gzipped", () => {
  assert.ok(gzipSync(readFileSync(join(installed, "knell.js"))).length < 650_000);
});

async function inPage(browser: Browser, work: (page: Page) => Promise<void>): Promise<void> {
  const page = await browser.newPage();
  const faults: unknown[] = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("request", (request) => /^(blob:|data:)/.test(request.url()) || request.url().startsWith(rig.url("")) || faults.push(request.url()));
  page.setDefaultTimeout(patience);
  await work(page).finally(() => page.close());
  assert.deepEqual(faults, []);
}

/** In any one short stretch, since a busy machine is slow to start and leaves gaps. */
async function comesToBeHeard(measure: (signal: Float32Array) => number, least: number, prompt?: () => Promise<void>): Promise<boolean> {
  for (let tries = 0; tries < 400; tries++) {
    if (tries % 20 === 0) await prompt?.();
    if (stretches(await rig.listen(0.3), 0.05).some((stretch) => measure(stretch) > least)) return true;
  }
  return false;
}

/** The sound server may still hold the end of the last page's sound. */
async function fallsSilent(): Promise<void> {
  for (let tries = 0; peak(await rig.listen(1)) > 0; tries++) assert.ok(tries < 120, "the last page plays on");
}

for (const name of browsers) {
  void test(name, async (suite) => {
    const browser = await rig.launch(name);
    suite.after(() => browser.close());

    for (const path of ["dist/index.html", "plain.html"])
      await suite.test(`${path} is silent until the first gesture, and then plays`, () => inPage(browser, async (page) => {
        // Running a script in the page would itself count as a gesture.
        const ready = new Promise((resolve) => page.on("console", (message) => message.text() === "ready" && resolve(0)));
        await fallsSilent();
        await page.goto(rig.url(path));
        await ready;
        assert.equal(peak((await rig.listen(0.5)).subarray(-9600)), 0);
        await page.mouse.click(10, 10);
        assert.ok(await comesToBeHeard((signal) => amplitude(signal, 700), 0.25));
        await page.evaluate("quit()");
      }));

    await inPage(browser, async (page) => {
      await page.goto(rig.url("scenarios.html"));
      await page.mouse.click(10, 10);
      const names = (await page.evaluate("scenarioNames")) as string[];
      // Each has a context of its own, and mostly waits for its clock.
      await suite.test("scenarios", { concurrency: 3 }, async (all) => {
        await Promise.all(names.map((each) => all.test(each, async () => void (await page.evaluate(`playScenario(${JSON.stringify(each)})`)))));
      });
    });

    // Headless Firefox has no WebGL.
    if (name === "chrome")
      await suite.test("the demo can be walked through, opens its door, plays a line, and takes a link's text as text", () => inPage(browser, async (page) => {
        const hostile = '</textarea><img src="x">';
        await page.setViewport({ width: 320, height: 480 });
        // Drawing is in software here.
        await page.evaluateOnNewDocument("requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 400)");
        await page.goto(rig.url(`demo/index.html#${new URLSearchParams({ zzfx: hostile }).toString()}`));
        await page.locator("#start:enabled").click();
        await page.locator("#play").click();
        assert.equal(await page.$eval("textarea", (box) => box.value), hostile);
        assert.match(await page.$eval("#note", (note) => note.textContent ?? ""), /^zzfx: .*no list of values/);
        assert.equal(await page.$("img"), null);
        await page.$eval("textarea", (box) => (box.value = "zzfx(...[,0,2500,,5,0])"));
        assert.ok(await comesToBeHeard((signal) => amplitude(signal, 2500), 0.03, () => page.click("#play")));
        const comesToSay = (id: string, words: string): Promise<unknown> =>
          page.waitForFunction(`document.getElementById("${id}").textContent.includes("${words}")`, { polling: 200 });
        await page.keyboard.down("KeyW");
        await comesToSay("task", "pane");
        await comesToSay("room", "mostly stone");
        await page.keyboard.up("KeyW");
        await comesToSay("way", "through the wall");
        await page.keyboard.press("KeyE");
        await comesToSay("way", "by way of the door");
      }));
  });
}
