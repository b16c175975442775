// Messages to the page, and the pictures that go with them.

import type { PageMessage } from "../protocol.ts";

let canvas: OffscreenCanvas | undefined;
/** The screen whose picture is on the canvas. Taking it may wait for the device, so that is put off. */
let drawnFor: number | undefined;
/** By screen, those that have been taken and not yet posted. */
const pictures = new Map<number, ImageBitmap>();

export function newCanvas(): OffscreenCanvas {
  canvas = new OffscreenCanvas(1, 1);
  return canvas;
}

export function freeCanvas(): void {
  if (drawnFor !== undefined && canvas) pictures.set(drawnFor, canvas.transferToImageBitmap());
  drawnFor = undefined;
}

export function post(message: PageMessage, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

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
