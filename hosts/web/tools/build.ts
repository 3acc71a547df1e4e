// Builds the package into dist/, and packs it and the demo into build/web. Emscripten must be on the PATH.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { type BuildOptions, buildSync } from "esbuild";
import { generate } from "./generate.js";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const root = "../..";
const out = `${root}/build/web`;
const bundled: BuildOptions = { absWorkingDir: process.cwd(), bundle: true, format: "esm", target: "es2022", minify: true, legalComments: "eof" };

function run(command: string, ...words: string[]): void {
  execFileSync(command, words, { stdio: "inherit" });
}

const source = readdirSync("src").map((name) => readFileSync(`src/${name}`, "utf8")).join();
const api = generate(`${root}/include/knell/knell.h`, source);
mkdirSync("generated", { recursive: true });
writeFileSync("generated/api.ts", api.source);

run("cmake", "-S", root, "-B", `${out}/wasm`, "-G", "Ninja", "--toolchain", "cmake/cross/wasm.cmake", "--log-level=WARNING",
  "-DCMAKE_CXX_FLAGS_RELEASE=-Os -DNDEBUG", "-DCMAKE_EXE_LINKER_FLAGS=", "-DKNELL_INSTALL=OFF",
  "-DKNELL_ADAPTERS=data;mesh;c", "-DKNELL_BUILD_PROGRAMS=OFF", "-DKNELL_BUILD_TESTS=OFF", "-DKNELL_BUILD_BENCH=OFF",
  `-DKNELL_WEB_EXPORTS=${api.functions.map((name) => `_${name}`).join()}`);
run("cmake", "--build", `${out}/wasm`, "--target", "knell_web");

// The module and the worklet travel inside the script, so that no bundler or server has a file to find.
const wasm = execFileSync("zopfli", ["--i2", "-c", `${out}/wasm/hosts/web/knell_web.wasm`], { maxBuffer: 1e9 });
const processor = buildSync({ ...bundled, entryPoints: ["src/processor.ts"], write: false }).outputFiles[0].text;
writeFileSync("generated/payload.ts", `export const wasmGzipBase64: string = "${wasm.toString("base64")}";
export const processorSource: string = ${JSON.stringify(processor)};\n`);

rmSync("dist", { recursive: true, force: true });
buildSync({ ...bundled, entryPoints: ["knell", "three", "rapier", "overlay"].map((name) => `src/${name}.ts`), outdir: "dist" });
run("tsc", "--project", "tsconfig.json");
run("tsc", "--project", "tsconfig.worklet.json");
for (const name of ["LICENSE", "THIRD_PARTY_NOTICES.md"]) copyFileSync(`${root}/${name}`, `dist/${name}`);
run("npm", "pack", "--silent", "--pack-destination", out);

buildSync({ ...bundled, entryPoints: ["demo/main.ts"], outdir: `${out}/demo` });
copyFileSync("demo/index.html", `${out}/demo/index.html`);
console.log(`The engine is ${Math.round(gzipSync(readFileSync("dist/knell.js")).length / 1000)} KB gzipped.`);
