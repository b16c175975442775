// The script that takes the place of LifeViewer's `lv-plugin.js`, and turns a page's blocks into viewers. It is small,
// and loads the viewer's own script only when a block needs it. See `docs/browser.md`.

import { EmbeddedBlock } from "./blocks/embedded-block.ts";
import { CODE_BOX, looksLikePattern, PageSettings } from "./blocks/page-settings.ts";
import { showPopup } from "./blocks/popup.ts";

/** A block starts to load when it comes within this distance of the window. */
const LOOKAHEAD = "200px";

/** The blocks that have viewers, by the elements that hold their patterns. */
const embedded = new WeakMap<Element, EmbeddedBlock>();

/** Opens the popup with the pattern of the block around `element`. Returns false, so that a link is not followed. */
function updateViewer(element: Element): false {
  const settings = new PageSettings();
  const source = settings.sourceAround(element);
  if (source) showPopup(settings, source);
  return false;
}

/** Shows the pattern of the block around `element` again, in the block's own viewer. */
function updateMe(element: Element): void {
  const source = new PageSettings().sourceAround(element);
  if (source) embedded.get(source)?.show();
}

function showWhenNear(block: EmbeddedBlock): void {
  const look = (entries: IntersectionObserverEntry[]): void => {
    if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
    sight.disconnect();
    block.show();
  };
  const sight = new IntersectionObserver(look, { rootMargin: LOOKAHEAD });
  sight.observe(block.viewer.box);
}

/** Adds a link that opens the popup. On a forum it goes beside the code box's "Select all". */
function addLink(block: Element, source: HTMLElement): void {
  const link = Object.assign(document.createElement("a"), { href: "#", textContent: "Show in Viewer" });
  link.onclick = () => updateViewer(link);
  const neighbour = [...block.querySelectorAll("a")].find((anchor) => !source.contains(anchor));
  if (neighbour) neighbour.parentElement?.append(" / ", link);
  else source.parentElement?.append(link);
}

function convertBlocks(): void {
  const settings = new PageSettings();
  for (const block of document.querySelectorAll(`${settings.blockSelector}, ${CODE_BOX}`)) {
    const [source, canvas] = [settings.sourceIn(block), block.querySelector("canvas")];
    const isCodeBox = !block.matches(settings.blockSelector);
    if (!source || (isCodeBox && block.parentElement?.closest(settings.blockSelector))) continue;
    if (canvas && !isCodeBox) {
      const own = new EmbeddedBlock(settings, source, canvas);
      embedded.set(source, own);
      showWhenNear(own);
      settings.limitSize(source, false);
    } else if ((isCodeBox || settings.isMultiverse) && looksLikePattern(settings.patternOf(source))) {
      addLink(block, source);
      settings.limitSize(source, true);
    }
  }
}

Object.assign(window, { updateViewer, updateMe });
if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", convertBlocks);
else convertBlocks();
