// Tests that a page's tabs and settings survive reloads and other open pages, and that its address follows its world.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  answer,
  atRest,
  desktop,
  fieldsOf,
  hasError,
  isTitled,
  PLAIN_HOST,
  perform,
  reportOf,
  Site,
  saved,
  transfer,
} from "./harness.js";

const RULE = "@RULE Flip\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";

let site;
before(async () => {
  site = await Site.start();
});
after(() => site.close());

/** Opens the explorer on a built-in pattern, and draws a row of 11 cells beside it. */
async function edited(context, name, host) {
  const page = await site.explorer(context, `#pattern=${name}&x=0&y=0&scale=16`, host);
  await isTitled(page, new RegExp(`^${name[0].toUpperCase()}${name.slice(1)}`));
  await page.mouse.move(100, 120);
  await page.mouse.down({ button: "right" });
  await page.mouse.move(260, 120);
  await page.mouse.up({ button: "right" });
  await isTitled(page, /^\*/);
  await atRest(page);
  return page;
}

/** Returns the titles of the explorer's tabs, starting with the current one. */
async function tabsOf(page) {
  await atRest(page);
  const titles = [];
  for (let title = await page.title(); !titles.includes(title); title = await page.title()) {
    titles.push(title);
    await page.keyboard.press("Alt+PageDown");
    await atRest(page);
  }
  return titles.map((title) => title.replace(/ - (generation 0 - )?lifescope$/, ""));
}

async function population(page) {
  return Number(reportOf(await saved(page)).population);
}

/** Puts any `files` into IndexedDB under their keys, and then returns the keys, the settings and the records. */
function store(page, files = {}) {
  const use = (files) =>
    new Promise((resolve) => {
      const opening = indexedDB.open("lifescope");
      opening.onupgradeneeded = () => opening.result.createObjectStore("files");
      opening.onsuccess = () => {
        const all = opening.result.transaction("files", "readwrite").objectStore("files");
        for (const [key, bytes] of Object.entries(files)) all.put(new Uint8Array(bytes).buffer, key);
        const [keys, values, settings] = [all.getAllKeys(), all.getAll(), all.get("kept/settings.json")];
        all.transaction.oncomplete = () =>
          resolve({
            keys: keys.result,
            records: JSON.stringify(values.result),
            settings: JSON.parse(new TextDecoder().decode(settings.result) || "{}"),
          });
      };
    });
  return page.evaluate(use, Object.fromEntries(Object.entries(files).map(([key, file]) => [key, [...file]])));
}

for (const host of ["localhost", PLAIN_HOST]) {
  test(`on ${host} each page keeps its own edits and settings, and a new one gets those of closed pages`, async (t) => {
    const context = await site.visitor(t);
    const [first, second] = [await edited(context, "block", host), await edited(context, "glider", host)];
    assert.equal(await first.evaluate(() => "locks" in navigator), host === "localhost");
    await first.keyboard.press("u");
    await atRest(first);
    await second.keyboard.press("v");
    await atRest(second);
    const { settings } = await store(first);
    assert.deepEqual([settings.palette, settings.trails], ["light", true]);

    // The first of each pair of reloads is cut short by the second.
    const reloadTwice = (page) => page.reload().then(() => page.reload());
    await Promise.all([first, second].map(reloadTwice));
    await Promise.all([isTitled(first, /^\*Block/), isTitled(second, /^\*Glider/)]);
    assert.deepEqual(await Promise.all([first, second].map(tabsOf)), [["*Block"], ["*Glider"]]);

    await second.close();
    const third = await site.explorer(context, "#pattern=acorn", host);
    await isTitled(third, /^Acorn/);
    assert.deepEqual(await tabsOf(third), ["Acorn", "*Glider"]);
    await third.keyboard.press("Alt+PageDown");
    assert.deepEqual([await population(first), await population(third)], [15, 16]);
  });
}

