// Tests the explorer's page through the keyboard, the mouse, touch, links and files.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { gunzipSync, gzipSync } from "node:zlib";
import {
  answer,
  atRest,
  copiedLink,
  desktop,
  fieldsOf,
  frames,
  hasError,
  isTitled,
  livePixels,
  PHONE,
  perform,
  reportOf,
  Site,
  saved,
  transfer,
} from "./harness.js";

const GLIDER = "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

let site;
before(async () => {
  site = await Site.start();
});
after(() => site.close());

const TOOLS_WIDTH = 39;

const cellsOf = (file) => String(file).replace(/^#[^C].*\n|^#C .*\n/gm, "");

/** The cell in the middle of the view, and the pixels to a cell, from the region in a copied link. */
async function view(page) {
  await atRest(page);
  const [left, top, width, height] = fieldsOf(await copiedLink(page))
    .get("region")
    .split(/[,x]/)
    .map(Number);
  // A region leaves out the strip of tools and a margin, and is rounded to an odd number of cells.
  const pixels = (page.viewportSize().width - TOOLS_WIDTH) / 1.08;
  const nearest = 2 ** Math.round(Math.log2(pixels / width));
  const scale = 2 * Math.floor(pixels / nearest / 2) + 1 === width ? nearest : pixels / width;
  return { x: left + (width - 1) / 2, y: top + (height - 1) / 2, scale };
}

test("a copied link brings back the cells, the rule, the generation and the view", async (t) => {
  const page = await site.explorer(await site.visitor(t), "#pattern=acorn&rule=B38/S23&x=7&y=-9&scale=4");
  await isTitled(page, /^Acorn - generation 0/);
  await page.keyboard.press("n");
  await answer(page, "300");
  await isTitled(page, /generation 300/);
  const link = await copiedLink(page);

  const other = await site.explorer(await site.visitor(t), new URL(link).hash);
  await isTitled(other, /^Acorn - generation 300/);
  assert.equal(String(await saved(other)), desktop(["run", "acorn", "--rule", "B38/S23", "-n", "300", "-o", "-"]));
  assert.deepEqual(await view(other), { x: 7, y: -9, scale: 4 });
});

test("a bookmark keeps its region, generation and speed through a link and a reload", async (t) => {
  const bookmark = "#C Bookmark region 100,-60,40x20 generation 96 speed 240: Far & late";
  const page = await site.explorer(await site.visitor(t), "#pattern=block");
  await isTitled(page, /^Block/);
  await transfer(page, "drop", { "marked.rle": `${bookmark}\nx = 3, y = 3\nbo$2bo$3o!` });
  await isTitled(page, /^marked/);

  const other = await site.explorer(await site.visitor(t), new URL(await copiedLink(page)).hash);
  await isTitled(other, /^marked.* - generation 0/);
  await atRest(other);
  await other.reload();
  await isTitled(other, /^marked.* - generation 0/);
  await other.keyboard.press("F3");
  await isTitled(other, /generation 96/);
  const { x, y } = await view(other);
  assert.deepEqual({ x, y }, { x: 120, y: -50 });
  assert.ok(String(await saved(other)).includes(`${bookmark}\n`));
});

test("a lost device is replaced, and the world goes on with its edits", async (t) => {
  const page = await site.explorer(await site.visitor(t), "#pattern=acorn&rule=B3/S23:T200,100&engine=gpu");
  await isTitled(page, /^Acorn - generation 0/);
  const step = async (from, generations) => {
    await page.keyboard.press("n");
    await answer(page, String(generations));
    await isTitled(page, new RegExp(`generation ${from + generations}`));
  };
  await step(0, 300);
  await page.keyboard.press("Control+a");
  await perform(page, "Flip across");
  await page.keyboard.press("Escape");
  const edited = String(await saved(page));
  assert.notEqual(cellsOf(edited), cellsOf(desktop(["run", "acorn", "--grid", "200x100", "-n", "300", "-o", "-"])));
  await page.workers()[0].evaluate(() => {
    const { createCommandEncoder } = GPUDevice.prototype;
    GPUDevice.prototype.createCommandEncoder = function (...args) {
      GPUDevice.prototype.createCommandEncoder = createCommandEncoder;
      this.destroy();
      return createCommandEncoder.apply(this, args);
    };
  });
  await step(300, 200);
  assert.equal(cellsOf(await saved(page)), cellsOf(desktop(["run", "-", "-n", "200", "-o", "-"], edited)));
  await atRest(page);
  // The swatches of the legend have up to 200 pixels in the colours of cells.
  assert.ok((await livePixels(page)) > 200 + 100);
});

test("a soup too large for a link is linked by its seed", async (t) => {
  const page = await site.explorer(await site.visitor(t), "#soup=0.3&rule=B3/S23:T4096,4096&seed=5&generation=3");
  await isTitled(page, /^Soup 5 - generation 3/);
  const fields = fieldsOf(await copiedLink(page));
  assert.deepEqual(
    ["soup", "seed", "generation"].map((name) => fields.get(name)),
    ["0.3", "5", "3"],
  );
});

test("a hostile link stays text, and one past a limit leaves the world as it was", async (t) => {
  const name = "<img src=x onerror=alert(1)></title><script>alert(2)</script>";
  const data = gzipSync(`#N ${name}\n#C ${name}\nx = 3, y = 1\n3o!`).toString("base64url");
  const page = await site.explorer(await site.visitor(t), `#data=${data}`);
  await isTitled(page, /^<img src=x/);
  assert.equal(await page.locator("img, body script").count(), 0);
  const bomb = gzipSync(Buffer.concat([Buffer.from("#C "), Buffer.alloc(40 << 20, "a")])).toString("base64url");
  const refused = [
    "soup=0.5&rule=B3/S23:T200000,200000",
    "soup=0.5&grid=2000000000",
    "pattern=glider&generation=2^99999",
    `pattern=${"o".repeat(1_100_000)}`,
    `data=${bomb}`,
    `data=${data.slice(0, 40)}`,
  ];
  for (const fragment of refused) {
    await page.evaluate((fragment) => location.assign(`#${fragment}`), fragment);
    while (!(await hasError(page)));
    await page.keyboard.press("Escape");
    while (await hasError(page));
  }
  assert.equal(reportOf(await saved(page)).population, "3");
});

test("files open by picker, drop and paste, and download in the format of their name", async (t) => {
  const page = await site.explorer(await site.visitor(t));
  await isTitled(page, /^Soup \d+ - running/);
  await transfer(page, "paste", {}, GLIDER);
  await isTitled(page, /^Glider/);

  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.keyboard.press("Control+o")]);
  const gun = desktop(["run", "gosper-glider-gun", "-n", "1000", "-o", "-"]);
  await chooser.setFiles({ name: "gun.rle.gz", mimeType: "application/gzip", buffer: gzipSync(gun) });
  await isTitled(page, /^Gosper glider gun - generation 1,000/);
  assert.equal(String(await saved(page)), gun);
  const packed = gunzipSync(await saved(page, "gun.mc.gz"));
  assert.match(String(packed), /^\[M2\]/);
  assert.equal(cellsOf(desktop(["run", "-", "-n", "0", "-o", "-"], packed)), cellsOf(gun));

  const rule = "@RULE Flip\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
  await transfer(page, "drop", { "Flip.rule": rule, "dropped.rle": "x = 1, y = 1, rule = Flip\nA!" });
  await isTitled(page, /^dropped.rle/);
  await page.keyboard.press("Space");
  await isTitled(page, /generation 1 /);
  assert.deepEqual(reportOf(await saved(page)).states, { 2: "1" });

  await transfer(page, "paste", { "pasted.cells": "OO\nOO\n" });
  await isTitled(page, /^pasted.cells/);
  const [picture] = await Promise.all([page.waitForEvent("download"), perform(page, "Screenshot")]);
  assert.equal(picture.suggestedFilename(), "pasted-0.png");
});

