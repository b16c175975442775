// Tests `<lifescope-viewer>` embedded in another page, and the size of the download.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { gzipSync } from "node:zlib";
import { atRest, colours, desktop, isTitled, livePixels, ROOT, Site } from "./harness.js";

let site;
before(async () => {
  site = await Site.start();
});
after(() => site.close());

const call = (page, method, ...args) =>
  page.locator("lifescope-viewer").evaluate((viewer, [method, args]) => viewer[method](...args), [method, args]);

test("indented text is the pattern, and calls take their turns", async (t) => {
  const page = await site.host(
    await site.visitor(t),
    "<lifescope-viewer>\n    .OO\n    OO.\n    .O.\n  </lifescope-viewer>",
  );
  const both = (viewer) => Promise.all([viewer.advance("1103"), viewer.advance(97)]);
  const [first, second] = await page.locator("lifescope-viewer").evaluate(both);
  assert.deepEqual([first.generation, first.population, second.generation], ["1103", "116", "1200"]);
  await page.getByText("Generation 1,200").waitFor();
  await page.getByRole("button", { name: "Reset" }).click();
  await page.getByText("Population 5").waitFor();
  await atRest(page);
  assert.ok((await livePixels(page, "canvas")) > 5 * 10 * 10);
});

test("lines that markup makes are rows", async (t) => {
  const page = await site.host(await site.visitor(t), "<lifescope-viewer>block</lifescope-viewer>");
  const read = async (viewer, html) => {
    viewer.innerHTML = html;
    return (await viewer.text("cells")).replace(/^!.*\n/gm, "");
  };
  const rows = (html) => page.locator("lifescope-viewer").evaluate(read, html);
  const expected = await rows(".O.\n..O\n\nOOO");
  assert.equal(expected.trimEnd().split("\n").length, 4);
  for (const html of [
    ".O.<br>..O<br><br>OOO",
    "\n    .O.<br />\n    ..O<br />\n    <br />\n    OOO<br />\n  ",
    "\n  .O.\n  <br>..O\n  <br>\n  <br>OOO",
    "<code>.<b>O</b>.<BR> ..O<!-- O --><br>...<br>OOO</code>",
    "<div>.O.</div>\n<div>..O</div>\n<div><br></div>\n<div>OOO</div>",
    "<p>.O.<br>\n..O</p>\n<p>OOO</p>",
    "<p>.O.</p><p>..O</p><p>...</p><p>OOO</p>",
    ".O.<div>..O\n\nOOO</div>",
    "!Name: Rows<br>.O.\n..O\n\nOOO<br>",
    "&nbsp;.O.<br>&nbsp;..O<br>&nbsp;<br>&nbsp;OOO",
    "<pre>\n.O.\n..O\n\nOOO</pre>",
    "#C A comment<br>x = 3, y = 4<br>bo$2bo2$<br>3o!",
  ]) {
    assert.equal(await rows(html), expected, html);
  }
});

test("a generation before the pattern's own is refused", async (t) => {
  const body = '<lifescope-viewer generation="4">#CXRLE Pos=0,0 Gen=9\nx = 3, y = 1\n3o!</lifescope-viewer>';
  await assert.rejects(call(await site.host(await site.visitor(t), body), "advance", 1), /starts at generation 9/);
});

test("src is fetched, a change loads again, and a link leads to the explorer", async (t) => {
  const context = await site.visitor(t);
  await context.route("**/acorn.rle.gz", (route) =>
    route.fulfill({ body: gzipSync(readFileSync(`${ROOT}patterns/acorn.rle`)) }),
  );
  const page = await site.host(context, '<lifescope-viewer src="acorn.rle.gz" engine="hashlife"></lifescope-viewer>');
  assert.equal((await call(page, "advance", "5206")).population, "633");
  await isTitled(await site.explorer(context, new URL(await call(page, "link")).hash), /^Acorn - generation 5,206/);
  await page.locator("lifescope-viewer").evaluate((viewer) => viewer.setAttribute("src", "missing.rle"));
  await assert.rejects(call(page, "advance", "1"), /missing.rle: the server answered 404/);
});

