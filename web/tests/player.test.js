// Tests the controls of `<lifescope-viewer>`, and the order in which its calls take effect.

import assert from "node:assert/strict";
import { once } from "node:events";
import { after, before, test } from "node:test";
import { atRest, desktop, fieldsOf, PHONE, Site } from "./harness.js";

let site;
before(async () => {
  site = await Site.start();
});
after(() => site.close());

const VIEWPORT = '<meta name="viewport" content="width=device-width">';

/** Opens a page with one viewer, and waits until it has loaded. */
async function open(context, attributes, text = "glider") {
  const page = await site.host(context, `${VIEWPORT}<lifescope-viewer ${attributes}>${text}</lifescope-viewer>`);
  const viewer = page.locator("lifescope-viewer");
  await viewer.evaluate((viewer) => viewer.ready);
  const button = (name) => page.getByRole("button", { name, exact: true });
  const link = async () => {
    await atRest(page);
    return viewer.evaluate((viewer) => viewer.link());
  };
  const isAt = (generation) => page.getByText(new RegExp(`^Generation ${generation}\\s`)).waitFor();
  return { page, viewer, button, link, isAt };
}

test("Reset restores the first view, and a soup keeps its short link", async (t) => {
  const { page, viewer, button, link } = await open(await site.visitor(t), 'soup="0.3" grid="300" seed="7"', "");
  const first = await link();
  assert.equal(fieldsOf(first).get("seed"), "7");
  await viewer.evaluate((viewer) => viewer.advance(5));
  assert.equal(fieldsOf(await link()).get("seed"), "7");
  const views = new Set([first]);
  for (const move of [() => button("Zoom in").click(), () => page.keyboard.press("ArrowLeft")]) {
    await move();
    views.add(await link());
  }
  assert.equal(views.size, 3);
  await button("Reset").click();
  assert.equal(await link(), first);
});

test("of several calls in a row, the last decides whether it plays", async (t) => {
  const { page, viewer } = await open(await site.visitor(t), 'speed="2"');
  const callAll = async (viewer, names) => {
    await viewer.reset();
    const calls = names.map((name) => viewer[name](...(name === "advance" ? [3] : [])));
    const atOnce = viewer.playing;
    const outcomes = await Promise.allSettled(calls);
    return { atOnce, refused: outcomes.filter(({ status }) => status === "rejected").length };
  };
  const generation = async () => /Generation (\d+)/.exec(await viewer.locator("[part=figures]").innerText())[1];
  for (const [calls, expected, refused] of [
    ["play pause", "0", 0],
    ["play pause play pause", "0", 0],
    ["play reset", "0", 0],
    ["advance pause", "0", 1],
    ["pause advance", "3", 0],
    ["advance play reset", "0", 0],
    ["text play pause", "0", 0],
  ]) {
    assert.deepEqual(await viewer.evaluate(callAll, calls.split(" ")), { atOnce: false, refused }, calls);
    await atRest(page);
    assert.deepEqual([await viewer.evaluate((viewer) => viewer.playing), await generation()], [false, expected], calls);
  }
  for (const calls of ["pause play", "play pause play", "reset play"]) {
    assert.deepEqual(await viewer.evaluate(callAll, calls.split(" ")), { atOnce: true, refused: 0 }, calls);
    await page.getByText(/Generation [2-9]/).waitFor();
  }
  await viewer.evaluate((viewer) => {
    viewer.setAttribute("autoplay", "");
    viewer.textContent = "acorn";
    viewer.pause();
    return viewer.ready;
  });
  await atRest(page);
  assert.deepEqual([await viewer.evaluate((viewer) => viewer.playing), await generation()], [false, "0"]);
});

test("calls find a script's world at the generation that it starts from, also after a reset", async (t) => {
  const text = "#C [[ STARTFROM 3000 AUTOSTART GPS 1 ]]\nb2o$2o$bo!";
  const page = await site.host(await site.visitor(t));
  const run = async (text) => {
    const viewer = Object.assign(document.createElement("lifescope-viewer"), { textContent: text });
    document.body.append(viewer);
    viewer.pause();
    const first = await viewer.advance(1);
    await viewer.reset();
    return [first.generation, (await viewer.advance(2)).generation, viewer.playing];
  };
  assert.deepEqual(await page.evaluate(run, text), ["3001", "3002", false]);
});

test("the timeline and the keys move through time, also after an advance", async (t) => {
  const { page, viewer, isAt } = await open(await site.visitor(t), 'speed="10"', "r-pentomino");
  await page.getByText("10 a second").waitFor();
  await viewer.evaluate((viewer) => viewer.advance(200));
  await isAt(200);
  const timeline = page.getByRole("slider", { name: "Timeline" });
  const { x, y, width, height } = await timeline.boundingBox();
  await page.mouse.move(x + width - 6, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 4 });
  await page.mouse.up();
  await isAt(100);
  await page.keyboard.press("ArrowLeft");
  await isAt(99);
  await viewer.evaluate((viewer) => viewer.focus());
  for (const key of ["Space", "Space", "Space", "b", "+"]) await page.keyboard.press(key);
  await page.getByText("15 a second").waitFor();
  await isAt(101);
  await page.keyboard.press("r");
  await isAt(0);
  await atRest(page);
  assert.equal(await timeline.getAttribute("max"), "200");
  await page.getByText("15 a second").waitFor();
});

