// Tests the welcome and the tour by touch, on a phone. The harness fails any test that requests a file from elsewhere.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { atRest, colours, isTitled, PHONE, Site } from "./harness.js";

/** The places of buttons, in the phone's CSS pixels. */
const TAKE_THE_TOUR = [215, 500];
const STEP = [350, 597];
const NEXT = [342, 662];
const [BORN, WALL, HIGHLIGHT] = ["29,138,68", "232,135,58", "79,200,220"];

let site;
before(async () => {
  site = await Site.start();
});
after(() => site.close());

async function pixelsOf(page, wanted) {
  return (await colours(page)).find(({ colour }) => String(colour) === wanted)?.pixels ?? 0;
}

/** The welcome's first button has the colour of the Run button, and many times its area. */
const hasWelcome = async (page) => (await pixelsOf(page, HIGHLIGHT)) > 30_000;

test("the tour is taken by touch, and leaves nothing behind after a reload", async (t) => {
  const page = await site.explorer(await site.visitor(t, PHONE));
  await isTitled(page, /^Soup \d+ - running/);
  while (!(await hasWelcome(page)));
  await page.touchscreen.tap(...TAKE_THE_TOUR);
  await isTitled(page, /^Tour - generation 0/);
  await atRest(page);
  assert.ok((await pixelsOf(page, BORN)) > 3000);
  await page.touchscreen.tap(...STEP);
  await isTitled(page, /^Tour - generation 1 /);
  await page.touchscreen.tap(80, 150);
  await atRest(page);
  assert.match(await page.title(), /^Tour - /);
  assert.equal(new URL(page.url()).hash, "");

  await page.touchscreen.tap(...NEXT);
  await isTitled(page, /^Tour - running/);
  await page.touchscreen.tap(...NEXT);
  await page.touchscreen.tap(...NEXT);
  while ((await pixelsOf(page, WALL)) < 2000);

  await page.reload();
  await isTitled(page, /^Soup \d+ - running/);
  assert.ok(!(await hasWelcome(page)));
  await page.keyboard.press("Alt+w");
  await isTitled(page, /^Untitled/);
});

test("a link opens with no welcome over it", async (t) => {
  const page = await site.explorer(await site.visitor(t, PHONE), "#pattern=glider");
  await isTitled(page, /^Glider - generation 0/);
  await atRest(page);
  assert.ok(!(await hasWelcome(page)));
});
