// Tests links that are copied, shared and damaged, and the explorer in a browser that lacks what an iPhone lacks.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { atRest, copiedLink, frames, hasError, isTitled, PHONE, perform, reportOf, Site, saved } from "./harness.js";

let site;
before(async () => {
  // Without WebGPU the demonstration is smaller, as it is on many phones.
  site = await Site.start([]);
});
after(() => site.close());

/** Runs in the page. Removes what an iPhone lacks, and adds a share sheet that refuses `window.refusals` times. */
function likeAnIphone() {
  for (const name of ["fullscreenElement", "fullscreenEnabled", "exitFullscreen"]) delete Document.prototype[name];
  delete Element.prototype.requestFullscreen;
  addEventListener("beforeunload", (event) => event.stopImmediatePropagation());
  Object.assign(window, { refusals: 0, shared: [] });
  Navigator.prototype.share = async (data) => {
    if (window.refusals-- > 0) throw new DOMException("there was no gesture", "NotAllowedError");
    window.shared.push(data);
  };
}

async function iphone(t, fragment) {
  const context = await site.visitor(t, { ...PHONE, deviceScaleFactor: 1 });
  await context.addInitScript(likeAnIphone);
  return site.explorer(context, fragment);
}

test("the opening demonstration has a short link, which gives the same cells", async (t) => {
  const page = await site.explorer(await site.visitor(t), "?fbclid=tracker");
  await isTitled(page, /^Soup \d+ - running/);
  await page.keyboard.press("r");
  await isTitled(page, /generation 0/);
  const link = await copiedLink(page);
  assert.match(link, /^[^?]*#checked&demo=2048&seed=\d+&generation=0&region=/);
  assert.ok(link.length < 160);
  const other = await site.explorer(await site.visitor(t), `${new URL(link).hash}).`);
  await isTitled(other, /^Soup \d+ - generation 0/);
  assert.ok((await saved(other)).equals(await saved(page)));

  // `link/tests.rs` finds the same figures on a desktop.
  await other.evaluate(() => location.assign("#demo=1024&seed=3"));
  await isTitled(other, /^Soup 3 /);
  const { population, obstacles } = reportOf(await saved(other));
  assert.deepEqual([population, obstacles], ["61739", "3570"]);
});

test("a cut link is refused, and leaves the world as it was", async (t) => {
  const page = await site.explorer(await site.visitor(t), "#pattern=glider&rule=B3/S23:T30,20");
  await isTitled(page, /^Glider/);
  const [link, before] = [await copiedLink(page), await saved(page)];
  await page.evaluate((cut) => location.assign(cut), link.replace(/S23.*/, "S2"));
  while (!(await hasError(page)));
  assert.ok((await saved(page)).equals(before));
});

test("a phone shares a link, and asks for another tap if the first has gone stale", async (t) => {
  const page = await iphone(t, "#pattern=acorn");
  await isTitled(page, /^Acorn/);
  await atRest(page);
  const tapShare = () => page.touchscreen.tap(369, 51);
  await tapShare();
  await page.waitForFunction(() => window.shared.length === 1);
  await page.evaluate(() => Object.assign(window, { refusals: 1 }) && null);
  await tapShare();
  await page.getByRole("button", { name: "Share" }).tap();
  await page.waitForSelector("dialog", { state: "detached" });
  const [first, second] = await page.evaluate(() => window.shared);
  assert.deepEqual(second, first);
  assert.equal(first.title, "Acorn");
  assert.match(first.url, /#checked&pattern=acorn&generation=0&region=/);
});

test("an iPhone is not offered full screen, and its hidden interface comes back", async (t) => {
  const page = await iphone(t, "#pattern=block");
  await isTitled(page, /^Block/);
  await perform(page, "Full screen");
  await frames(page, 3);
  assert.ok(await page.isVisible("#field:focus"), "the palette is still open, because it found no such command");
  await page.keyboard.press("Escape");
  await page.waitForSelector("canvas:focus");
  await atRest(page);
  const shown = await page.screenshot({ clip: { x: 0, y: 0, width: 390, height: 30 } });
  await page.keyboard.press("F10");
  await frames(page, 3);
  await page.touchscreen.tap(28, 28);
  await atRest(page);
  assert.ok(shown.equals(await page.screenshot({ clip: { x: 0, y: 0, width: 390, height: 30 } })));
  assert.match(await page.title(), /^Block/);
});

test("an iPhone that leaves the page stops the run and keeps the edits", async (t) => {
  const page = await iphone(t, "#pattern=block&region=-9,-9,20x20");
  await isTitled(page, /^Block/);
  await atRest(page);
  await page.keyboard.press("Control+a");
  await page.keyboard.press("Control+ArrowRight");
  await page.keyboard.press("Enter");
  await isTitled(page, /^\*Block - running/);
  await page.evaluate(() => dispatchEvent(new PageTransitionEvent("pagehide")));
  await isTitled(page, /^\*Block - generation/);
  await atRest(page);
  await page.reload();
  await isTitled(page, /^\*Block - running/);
  assert.equal(reportOf(await saved(page)).bounds.x, "1");
});

test("a link that was edited by hand stays in the address bar, and opens without its mark", async (t) => {
  const page = await site.explorer(await site.visitor(t), "#checked&pattern=acorn&check=00000000");
  while (!(await hasError(page)));
  await atRest(page);
  await page.evaluate(() => location.assign(location.hash.replace("checked&", "")));
  await isTitled(page, /^Acorn/);
});

test("a viewer's button shares a short link", async (t) => {
  const context = await site.visitor(t);
  await context.addInitScript(likeAnIphone);
  const page = await site.host(context, '<lifescope-viewer soup="0.3" grid="300" seed="7"></lifescope-viewer>');
  await page.locator("lifescope-viewer").evaluate((viewer) => viewer.advance(2));
  await page.getByRole("button", { name: "Share a link" }).click();
  await page.waitForFunction(() => window.shared.length === 1);
  const [{ title, url }] = await page.evaluate(() => window.shared);
  assert.equal(title, "Soup 7");
  assert.match(url, /#checked&soup=0.3&grid=300&seed=7&generation=2&region=/);
});
