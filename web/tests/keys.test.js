// Tests that keys can be changed in a page, and that the changes are stored.

import { after, before, test } from "node:test";
import { atRest, frames, isTitled, perform, Site } from "./harness.js";

let site;
before(async () => {
  site = await Site.start();
});
after(() => site.close());

/** Adds a key to the first command that `words` find, using only the keyboard. */
async function addKey(page, words, key) {
  await perform(page, "Change keys");
  // Keys are held back for a few frames while the focus moves from the palette to the dialog's field.
  await frames(page, 8);
  await page.keyboard.type(words);
  await frames(page);
  for (const press of ["Tab", "Enter", key, "Escape"]) {
    await page.keyboard.press(press);
    await atRest(page);
  }
}

test("keys that are added in two pages both work in a third", async (t) => {
  const context = await site.visitor(t);
  const [first, second] = [
    await site.explorer(context, "#pattern=block"),
    await site.explorer(context, "#pattern=acorn"),
  ];
  await isTitled(first, /generation 0/);
  await isTitled(second, /generation 0/);
  await addKey(first, "step one generation", "Shift+B");
  // A browser keeps Ctrl+Shift+N for itself, so that shortcut is typed with Alt.
  await addKey(second, "big step", "Alt+Shift+N");

  const third = await site.explorer(context, "#pattern=glider");
  await isTitled(third, /^Glider - generation 0/);
  await third.keyboard.press("Shift+B");
  await isTitled(third, /^Glider - generation 1 /);
  await third.keyboard.press("Alt+Shift+N");
  await isTitled(third, /^Glider - generation 65 /);
});
