// Makes dist/ from src/, static/ and generated/.

import { copyFile, cp, mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";
import subsetFont from "subset-font";

// The folder itself stays, because a server may be running in it.
await mkdir("dist", { recursive: true });
await Promise.all((await readdir("dist")).map((name) => rm(`dist/${name}`, { recursive: true })));

await build({
  entryPoints: { explorer: "src/explorer.ts", lifescope: "src/lifescope.ts", worker: "src/worker/main.ts" },
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  loader: { ".css": "text" },
  // wasm-bindgen names a module once for each function that is imported from it.
  logOverride: { "duplicate-object-key": "silent" },
});
await cp("static", "dist", { recursive: true });
await copyFile("generated/lifescope_bg.wasm", "dist/lifescope.wasm");

// Latin, Greek, Cyrillic, punctuation and signs.
const text = String.fromCodePoint(...Array(0x2300).keys());
const icons = await readFile("generated/icons.txt", "utf8");
for (const [name, characters] of Object.entries({ "text.ttf": text, "icons.ttf": icons })) {
  // Hints are two thirds of the text font, and egui makes its own. The names that are kept are those of the licence.
  const options = { noLayoutClosure: true, noHinting: true, preserveNameIds: [0, 13, 14] };
  await writeFile(`dist/${name}`, await subsetFont(await readFile(`generated/${name}`), characters, options));
}
