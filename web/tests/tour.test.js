// Tests the welcome and the tour by touch, on a phone. The harness fails any test that requests a file from elsewhere.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { atRest, colours, frames, isTitled, PHONE, Site } from "./harness.js";

const SCREEN = { ...PHONE, deviceScaleFactor: 1 };
/** The places of buttons, in the phone's CSS pixels. */
const TAKE_THE_TOUR = [215, 500];
const STEP = [350, 597];
const NEXT = [342, 662];
const [BORN, WALL, HIGHLIGHT] = ["29,138,68", "232,135,58", "79,200,220"];

let site;
before(async () => {
  // Without WebGPU the demonstration is smaller, as it is on many phones.
  site = await Site.start([]);
});
after(() => site.close());

async function pixelsOf(page, wanted) {
  return (await colours(page)).find(({ colour }) => String(colour) === wanted)?.pixels ?? 0;
}

/** The welcome's first button has the colour of the Run button, and many times its area. */
const hasWelcome = async (page) => (await pixelsOf(page, HIGHLIGHT)) > 8000;

test("the tour is taken by touch, and leaves nothing behind after a reload", { timeout: 300_000 }, async (t) => {
  const page = await site.explorer(await site.visitor(t, SCREEN));
  await isTitled(page, /^Soup \d+ - running/);
  while (!(await hasWelcome(page)));
  await page.touchscreen.tap(...TAKE_THE_TOUR);
  await isTitled(page, /^Tour - generation 0/);
  await atRest(page);
  assert.ok((await pixelsOf(page, BORN)) > 700);
  await page.touchscreen.tap(...STEP);
  await isTitled(page, /^Tour - generation 1 /);
  await page.touchscreen.tap(80, 150);
  await atRest(page);
  assert.match(await page.title(), /^Tour - /);
  assert.equal(new URL(page.url()).hash, "");

  for (let step = 1; step < 4; step++) {
    await page.touchscreen.tap(...NEXT);
    await frames(page);
  }
  while ((await pixelsOf(page, WALL)) < 500);

  await page.reload();
  await isTitled(page, /^Soup \d+ - running/);
  await page.keyboard.press("Enter");
  await isTitled(page, /^Soup \d+ - generation/);
  await atRest(page);
  assert.ok(!(await hasWelcome(page)));
  // The page's last tab is emptied when it is closed, so the tour's tab has not come back.
  await page.keyboard.press("Alt+w");
  await isTitled(page, /^Untitled/);
});

test("a link opens with no welcome over it", async (t) => {
  const page = await site.explorer(await site.visitor(t, SCREEN), "#pattern=glider");
  await isTitled(page, /^Glider - generation 0/);
  await atRest(page);
  assert.ok(!(await hasWelcome(page)));
});
