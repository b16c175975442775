// A canvas that shows one of the worker's screens. It asks for a frame only when something has changed, and for one at
// a time. Out of sight it asks for frames that are not drawn, so that the worker stops the run. So it does for input
// that comes while a picture is being drawn, which then need not wait for a slow device.

import { listen, send } from "./connection.ts";
import type { FrameOutput, PageEvent, PageMessage, PageRequest, Position } from "./protocol.ts";

export interface ScreenOwner {
  frame(output: FrameOutput): void;
  drawn?(): void;
  /** For the messages that are to no one screen. */
  message(message: PageMessage): void;
}

let screens = 0;

export class Screen {
  readonly canvas: HTMLCanvasElement;
  readonly #id = screens++;
  readonly #owner: ScreenOwner;
  readonly #closing = new AbortController();
  #events: PageEvent[] = [];
  #size: Position = [0, 0];
  #isInView = false;
  #isAwaited = false;
  /** Whether another frame is wanted after the one that is awaited. */
  #isStale = false;
  #isDrawing = false;
  /** Whether another picture is wanted after the one that is being drawn. */
  #isBehind = false;
  #animation = 0;
  #timer = 0;

  constructor(canvas: HTMLCanvasElement, opening: PageRequest, owner: ScreenOwner) {
    this.canvas = canvas;
    this.#owner = owner;
    const unlisten = listen((message) => this.#receive(message));
    const sizes = new ResizeObserver(([entry]) => entry && this.#resize(entry));
    const sight = new IntersectionObserver((entries) => {
      this.#isInView = entries.at(-1)?.isIntersecting ?? false;
      this.#askNow();
    });
    const hasPixels = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
    sizes.observe(canvas, { box: hasPixels ? "device-pixel-content-box" : "content-box" });
    sight.observe(canvas);
    document.addEventListener("visibilitychange", () => this.#askNow(), { signal: this.closed });
    this.closed.addEventListener("abort", () => {
      unlisten();
      sizes.disconnect();
      sight.disconnect();
    });
    send({ kind: "request", screen: this.#id, request: opening });
  }

  get closed(): AbortSignal {
    return this.#closing.signal;
  }

  close(): void {
    send({ kind: "request", screen: this.#id, request: "close" });
    this.#closing.abort();
  }

  request(request: PageRequest): void {
    send({ kind: "request", screen: this.#id, request });
    this.#askNow();
  }

  input(...events: PageEvent[]): void {
    // An event often comes with others, as a key does with its text.
    if (this.#events.length === 0) queueMicrotask(() => this.#askNow());
    this.#events.push(...events);
  }

  #resize(entry: ResizeObserverEntry): void {
    const { width, height } = entry.contentRect;
    const rounded: Position = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    const exact = entry.devicePixelContentBoxSize?.[0];
    // An emulated phone gives the size in the real screen's pixels.
    const isExact = exact !== undefined && Math.abs(exact.inlineSize - rounded[0]) <= 1;
    this.#size = isExact ? [exact.inlineSize, exact.blockSize] : rounded;
    this.#askNow();
  }

  #isVisible(): boolean {
    return this.#isInView && !document.hidden && !this.#size.includes(0);
  }

  #askSoon(): void {
    if (this.#isAwaited || !this.#isVisible()) this.#askNow();
    else if (this.#isDrawing) this.#isBehind = true;
    else this.#animation ||= requestAnimationFrame(() => this.#askNow());
  }

  #askNow(): void {
    this.#isStale = this.#isAwaited;
    if (this.#isAwaited || this.closed.aborted) return;
    cancelAnimationFrame(this.#animation);
    clearTimeout(this.#timer);
    this.#animation = 0;
    this.#isAwaited = true;
    this.#isBehind = this.#isDrawing;
    const [isFullScreen, wantsPicture] = [document.fullscreenElement !== null, !this.#isDrawing];
    const frame = this.#isVisible()
      ? { size: this.#size, pixelRatio: devicePixelRatio, isFullScreen, wantsPicture, events: this.#events.splice(0) }
      : null;
    send({ kind: "request", screen: this.#id, request: { frame } });
  }

  #receive(message: PageMessage): void {
    if (!("screen" in message)) this.#owner.message(message);
    else if (message.screen !== this.#id) return;
    else if (message.kind === "wake") this.#askSoon();
    else if (message.kind === "frame") this.#follow(message.output);
    else this.#show(message.picture);
  }

  #show(picture: ImageBitmap): void {
    this.canvas.getContext("bitmaprenderer", { alpha: false })?.transferFromImageBitmap(picture);
    this.#isDrawing = false;
    if (this.#isBehind) this.#askSoon();
    this.#owner.drawn?.();
  }

  #follow(output: FrameOutput): void {
    this.canvas.style.cursor = output.cursor;
    this.#isAwaited = false;
    this.#isDrawing ||= output.hasPicture;
    if (this.#events.length > 0 && this.#isVisible()) this.#askNow();
    else if (this.#isStale || output.delay === 0) this.#askSoon();
    else if (output.delay !== null) this.#timer = setTimeout(() => this.#askSoon(), output.delay);
    this.#owner.frame(output);
  }
}
