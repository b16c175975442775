// Measures how quickly the explorer responds. It times the first frame, and then key presses while a world is stepping:
// until the explorer has acted on the key, and until the page has a picture of the result. It also reports the
// processor time that a paused page takes.
// Usage: node bench/response.js [PATTERN ...], where each pattern is a file to run at hyperspeed.

import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { isTitled, Site, WEBGPU } from "../tests/harness.js";

const SECONDS = Number(process.env.SECONDS_EACH ?? 10);
const [width, height] = (process.env.SIZE ?? "1280x720").split("x").map(Number);

/** Runs in the page. Records in `window.times` how long each press of Shift takes to reach a frame and a picture. */
function watchFrames() {
  const { postMessage } = Worker.prototype;
  const [pressed, sent, taken, drawing] = [[], [], [], []];
  const since = (time) => performance.now() - time;
  window.times = { answers: [], pictures: [] };
  addEventListener("keydown", (event) => event.key === "Shift" && pressed.push(event.timeStamp), true);
  Worker.prototype.postMessage = function (message) {
    if (message.kind === "start") {
      this.addEventListener("message", ({ data }) => {
        if (data.kind === "picture") window.times.pictures.push(...drawing.splice(0).map(since));
        if (data.kind !== "frame") return;
        window.times.answers.push(...sent.map(since));
        taken.push(...sent.splice(0));
        if (data.output.hasPicture) drawing.push(...taken.splice(0));
      });
    }
    if (message.request?.frame) sent.push(...pressed.splice(0));
    postMessage.call(this, message);
  };
}

function quantile(times, share) {
  const sorted = times.toSorted((first, second) => first - second);
  return `${Math.round(sorted[Math.floor(share * (times.length - 1))])} ms`;
}

async function processorSeconds(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  return processInfo.filter(({ type }) => type !== "browser").reduce((sum, { cpuTime }) => sum + cpuTime, 0);
}

async function open(site, fragment) {
  const context = await site.browser.newContext({ viewport: { width, height } });
  await context.addInitScript(watchFrames);
  return site.explorer(context, fragment);
}

const flags = process.env.WITHOUT_WEBGPU ? [] : WEBGPU;
const starts = [];
for (let round = 0; round < 5; round++) {
  const site = await Site.start(flags);
  const page = await open(site, "");
  starts.push(await page.evaluate(() => performance.getEntriesByName("lifescope first frame")[0].startTime));
  await site.close();
}
console.log(
  `First frame in a new browser: ${starts
    .map(Math.round)
    .sort((a, b) => a - b)
    .join(", ")} ms\n`,
);

const cases = [
  ["paused", "#pattern=gosper-glider-gun"],
  ["`cpu`, a 2048² soup", "#soup=0.4&rule=B34/S34:T2048,2048&engine=cpu"],
  ["`cpu`, a 16384² soup", "#soup=0.4&rule=B3/S23:T16384,16384&engine=cpu"],
  ["`cpu`, a 4096² soup under Star Wars", "#soup=0.4&rule=345/2/4:T4096,4096&engine=cpu"],
  ["`tiles`, a 4096² soup", "#soup=0.4&grid=4096&engine=tiles"],
  ["`hashlife`, a 2048² soup", "#soup=0.4&grid=2048&engine=hashlife"],
  ...process.argv.slice(2).map((path) => [`\`auto\`, ${basename(path)}`, "#pattern=block", path]),
].filter(([name]) => new RegExp(process.env.ONLY ?? "").test(name));

const site = await Site.start(flags);
console.log("| World | Median | 95th percentile | Longest | Median to its picture |\n|---|--:|--:|--:|--:|");
for (const [name, fragment, path] of cases) {
  const page = await open(site, fragment);
  await isTitled(page, /^(Soup|Block|Gosper)/);
  if (path) {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.keyboard.press("Control+o")]);
    await chooser.setFiles({ name: basename(path), mimeType: "", buffer: readFileSync(path) });
    await isTitled(page, /^(?!Block)/);
  }
  await page.waitForTimeout(2000);
  if (name !== "paused") await page.keyboard.press("h");
  for (const end = Date.now() + 1000 * SECONDS; Date.now() < end; await page.waitForTimeout(40 + 60 * Math.random())) {
    await page.keyboard.press("Shift");
  }
  const { answers, pictures } = await page.evaluate(() => window.times);
  const figures = [...[0.5, 0.95, 1].map((share) => quantile(answers, share)), quantile(pictures, 0.5)];
  console.log(`| ${name} | ${figures.join(" | ")} |`);
  if (name === "paused") {
    await page.waitForTimeout(2000);
    const before = await processorSeconds(site.browser);
    await page.waitForTimeout(5000);
    console.error(
      `Paused for 5 s: ${((await processorSeconds(site.browser)) - before).toFixed(2)} s of processor time`,
    );
  }
  await page.context().close();
}
await site.close();
