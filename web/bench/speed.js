// Compares the speed of stepping in Chromium with that of the desktop program, in interleaved runs. For a fair
// comparison the desktop program gets one thread and 128-bit vectors.
// Usage: node bench/speed.js [PATTERN:GENERATIONS ...], where each pattern is a file for Hashlife.

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { desktop, Site } from "../tests/harness.js";

const ROUNDS = Number(process.env.ROUNDS ?? 3);
const SIMD = process.env.SIMD ?? "sse4.2";

function soup(engine, rule, side, generations) {
  const isPlane = engine !== "cpu";
  const fields = { rule: isPlane ? rule : `${rule}:T${side},${side}`, grid: String(side), soup: "0.4", seed: "1" };
  const args = ["--rule", fields.rule, "--soup", "0.4", "--seed", "1"];
  if (isPlane) args.push("--grid", fields.grid, "--edges", "unbounded");
  return { name: `${rule}, a ${side}² soup`, engine, generations, fields, args };
}

function file(argument) {
  const [path, generations] = argument.split(":");
  return { name: basename(path), engine: "hashlife", generations, fields: { src: "pattern" }, args: [path], path };
}

const cases = [
  soup("cpu", "B3/S23", 4096, "600"),
  soup("cpu", "B3/S23", 1024, "5000"),
  soup("cpu", "B34/S34", 2048, "1500"),
  soup("cpu", "B3/S2-i34q", 2048, "600"),
  soup("cpu", "Star Wars", 2048, "500"),
  soup("cpu", "Bugs", 1024, "400"),
  soup("tiles", "B3/S23", 2048, "2000"),
  soup("hashlife", "B3/S23", 512, "2^14"),
  ...process.argv.slice(2).map(file),
].filter(({ engine, name }) => new RegExp(process.env.ONLY ?? "").test(`${engine} ${name}`));

async function inBrowser(site, { engine, generations, fields, path }) {
  const context = await site.browser.newContext();
  const page = await site.host(context);
  await page.route("**/pattern", (route) => route.fulfill({ body: readFileSync(path) }));
  const step = ([fields, generations]) => {
    const viewer = Object.assign(document.createElement("lifescope-viewer"), { hidden: true });
    for (const [name, value] of Object.entries(fields)) viewer.setAttribute(name, value);
    document.body.append(viewer);
    return viewer.advance(generations);
  };
  const report = await page.evaluate(step, [{ ...fields, engine }, generations]);
  await context.close();
  return report;
}

const median = (values) => values.toSorted((first, second) => first - second)[values.length >> 1];
const site = await Site.start();
console.log("| Engine | Work | Desktop | Chromium | Share of the speed |\n|---|---|--:|--:|--:|");
for (const work of cases) {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const flags = ["--engine", work.engine, "--threads", "1", "--simd", SIMD, "-n", work.generations, "--json"];
    const [theirs, ours] = [JSON.parse(desktop(["run", ...work.args, ...flags])), await inBrowser(site, work)];
    if (theirs.population !== ours.population) throw new Error(`the populations differ on ${work.name}`);
    rounds.push([theirs.seconds, ours.seconds, theirs.seconds / ours.seconds]);
  }
  const [theirs, ours, share] = [0, 1, 2].map((column) => median(rounds.map((round) => round[column])).toFixed(2));
  console.log(`| \`${work.engine}\` | ${work.name}, ${work.generations} | ${theirs} s | ${ours} s | ${share} |`);
}
await site.close();
