// Tests how `<lifescope-viewer>` and the explorer play the LifeViewer script of a pattern.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { atRest, colours, desktop, isTitled, Site, saved } from "./harness.js";

let site;
before(async () => {
  site = await Site.start();
});
after(() => site.close());

/** Opens a page with one viewer of a glider that has a script, and waits until it has loaded. */
async function open(t, commands, attributes = "") {
  const text = `#C [[ ${commands} ]]\nx = 3, y = 3\nbo$2bo$3o!`;
  const page = await site.host(await site.visitor(t), `<lifescope-viewer ${attributes}>${text}</lifescope-viewer>`);
  await page.locator("lifescope-viewer").evaluate((viewer) => viewer.ready);
  const isAt = (generation) => page.getByText(new RegExp(`^Generation ${generation}\\s`)).waitFor();
  return { page, isAt, sign: page.getByTitle("Script commands that are not followed") };
}

test("a script starts the viewer at its speed, stops it and loops it", async (t) => {
  const { page, isAt, sign } = await open(t, "GPS 10 AUTOSTART STOP 3 LOOP 6 THUMBNAIL");
  await page.getByText("10 a second").waitFor();
  await isAt(3);
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await page.waitForFunction(() => {
    const figures = document.querySelector("lifescope-viewer").shadowRoot.querySelector('[part="figures"]');
    window.hasLeft ||= !figures.textContent.startsWith("Generation 3");
    return window.hasLeft && figures.textContent.startsWith("Generation 3");
  });
  assert.equal(await sign.isVisible(), false);
});

test("a script starts from its generation, unless the element gives one", async (t) => {
  await (await open(t, "STARTFROM 40")).isAt(40);
  const { page, isAt } = await open(t, "STARTFROM 40", 'generation="7"');
  await page.getByRole("button", { name: "Step", exact: true }).click();
  await isAt(8);
});

const SHOW = `#N Show
#C [[ ZOOM 8 COLOR BACKGROUND 0 0 64 COLOR ALIVE 255 255 0 SHADER BASIC ]]
#C [[ COLOR LABEL 255 0 0 LABELSIZE 60 LABEL 0 -9 8 "Look" COLOR ARROW 0 255 0 ARROWSIZE 8 0.2 ARROW -20 9 -4 9 8 ]]
#C [[ PASTET 10 10 PASTE 2o$2o! 12 0 PASTET 30 PASTE 3o! 18 0 GPS 30 STOP 12 AUTOSTART ]]
x = 3, y = 3
bo$2bo$3o!`;

/** Asserts that the canvas shows the background, the cells, the label and the arrow of `SHOW`. */
async function hasTheLook(page) {
  await atRest(page);
  const shown = (await colours(page)).filter(({ pixels }) => pixels > 50).map(({ colour }) => String(colour));
  const missing = ["0,0,64", "255,255,0", "255,0,0", "0,255,0"].filter((colour) => !shown.includes(colour));
  assert.deepEqual(missing, []);
}

test("a viewer draws a script's colours and shapes, and makes its pastes", async (t) => {
  const page = await site.host(await site.visitor(t), `<lifescope-viewer>${SHOW}</lifescope-viewer>`);
  await page.getByText(/^Generation 12\sPopulation 9$/).waitFor();
  await hasTheLook(page);
  const text = await page.locator("lifescope-viewer").evaluate((own) => own.advance(28).then(() => own.text()));
  assert.equal(text, desktop(["run", "-", "-n", "40", "-o", "-"], SHOW));
});

test("a reload keeps a scripted tab where it was, with its look and the pastes to come", async (t) => {
  const page = await site.explorer(await site.visitor(t), `#pattern=${encodeURIComponent(SHOW)}`);
  await isTitled(page, /^Show - generation 12 /);
  await hasTheLook(page);
  await page.reload();
  await isTitled(page, /^Show - generation 12 /);
  await hasTheLook(page);
  assert.equal(String(await saved(page)), desktop(["run", "-", "-n", "12", "-o", "-"], SHOW));
});

test("a sign opens the list of the commands that are not followed", async (t) => {
  const { page, sign } = await open(t, "STARS &lt;b&gt;");
  await sign.click();
  await page.getByText("STARS: not supported <b>: not a LifeViewer command").waitFor();
});
