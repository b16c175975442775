// A screen's input from a mouse, a pen or fingers. The first finger is the pointer too.

import type { PageEvent, Position } from "./protocol.ts";
import type { Screen } from "./screen.ts";

/** A touchpad's pinch arrives as a wheel with Ctrl held. This is the scrolling for a factor of e. */
const PINCH_PIXELS = 100;
/** A notch of a wheel is about twice as many pixels here as it is points on a desktop. */
const POINTS_A_PIXEL = 0.5;
/** A larger step is a notch of a wheel, even with Ctrl held. */
const LARGEST_PINCH_STEP = 40;

export function heldKeys({ altKey, ctrlKey, shiftKey, metaKey }: MouseEvent | KeyboardEvent): PageEvent {
  return { held: { alt: altKey, ctrl: ctrlKey, shift: shiftKey, meta: metaKey } };
}

/** `takesWheel` says whether a turn of the wheel is to zoom, or is left to scroll the page. */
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
    // A cancelled pointer has no position.
    const moves = event.type === "pointercancel" ? [] : [...(event.getCoalescedEvents?.().slice(0, -1) ?? []), event];
    screen.input(heldKeys(event), ...moves.map((move) => ({ move: positionOf(move) })));
    // A second button comes as a move, so the buttons are compared. Their bits are left, right and middle.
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
