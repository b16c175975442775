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
await copyFile("generated/text.ttf", "dist/text.ttf");
const icons = await subsetFont(await readFile("generated/icons.ttf"), await readFile("generated/icons.txt", "utf8"));
await writeFile("dist/icons.ttf", icons);
