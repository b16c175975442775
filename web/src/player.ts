// The shadow DOM of a `<lifescope-viewer>`: a canvas, a notice, and a bar of buttons and figures below them.

import {
  createElement,
  type IconNode,
  Minus,
  Pause,
  Play,
  Plus,
  Scan,
  SkipBack,
  SquareArrowOutUpRight,
  StepForward,
} from "lucide";
import type { PlayerState } from "./messages.ts";
import style from "./player.css";

export type PlayerButton = "reset" | "toggle" | "step" | "slower" | "faster" | "fit" | "open";

const sheet = new CSSStyleSheet();
sheet.replaceSync(style);

function element<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, part: string): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.part.add(part);
  return made;
}

function label(button: HTMLButtonElement, icon: IconNode, text: string): void {
  if (button.title === text) return;
  button.title = button.ariaLabel = text;
  button.replaceChildren(createElement(icon, { "aria-hidden": "true" }));
}

export class Player {
  readonly canvas = element("canvas", "canvas");
  readonly #notice = element("p", "notice");
  /** The question about a download, and then its progress. */
  readonly #download = element("div", "download");
  readonly #downloadText = document.createElement("p");
  readonly #allow = element("button", "allow");
  readonly #figures = element("span", "figures");
  readonly #speed = element("span", "speed");
  readonly #toggle: HTMLButtonElement;

  constructor(root: ShadowRoot, press: (button: PlayerButton) => void) {
    const button = (name: PlayerButton, icon: IconNode, text: string): HTMLButtonElement => {
      const made = element("button", name);
      label(made, icon, text);
      made.onclick = () => press(name);
      return made;
    };
    this.#toggle = button("toggle", Play, "Play");
    const bar = element("div", "bar");
    bar.append(
      button("reset", SkipBack, "Reset"),
      this.#toggle,
      button("step", StepForward, "Step"),
      button("slower", Minus, "Slower"),
      this.#speed,
      button("faster", Plus, "Faster"),
      this.#figures,
      button("fit", Scan, "Keep it fitted"),
      button("open", SquareArrowOutUpRight, "Open in the explorer"),
    );
    Object.assign(this.canvas, { tabIndex: 0, role: "img" });
    this.canvas.onkeydown = (event) => {
      const name = ({ Enter: "toggle", " ": "step", r: "reset", f: "fit", "-": "slower", "+": "faster" } as const)[
        event.key
      ];
      if (!name || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      press(name);
    };
    this.#notice.role = "status";
    this.#allow.textContent = "Download";
    this.#download.append(this.#downloadText, this.#allow);
    this.#download.hidden = this.#allow.hidden = true;
    root.adoptedStyleSheets = [sheet];
    root.append(this.canvas, this.#download, this.#notice, bar);
  }

  show(name: string, state: PlayerState | null): void {
    label(this.#toggle, state?.isPlaying ? Pause : Play, state?.isPlaying ? "Pause" : "Play");
    this.canvas.ariaLabel = name;
    this.#speed.textContent = state?.speed ?? "";
    this.#figures.textContent = state ? `Generation ${state.generation}\nPopulation ${state.population}` : "";
  }

  /** Asks whether a pattern may be downloaded. Resolves once the reader agrees, and rejects if `signal` aborts. */
  async ask(question: string, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    signal.addEventListener("abort", () => reject(signal.reason));
    this.#allow.onclick = () => resolve();
    this.#downloadText.textContent = question;
    this.#download.hidden = this.#allow.hidden = false;
    try {
      await promise;
    } finally {
      this.#download.hidden = this.#allow.hidden = true;
    }
  }

  /** Shows how far a download has come, or clears that. A question that is being asked stays. */
  showDownload(progress: string | null): void {
    if (!this.#allow.hidden) return;
    this.#downloadText.textContent = progress;
    this.#download.hidden = progress === null;
  }

  /**
   * Shows a notice, or clears it. The notice may quote an untrusted pattern, so it is set as text and never as HTML.
   */
  showNotice(notice: string | null): void {
    if (this.#notice.textContent !== (notice ?? "")) this.#notice.textContent = notice;
  }
}
