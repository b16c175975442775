// Tests downloads in the explorer and the viewer, from a second server on this machine.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, before, test } from "node:test";
import { Zstd } from "@hpcc-js/wasm-zstd";
import { answer, atRest, DIST, hasError, isTitled, ROOT, reportOf, Site, saved, transfer } from "./harness.js";

const GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

let site;
before(async () => {
  site = await Site.start();
});
after(() => site.close());

/** Starts a server of another origin. It gives `file`, except where the path asks for a fault. */
async function fileServer(t, file = GLIDER) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    if (request.url !== "/private.rle") response.setHeader("Access-Control-Allow-Origin", "*");
    if (request.url === "/moved.rle") response.writeHead(302, { Location: "/glider.rle" }).end();
    else if (request.url === "/missing.rle") response.writeHead(404).end();
    else if (request.url === "/page") response.end("<!doctype html><p>A glider");
    else if (request.url === "/huge.rle") response.writeHead(200, { "Content-Length": 1e10 }).write("O".repeat(2048));
    else if (request.url === "/slow.rle") response.writeHead(200, { "Content-Length": 4096 }).write("\n".repeat(2048));
    else if (request.url === "/cut.cells") response.write("OOO\n", () => response.destroy());
    else response.end(file);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  t.after(close);
  const address = (path) => `http://localhost:${server.address().port}${path}`;
  return { address, close, requests, paths: () => requests.map((request) => request.url) };
}

/**
 * Replaces the gallery's file `name`, which the source file `list` describes, with a `text` on a server of this machine,
 * and returns that server. The real file is not ours to ship, so the visitor is given a copy of the module in which the
 * entry has another address and hash.
 */
async function replaceGalleryFile(t, context, { list, name, text }) {
  const entries = readFileSync(`${ROOT}src/gallery/entries/${list}`, "utf8");
  const [, bytes, hash] = new RegExp(`${name}[.\\w]*",\\s*(\\d+),\\s*"(\\w{64})"`).exec(entries);
  const file = text.padEnd(Number(bytes), "\n");
  const server = await fileServer(t, file);
  const zstd = await Zstd.load();
  const module = Buffer.from(zstd.decompress(readFileSync(`${DIST}/lifescope.wasm.zst`)))
    .toString("latin1")
    .replace(hash, createHash("sha256").update(file).digest("hex"))
    .replace(new RegExp(`https:[\\w./]+?(?=/${name}\\.)`, "g"), (old) => server.address("/").padEnd(old.length, "x"));
  const body = Buffer.from(zstd.compress(Buffer.from(module, "latin1"), 1));
  await context.route("**/lifescope.wasm.zst", (route) => route.fulfill({ body }));
  return server;
}

const viewerOf = (text) => `<lifescope-viewer>${text}</lifescope-viewer>`;
const allow = (page) => page.getByRole("button", { name: "Download" }).click();

test("a typed or pasted address is downloaded without cookies, and a reload does not download it again", async (t) => {
  const server = await fileServer(t);
  const page = await site.explorer(await site.visitor(t), "#pattern=acorn");
  await page.context().addCookies([{ name: "secret", value: "1", url: site.address }]);
  await isTitled(page, /^Acorn/);
  await page.keyboard.press("Control+u");
  await answer(page, server.address("/moved.rle"));
  await isTitled(page, /^moved\.rle - generation 0/);
  await transfer(page, "paste", {}, server.address("/pasted.rle"));
  await atRest(page);
  assert.ok(!server.paths().includes("/pasted.rle"));
  await page.keyboard.press("Enter");
  await isTitled(page, /^pasted\.rle - generation 0/);
  await atRest(page);
  await page.reload();
  await isTitled(page, /^pasted\.rle - generation 0/);
  assert.equal(reportOf(await saved(page)).population, "5");
  assert.deepEqual(server.paths(), ["/moved.rle", "/glider.rle", "/pasted.rle"]);
  assert.ok(server.requests.every(({ headers }) => !headers.cookie && !headers.referer));

  await transfer(page, "paste", {}, server.address("/missing.rle"));
  await atRest(page);
  await page.keyboard.press("Enter");
  while (!(await hasError(page))) await atRest(page);
  await isTitled(page, /^(pasted|world)\.rle - generation 0/);
});

test("a link downloads only once the user has agreed", async (t) => {
  const server = await fileServer(t);
  const page = await site.explorer(await site.visitor(t), `#pattern=${server.address("/linked.rle")}&generation=8`);
  await atRest(page);
  assert.deepEqual(server.paths(), []);
  await page.keyboard.press("Enter");
  await isTitled(page, /^linked\.rle - generation 8/);
  assert.deepEqual(server.paths(), ["/linked.rle"]);
});

