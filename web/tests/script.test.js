// Tests how `<lifescope-viewer>` plays the LifeViewer script of its pattern.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Site } from "./harness.js";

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

test("a sign opens the list of the commands that are not followed", async (t) => {
  const { page, sign } = await open(t, "STARS &lt;b&gt;");
  await sign.click();
  await page.getByText("STARS: not supported <b>: not a LifeViewer command").waitFor();
});