test("calls find the world at the generation of its attribute, however long that takes", async (t) => {
  const body = '<lifescope-viewer engine="tiles" generation="40000">gosper-glider-gun</lifescope-viewer>';
  const page = await site.host(await site.visitor(t), body);
  const expected = JSON.parse(desktop(["run", "gosper-glider-gun", "-n", "40001", "--json"]));
  const { generation, population } = await call(page, "advance", 1);
  assert.deepEqual([generation, population], ["40001", expected.population]);

  const viewer = page.locator("lifescope-viewer");
  await viewer.evaluate((viewer) => viewer.setAttribute("generation", "1e30"));
  await viewer.evaluate((viewer) => viewer.setAttribute("generation", "7"));
  assert.equal((await call(page, "advance", 1)).generation, "8");
});

test("a pause spares a load, and a viewer that is removed gives up its own", async (t) => {
  const context = await site.visitor(t);
  const soup = desktop(["run", "--grid", "2000", "--soup", "0.5", "-n", "0", "-o", "-"]);
  await context.route("**/soup.rle", (route) => route.fulfill({ body: soup }));
  const page = await site.host(context, "<lifescope-viewer>glider</lifescope-viewer>");
  const load = async (viewer) => {
    viewer.setAttribute("src", "soup.rle");
    const pausing = setInterval(() => viewer.pause(), 1);
    await viewer.ready.finally(() => clearInterval(pausing));
    viewer.setAttribute("engine", "cpu");
    const { ready } = viewer;
    viewer.remove();
    return ready.catch((error) => error.message);
  };
  assert.equal(await page.locator("lifescope-viewer").evaluate(load), "the viewer was removed");
});

test("a file gives the same cells and name in any encoding", async (t) => {
  const text = `#N Café\r\n#C ${"😀 ".repeat(30_000)}\r\nx = 3, y = 3\r\nbo$2bo$3o!`;
  const files = [
    Buffer.from(`\ufeff${text}`),
    Buffer.from(`\ufeff${text}`, "utf16le"),
    gzipSync(Buffer.from(`\ufeff${text}`, "utf16le").swap16()),
    Buffer.from("#N Café \x80\n3o!", "latin1"),
  ];
  const context = await site.visitor(t);
  await context.route("**/files/*", (route) => route.fulfill({ body: files[route.request().url().at(-1)] }));
  const page = await site.host(context, "<lifescope-viewer></lifescope-viewer>");
  for (const [nth, file] of files.entries()) {
    await page.locator("lifescope-viewer").evaluate((viewer, nth) => viewer.setAttribute("src", `files/${nth}`), nth);
    assert.equal(await call(page, "text", "rle"), desktop(["run", "-", "-n", "0", "-o", "-"], file));
  }
});

test("bad input is refused with its cause, which is shown as text", async (t) => {
  const page = await site.host(await site.visitor(t), "<lifescope-viewer>glider</lifescope-viewer>");
  await assert.rejects(call(page, "advance", "-1"), /not negative/);
  await assert.rejects(call(page, "advance", "2^2000"), /too large/);
  await assert.rejects(call(page, "advance", "\ud800"), /expected a whole number/);
  await assert.rejects(call(page, "text", null), /null/);
  const viewer = page.locator("lifescope-viewer");
  const stopped = async (viewer) => {
    viewer.setAttribute("engine", "tiles");
    await viewer.ready;
    const advancing = viewer.advance("1e30").catch((error) => error.message);
    setTimeout(() => viewer.pause(), 100);
    return [await advancing, (await viewer.advance(4)).generation];
  };
  assert.deepEqual(await viewer.evaluate(stopped), ["it was stopped before it had finished", "4"]);
  await viewer.evaluate((viewer) => viewer.setAttribute("rule", "<b>x</b>"));
  await page.getByText("<b>x</b>").waitFor();
  await viewer.evaluate((viewer) => viewer.setAttribute("rule", "B3/S23:T100000,100000"));
  await viewer.evaluate((viewer) => viewer.setAttribute("engine", "cpu"));
  await assert.rejects(call(page, "advance", "1"), /needs .* of memory and the limit is/);
});

