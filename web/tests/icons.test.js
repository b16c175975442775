// Tests that the icons of a rule file are drawn, with WebGPU and with WebGL2.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { atRest, colours, isTitled, PLAIN_HOST, perform, Site, transfer } from "./harness.js";

const DOT = `x = 1, y = 1, rule = Dots
A!
@RULE Dots
@TABLE
n_states:3
neighborhood:Moore
symmetries:none
@COLORS
1 255 0 0
@ICONS
XPM
"7 7 1 1"
"m c #FF00FF"
${'"mmmmmmm"\n'.repeat(7)}`;

let site;
before(async () => {
  site = await Site.start();
});
after(() => site.close());

for (const host of ["localhost", PLAIN_HOST]) {
  test(`on ${host} a cell is drawn as its icon until icons are turned off`, async (t) => {
    const page = await site.explorer(await site.visitor(t), "#pattern=block", host);
    await isTitled(page, /^Block/);
    await transfer(page, "drop", { "dot.rle": DOT });
    await isTitled(page, /^dot/);
    const magenta = async () => {
      await atRest(page);
      return (await colours(page)).find(({ colour }) => String(colour) === "255,0,255")?.pixels ?? 0;
    };
    // The icon in the list of states has only 225 pixels, so the rest are the cell's.
    assert.ok((await magenta()) > 500);
    await perform(page, "Icons");
    assert.equal(await magenta(), 0);
  });
}
