// Real Chromium on web/dist, served by a plain static server, and the desktop program to compare with.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

/** SwiftShader, so that the tests need no graphics card. */
export const WEBGPU = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

export const PHONE = { viewport: { width: 390, height: 780 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

/** What the desktop program prints. */
export function desktop(args, input) {
  const program = process.env.LIFESCOPE ?? `${ROOT}target/debug/lifescope`;
  return execFileSync(program, args, { input, encoding: "utf8", maxBuffer: 1 << 30, stdio: "pipe" });
}

export async function serve(folder = process.env.DIST ?? `${ROOT}web/dist`) {
  const args = ["-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory", folder, "0"];
  const server = spawn("python3", args, { stdio: ["ignore", "pipe", "ignore"] });
  const [greeting] = await once(server.stdout, "data");
  process.on("exit", () => server.kill());
  return { address: `http://localhost:${/port (\d+)/.exec(greeting)[1]}/`, close: () => server.kill() };
}

export class Site {
  static async start(flags = WEBGPU) {
    const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    const [server, browser] = await Promise.all([serve(), chromium.launch({ executablePath, args: flags })]);
    return Object.assign(new Site(), { server, browser, address: server.address });
  }

  async close() {
    await this.browser.close();
    this.server.close();
  }

  /** A browser with nothing stored. The test fails if a page has an error, or asks another server for anything. */
  async visitor(test, options = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await this.browser.newContext({ viewport: { width: 800, height: 500 }, permissions, ...options });
    const faults = [];
    context.setDefaultTimeout(120_000);
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on(
      "request",
      (request) => /^(blob:)?http:\/\/localhost:/.test(request.url()) || faults.push(request.url()),
    );
    test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    return context;
  }

  /** Somebody else's page, with the element's script. */
  async host(context, body = "", script = "lifescope.js") {
    const page = await context.newPage();
    const html = `<!doctype html><link rel="icon" href="icon.svg"><script type="module" src="${script}"></script>${body}`;
    await page.route("**/host.html", (route) => route.fulfill({ contentType: "text/html", body: html }));
    await page.goto(`${this.address}host.html`);
    await page.evaluate(() => customElements.whenDefined("lifescope-viewer").then(() => {}));
    return page;
  }

  async explorer(context, fragment = "") {
    const page = await context.newPage();
    await page.goto(this.address + fragment);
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