test("a loop goes back at its generation, or once the pattern has settled", async (t) => {
  const { page, viewer } = await open(await site.visitor(t), 'loop="12" speed="20"');
  const lap = async (viewer) => {
    const slider = viewer.shadowRoot.querySelector("input");
    await viewer.play();
    let furthest = 0;
    for (; slider.valueAsNumber >= furthest; await new Promise(requestAnimationFrame)) furthest = slider.valueAsNumber;
    return [slider.max, furthest < 12, viewer.playing];
  };
  assert.deepEqual(await viewer.evaluate(lap), ["12", true, true]);
  await viewer.evaluate((viewer) => {
    viewer.setAttribute("loop", "");
    // The T-tetromino becomes a traffic light in generation 9.
    viewer.textContent = "3o$bo!";
  });
  await page.locator('input[max="69"]').waitFor();
  await viewer.evaluate((viewer) => viewer.setAttribute("loop", "0"));
  await page.getByText(/loop: the pattern starts at generation 0/i).waitFor();
});

test("a speed of 0 means one generation a second, and a fraction is exact", async (t) => {
  const { page, viewer } = await open(await site.visitor(t), 'speed="0"');
  await page.getByText("1 a second", { exact: true }).waitFor();
  await viewer.evaluate((viewer) => viewer.setAttribute("speed", "1/4"));
  await page.getByText("0.25 a second").waitFor();
});

test("Critters plays backward to its first cells", async (t) => {
  const file = "x = 5, y = 4, rule = Critters\nbo2bo$3o$o2b2o$b2o!";
  const { page, viewer, button, isAt } = await open(await site.visitor(t), 'generation="0" speed="200"', file);
  await viewer.evaluate((viewer) => viewer.advance(20));
  await button("Play backward").click();
  await isAt(0);
  await button("Play").waitFor();
  await atRest(page);
  assert.equal(await viewer.evaluate((viewer) => viewer.text()), desktop(["run", "-", "-n", "0", "-o", "-"], file));
});

test("a sign shows until the pattern has loaded", async (t) => {
  const [context, held] = [await site.visitor(t), new EventTarget()];
  const released = once(held, "release");
  await context.route("**/slow.rle", (route) => released.then(() => route.fulfill({ body: "3o!" })));
  const page = await site.host(context, '<lifescope-viewer src="slow.rle"></lifescope-viewer>');
  await page.getByText("Loading…").waitFor();
  held.dispatchEvent(new Event("release"));
  await page.getByText("Population 3").waitFor();
  await page.getByText("Loading…").waitFor({ state: "detached" });
});

test("the controls have names, and fit side by side at any width", async (t) => {
  for (const options of [{ viewport: { width: 1100, height: 500 } }, PHONE]) {
    const { viewer } = await open(await site.visitor(t, options), 'generation="999999999"');
    const faults = (viewer, width) => {
      viewer.style.width = `${width}px`;
      const outer = viewer.getBoundingClientRect();
      const parts = [...viewer.shadowRoot.querySelectorAll("button, input, span")].filter((own) => own.offsetWidth);
      const isApart = (a, b) => Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) < 1;
      const isGood = (part) => {
        const box = part.getBoundingClientRect();
        const isAlone = parts.every((other) => other === part || isApart(box, other.getBoundingClientRect()));
        const isUsable = part.matches("span")
          ? part.scrollWidth <= part.clientWidth
          : part.ariaLabel && box.width >= 24;
        return isAlone && isUsable && box.left >= outer.left && box.right <= outer.right && box.bottom <= outer.bottom;
      };
      return parts.length < 13 ? ["too few"] : parts.filter((part) => !isGood(part)).map((part) => part.part.value);
    };
    await viewer.getByText("999,999,999").waitFor();
    for (const width of [280, 333, 374, 473, 1000])
      assert.deepEqual(await viewer.evaluate(faults, width), [], `${width}`);
  }
});

test("it fills the screen, or the page where a browser has no full screen", async (t) => {
  const [desktop, phone] = [await site.visitor(t), await site.visitor(t, PHONE)];
  await phone.addInitScript(() => {
    for (const name of ["fullscreenElement", "fullscreenEnabled", "exitFullscreen"]) delete Document.prototype[name];
    delete Element.prototype.requestFullscreen;
  });
  for (const context of [desktop, phone]) {
    const { page, viewer, button, isAt } = await open(context, 'style="width:300px;translate:5px"');
    const small = await viewer.locator("[part=frame]").boundingBox();
    await button("Full screen").click();
    await button("Leave full screen").waitFor();
    assert.deepEqual(await viewer.locator("[part=frame]").boundingBox(), { x: 0, y: 0, ...page.viewportSize() });
    await button("Step").click();
    await isAt(1);
    await button("Leave full screen").click();
    await button("Full screen").waitFor();
    assert.deepEqual(await viewer.locator("[part=frame]").boundingBox(), small);
  }
});
