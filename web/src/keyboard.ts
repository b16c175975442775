// The explorer's keys and text. While a field has the focus, so does a hidden input, which brings up a phone's keyboard
// and composes accents and other scripts.

import { heldKeys } from "./pointer.ts";
import type { Position } from "./protocol.ts";
import type { Screen } from "./screen.ts";

/** With Ctrl, these paste or zoom the page. */
const LEFT_WITH_CTRL = new Set(["v", "+", "=", "-", "0"]);

export class Keyboard {
  /** Such as `ctrl+t`. */
  browsersKeys = new Set<string>();
  readonly #screen: Screen;
  readonly #field: HTMLInputElement;
  #isTyping = false;

  constructor(screen: Screen, field: HTMLInputElement) {
    this.#screen = screen;
    this.#field = field;
    addEventListener("keydown", (event) => this.#pass(event, true));
    addEventListener("keyup", (event) => this.#pass(event, false));
    addEventListener("focus", () => screen.input({ focus: true }));
    addEventListener("blur", () => screen.input({ focus: false }));
    field.addEventListener("input", (event) => !event.isComposing && this.#takeText());
    field.addEventListener("compositionend", () => this.#takeText());
    // A press would move the focus out of the input, and some phones show their keyboard only in answer to a touch.
    screen.canvas.addEventListener("mousedown", (event) => this.#isTyping && event.preventDefault());
    screen.canvas.addEventListener("pointerup", () => this.#isTyping && field.focus({ preventScroll: true }));
  }

  /** Absent unless text is being typed. */
  showCaret(caret: Position | null): void {
    if (caret) this.#field.style.translate = `${caret[0]}px ${caret[1]}px`;
    if (this.#isTyping !== (caret !== null)) (caret ? this.#field : this.#screen.canvas).focus({ preventScroll: true });
    this.#isTyping = caret !== null;
  }

  #takeText(): void {
    if (this.#field.value) this.#screen.input({ text: this.#field.value });
    this.#field.value = "";
  }

  #pass(event: KeyboardEvent, isDown: boolean): void {
    const { key, code, repeat: repeats } = event;
    const hasCtrl = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    const name = `${hasCtrl ? "ctrl+" : ""}${event.shiftKey ? "shift+" : ""}${key}`.toLowerCase();
    const isLeft = hasCtrl && !event.shiftKey && LEFT_WITH_CTRL.has(key.toLowerCase());
    this.#screen.input(heldKeys(event));
    if (event.isComposing || (isDown && (isLeft || (this.browsersKeys.has(name) && !event.altKey)))) return;
    this.#screen.input({ key: { key, code, isDown, repeats } });
    // A Mac tells of no key's release while Cmd is held.
    if (isDown && event.metaKey && key !== "Meta") this.#screen.input({ key: { key, code, isDown: false, repeats } });
    const isText = [...key].length === 1 && !hasCtrl;
    const isForField = document.activeElement === this.#field && (isText || key === "Dead" || key === "Unidentified");
    // The developer's tools and a hard reload have Ctrl and Shift, and going back has Alt.
    const isBrowsers = /^ctrl\+shift\+[ijcr]$/.test(name) || (event.altKey && key.startsWith("Arrow"));
    if (!isDown || isForField || isBrowsers) return;
    if (isText && !event.altKey) this.#screen.input({ text: key });
    event.preventDefault();
  }
}
