// A real browser, a sound server of its own for it, and a web server on this machine.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import puppeteer, { type Browser } from "puppeteer-core";

export const built = fileURLToPath(new URL("../../../build/web/", import.meta.url));
export const browsers = ["chrome", "firefox"] as const;

const types: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".wav": "audio/wav" };

export class Rig {
  /** Outside the checkout. All of it is served. */
  readonly folder = mkdtempSync(join(tmpdir(), "knell-web-"));
  readonly #server = createServer((request, response) => {
    const file = join(this.folder, decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname));
    if (!existsSync(file) || extname(file) === "") return void response.writeHead(404).end();
    response.writeHead(200, { "content-type": types[extname(file)] ?? "text/plain" }).end(readFileSync(file));
  });
  readonly #socket = join(this.folder, "socket");
  readonly #env = { ...process.env, HOME: this.folder, XDG_RUNTIME_DIR: this.folder, PULSE_SERVER: `unix:${this.#socket}` };
  readonly #browsers: Browser[] = [];
  #pulse?: ChildProcess;

  async start(): Promise<void> {
    this.#pulse = spawn("pulseaudio", ["-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm", "--realtime=no",
      "-L", "module-null-sink norewinds=1 format=float32le rate=48000", "-L", `module-native-protocol-unix auth-anonymous=1 socket=${this.#socket}`,
    ], { env: this.#env, stdio: "ignore" });
    await new Promise<void>((resolve) => this.#server.listen(0, "127.0.0.1", resolve));
    for (let tries = 0; tries < 1200 && !existsSync(this.#socket); tries++) await sleep(50);
  }

  url(path: string): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/${path}`;
  }

  /** Sound stays locked until a gesture, as it does for visitors. */
  async launch(browser: (typeof browsers)[number]): Promise<Browser> {
    const isChrome = browser === "chrome";
    const executablePath = execFileSync("which", [isChrome ? "chromium" : "firefox-esr"]).toString().trim();
    const flags = ["--disable-quic", "--disable-component-update", "--enable-unsafe-swiftshader", "--js-flags=--expose-gc"];
    if (process.getuid?.() === 0) flags.push("--no-sandbox");
    const launched = await puppeteer.launch({
      browser, executablePath, env: this.#env, args: isChrome ? flags : [], ignoreDefaultArgs: ["--mute-audio"], timeout: 120_000,
      extraPrefsFirefox: { "media.autoplay.default": 1, "media.cubeb.sandbox": false },
    });
    this.#browsers.push(launched);
    return launched;
  }

  /** What reaches the speakers from now on, mixed to one channel, piece by piece. */
  async *record(): AsyncGenerator<Float32Array> {
    const parec = spawn("parec", ["--raw", "--format=float32le", "--rate=48000", "--channels=1", "--latency-msec=50"], { env: this.#env });
    let rest = Buffer.alloc(0);
    try {
      for await (const chunk of parec.stdout) {
        const bytes = Buffer.concat([rest, chunk as Buffer]);
        rest = bytes.subarray(bytes.length & ~3);
        yield new Float32Array(new Uint8Array(bytes).buffer, 0, bytes.length >> 2);
      }
    } finally {
      parec.kill();
    }
  }

  async listen(seconds: number): Promise<Float32Array> {
    const heard: number[] = [];
    for await (const samples of this.record()) if (heard.push(...samples) >= 48000 * seconds) break;
    return Float32Array.from(heard);
  }

  async stop(): Promise<void> {
    await Promise.all(this.#browsers.map((browser) => browser.close()));
    this.#pulse?.kill("SIGKILL");
    this.#server.close();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