test("a page that takes an open one for closed cannot remove its edits", async (t) => {
  const context = await site.visitor(t);
  // Pages are made to answer no roll call, as if the browser had frozen them.
  await context.addInitScript(() => Object.defineProperty(BroadcastChannel.prototype, "onmessage", { set() {} }));
  const frozen = await edited(context, "block", PLAIN_HOST);
  const other = await site.explorer(context, "", PLAIN_HOST);
  await isTitled(other, /^\*Block/);
  await other.keyboard.press("Control+a");
  await other.keyboard.press("Delete");
  assert.equal(await population(other), 0);
  await atRest(other);
  await frozen.reload();
  await isTitled(frozen, /^\*Block/);
  assert.equal(await population(frozen), 15);
});

test("a reload that gets an old state of its history entry, or none, still has the page's own tabs", async (t) => {
  const context = await site.visitor(t);
  const [page, closed] = [await edited(context, "block"), await edited(context, "glider")];
  await closed.close();
  for (const state of [await page.evaluate(() => history.state), null]) {
    await page.reload();
    await isTitled(page, /^\*Block/);
    await atRest(page);
    await page.evaluate((state) => history.replaceState(state, ""), state);
    await page.reload();
    await isTitled(page, /^\*Block/);
    assert.deepEqual(await tabsOf(page), ["*Block"]);
  }
});

test("a duplicated page and its original each keep their own edits", async (t) => {
  const context = await site.visitor(t);
  const original = await edited(context, "block");
  const duplicate = await site.explorer(context, "#pattern=glider");
  await atRest(duplicate);
  const entry = await original.evaluate(() => [history.state, "", location.href]);
  await duplicate.evaluate((entry) => history.replaceState(...entry), entry);
  await duplicate.reload();
  await isTitled(duplicate, /^\*Block/);
  await duplicate.keyboard.press("Control+a");
  await duplicate.keyboard.press("Delete");
  await atRest(duplicate);
  for (const page of [duplicate, original]) {
    await page.reload();
    await isTitled(page, /^\*Block/);
  }
  assert.deepEqual([await population(original), await population(duplicate)], [15, 0]);
});

test("a reload brings back tabs, generations, views and rule files, whatever Esc does meanwhile", async (t) => {
  const page = await site.explorer(await site.visitor(t));
  await isTitled(page, /^Soup \d+ - running/);
  await transfer(page, "paste", {}, "x = 3, y = 3\nb2o$2o$bo!");
  await isTitled(page, /^Clipboard/);
  await transfer(page, "drop", { "Flip (1).rule": RULE });
  await page.keyboard.press("n");
  await answer(page, "40");
  await page.keyboard.press("Alt+t");
  await isTitled(page, /^Untitled/);
  await page.evaluate(() => location.assign("#pattern=acorn&generation=30&x=3&y=-2&scale=20"));
  await isTitled(page, /^Acorn - generation 30/);
  await page.mouse.move(400, 250);
  await page.mouse.down();
  await page.mouse.move(433, 277, { steps: 2 });
  await page.mouse.up();
  await page.mouse.move(790, 5);
  await atRest(page);
  const picture = () => page.screenshot({ clip: { x: 60, y: 90, width: 500, height: 130 } });
  const [view, address] = [await picture(), page.url()];

  await page.reload();
  await isTitled(page, /^Acorn - generation 30/);
  await atRest(page);
  assert.ok(view.equals(await picture()), "the view is the same to the pixel");
  assert.equal(page.url(), address);
  await page.keyboard.press("Alt+PageUp");
  await isTitled(page, /^Clipboard - generation 40/);
  assert.equal(String(await saved(page)), desktop(["run", "-", "-n", "40", "-o", "-"], "x = 3, y = 3\nb2o$2o$bo!"));
  await page.keyboard.press("r");
  await isTitled(page, /generation 0/);
  await page.keyboard.press("Control+a");
  await page.keyboard.press("x");
  await isTitled(page, /^\*/);
  await atRest(page);

  await page.reload();
  while (!(await page.title()).startsWith("*")) await page.keyboard.press("Escape");
  assert.equal((await tabsOf(page)).length, 2);
  await page.keyboard.press("Alt+PageDown");
  await isTitled(page, /^Acorn/);
  await transfer(page, "drop", { "flip.rle": "x = 1, y = 1, rule = Flip\nA!" });
  await isTitled(page, /^flip.rle/);
});

