// Helpers for the browser tests. They serve web/dist from a plain static server, drive a real Chromium on it, and run
// the desktop program to compare with.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
export const DIST = process.env.DIST ?? `${ROOT}web/dist`;

/** How long any one wait may take, in milliseconds. */
const TIMEOUT = Number(process.env.TIMEOUT ?? 120_000);

/** Chromium's flags for WebGPU on the SwiftShader software driver, so that the tests need no graphics card. */
export const WEBGPU = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

/** A host name for the test server that is not a secure context, so that its pages have no locks and no WebGPU. */
export const PLAIN_HOST = "plain.test";

export const PHONE = { viewport: { width: 390, height: 780 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

/** Runs the desktop program with `input` on its standard input, and returns what it prints. */
export function desktop(args, input) {
  const program = process.env.LIFESCOPE ?? `${ROOT}target/debug/lifescope`;
  return execFileSync(program, args, { input, encoding: "utf8", maxBuffer: 1 << 30, stdio: "pipe" });
}

export async function serve(folder = DIST) {
  const args = ["-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory", folder, "0"];
  const server = spawn("python3", args, { stdio: ["ignore", "pipe", "ignore"] });
  const [greeting] = await once(server.stdout, "data");
  process.on("exit", () => server.kill());
  return { address: `http://localhost:${/port (\d+)/.exec(greeting)[1]}/`, close: () => server.kill() };
}

/**
 * Runs in the page. Counts the messages sent to the worker in `window.requests`, and the frames that are not finished
 * yet in `window.awaited`.
 */
function countRequests() {
  const { postMessage } = Worker.prototype;
  Object.assign(window, { requests: 0, awaited: 0 });
  Worker.prototype.postMessage = function (message) {
    if (message.kind === "start") {
      this.addEventListener("message", ({ data }) => {
        if (data.kind === "picture" || (data.kind === "frame" && !data.output.hasPicture)) window.awaited -= 1;
      });
    }
    window.requests += 1;
    if (message.request?.frame !== undefined) window.awaited += 1;
    postMessage.call(this, message);
  };
}

export class Site {
  static async start(flags = WEBGPU) {
    const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    // No other name resolves, so that even a failing test cannot reach the gallery's real addresses.
    const hosts = `MAP ${PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1`;
    const args = [...flags, `--host-resolver-rules=${hosts}`];
    const [server, browser] = await Promise.all([serve(), chromium.launch({ executablePath, args })]);
    return Object.assign(new Site(), { server, browser, address: server.address });
  }

  async close() {
    await this.browser.close();
    this.server.close();
  }

  /**
   * Returns a new browser context with nothing stored. The test fails if one of its pages has an uncaught error, or
   * requests anything from another server.
   */
  async visitor(test, options = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await this.browser.newContext({ viewport: { width: 800, height: 500 }, permissions, ...options });
    const faults = [];
    context.setDefaultTimeout(TIMEOUT);
    await context.addInitScript(countRequests);
    context.on("weberror", (error) => faults.push(String(error.error())));
    const isOurs = new RegExp(`^(blob:)?http://(localhost|${PLAIN_HOST}):`);
    context.on("request", (request) => isOurs.test(request.url()) || faults.push(request.url()));
    test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    return context;
  }

  /** Opens a page that loads the viewer's script and has the given `body`, as a page that embeds viewers would. */
  async host(context, body = "", script = "lifescope.js") {
    const page = await context.newPage();
    const html = `<!doctype html><link rel="icon" href="icon.svg"><script type="module" src="${script}"></script>${body}`;
    await page.route("**/host.html", (route) => route.fulfill({ contentType: "text/html", body: html }));
    await page.goto(`${this.address}host.html`);
    await page.evaluate(() => customElements.whenDefined("lifescope-viewer").then(() => {}));
    return page;
  }

  async explorer(context, fragment = "", host = "localhost") {
    const page = await context.newPage();
    await page.goto(this.address.replace("localhost", host) + fragment);
    await page.waitForSelector("#notice", { state: "hidden" });
    return page;
  }
}

export async function isTitled(page, pattern) {
  const matches = (source) => new RegExp(source).test(document.title);
  await page.waitForFunction(matches, pattern.source, { polling: 20 }).catch(async (error) => {
    throw new Error(`the title is "${await page.title()}", not ${pattern}`, { cause: error });
  });
}

/**
 * Waits until the page has asked for no frame for a while. Playwright's own polling would not see the worker. A page
 * with a blinking caret never rests, so use `frames` while a text field has the focus.
 */
export async function atRest(page) {
  const rest = async (timeout) => {
    const deadline = performance.now() + timeout;
    for (let seen = -1; seen !== window.requests; ) {
      if (performance.now() > deadline) throw new Error("the page keeps asking for frames");
      seen = window.awaited > 0 ? -1 : window.requests;
      await new Promise((resume) => setTimeout(resume, 400));
      // The page's next request may be waiting for an animation frame, which a busy browser can put off for seconds.
      await new Promise(requestAnimationFrame);
    }
  };
  await page.evaluate(rest, TIMEOUT);
}

/** Performs one of the explorer's actions, by typing `words` into the command palette. */
export async function perform(page, words) {
  await page.keyboard.press("Control+k");
  await page.waitForSelector("#field:focus");
  await page.keyboard.type(words);
  await page.keyboard.press("Enter");
}

/** Replaces the text of a dialog's field, and accepts it. */
export async function answer(page, text) {
  await page.waitForSelector("#field:focus");
  await page.keyboard.press("Control+a");
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
  await page.waitForSelector("canvas:focus");
}

/** Saves the explorer's world under `name`, and returns the bytes of the download. */
export async function saved(page, name = "world.rle") {
  const download = page.waitForEvent("download");
  await page.keyboard.press("Control+Shift+s");
  await answer(page, name);
  assert.equal((await download).suggestedFilename(), name);
  return readFileSync(await (await download).path());
}

/** Returns the colours in a screenshot of an element, each with its count of pixels, the commonest first. */
export async function colours(page, selector = "canvas") {
  const count = async (png) => {
    const picture = await createImageBitmap(new Blob([new Uint8Array(png)]));
    const context = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
    context.drawImage(picture, 0, 0);
    const [{ data }, counts] = [context.getImageData(0, 0, picture.width, picture.height), new Map()];
    for (const pixel of new Uint32Array(data.buffer)) counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
    const channels = (pixel) => [pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255];
    return [...counts].sort((a, b) => b[1] - a[1]).map(([pixel, pixels]) => ({ colour: channels(pixel), pixels }));
  };
  return page.evaluate(count, [...(await page.locator(selector).first().screenshot())]);
}

const LIVE_COLOURS = ["196,243,255", "74,138,216"];

/** Counts the pixels of an element that have the colour of a changing or a settled cell. */
export async function livePixels(page, selector) {
  const live = (await colours(page, selector)).filter(({ colour }) => LIVE_COLOURS.includes(String(colour)));
  return live.reduce((sum, { pixels }) => sum + pixels, 0);
}

/** Waits until the worker has answered `count` frames that were requested after this call began. */
export async function frames(page, count = 1) {
  await page.evaluate(async (count) => {
    for (const goal = window.requests + count + 1; window.requests < goal; await new Promise(requestAnimationFrame)) {
      dispatchEvent(new Event("focus"));
    }
  }, count);
}

export const reportOf = (file) => JSON.parse(desktop(["run", "-", "-n", "0", "--json"], file));
export const fieldsOf = (link) => new URLSearchParams(new URL(link).hash.slice(1));

export async function copiedLink(page) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await perform(page, "Copy link");
  let link = "";
  while (!link) link = await page.evaluate(() => navigator.clipboard.readText());
  return link;
}

/** Simulates a "drop" or a "paste" of `files`, an object that maps names to contents, or else of `text`. */
export function transfer(page, kind, files, text = "") {
  const dispatch = ([kind, files, text]) => {
    const data = new DataTransfer();
    for (const [name, contents] of Object.entries(files)) data.items.add(new File([contents], name));
    data.setData("text/plain", text);
    const options = { dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true };
    document.body.dispatchEvent(kind === "drop" ? new DragEvent(kind, options) : new ClipboardEvent(kind, options));
  };
  return page.evaluate(dispatch, [kind, files, text]);
}

/** Whether the explorer shows an error, which is recognised by the red of its card. */
export async function hasError(page) {
  return (await colours(page)).some(({ colour }) => String(colour) === "122,38,34");
}