test("a link or a viewer that names a pattern of the gallery requests nothing", async (t) => {
  const context = await site.visitor(t);
  const page = await site.explorer(context, "#pattern=gemini");
  await atRest(page);
  assert.equal(new URL(page.url()).hash, "#pattern=gemini");
  await page.keyboard.press("Escape");
  await page.waitForURL((address) => address.hash === "");

  const host = await site.host(context, viewerOf("gemini"));
  await host.getByText(/^Download Gemini.* \(.*\) from raw\.githubusercontent\.com\?$/).waitFor();
  const replace = () => {
    const viewer = document.querySelector("lifescope-viewer");
    viewer.textContent = "acorn";
    return viewer.advance(0);
  };
  assert.equal((await host.evaluate(replace)).population, "7");
  assert.equal(await host.getByRole("button", { name: "Download" }).count(), 0);
});

test("a pattern of the gallery opens again from the cache, with no question and no server", async (t) => {
  const context = await site.visitor(t);
  const server = await replaceGalleryFile(t, context, { list: "growth.rs", name: "metacatacryst", text: GLIDER });
  const first = await site.explorer(context, "#pattern=metacatacryst");
  await atRest(first);
  assert.equal(server.requests.length, 0);
  await first.keyboard.press("Enter");
  await isTitled(first, /^Metacatacryst/);
  const isCached = async () => (await (await caches.open("lifescope downloads")).keys()).length > 0;
  while (!(await first.evaluate(isCached)));
  assert.equal(server.requests.length, 1);
  await first.close();
  server.close();

  // A viewer restores no tab, so it can have the cells only from the cache.
  const host = await site.host(context, viewerOf("metacatacryst"));
  assert.equal((await host.locator("lifescope-viewer").evaluate((viewer) => viewer.advance(4))).population, "5");
  const second = await site.explorer(context, "#pattern=metacatacryst&generation=8");
  await isTitled(second, /^Metacatacryst/);
  assert.equal(reportOf(await saved(second)).population, "5");
});

test("a viewer and a link ask before they download one of Golly's rules", async (t) => {
  const text = "@RULE Circle\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2\n";
  const pattern = "x = 1, y = 1, rule = Circle\nA!";
  const visit = async () => {
    const context = await site.visitor(t);
    return [context, await replaceGalleryFile(t, context, { list: "rule_files.rs", name: "Circle", text })];
  };
  const [reader, first] = await visit();
  const host = await site.host(reader, viewerOf(pattern));
  await host.getByText(/^Download the rule Circle \(.*\) from localhost/).waitFor();
  assert.equal(first.requests.length, 0);
  await allow(host);
  assert.deepEqual((await host.locator("lifescope-viewer").evaluate((viewer) => viewer.advance(1))).states, { 2: "1" });
  const link = await host.locator("lifescope-viewer").evaluate((viewer) => viewer.link());

  const [follower, second] = await visit();
  const page = await site.explorer(follower, new URL(link).hash);
  await atRest(page);
  assert.equal(second.requests.length, 0);
  await page.keyboard.press("Enter");
  await isTitled(page, / - generation 1 /);
  await atRest(page);
  await page.reload();
  await isTitled(page, / - generation 1 /);
  assert.deepEqual(reportOf(await saved(page)).states, { 2: "1" });
  assert.equal(second.requests.length, 1);
});

test("a viewer asks before it downloads its text, and shows the progress", async (t) => {
  const [server, context] = [await fileServer(t), await site.visitor(t)];
  const population = () =>
    document
      .querySelector("lifescope-viewer")
      .advance(4)
      .then((report) => report.population);
  const page = await site.host(context, viewerOf(server.address("/text.rle")));
  await page.getByText('Download "text.rle" from localhost').waitFor();
  assert.deepEqual(server.paths(), []);
  await allow(page);
  assert.equal(await page.evaluate(population), "5");

  const slow = await site.host(context, viewerOf(server.address("/slow.rle")));
  await allow(slow);
  await slow.getByText("Downloading 4 KiB: 50%").waitFor();
});

test("a download that fails says why", async (t) => {
  const server = await fileServer(t);
  const page = await site.host(await site.visitor(t), viewerOf("acorn"));
  for (const [path, cause] of [
    ["/missing.rle", "has no such file"],
    ["/private.rle", "does not let other sites' pages read its files"],
    ["/page", "this is a web page"],
    ["/huge.rle", "the limit for a download is 256 MiB"],
    ["/cut.cells", /cut off|cannot be reached/],
  ]) {
    await page
      .locator("lifescope-viewer")
      .evaluate((viewer, text) => viewer.replaceChildren(text), server.address(path));
    await allow(page);
    await page.getByText(cause).waitFor();
  }
});