test("on gpu an edit, the timeline and a change of rule give the desktop's cells", async (t) => {
  const page = await site.explorer(await site.visitor(t), "#soup=0.4&rule=B3/S23:T300,200&engine=gpu&generation=200");
  await isTitled(page, /generation 200/);
  await page.keyboard.press("g");
  await answer(page, "57");
  await isTitled(page, /generation 57/);
  await page.keyboard.press("Control+a");
  await page.keyboard.press("x");
  await isTitled(page, /^\*/);
  await page.keyboard.press("Control+z");
  await isTitled(page, /^Soup/);
  await page.keyboard.press("8");
  await page.keyboard.press("Space");
  await isTitled(page, /generation 58/);
  const before = desktop(["run", "--rule", "B3/S23:T300,200", "--soup", "0.4", "-n", "57", "-o", "-"]);
  assert.equal(String(await saved(page)), desktop(["run", "-", "--rule", "LifeHistory", "-n", "1", "-o", "-"], before));
});

test("a paused page asks for nothing, and a hidden one stops until it is seen", async (t) => {
  const page = await site.explorer(await site.visitor(t), "#pattern=gosper-glider-gun");
  await isTitled(page, /generation 0/);
  await page.keyboard.press("Enter");
  await isTitled(page, /running/);
  const hide = (hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
  await page.evaluate(hide, true);
  await atRest(page);
  await isTitled(page, /generation \d/);
  await page.evaluate(hide, false);
  await isTitled(page, /running/);
  await page.keyboard.press("Enter");
  await atRest(page);
});

test("on a phone one finger pans, two pinch, and neither edits", async (t) => {
  const context = await site.visitor(t, { ...PHONE, deviceScaleFactor: 1 });
  const page = await site.explorer(context, "#pattern=pulsar&x=0&y=0&scale=8");
  await isTitled(page, /^Pulsar/);
  await atRest(page);
  const session = await context.newCDPSession(page);
  const gesture = async (...steps) => {
    for (const [nth, points] of [...steps, []].entries()) {
      const type = nth === 0 ? "touchStart" : points.length ? "touchMove" : "touchEnd";
      await session.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
      // A finger that waited for a slow frame before it moved would be a long touch, and open the menu.
      if (nth > 0) await frames(page);
    }
  };
  await gesture([[200, 400]], [[240, 420]], [[280, 440]]);
  assert.deepEqual(await view(page), { x: -10, y: -5, scale: 8 });
  const apart = (gap) => [-gap, gap].map((offset) => [214 + offset, 376]);
  await gesture(apart(40), apart(60), apart(80));
  assert.equal((await view(page)).scale, 16);
  assert.match(await page.title(), /^Pulsar/);
});

test("without WebGPU it draws, runs the other engines, and says why gpu is missing", async (t) => {
  const plain = await Site.start([]);
  const context = await plain.visitor(t);
  t.after(() => plain.close());
  const page = await plain.explorer(context, "#pattern=block&x=0&y=0&scale=32");
  await isTitled(page, /^Block/);
  await atRest(page);
  assert.ok((await livePixels(page)) > 4 * 28 * 28);

  const refusal = async (host) => {
    const viewer = host.locator("lifescope-viewer");
    const attempt = (viewer) => viewer.advance(1).catch((error) => error.message);
    const message = await viewer.evaluate(attempt);
    await viewer.evaluate((viewer) => viewer.setAttribute("engine", "cpu"));
    assert.equal((await viewer.evaluate((viewer) => viewer.advance(1103))).population, "116");
    return message;
  };
  const body = '<lifescope-viewer engine="gpu" rule="B3/S23:T1024,1024">r-pentomino</lifescope-viewer>';
  assert.match(await refusal(await plain.host(context, body)), /no gpu engine: WebGPU did not start/);
  await context.addInitScript(() => delete Navigator.prototype.gpu);
  assert.match(await refusal(await plain.host(context, body)), /no gpu engine: this browser has no WebGPU/);
});
