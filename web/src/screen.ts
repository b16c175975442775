// Connects a canvas on the page to a screen in the worker, which is the explorer or one viewer.
//
// The page sends input with each request for a frame, and the worker answers with the frame's output and later with its
// picture. A frame is requested only when something has changed, and only one at a time. Two kinds of frame have no
// picture. One is requested when the canvas goes out of sight, so that the worker stops the run. The other carries
// input that arrives while a picture is being drawn, so that the input need not wait for a slow graphics device.

import { listen, send } from "./connection.ts";
import type { FrameOutput, PageEvent, PageMessage, PageRequest, Position } from "./messages.ts";

/** The callbacks by which a screen reports to the explorer's page or to a viewer element. */
export interface ScreenOwner {
  /** `isCurrent` is false if the screen has had a request that the frame does not take account of yet. */
  frame(output: FrameOutput, isCurrent: boolean): void;
  drawn?(): void;
  /** Receives the worker's messages that are not addressed to a particular screen. */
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
  /** Whether the page is being left. An iPhone may give no other warning, so this counts as being out of sight. */
  #isLeft = false;
  /** Whether a frame has been requested and its output has not arrived yet. */
  #isAwaited = false;
  /** Whether another frame is wanted after the one that is awaited. */
  #isStale = false;
  /** Whether a request has been sent since the last frame was asked for. */
  #hasLaterRequest = false;
  /** Whether a frame's output has arrived and its picture has not. */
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
    for (const type of ["pagehide", "pageshow"]) {
      const follow = (): void => {
        this.#isLeft = type === "pagehide";
        this.#askNow();
      };
      addEventListener(type, follow, { signal: this.closed });
    }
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
    this.#hasLaterRequest = true;
    this.#askNow();
  }

  input(...events: PageEvent[]): void {
    // The request waits for a microtask, so that events that come together, such as a key and its text, share a frame.
    if (this.#events.length === 0) queueMicrotask(() => this.#askNow());
    this.#events.push(...events);
  }

  #resize(entry: ResizeObserverEntry): void {
    const { width, height } = entry.contentRect;
    const rounded: Position = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
    const exact = entry.devicePixelContentBoxSize?.[0];
    // The exact size is used only if it agrees with the rounded one. An emulated phone reports the real screen's
    // pixels.
    const isExact = exact !== undefined && Math.abs(exact.inlineSize - rounded[0]) <= 1;
    this.#size = isExact ? [exact.inlineSize, exact.blockSize] : rounded;
    this.#askNow();
  }

  #isVisible(): boolean {
    return this.#isInView && !document.hidden && !this.#isLeft && !this.#size.includes(0);
  }

  /** Requests a frame at the browser's next animation frame, or after the picture that is being drawn. */
  #askSoon(): void {
    if (this.#isAwaited || !this.#isVisible()) this.#askNow();
    else if (this.#isDrawing) this.#isBehind = true;
    else this.#animation ||= requestAnimationFrame(() => this.#askNow());
  }

  /** Requests a frame at once, or notes that another is wanted if one is already awaited. */
  #askNow(): void {
    this.#isStale = this.#isAwaited;
    if (this.#isAwaited || this.closed.aborted) return;
    cancelAnimationFrame(this.#animation);
    clearTimeout(this.#timer);
    this.#animation = 0;
    this.#isAwaited = true;
    this.#hasLaterRequest = false;
    this.#isBehind = this.#isDrawing;
    const [isFullScreen, wantsPicture] = [Boolean(document.fullscreenElement), !this.#isDrawing];
    const [size, pixelRatio, time] = [this.#size, devicePixelRatio, performance.now() / 1000];
    const frame = this.#isVisible()
      ? { size, pixelRatio, time, isFullScreen, wantsPicture, events: this.#events.splice(0) }
      : null;
    send({ kind: "request", screen: this.#id, request: { frame } });
  }

  #receive(message: PageMessage): void {
    if (!("screen" in message)) this.#owner.message(message);
    else if (message.screen !== this.#id) return;
    else if (message.kind === "wake") this.#askSoon();
    else if (message.kind === "frame") this.#applyFrame(message.output);
    else this.#showPicture(message.picture);
  }

  #showPicture(picture: ImageBitmap): void {
    this.canvas.getContext("bitmaprenderer", { alpha: false })?.transferFromImageBitmap(picture);
    this.#isDrawing = false;
    if (this.#isBehind) this.#askSoon();
    this.#owner.drawn?.();
  }

  #applyFrame(output: FrameOutput): void {
    const isCurrent = !this.#hasLaterRequest;
    this.canvas.style.cursor = output.cursor;
    this.#isAwaited = false;
    this.#isDrawing ||= output.hasPicture;
    if (this.#events.length > 0 && this.#isVisible()) this.#askNow();
    else if (this.#isStale || output.delay === 0) this.#askSoon();
    else if (output.delay !== null) this.#timer = setTimeout(() => this.#askSoon(), output.delay);
    this.#owner.frame(output, isCurrent);
  }
}
