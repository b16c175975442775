// Defines the custom element `<lifescope-viewer>`, which plays a pattern on any page. See `docs/browser.md`.

import { send } from "./connection.ts";
import { textOf } from "./element-text.ts";
import type { FrameOutput, PageMessage, ViewerCall } from "./messages.ts";
import { Player, type PlayerButton } from "./player.ts";
import { followPointer } from "./pointer.ts";
import { Screen } from "./screen.ts";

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
  ...["engine", "rule", "generation", "x", "y", "scale", "speed", "autofit", "palette", "view"],
  ...["soup", "grid", "seed", "obstacles", "symmetry"],
];

const REMOVED = "the viewer was removed";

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
  readonly #player = new Player(this.attachShadow({ mode: "open" }), (button) => this.#press(button));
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
  #isPlaying = false;
  /** The error on display: why the pattern could not be loaded, or why a button's action failed. */
  #error: string | null = null;
  #crash: string | undefined;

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
    return this.#enqueue(() => this.#call({ advance: String(generations) })) as Promise<RunReport>;
  }

  /** Goes back to the pattern as it was loaded. */
  async reset(): Promise<void> {
    await this.#enqueue(() => this.#call("reset"));
  }

  async play(): Promise<void> {
    await this.#enqueue(() => this.#open().request({ control: "play" }));
  }

  /**
   * Stops playing. An `advance` in progress rejects and leaves the world as it was. A run towards the `generation`
   * attribute stops at the generation that it has reached.
   */
  pause(): void {
    this.#screen?.request({ control: "pause" });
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
    this.pause();
    this.#replacement.abort(new Error("the viewer was given another pattern"));
    const [{ signal }, replacement] = [this.#removal, new AbortController()];
    this.#replacement = replacement;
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
      const question = await this.#call({ load: { fields, file, mayDownload: false } });
      if (typeof question === "string") {
        this.#showError(null);
        await this.#player.ask(question, AbortSignal.any([signal, replacement.signal]));
        await this.#call({ load: { fields, file, mayDownload: true } });
      }
      this.#showError(null);
      if (this.hasAttribute("autoplay")) this.#screen?.request({ control: "play" });
      this.dispatchEvent(new Event("load"));
    };
    const loaded = this.#queue.then(load);
    this.#loaded = loaded;
    this.#queue = loaded.catch((error) => {
      if (!isLatest()) return;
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
        frame: (output) => this.#show(output),
        message: (message) => this.#receive(message),
      });
      followPointer(this.#screen, (wheel) => wheel.ctrlKey || this.matches(":focus-within"));
    }
    return this.#screen;
  }

  #show({ title, player, download, failure }: FrameOutput): void {
    this.#isPlaying = player?.isPlaying ?? false;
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
      this.#showError(this.#crash);
      this.#refuseAll(this.#crash);
    }
  }

  #refuseAll(reason: string): void {
    for (const answer of this.#pendingCalls.values()) answer.reject(new Error(reason));
  }

  async #press(button: PlayerButton): Promise<void> {
    try {
      await this.ready;
      this.#showError(null);
      if (button === "reset") await this.reset();
      else if (button === "open") open(await this.link(), "_blank", "noopener");
      else if (button === "toggle") await (this.#isPlaying ? this.pause() : this.play());
      else this.#screen?.request({ control: button });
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
