// Defines the custom element `<lifescope-viewer>`, which plays a pattern on any page. See `docs/browser.md`.

import { send } from "./connection.ts";
import { textOf } from "./element-text.ts";
import type { FrameOutput, PageMessage, ViewerCall, ViewerControl } from "./messages.ts";
import { Player, type PlayerRequest } from "./player.ts";
import { followPointer } from "./pointer.ts";
import { Screen } from "./screen.ts";
import { shareLink } from "./share.ts";

/** The result of `advance`, which has the same keys as the output of `lifescope run --json`. */
export interface RunReport {
  engine: string;
  rule: string;
  generation: string;
  population: string;
  obstacles: string;
  bounds: { x: string; y: string; width: string; height: string } | null;
  seconds: number;
  adapter: string | null;
  cell_updates: string | null;
  states: Record<string, string>;
}

/** The element's attributes that are sent to the worker with the pattern. */
const FIELDS = [
  ...["engine", "rule", "generation", "x", "y", "scale", "speed", "loop", "autofit", "palette", "view"],
  ...["soup", "grid", "seed", "obstacles", "symmetry"],
];

/** How long the notice that a link has been copied stays. */
const NOTICE_MILLISECONDS = 8000;
const REMOVED = "the viewer was removed";
const STOPPED = "it was stopped before it had finished";

let calls = 0;
let fetches = 0;

/** Copies a fetched file into the worker's file system, and returns its path there. */
function giveToWorker(contents: Blob): string {
  const path = `fetched/${fetches++}`;
  send({ kind: "file", path, contents });
  return path;
}

