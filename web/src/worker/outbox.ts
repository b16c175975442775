// Messages to the page, and the pictures that go with them.

import type { PageMessage } from "../protocol.ts";

let canvas: OffscreenCanvas | undefined;
/** By screen, those that the device is still drawing. */
const pictures = new Map<number, ImageBitmap>();

export function newCanvas(): OffscreenCanvas {
  canvas = new OffscreenCanvas(1, 1);
  return canvas;
}

export function post(message: PageMessage, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

export function postJson(json: string): void {
  const message: PageMessage = JSON.parse(json);
  if (message.kind === "frame" && message.output.hasPicture && canvas) {
    pictures.set(message.screen, canvas.transferToImageBitmap());
  }
  if (message.kind === "picture") {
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
