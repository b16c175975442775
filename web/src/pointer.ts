// Forwards input from a mouse, a pen or fingers to a screen. The first finger also acts as the mouse pointer.

import type { PageEvent, Position } from "./messages.ts";
import type { Screen } from "./screen.ts";

/** The pixels of scrolling that zoom by a factor of e. A touchpad's pinch arrives as a wheel event with Ctrl held. */
const PINCH_PIXELS = 100;
/**
 * Converts wheel pixels to egui's points. One notch gives about twice as many pixels as it gives points on a desktop.
 */
const POINTS_A_PIXEL = 0.5;
/** The largest wheel event, in pixels, that counts as a pinch. A larger one is a real wheel's notch with Ctrl held. */
const LARGEST_PINCH_STEP = 40;

export function heldKeys({ altKey, ctrlKey, shiftKey, metaKey }: MouseEvent | KeyboardEvent): PageEvent {
  return { held: { alt: altKey, ctrl: ctrlKey, shift: shiftKey, meta: metaKey } };
}

/**
 * Forwards the canvas's pointer events until the screen closes. `takesWheel` says whether a wheel event goes to the
 * screen, or is left to scroll the page.
 */
export function followPointer(screen: Screen, takesWheel: (event: WheelEvent) => boolean): void {
  const { canvas, closed: signal } = screen;
  const positionOf = ({ clientX, clientY }: MouseEvent): Position => {
    const { left, top } = canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  let buttons = 0;

  const follow = (event: PointerEvent, phase: "start" | "move" | "end"): void => {
    const at = positionOf(event);
    const isFinger = event.pointerType === "touch";
    if (isFinger) screen.input({ touch: { id: event.pointerId, at, phase } });
    if (!event.isPrimary) return;
    // A pointercancel event has no valid position, so it gives no move.
    const moves = event.type === "pointercancel" ? [] : [...(event.getCoalescedEvents?.().slice(0, -1) ?? []), event];
    screen.input(heldKeys(event), ...moves.map((move) => ({ move: positionOf(move) })));
    // Pressing a second button fires only pointermove, so presses are found by comparing `buttons` with its last value.
    // The bits 1, 4 and 2 are the left, middle and right buttons.
    for (const [button, bit] of [1, 4, 2].entries()) {
      if ((buttons ^ event.buttons) & bit)
        screen.input({ button: { at, button, isDown: (event.buttons & bit) !== 0 } });
    }
    buttons = event.buttons;
    if (isFinger && phase === "end") screen.input("leave");
  };

  const press = (event: PointerEvent): void => {
    if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
    follow(event, "start");
  };

  const turnWheel = (event: WheelEvent): void => {
    if (!takesWheel(event)) return;
    event.preventDefault();
    const isInLines = event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL;
    const scale = isInLines ? 1 / 3 : POINTS_A_PIXEL;
    const isPinch = event.ctrlKey && !isInLines && Math.abs(event.deltaY) < LARGEST_PINCH_STEP;
    const delta: Position = [event.deltaX * scale, event.deltaY * scale];
    const turn = isPinch ? { pinch: Math.exp(-event.deltaY / PINCH_PIXELS) } : { wheel: { delta, isInLines } };
    screen.input({ move: positionOf(event) }, turn);
  };

  canvas.addEventListener("pointerdown", press, { signal });
  canvas.addEventListener("pointermove", (event) => follow(event, "move"), { signal });
  canvas.addEventListener("pointerup", (event) => follow(event, "end"), { signal });
  canvas.addEventListener("pointercancel", (event) => follow(event, "end"), { signal });
  canvas.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && screen.input("leave"), {
    signal,
  });
  canvas.addEventListener("wheel", turnWheel, { signal, passive: false });
}
