// The page's one popup viewer. It floats over a corner of the window, and the page stays in use behind it.

import { BlockViewer } from "./block-viewer.ts";
import { layoutOf } from "./layout.ts";
import type { PageSettings } from "./page-settings.ts";
import style from "./popup.css";

const [USUAL_WIDTH, USUAL_HEIGHT] = [600, 560];

const sheet = new CSSStyleSheet();
sheet.replaceSync(style);

class Popup {
  /** The host of the popup's shadow DOM, which the page's own styles do not reach. Its child is the viewer's box. */
  readonly #host = document.createElement("lifescope-popup");
  readonly #window = Object.assign(document.createElement("div"), { popover: "manual", role: "dialog" });
  readonly #title = document.createElement("span");
  /** The element that had the focus before the popup, and gets it back. */
  #opener: Element | null = null;

  constructor() {
    const close = Object.assign(document.createElement("button"), { textContent: "×", ariaLabel: "Close" });
    close.title = "Close (Esc)";
    close.onclick = () => this.#close();
    const header = document.createElement("header");
    header.append(this.#title, close);
    this.#window.append(header, document.createElement("slot"));
    this.#window.addEventListener("keydown", ({ key, defaultPrevented }) => {
      if (key === "Escape" && !defaultPrevented) this.#close();
    });
    this.#title.onpointerdown = (press) => this.#drag(press);
    addEventListener("resize", () => this.#window.style.removeProperty("inset"));
    const root = this.#host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#window);
  }

  open(box: HTMLElement, title: string): void {
    this.#opener = document.activeElement;
    this.#title.textContent = this.#window.ariaLabel = title;
    this.#host.replaceChildren(box);
    if (!this.#host.isConnected) document.body.append(this.#host);
    this.#window.togglePopover(true);
  }

  #close(): void {
    this.#host.replaceChildren();
    this.#host.remove();
    if (this.#opener instanceof HTMLElement) this.#opener.focus({ preventScroll: true });
  }

  /** Moves the popup with the pointer until it is released, and keeps all of it within the window. */
  #drag(press: PointerEvent): void {
    const { top, right, width, height } = this.#window.getBoundingClientRect();
    const { clientWidth } = document.documentElement;
    const within = (value: number, most: number): number => Math.max(Math.min(value, most), 0);
    this.#title.setPointerCapture(press.pointerId);
    this.#title.onpointermove = ({ clientX, clientY }) => {
      const down = within(top + clientY - press.clientY, innerHeight - height);
      const left = within(clientWidth - right + press.clientX - clientX, clientWidth - width);
      this.#window.style.inset = `${down}px ${left}px auto auto`;
    };
    this.#title.onlostpointercapture = () => {
      this.#title.onpointermove = null;
    };
  }
}

let popup: Popup | undefined;

/** Shows the pattern of `source` in the popup, in place of any other. */
export async function showPopup(settings: PageSettings, source: HTMLElement, isFromThumbnail = false): Promise<void> {
  const [pattern, viewer] = [settings.patternOf(source), new BlockViewer(settings)];
  const layout = layoutOf(pattern);
  const name = /^(?:#N|!Name:) *(\S.*)/m.exec(pattern)?.[1];
  viewer.resize(layout.popupWidth ?? USUAL_WIDTH, layout.popupHeight ?? USUAL_HEIGHT);
  popup ??= new Popup();
  popup.open(viewer.box, layout.title ?? name ?? "Pattern");
  await viewer.show(pattern, isFromThumbnail && layout.startsWhenEnlarged);
  viewer.focus();
}
