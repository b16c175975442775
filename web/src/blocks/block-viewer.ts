// The box that stands in for one of LifeViewer's canvases. It has its size from the start, so that the page does not
// shift, and gets a `<lifescope-viewer>` when it is first shown.

import type { LifescopeViewer } from "../lifescope.ts";
import style from "./block-viewer.css";
import type { PageSettings } from "./page-settings.ts";
import { loadViewerScript } from "./viewer-script.ts";

/** The least size at which the controls still leave room for the pattern. */
const [LEAST_WIDTH, LEAST_HEIGHT] = [280, 240];
const EMPTY_PATTERN = "x = 0, y = 0\n!";

const sheet = new CSSStyleSheet();
sheet.replaceSync(style);

interface Thumbnail {
  divisor: number;
  enlarge(): void;
}

export class BlockViewer {
  readonly box = document.createElement("span");
  hasControls = true;
  readonly #settings: PageSettings;
  readonly #status = Object.assign(document.createElement("p"), { role: "status" });
  /** The button that covers a thumbnail. */
  readonly #cover = Object.assign(document.createElement("button"), { hidden: true });
  #viewer: LifescopeViewer | undefined;

  constructor(settings: PageSettings) {
    this.#settings = settings;
    this.#cover.title = this.#cover.ariaLabel = "Enlarge the pattern";
    const root = this.box.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#status, this.#cover, document.createElement("slot"));
  }

  /** Sets the size in pixels. On a narrower page the box shrinks, and keeps its shape while it can. */
  resize(width: number, height: number): void {
    this.box.style.setProperty("--width", String(Math.max(width, LEAST_WIDTH)));
    this.box.style.setProperty("--height", String(Math.max(height, LEAST_HEIGHT)));
  }

  fillWindow(): void {
    Object.assign(this.box.style, { width: "100%", height: "calc(100dvh - 160px)" });
  }

  setThumbnail(thumbnail: Thumbnail | null): void {
    this.box.style.setProperty("--divisor", String(thumbnail?.divisor ?? 1));
    this.#cover.hidden = thumbnail === null;
    this.#cover.onclick = thumbnail?.enlarge ?? null;
  }

  focus(): void {
    this.#viewer?.focus({ preventScroll: true });
  }

  /** Shows a pattern in place of any earlier one. Resolves once the viewer is on the page. */
  async show(pattern: string, autoplay: boolean): Promise<void> {
    this.#status.textContent = "Loading…";
    try {
      await loadViewerScript();
    } catch {
      this.#status.textContent = "The viewer could not be downloaded";
      return;
    }
    const viewer = document.createElement("lifescope-viewer");
    viewer.textContent = pattern || EMPTY_PATTERN;
    viewer.inert = !this.#cover.hidden;
    viewer.toggleAttribute("autoplay", autoplay);
    if (viewer.inert || !this.hasControls) viewer.setAttribute("controls", "off");
    viewer.addEventListener("error", () => this.#retryWithRule(viewer, pattern), { once: true });
    this.#status.textContent = "";
    this.#viewer = viewer;
    this.box.replaceChildren(viewer);
  }

  /** Loads the pattern again with its rule's file after it, if the page's site has that file. */
  async #retryWithRule(viewer: LifescopeViewer, pattern: string): Promise<void> {
    const rule = await this.#settings.fetchRule(pattern);
    if (rule !== null) viewer.textContent = `${pattern}\n${rule}`;
  }
}
