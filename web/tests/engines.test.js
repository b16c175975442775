// Tests every engine in the browser, on each rule family and topology that it runs, against the desktop program.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { desktop, Site } from "./harness.js";

const DENSE = ["gpu", "cpu"];
const RULES = {
  Life: "B3/S23",
  totalistic: "B36/S23",
  isotropic: "B3/S2-i34q",
  hexagonal: "B2/S34H",
  "von Neumann neighbours": "B13/S012V",
  MAP: "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA",
  B0: "B0123478/S01234678",
  "flashing B0": "B026/S1",
  Generations: "Star Wars",
  "long Generations": "23/3/40",
  History: "LifeHistory",
  Super: "LifeSuper",
  Investigator: "LifeInvestigator",
  "Larger than Life": "Bugs",
  "higher range": "R2,C3,S2-5,B4-5,NN",
  Wolfram: "W30",
  "odd Wolfram": "W45",
  alternating: "B3/S23|B36/S125",
  Margolus: "Critters",
  triangular: "B456/S34L",
  "small table": "WireWorld",
  "large table": "Langtons-Ant",
  "von Neumann's": "JvN29",
};

let site;
before(async () => {
  site = await Site.start();
});
after(() => site.close());

/** Returns a soup as RLE. `edges` is a topology suffix such as ":T131,67", or empty for the unbounded plane. */
function soup(rule, edges, more = []) {
  const area = edges ? [] : ["--grid", "70x50", "--edges", "unbounded"];
  return desktop([
    "run",
    "--rule",
    rule + edges,
    ...area,
    "--soup",
    "0.4",
    "--seed",
    "7",
    ...more,
    "-n",
    "0",
    "-o",
    "-",
  ]);
}

/** Returns an RLE pattern of 40 by 30 cells in a mixture of the rule's `states`. */
function withStates(rule, edges, states) {
  const letter = (state) => (state > 24 ? "p" : "") + String.fromCharCode(65 + ((state - 1) % 24));
  const cell = (at) => ((at * at * 7 + at * 3) % 11 < 5 ? "." : letter(1 + (((at * at) >> 3) % (states - 1))));
  const rows = Array.from({ length: 30 }, (_, y) => Array.from({ length: 40 }, (_, x) => cell(41 * y + x)).join(""));
  return `x = 40, y = 30, rule = ${rule}${edges}\n${rows.join("$\n")}!\n`;
}

/** The number of states of each rule that is tested on a pattern from `withStates` rather than on a soup. */
const STATES = {
  "23/3/40": 40,
  LifeHistory: 7,
  LifeSuper: 26,
  LifeInvestigator: 21,
  WireWorld: 4,
  "Langtons-Ant": 10,
  JvN29: 29,
};

/** Steps `pattern` in a viewer on each of `engines`, and checks the cells and the report against the desktop's. */
async function compare(page, pattern, engines, generations) {
  const run = (...args) => desktop(["run", "-", "-n", generations, ...args], pattern);
  const [cells, expected] = [run("-o", "-"), JSON.parse(run("--json"))];
  const measured = { seconds: 0, adapter: null, cell_updates: null };
  for (const engine of engines) {
    const step = async ([pattern, engine, generations]) => {
      const viewer = Object.assign(document.createElement("lifescope-viewer"), { textContent: pattern, hidden: true });
      viewer.setAttribute("engine", engine);
      document.body.replaceChildren(viewer);
      return [await viewer.advance(generations), await viewer.text("rle")];
    };
    const [report, text] = await page.evaluate(step, [pattern, engine, generations]);
    assert.deepEqual(Object.keys(report), Object.keys(expected));
    assert.deepEqual({ ...report, ...measured }, { ...expected, ...measured, engine });
    assert.equal(text, cells, `${engine} on ${pattern.slice(0, 120)}`);
    assert.equal(report.adapter?.includes("WebGPU") ?? false, engine === "gpu");
  }
}

for (const [family, rule] of Object.entries(RULES)) {
  test(`${family} rules give the desktop's cells on every engine`, async (t) => {
    const page = await site.host(await site.visitor(t));
    const pattern = (edges) => (STATES[rule] ? withStates(rule, edges, STATES[rule]) : soup(rule, edges));
    const hashlife = rule === "Bugs" || rule.startsWith("R2") ? [] : ["hashlife"];
    const torus = ["Margolus", "triangular"].includes(family) ? ":T132,68" : ":T131,67";
    await compare(page, pattern(torus), [...DENSE, ...hashlife], "45");
    await compare(page, pattern(""), ["tiles", ...hashlife], "45");
  });
}

test("every topology gives the desktop's cells", async (t) => {
  const page = await site.host(await site.visitor(t));
  await compare(page, soup("B3/S23", ":P300,41"), [...DENSE, "hashlife"], "100");
  for (const edges of [":T70+9,50", ":K70*,50", ":C70,50", ":S60"])
    await compare(page, soup("B3/S23", edges), DENSE, "40");
  for (const edges of [":T0,40", ":P40,0"]) {
    await compare(page, soup("B3/S23", edges, ["--grid", "40x40"]), ["hashlife"], "100");
  }
});

test("obstacles give the desktop's cells", async (t) => {
  const page = await site.host(await site.visitor(t));
  await compare(page, soup("B3/S23", ":T500,200", ["--obstacles", "0.02"]), [...DENSE, "hashlife"], "77");
  await compare(page, soup("B3/S23", "", ["--obstacles", "0.02"]), ["tiles", "hashlife"], "77");
});

test("a grid that settles and is skipped gives the desktop's cells", async (t) => {
  const page = await site.host(await site.visitor(t));
  await compare(page, "x = 3, y = 3, rule = B3/S23:T1500,1100\nb2o$2o$bo!\n", DENSE, "1500");
  await compare(page, soup("B3/S23", ":T200,150"), DENSE, "1e15");
});

test("a grid so wide that its bands have more words than 32 bits can count gives the desktop's cells", async (t) => {
  const page = await site.host(await site.visitor(t));
  await compare(page, "x = 9, y = 1, rule = B3/S23:T1073741824,1\n2obob4o!\n", ["cpu"], "2");
});

test("counts and places past 64 bits are the desktop's", async (t) => {
  const page = await site.host(await site.visitor(t));
  await compare(page, "x = 3, y = 3\nbo$2bo$3o!\n", ["hashlife"], "2^1000");
  await compare(page, "#CXRLE Pos=1099511627776,-8589934592\nx = 3, y = 3\nb2o$2o$bo!\n", ["tiles", "hashlife"], "300");
});
