// Builds the site in dist/ from the TypeScript in src/, the files in static/, and the module and fonts in generated/.

import { execFileSync } from "node:child_process";
import { cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { Zstd } from "@hpcc-js/wasm-zstd";
import { build } from "esbuild";
import subsetFont from "subset-font";

// dist/ is emptied rather than removed, because a server may be running in it.
await mkdir("dist", { recursive: true });
await Promise.all((await readdir("dist")).map((name) => rm(`dist/${name}`, { recursive: true })));

const bundling = { outdir: "dist", bundle: true, minify: true, loader: { ".css": "text" } };
// This one is wrapped in a function, so that a page can load it as a classic script as well as a module.
await build({ ...bundling, entryPoints: ["src/lifeviewer.ts"], format: "iife" });
await build({
  ...bundling,
  entryPoints: { explorer: "src/explorer.ts", lifescope: "src/lifescope.ts", worker: "src/worker/main.ts" },
  format: "esm",
  // wasm-bindgen's glue repeats a module's name as a key for each function imported from it, which is harmless.
  logOverride: { "duplicate-object-key": "silent" },
});
await cp("static", "dist", { recursive: true });

// Sorting the functions by name puts similar ones together, where they compress better. The names are then dropped,
// because they would add a tenth to the download. Set KEEP_NAMES to keep them for a profiler.
const flags = ["--reorder-functions-by-name", "--enable-exception-handling"];
if (process.env.KEEP_NAMES) flags.push("--debuginfo");
const files = ["generated/lifescope_bg.wasm", "--output", "generated/sorted.wasm"];
execFileSync("node_modules/.bin/wasm-opt", [...flags, ...files], { stdio: "inherit" });

// The module is compressed here, and unpacked by the worker. That makes it a sixth smaller than a host's gzip would,
// and a third of the size on a host that compresses nothing.
const zstd = await Zstd.load();
await writeFile("dist/lifescope.wasm.zst", zstd.compress(await readFile("generated/sorted.wasm"), 19));

// The fonts are cut down to keep the download within its 3.5 MB. The text font keeps the characters below U+2300:
// Latin, Greek, Cyrillic, punctuation and signs. The icon font keeps the icons that the Rust source names.
const text = String.fromCodePoint(...Array(0x2300).keys());
const icons = await readFile("generated/icons.txt", "utf8");
for (const [name, characters] of Object.entries({ "text.ttf": text, "icons.ttf": icons })) {
  // Hinting is dropped because it is two thirds of the text font, and egui makes its own. Name records 0, 13 and 14 are
  // kept because they hold the copyright and the licence.
  const options = { noLayoutClosure: true, noHinting: true, preserveNameIds: [0, 13, 14] };
  await writeFile(`dist/${name}`, await subsetFont(await readFile(`generated/${name}`), characters, options));
}
