// Posts the worker's messages to the page, and attaches pictures to them. Every screen is drawn in turn on one
// offscreen canvas, which lets all the viewers on a page share one graphics device.

import type { PageMessage } from "../messages.ts";

let canvas: OffscreenCanvas | undefined;
/** The screen whose picture is still on the canvas. Taking a picture may wait for the device, so it is done late. */
let drawnFor: number | undefined;
/** The pictures that have been taken off the canvas but not yet posted, by the id of their screen. */
const pictures = new Map<number, ImageBitmap>();

export function newCanvas(): OffscreenCanvas {
  canvas = new OffscreenCanvas(1, 1);
  return canvas;
}

/** Takes any picture off the canvas and keeps it for its screen, so that another screen can be drawn. */
export function freeCanvas(): void {
  if (drawnFor !== undefined && canvas) pictures.set(drawnFor, canvas.transferToImageBitmap());
  drawnFor = undefined;
}

export function post(message: PageMessage, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

/** Posts a message that the Rust code has written as JSON. A "picture" message gets its screen's bitmap attached. */
export function postJson(json: string): void {
  const message: PageMessage = JSON.parse(json);
  if (message.kind === "frame" && message.output.hasPicture) drawnFor = message.screen;
  if (message.kind === "picture") {
    if (drawnFor === message.screen) freeCanvas();
    const picture = pictures.get(message.screen) as ImageBitmap;
    pictures.delete(message.screen);
    post({ ...message, picture }, [picture]);
  } else {
    post(message);
  }
}

export function postCrash(error: unknown): void {
  post({ kind: "crash", message: error instanceof Error ? error.message : String(error) });
}