test("downloaded edits stay until their tab is closed, because the download may have been cancelled", async (t) => {
  const context = await site.visitor(t, { acceptDownloads: false });
  const page = await edited(context, "block");
  const download = page.waitForEvent("download");
  await page.keyboard.press("Control+s");
  await answer(page, "block.rle");
  assert.notEqual(await (await download).failure(), null);
  await transfer(page, "drop", { "row.rle": "7o!" });
  await isTitled(page, /^row.rle/);
  await atRest(page);
  await page.close();

  const next = await site.explorer(context);
  await isTitled(next, /^Block/);
  await atRest(next);
  const cells = Buffer.from(fieldsOf(next.url()).get("data"), "base64url");
  assert.equal(reportOf(cells).population, "15");
  const copies = async () => (await store(next)).keys.filter((key) => key.startsWith("contents/")).length;
  await next.keyboard.press("Alt+w");
  await atRest(next);
  assert.match(await next.title(), /^Block/, "it asks first");
  await next.keyboard.press("Enter");
  await isTitled(next, /^Untitled/);
  await atRest(next);
  const before = await copies();
  await next.reload();
  await isTitled(next, /^Untitled/);
  assert.deepEqual([await tabsOf(next), await copies()], [["Untitled"], before]);
});

test("the store of an earlier release opens whole, and a copy that cannot be opened is kept", async (t) => {
  const context = await site.visitor(t);
  const copy = "[M2] (lifescope 0.1.0)\n#R B3/S23\n#G 100\n#N Glider\n.*$..*$***$\n4 0 0 0 1\n";
  await store(await site.host(context), {
    "kept/settings.json": Buffer.from('{"version":1,"palette":"ember","later":[1]}'),
    "kept/recovery/0001700000000000-17.mc.gz": gzipSync(copy),
    "kept/recovery/0001700000000001-18.mc.gz": gzipSync(copy).subarray(0, 40),
  });
  const page = await site.explorer(context);
  for (const isReloaded of [false, true]) {
    if (isReloaded) await page.reload();
    await isTitled(page, /^\*Glider - generation 100/);
    await atRest(page);
    // Escape dismisses the question about the damaged copy, without deleting the copy.
    await page.keyboard.press("Escape");
    await atRest(page);
    assert.ok(await hasError(page));
  }
  await page.keyboard.press("v");
  assert.equal(String(await saved(page)), desktop(["run", "-", "-n", "0", "-o", "-"], copy));
  const { keys, settings } = await store(page);
  assert.deepEqual(settings, { version: 1, palette: "ember", later: [1], trails: true });
  assert.deepEqual(
    keys.map((key) => key.split("/")[0]),
    ["contents", "contents", "kept", "pages"],
  );
});

