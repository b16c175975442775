// The shadow DOM of a `<lifescope-viewer>`: a canvas with the camera's buttons and the notices over it, and a bar with
// the timeline, the buttons of playback and the figures below it.

import {
  createElement,
  type IconNode,
  Maximize2,
  Minimize2,
  Minus,
  Pause,
  Play,
  Plus,
  Rewind,
  Scan,
  Share2,
  SkipBack,
  SquareArrowOutUpRight,
  StepBack,
  StepForward,
  ZoomIn,
  ZoomOut,
} from "lucide";
import { FullScreen } from "./full-screen.ts";
import type { PlayerState, ViewerControl } from "./messages.ts";
import style from "./player.css";
import { canShare } from "./share.ts";
import { SkippedSign } from "./skipped-sign.ts";
import { TimelineSlider } from "./timeline-slider.ts";

/** What the reader can ask of a viewer: one of the worker's controls, or something that the element does itself. */
export type PlayerRequest = ViewerControl | "toggle" | "reset" | "open" | "share";

/** The keys, by their `KeyboardEvent.key`. They are LifeViewer's, which many readers already know. */
const KEYS = new Map<string, PlayerRequest>([
  ["Enter", "toggle"],
  ["Escape", "pause"],
  [" ", "step"],
  ["b", "back"],
  ["Backspace", "back"],
  ["u", "playBackward"],
  ["r", "reset"],
  ["-", "slower"],
  ["+", "faster"],
  ["=", "faster"],
  ["[", "zoomOut"],
  ["]", "zoomIn"],
  ["f", "fit"],
  ["F", "autofit"],
  ["ArrowLeft", "left"],
  ["ArrowRight", "right"],
  ["ArrowUp", "up"],
  ["ArrowDown", "down"],
]);

const sheet = new CSSStyleSheet();
sheet.replaceSync(style);

function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  part: string,
  ...children: Node[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.part.add(part);
  made.append(...children);
  return made;
}

/** Gives a button its icon and its name. The hint that shows under a mouse also names the `key`. */
function label(button: HTMLButtonElement, icon: IconNode, text: string, key?: string): HTMLButtonElement {
  if (button.ariaLabel === text) return button;
  Object.assign(button, { ariaLabel: text, title: key ? `${text} (${key})` : text });
  button.replaceChildren(createElement(icon, { "aria-hidden": "true" }));
  return button;
}

