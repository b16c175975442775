// Forwards keys and typed text to the explorer. While one of the explorer's text fields has the focus, a hidden
// `<input>` has the browser's focus. That brings up a phone's keyboard, and composes accents and other scripts.

import type { Position } from "./messages.ts";
import { heldKeys } from "./pointer.ts";
import type { Screen } from "./screen.ts";

/** The keys that are left to the browser when Ctrl is held, because they paste or zoom the page. */
const RESERVED_WITH_CTRL = new Set(["v", "+", "=", "-", "0"]);

export class Keyboard {
  /** The shortcuts that are left to the browser, in lower case, such as `ctrl+t`. The worker supplies them. */
  browsersKeys = new Set<string>();
  readonly #screen: Screen;
  readonly #field: HTMLInputElement;
  #isTyping = false;

  constructor(screen: Screen, field: HTMLInputElement) {
    this.#screen = screen;
    this.#field = field;
    addEventListener("keydown", (event) => this.#forward(event, true));
    addEventListener("keyup", (event) => this.#forward(event, false));
    addEventListener("focus", () => screen.input({ focus: true }));
    addEventListener("blur", () => screen.input({ focus: false }));
    field.addEventListener("input", (event) => !event.isComposing && this.#takeText());
    field.addEventListener("compositionend", () => this.#takeText());
    // While text is being typed, a press on the canvas must not take the focus from the hidden input. The input is
    // focused again on release, because some phones show their keyboard only in answer to a touch.
    screen.canvas.addEventListener("mousedown", (event) => this.#isTyping && event.preventDefault());
    screen.canvas.addEventListener("pointerup", () => this.#isTyping && field.focus({ preventScroll: true }));
  }

  /** Moves the hidden input to the text caret and focuses it. A null `caret` gives the focus back to the canvas. */
  showCaret(caret: Position | null): void {
    if (caret) this.#field.style.translate = `${caret[0]}px ${caret[1]}px`;
    if (this.#isTyping !== (caret !== null)) (caret ? this.#field : this.#screen.canvas).focus({ preventScroll: true });
    this.#isTyping = caret !== null;
  }

  #takeText(): void {
    if (this.#field.value) this.#screen.input({ text: this.#field.value });
    this.#field.value = "";
  }

  #forward(event: KeyboardEvent, isDown: boolean): void {
    const { key, code, repeat: repeats } = event;
    const hasCtrl = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    const name = `${hasCtrl ? "ctrl+" : ""}${event.shiftKey ? "shift+" : ""}${key}`.toLowerCase();
    const isReserved = hasCtrl && !event.shiftKey && RESERVED_WITH_CTRL.has(key.toLowerCase());
    this.#screen.input(heldKeys(event));
    if (event.isComposing || (isDown && (isReserved || (this.browsersKeys.has(name) && !event.altKey)))) return;
    this.#screen.input({ key: { key, code, isDown, repeats } });
    // macOS sends no keyup event while Cmd is held, so the release is reported at once.
    if (isDown && event.metaKey && key !== "Meta") this.#screen.input({ key: { key, code, isDown: false, repeats } });
    const isText = [...key].length === 1 && !hasCtrl;
    const isForField = document.activeElement === this.#field && (isText || key === "Dead" || key === "Unidentified");
    // The shortcuts for going back or forward keep their usual effect.
    const isBrowsers = event.altKey && key.startsWith("Arrow");
    if (!isDown || isForField || isBrowsers) return;
    if (isText && !event.altKey) this.#screen.input({ text: key });
    event.preventDefault();
  }
}