test("twenty share one worker and one download, and those out of view stand still", async (t) => {
  const context = await site.visitor(t);
  const requests = [];
  context.on("request", (request) => requests.push(new URL(request.url()).pathname));
  const viewer =
    '<lifescope-viewer autoplay engine="gpu" rule="B3/S23:T64,64" style="display:flex;height:300px">glider</lifescope-viewer>';
  const page = await site.host(context, viewer.repeat(20));
  const viewers = page.locator("lifescope-viewer");
  await viewers.evaluateAll((all) => Promise.all(all.map((viewer) => viewer.ready)));
  await viewers
    .first()
    .getByText(/Generation [1-9]\d/)
    .waitFor();
  assert.match(await viewers.last().locator("[part=figures]").innerText(), /Generation [01]\n/);
  await viewers.last().scrollIntoViewIfNeeded();
  await viewers
    .last()
    .getByText(/Generation [1-9]\d/)
    .waitFor();
  await page.evaluate(() =>
    document.body.append(Object.assign(document.createElement("div"), { style: "height:9000px" })),
  );
  await page.evaluate(() => scrollBy(0, 5000));
  await atRest(page);

  const reports = await viewers.evaluateAll((all) => Promise.all(all.map((viewer) => viewer.advance(8))));
  assert.deepEqual(new Set(reports.map(({ engine, population }) => `${engine} ${population}`)), new Set(["gpu 5"]));
  assert.equal(page.workers().length, 1);
  assert.equal(requests.filter((path) => path === "/lifescope.wasm.zst").length, 1);
});

test("viewers that share a canvas each get their own picture, with WebGPU or without", async (t) => {
  const plain = await Site.start([]);
  const contexts = [await site.visitor(t), await plain.visitor(t)];
  t.after(() => plain.close());
  const palettes = ["dark", "light", "dark", "light"];
  const viewer = (palette, nth) =>
    `<lifescope-viewer id="v${nth}" autoplay palette="${palette}" style="width:${300 + nth}px;height:200px">glider</lifescope-viewer>`;
  for (const [nth, own] of [site, plain].entries()) {
    const page = await own.host(contexts[nth], palettes.map(viewer).join(""));
    await page
      .locator("#v3")
      .getByText(/Generation [1-9]\d/)
      .waitFor();
    await page.locator("lifescope-viewer").evaluateAll((all) => all.map((viewer) => viewer.pause()));
    await atRest(page);
    for (const [nth, palette] of palettes.entries()) {
      const [{ colour }] = await colours(page, `#v${nth} canvas`);
      assert.ok(palette === "light" ? colour[2] > 200 : colour[2] > 10 && colour[2] < 50, `${palette}: ${colour}`);
    }
  }
});

test("every stepping kernel is WGSL that the browser accepts", async (t) => {
  const page = await site.host(await site.visitor(t));
  const faults = async (code) => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const { messages } = await device.createShaderModule({ code }).getCompilationInfo();
    return messages.filter(({ type }) => type === "error").map(({ message }) => message);
  };
  for (const kernel of ["default", "binary-2", "binary-16", "ternary-4x2"]) {
    assert.deepEqual(await page.evaluate(faults, desktop(["bench", "--print-kernel", kernel])), [], kernel);
  }
});

test("all of the site is within 3.5 MB, gzipped", () => {
  const sizes = readdirSync(`${ROOT}web/dist`).map((name) => gzipSync(readFileSync(`${ROOT}web/dist/${name}`)).length);
  const total = sizes.reduce((sum, size) => sum + size);
  assert.ok(total <= 3_500_000, `${total} bytes`);
});
