// Tests pages that were written for LifeViewer, with `lifeviewer.js` in place of its script.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { atRest, DIST, PHONE, PLAIN_HOST, Site } from "./harness.js";

let site;
before(async () => {
  site = await Site.start();
});
after(() => site.close());

const META = '<meta name="LifeViewer" content="viewer textarea 60 /rules/ .rule">';
const GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!";

const block = (pattern, rest = '<canvas width="480" height="300"></canvas>') =>
  `<div class="viewer"><textarea rows="9">${pattern}</textarea><br>${rest}</div>`;

/** Opens a page that is in another folder than the script. */
async function open(context, body, script = '<script src="/lifeviewer.js"></script>') {
  const page = await context.newPage();
  const head = `<meta name="viewport" content="width=device-width"><link rel="icon" href="/icon.svg">${script}`;
  const html = `<!doctype html>${head}${body}`;
  await page.route("**/forum/topic.html", (route) => route.fulfill({ contentType: "text/html", body: html }));
  await page.goto(`${site.address}forum/topic.html`);
  return page;
}

async function sizeOf(locator) {
  const { width, height } = await locator.boundingBox();
  return [Math.round(width), Math.round(height)];
}

test("the script works as a classic script and as a module, from this site or another", async (t) => {
  const context = await site.visitor(t);
  const other = `${site.address.replace("localhost", PLAIN_HOST)}kit/`;
  const headers = { "Access-Control-Allow-Origin": "*" };
  await context.route(`${other}*`, (route) =>
    route.fulfill({ path: `${DIST}/${route.request().url().slice(other.length)}`, headers }),
  );
  for (const script of [`src="${other}lifeviewer.js"`, 'type="module" src="../lifeviewer.js"']) {
    const page = await open(context, META + block(GLIDER), `<script ${script}></script>`);
    await page.getByText("Population 5").waitFor();
    assert.deepEqual(await sizeOf(page.locator("lifescope-viewer")), [480, 300]);
    assert.equal(await page.locator("textarea").evaluate((source) => source.style.height), "60px");
    await page.close();
  }
});

test("of fifty blocks only those near the window start, and nothing is fetched before one is", async (t) => {
  const [context, requests] = [await site.visitor(t), []];
  context.on("request", (request) => requests.push(new URL(request.url()).pathname));
  const page = await open(context, `${META}<p style="height:2000px"></p>${block(GLIDER).repeat(50)}`);
  await atRest(page);
  assert.deepEqual(
    requests.filter((path) => /\.(js|zst|ttf)$/.test(path)),
    ["/lifeviewer.js"],
  );
  const height = await page.evaluate(() => document.body.scrollHeight);
  await page.locator(".viewer").last().scrollIntoViewIfNeeded();
  await page.locator(".viewer").last().getByText("Population 5").waitFor();
  assert.ok((await page.locator("lifescope-viewer").count()) <= 3);
  assert.equal(await page.evaluate(() => document.body.scrollHeight), height);
});

test("a forum's code boxes get a link to the popup if they hold a pattern", async (t) => {
  const box = (code) =>
    `<div class="codebox"><p>Code: <a href="#">Select all</a></p><pre><code>${code}</code></pre></div>`;
  const codes = [
    '#N A &lt;b&gt;row<br>x&nbsp;=&nbsp;7, y = 1<br>&nbsp; <span class="posthilit">7o</span>!',
    "# A program<br>import golly",
    "**.<br>**.",
    "Hello!",
  ];
  const embedded = `<div class="rle">${box("3o!")}<canvas width="400" height="240"></canvas></div>`;
  const page = await open(await site.visitor(t), codes.map(box).join("") + embedded);
  const links = page.getByRole("link", { name: "Show in Viewer" });
  assert.equal(await links.count(), 2);
  await links.first().click();
  await page.getByRole("dialog", { name: "A <b>row" }).waitFor();
  await page.locator("lifescope-popup").getByText("Population 7").waitFor();
  await links.last().click();
  await page.locator("lifescope-popup").getByText("Population 4").waitFor();
  await page.keyboard.press("Space");
  await page.getByText("Generation 1").waitFor();
  await page.keyboard.press("Escape");
  assert.equal(await page.getByRole("dialog").count(), 0);
  assert.ok(await links.last().evaluate((link) => link === document.activeElement));
  await page.locator(".rle").scrollIntoViewIfNeeded();
  await page.getByText("Population 3").waitFor();
});

test("updateMe and updateViewer show what the reader has typed, with a rule from the site", async (t) => {
  const context = await site.visitor(t);
  const table = "@RULE Fade\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:permute\n1,1,0,0,0,0\n";
  await context.route("**/rules/Fade.rule", (route) => route.fulfill({ body: table }));
  const buttons =
    '<button onclick="updateMe(this)">View</button><a href="" onclick="return updateViewer(this)">Pop</a>';
  const page = await open(context, META + block(GLIDER, `${buttons}<canvas width="400" height="300"></canvas>`));
  await page.getByText("Population 5").waitFor();
  await page.locator("textarea").fill("x = 9, y = 1, rule = Fade\n9o!");
  await page.getByRole("button", { name: "View", exact: true }).click();
  await page.getByText("Population 9").waitFor();
  await page.getByRole("button", { name: "Step" }).click();
  await page.getByText("Population 7").waitFor();
  await page.locator("textarea").fill("");
  await page.getByRole("link", { name: "Pop" }).click();
  await page.locator("lifescope-popup").getByText("Population 0").waitFor();
});

test("a script sizes its block, a thumbnail enlarges, and a block fits a phone", async (t) => {
  const script = '#C [[ WIDTH 640 HEIGHT 400 THUMBNAIL THUMBSIZE 2 ZOOM 8 LABEL 0 0 4 "WIDTH 900" NOSOURCE ]]\n';
  const page = await open(await site.visitor(t), META + block(script + GLIDER));
  const viewer = page.locator("lifescope-viewer");
  assert.deepEqual([await sizeOf(viewer), await page.locator("textarea").isVisible()], [[320, 200], false]);
  await page.getByRole("button", { name: "Enlarge the pattern" }).click();
  await page.getByRole("button", { name: "Play" }).waitFor();
  assert.deepEqual(await sizeOf(viewer), [640, 400]);

  const phone = await open(await site.visitor(t, PHONE), META + block(script.replace("THUMBNAIL", "") + GLIDER));
  await phone.getByText("Population 5").waitFor();
  assert.deepEqual(await sizeOf(phone.locator("lifescope-viewer")), [374, 320]);
});
