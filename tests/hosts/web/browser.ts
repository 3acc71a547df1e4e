// A real browser, a sound server of its own for it, and a web server on this machine.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import puppeteer, { type Browser } from "puppeteer-core";

export const built = fileURLToPath(new URL("../../../build/web/", import.meta.url));
export const browsers = ["chrome", "firefox"] as const;
/** Milliseconds after which a browser is taken to have hung. */
export const patience = 600_000;

const types: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".wav": "audio/wav" };

export class Rig {
  /** Outside the checkout. All of it is served. */
  readonly folder = mkdtempSync(join(tmpdir(), "knell-web-"));
  readonly #server = createServer((request, response) => {
    const file = join(this.folder, decodeURIComponent(new URL(request.url ?? "", "http://localhost").pathname));
    if (!existsSync(file) || extname(file) === "") return void response.writeHead(404).end();
    // A media element seeks only in what can be fetched by range.
    const bytes = readFileSync(file);
    const from = /^bytes=(\d+)-$/.exec(request.headers.range ?? "")?.[1];
    response.setHeader("content-type", types[extname(file)] ?? "text/plain");
    if (from) response.writeHead(206, { "content-range": `bytes ${from}-${bytes.length - 1}/${bytes.length}` });
    response.end(bytes.subarray(Number(from ?? 0)));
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
    const flags = ["--disable-quic", "--disable-component-update", "--disable-gpu-watchdog", "--enable-unsafe-swiftshader", "--js-flags=--expose-gc"];
    if (process.getuid?.() === 0) flags.push("--no-sandbox");
    const launched = await puppeteer.launch({
      browser, executablePath, env: this.#env, args: isChrome ? flags : [], ignoreDefaultArgs: ["--mute-audio"],
      timeout: patience, protocolTimeout: patience,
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
    await Promise.all(this.#browsers.filter(({ connected }) => connected).map((browser) => browser.close()));
    this.#pulse?.kill("SIGKILL");
    this.#server.close();
    // A browser's last processes may still be writing there.
    for (let tries = 0; tries < 100 && existsSync(this.folder); tries++) await rm(this.folder, { recursive: true }).catch(() => sleep(100));
  }
}