function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export class LifescopeViewer extends HTMLElement {
  readonly #player = new Player(this.attachShadow({ mode: "open" }), (request) => this.#serve(request));
  readonly #changes = new MutationObserver(() => this.#reload());
  /** The calls that the worker has not answered yet, by their numbers. */
  readonly #pendingCalls = new Map<number, PromiseWithResolvers<unknown>>();
  #screen: Screen | undefined;
  #loaded: Promise<void> | undefined;
  /** The promise of the latest call or load. The next one waits for it, so that they run in order. */
  #queue: Promise<unknown> = Promise.resolve();
  /** Aborted when the element leaves the page, so that work in the queue does not open a screen again. */
  #removal = new AbortController();
  /** Aborted when another load starts, which would otherwise wait for ever behind a question that nobody answers. */
  #replacement = new AbortController();
  /** The number of pauses so far. A pause acts at once, so work in the queue uses this to learn of a later one. */
  #pauses = 0;
  /** The number of queued calls that will start or stop the run. Until they are done, `playing` follows the last. */
  #runCalls = 0;
  #isPlaying = false;
  /** Whether the pattern has loaded but has not been drawn. The sign of loading stays until its picture has arrived. */
  #awaitsPicture = false;
  /** Whether the picture that is on its way is the first of the loaded pattern. */
  #isDrawingFirst = false;
  /** The error on display: why the pattern could not be loaded, or why a button's action failed. */
  #error: string | null = null;
  #crash: string | undefined;
  #title = "";

  constructor() {
    super();
    const attributeFilter = ["src", ...FIELDS];
    this.#changes.observe(this, { childList: true, characterData: true, subtree: true, attributeFilter });
  }

  connectedCallback(): void {
    // Loading is deferred, because the HTML parser connects an element before it has added the element's text.
    queueMicrotask(() => this.isConnected && this.ready);
  }

  disconnectedCallback(): void {
    // Closing is deferred, so that an element that is only being moved within the page keeps its world.
    queueMicrotask(() => {
      if (this.isConnected) return;
      this.#screen?.close();
      this.#screen = this.#loaded = undefined;
      this.#setPlaying(false);
      this.#refuseAll(REMOVED);
      this.#removal.abort(new Error(REMOVED));
      this.#removal = new AbortController();
    });
  }

  /** Resolves once the pattern has been loaded, and rejects if it cannot be. */
  get ready(): Promise<void> {
    const hasChanged = this.#changes.takeRecords().length > 0;
    return hasChanged || !this.#loaded ? this.#startLoading() : this.#loaded;
  }

  get playing(): boolean {
    return this.#isPlaying;
  }

  /** Pauses, and then steps the given number of generations, such as 1103, "1e12" or "2^200". */
  advance(generations: string | number | bigint): Promise<RunReport> {
    const advance = (wasPaused: boolean): Promise<unknown> =>
      wasPaused ? Promise.reject(new Error(STOPPED)) : this.#call({ advance: String(generations) });
    return this.#enqueueRunCall(false, advance) as Promise<RunReport>;
  }

  /** Goes back to the pattern and the view as they were loaded, and pauses. */
  async reset(): Promise<void> {
    await this.#enqueueRunCall(false, () => this.#call("reset"));
  }

  async play(): Promise<void> {
    await this.#enqueueRunCall(true, (wasPaused) => wasPaused || this.#control("play"));
  }

  /**
   * Stops playing, whatever was called before. An unfinished `advance` rejects and leaves the world as it was. A run
   * towards the `generation` attribute stops at the generation that it has reached.
   */
  pause(): void {
    // A load that is due starts first, so that it counts as earlier than this pause, and does not play by itself.
    if (this.isConnected) void this.ready;
    this.#pauses += 1;
    this.#setPlaying(false);
    this.#screen?.request({ control: "pause" });
  }

  /** Gives the canvas the keyboard. */
  override focus(options?: FocusOptions): void {
    this.#player.canvas.focus(options);
  }

  /** Returns the current generation as the text of a file. `format` is a file extension, such as "rle" or "mc". */
  text(format = "rle"): Promise<string> {
    return this.#enqueue(() => this.#call({ text: String(format) })) as Promise<string>;
  }

  /** Returns a link that opens the current generation and view in the explorer. */
  async link(): Promise<string> {
    return `${new URL("./", import.meta.url)}#${await this.#enqueue(() => this.#call("fragment"))}`;
  }

  #reload(): void {
    if (this.#loaded) this.#startLoading();
  }

  #startLoading(): Promise<void> {
    this.#screen?.request({ control: "pause" });
    this.#awaitsPicture = this.#isDrawingFirst = false;
    this.#player.showLoading(true);
    this.#replacement.abort(new Error("the viewer was given another pattern"));
    const [{ signal }, replacement] = [this.#removal, new AbortController()];
    this.#replacement = replacement;
    const pauses = this.#pauses;
    const isLatest = (): boolean => this.#loaded === loaded;
    const load = async (): Promise<void> => {
      const contents = await this.#fetchSource();
      signal.throwIfAborted();
      const file = contents && giveToWorker(contents);
      const fields = FIELDS.flatMap((name): [string, string][] => {
        const value = this.getAttribute(name);
        return value === null ? [] : [[name, value]];
      });
      const text = textOf(this);
      if (file === null && text.trim()) fields.push(["pattern", text]);
      const call = (mayDownload: boolean): Promise<unknown> => {
        const autoplay = this.#pauses === pauses ? this.getAttribute("autoplay") : "off";
        const all: [string, string][] = autoplay === null ? fields : [...fields, ["autoplay", autoplay]];
        return this.#call({ load: { fields: all, file, mayDownload } });
      };
      const question = await call(false);
      if (typeof question === "string") {
        this.#showError(null);
        await this.#player.ask(question, AbortSignal.any([signal, replacement.signal]));
        await call(true);
      }
      this.#showError(null);
      if (isLatest()) this.#awaitsPicture = true;
      this.dispatchEvent(new Event("load"));
    };
    const loaded = this.#queue.then(load);
    this.#loaded = loaded;
    this.#queue = loaded.catch((error) => {
      if (!isLatest()) return;
      this.#player.showLoading(false);
      this.#showError(messageOf(error));
      this.dispatchEvent(new ErrorEvent("error", { error, message: messageOf(error) }));
    });
    return loaded;
  }

  async #fetchSource(): Promise<Blob | null> {
    const source = this.getAttribute("src");
    if (source === null) return null;
    const response = await fetch(source).catch((error) => Promise.reject(new Error(`${source}: ${messageOf(error)}`)));
    if (!response.ok) throw new Error(`${source}: the server answered ${response.status}`);
    return response.blob();
  }

  /** Runs `work` once the pattern has loaded and all earlier calls have finished. */
  #enqueue(work: () => unknown): Promise<unknown> {
    const [{ ready }, { signal }] = [this, this.#removal];
    const done = this.#queue.then(async () => {
      await ready;
      signal.throwIfAborted();
      return work();
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  /**
   * Queues work that leaves the viewer playing or paused, and makes `playing` say so at once. The work is told whether
   * a pause has come since, and so has overtaken it.
   */
  async #enqueueRunCall(plays: boolean, work: (wasPaused: boolean) => unknown): Promise<unknown> {
    const pauses = this.#pauses;
    const done = this.#enqueue(() => work(this.#pauses !== pauses));
    this.#runCalls += 1;
    this.#setPlaying(plays);
    try {
      return await done;
    } catch (error) {
      if (this.#runCalls === 1) this.#setPlaying(false);
      throw error;
    } finally {
      this.#runCalls -= 1;
    }
  }

  #control(control: ViewerControl): void {
    this.#open().request({ control });
  }

  #setPlaying(isPlaying: boolean): void {
    this.#isPlaying = isPlaying;
    this.#player.showPlaying(isPlaying);
  }

  #call(call: ViewerCall): Promise<unknown> {
    if (this.#crash !== undefined) return Promise.reject(new Error(this.#crash));
    const [number, answer] = [calls++, Promise.withResolvers()];
    this.#pendingCalls.set(number, answer);
    this.#open().request({ call: [number, call] });
    return answer.promise.finally(() => this.#pendingCalls.delete(number));
  }

  #open(): Screen {
    if (!this.#screen) {
      const { canvas } = this.#player;
      this.#screen = new Screen(canvas, "openViewer", {
        frame: (output, isCurrent) => this.#show(output, isCurrent),
        drawn: () => this.#isDrawingFirst && this.#player.showLoading(false),
        message: (message) => this.#receive(message),
      });
      followPointer(this.#screen, (wheel) => wheel.ctrlKey || this.matches(":focus-within"));
    }
    return this.#screen;
  }

  #show({ title, player, download, failure, hasPicture }: FrameOutput, isCurrent: boolean): void {
    this.#isDrawingFirst ||= this.#awaitsPicture && hasPicture;
    if (this.#awaitsPicture && failure !== null) this.#player.showLoading(false);
    if (isCurrent && this.#runCalls === 0) this.#setPlaying(player?.isPlaying ?? false);
    this.#title = title;
    this.#player.show(title, player);
    this.#player.showDownload(download);
    this.#player.showNotice(this.#error ?? failure ?? player?.notice ?? null);
  }

  #showError(error: string | null): void {
    this.#error = error;
    this.#player.showNotice(error);
  }

  #receive(message: PageMessage): void {
    if (message.kind === "answer") this.#pendingCalls.get(message.call)?.resolve(message.value);
    if (message.kind === "refusal") this.#pendingCalls.get(message.call)?.reject(new Error(message.message));
    if (message.kind === "crash") {
      this.#crash = `lifescope cannot go on: ${message.message}`;
      this.#player.showLoading(false);
      this.#showError(this.#crash);
      this.#refuseAll(this.#crash);
    }
  }

  #refuseAll(reason: string): void {
    for (const answer of this.#pendingCalls.values()) answer.reject(new Error(reason));
  }

  async #share(): Promise<void> {
    const notice = await shareLink(await this.link(), this.#title);
    this.#showError(notice);
    setTimeout(() => this.#error === notice && this.#showError(null), NOTICE_MILLISECONDS);
  }

  /** Does what the reader has asked for. Whatever moves through time takes its turn after the page's own calls. */
  async #serve(request: PlayerRequest): Promise<void> {
    if (request === "toggle") return this.#serve(this.#isPlaying ? "pause" : "play");
    if (request === "pause") return this.pause();
    const seeks = request === "step" || request === "back" || typeof request === "object";
    try {
      if (request === "play") await this.play();
      else if (request === "playBackward") await this.#enqueueRunCall(true, (was) => was || this.#control(request));
      else if (request === "reset") await this.reset();
      else if (request === "open") open(await this.link(), "_blank", "noopener");
      else if (request === "share") return await this.#share();
      else if (seeks) await this.#enqueueRunCall(false, () => this.#control(request));
      else await this.ready.then(() => this.#control(request));
      this.#showError(null);
    } catch (error) {
      this.#showError(messageOf(error));
    }
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "lifescope-viewer": LifescopeViewer;
  }
}

if (!customElements.get("lifescope-viewer")) customElements.define("lifescope-viewer", LifescopeViewer);