/** Changes an element's text only if it differs, so that a selection stays and a screen reader does not repeat it. */
function write(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export class Player {
  readonly canvas = element("canvas", "canvas");
  readonly #frame = element("div", "frame");
  readonly #notice = element("p", "notice");
  /** The sign that the pattern is loading, or that a generation is taking a while to reach. */
  readonly #loading = element("div", "loading");
  /** The question about a download, and then its progress. */
  readonly #download = element("div", "download");
  readonly #downloadText = document.createElement("p");
  readonly #allow = element("button", "allow");
  readonly #skipped = new SkippedSign();
  readonly #figures = element("span", "figures");
  readonly #speed = element("span", "speed");
  readonly #toggle: HTMLButtonElement;
  readonly #backward: HTMLButtonElement;
  readonly #autofit: HTMLButtonElement;
  readonly #timeline: TimelineSlider;
  readonly #fullScreen: FullScreen;
  readonly #request: (request: PlayerRequest) => void;
  #state: PlayerState | null = null;
  #isPlaying = false;
  #isLoading = false;

  constructor(root: ShadowRoot, request: (request: PlayerRequest) => void) {
    this.#request = request;
    const button = (part: string, action: PlayerRequest): HTMLButtonElement =>
      Object.assign(element("button", part), { onclick: () => request(action) });
    const expand = label(element("button", "full-screen"), Maximize2, "Full screen");
    this.#fullScreen = new FullScreen(this.#frame, (isOn) =>
      isOn ? label(expand, Minimize2, "Leave full screen", "Esc") : label(expand, Maximize2, "Full screen"),
    );
    expand.onclick = () => this.#fullScreen.toggle();
    this.#toggle = label(button("toggle", "toggle"), Play, "Play", "Enter");
    this.#backward = label(button("backward", "playBackward"), Rewind, "Play backward", "U");
    this.#backward.hidden = true;
    this.#autofit = label(button("fit", "autofit"), Scan, "Keep it fitted", "Shift+F");
    this.#timeline = new TimelineSlider(element("input", "timeline"), request, () => this.#isPlaying);
    const zoomIn = label(button("zoom-in", "zoomIn"), ZoomIn, "Zoom in", "]");
    const zoomOut = label(button("zoom-out", "zoomOut"), ZoomOut, "Zoom out", "[");
    const share = label(button("share", "share"), Share2, canShare ? "Share a link" : "Copy a link");
    const camera = element("div", "camera", share, expand, zoomIn, zoomOut, this.#autofit);
    const buttons = element(
      "div",
      "buttons",
      label(button("reset", "reset"), SkipBack, "Reset", "R"),
      label(button("back", "back"), StepBack, "Back one generation", "B"),
      this.#backward,
      this.#toggle,
      label(button("step", "step"), StepForward, "Step", "Space"),
      label(button("slower", "slower"), Minus, "Slower", "-"),
      this.#speed,
      label(button("faster", "faster"), Plus, "Faster", "+"),
    );
    const open = label(button("open", "open"), SquareArrowOutUpRight, "Open in the explorer");
    this.#frame.append(
      element("div", "stage", this.canvas, this.#loading, this.#download, this.#notice, this.#skipped.element, camera),
      element("div", "bar", this.#timeline.input, buttons, this.#figures, open),
    );
    this.#frame.onkeydown = (event) => this.#followKey(event);
    // The role makes a screen reader pass the keys on, instead of using them to move through the page.
    Object.assign(this.canvas, { tabIndex: 0, role: "application", ariaLabel: "Pattern" });
    this.canvas.ariaDescription = "Enter plays, Space steps, the arrows pan, and the square brackets zoom";
    this.#notice.role = this.#loading.role = "status";
    this.#allow.textContent = "Download";
    this.#download.append(this.#downloadText, this.#allow);
    this.#download.hidden = this.#allow.hidden = true;
    root.adoptedStyleSheets = [sheet];
    root.append(this.#frame);
  }

  show(name: string, state: PlayerState | null): void {
    this.#state = state;
    this.canvas.ariaLabel = name || "Pattern";
    this.#autofit.ariaPressed = String(state?.keepsFitted ?? false);
    this.#backward.hidden = (state?.playsBackward ?? null) === null;
    this.#backward.ariaPressed = String(state?.playsBackward ?? false);
    write(this.#speed, state?.speed ?? "");
    write(this.#figures, state ? `Generation ${state.generation}\nPopulation ${state.population}` : "");
    this.#timeline.show(state);
    this.#skipped.show(state?.skipped ?? []);
    this.#showWait();
  }

  showPlaying(isPlaying: boolean): void {
    this.#isPlaying = isPlaying;
    label(this.#toggle, isPlaying ? Pause : Play, isPlaying ? "Pause" : "Play", "Enter");
  }

  showLoading(isLoading: boolean): void {
    this.#isLoading = isLoading;
    this.#showWait();
  }

  /** Asks whether a pattern may be downloaded. Resolves once the reader agrees, and rejects if `signal` aborts. */
  async ask(question: string, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    signal.addEventListener("abort", () => reject(signal.reason));
    this.#allow.onclick = () => resolve();
    this.#downloadText.textContent = question;
    this.#download.hidden = this.#allow.hidden = false;
    this.#showWait();
    try {
      await promise;
    } finally {
      this.#download.hidden = this.#allow.hidden = true;
      this.#showWait();
    }
  }

  /** Shows how far a download has come, or clears that. A question that is being asked stays. */
  showDownload(progress: string | null): void {
    if (!this.#allow.hidden) return;
    this.#downloadText.textContent = progress;
    this.#download.hidden = progress === null;
    this.#showWait();
  }

  /**
   * Shows a notice, or clears it. The notice may quote an untrusted pattern, so it is set as text and never as HTML.
   */
  showNotice(notice: string | null): void {
    write(this.#notice, notice ?? "");
  }

  #showWait(): void {
    const isLoading = this.#isLoading && this.#download.hidden === true;
    const goal = this.#state?.goal;
    write(this.#loading, isLoading ? "Loading…" : goal ? `Going to generation ${goal}…` : "");
    this.#frame.classList.toggle("empty", this.#isLoading || this.#state === null);
  }

  #followKey(event: KeyboardEvent): void {
    const { target, shiftKey } = event;
    // Caps Lock must not change what a letter does, and some keyboards need AltGr for the square brackets.
    const key = /^[a-z]$/i.test(event.key) ? event.key[shiftKey ? "toUpperCase" : "toLowerCase"]() : event.key;
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    const isTargets = target === this.#timeline.input ? key.startsWith("Arrow") : ["Enter", " "].includes(key);
    if (isShortcut || (isTargets && target !== this.canvas)) return;
    const request = KEYS.get(key);
    const leaves = key === "Escape" && this.#fullScreen.isOn;
    if (leaves) this.#fullScreen.toggle();
    else if (request && !(event.repeat && (request === "toggle" || request === "autofit"))) this.#request(request);
    // After a pause, Esc still goes on to the page, which may close a dialog that the viewer is in.
    if (leaves || (request && request !== "pause")) event.preventDefault();
  }
}