test("the address gives the world on screen, or has no link", async (t) => {
  const page = await edited(await site.visitor(t), "block");
  const stranger = await site.explorer(await site.visitor(t), "#pattern=blinker");
  const followed = async (title) => {
    await atRest(page);
    await stranger.evaluate((hash) => location.assign(hash), new URL(page.url()).hash);
    await isTitled(stranger, title);
    assert.equal(String(await saved(stranger)), String(await saved(page)));
  };
  await page.keyboard.press("Space");
  await followed(/^Block - generation 1 /);
  await page.keyboard.press("Alt+t");
  await isTitled(page, /^Untitled/);
  await atRest(page);
  assert.equal(page.url(), site.address);

  await page.evaluate(() => location.assign("#soup=0.5&rule=B3/S23:T400,400&seed=3&engine=cpu"));
  await isTitled(page, /^Soup 3/);
  await page.keyboard.press("Space");
  await followed(/^Soup 3 - generation 1 /);
  await page.keyboard.press("Control+a");
  await perform(page, "Flip across");
  await isTitled(page, /^\*/);
  await atRest(page);
  assert.equal(page.url(), site.address);
  // The link makes the explorer ask about the unsaved edits. Escape cancels, so the link is not followed.
  await page.evaluate(() => location.assign("#pattern=glider"));
  await atRest(page);
  await page.keyboard.press("Escape");
  await page.waitForURL(site.address);
});

test("a link that is typed just before a reload is followed, and the edits stay", async (t) => {
  const page = await edited(await site.visitor(t), "block");
  await page.evaluate(() => {
    location.assign("#pattern=acorn");
    location.reload();
  });
  await isTitled(page, /^Acorn/);
  assert.deepEqual(await tabsOf(page), ["Acorn", "*Block"]);
  // A history entry has no state if its page never loaded far enough to run a script.
  await page.evaluate(() => history.replaceState(null, "", "#pattern=pulsar"));
  await page.reload();
  await isTitled(page, /^Pulsar/);
});

test("a reload brings back a new soup, a split view and a run", async (t) => {
  const page = await site.explorer(await site.visitor(t), "#pattern=block&rule=B36/S23:T60,40&engine=cpu");
  await isTitled(page, /^Block/);
  // A soup's seed is the last six digits of a random number. Fixing them gives the same picture in every run.
  await page.workers()[0].evaluate(() => {
    const random = Math.random;
    Math.random = () => (Math.floor(random() * 1e9) * 1e6 + 7) / 2 ** 53;
  });
  await page.keyboard.press("Alt+F5");
  await isTitled(page, /^Soup 7\b/);
  await page.keyboard.press("Tab");
  await isTitled(page, /generation 64/);
  await page.keyboard.press("F8");
  await page.mouse.move(790, 5);
  await atRest(page);
  const picture = () => page.screenshot({ clip: { x: 60, y: 110, width: 700, height: 110 } });
  const [view, tabs] = [await picture(), await tabsOf(page)];
  assert.equal(tabs.length, 2);
  await page.reload();
  await isTitled(page, /^Soup \d+ - generation 64/);
  await atRest(page);
  assert.ok(view.equals(await picture()), "both halves are the same to the pixel");
  assert.deepEqual(await tabsOf(page), tabs);
  await page.keyboard.press("Enter");
  await isTitled(page, /running/);
  while (!(await store(page)).records.includes('"isRunning":true'));
  await page.reload();
  await isTitled(page, /^Soup \d+ - running/);
});

test("a bad rule file is refused, and hides no good one", async (t) => {
  const page = await site.explorer(await site.visitor(t), "#pattern=block");
  await isTitled(page, /^Block/);
  await transfer(page, "drop", { "Flip.rule": RULE });
  await atRest(page);
  assert.ok(!(await hasError(page)));
  for (const bad of ["<!doctype html><title>404</title>", "", "@RULE Flip\n", RULE.replace(",2\n", ",7\n")]) {
    await transfer(page, "drop", { "Flip.rule": bad, "WireWorld.RULE": bad });
    while (!(await hasError(page)));
    await page.keyboard.press("Escape");
    while (await hasError(page));
  }
  for (const rule of ["Flip", "WireWorld"]) {
    await transfer(page, "drop", { [`${rule}.rle`]: `x = 1, y = 1, rule = ${rule}\nA!` });
    await isTitled(page, new RegExp(`^${rule}.rle`));
    await page.keyboard.press("Space");
    await isTitled(page, /generation 1 /);
    assert.deepEqual(reportOf(await saved(page)).states, { 2: "1" });
  }
});
