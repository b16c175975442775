// The page's connection to its one web worker, which the explorer or all the viewers share. All of the Rust code runs
// in that worker, so the page's own thread stays free.

import type { PageMessage, WorkerMessage } from "./messages.ts";

type Listener = (message: PageMessage) => void;

const TOO_OLD = "this browser is too old. It needs Chrome 137, Firefox 153, Safari 27 or later";

const listeners = new Set<Listener>();
let worker: Worker | undefined;
let crash: PageMessage | undefined;

/** Passes a message to every listener. After a crash the worker is ended, and no further message is passed on. */
function dispatch(message: PageMessage): void {
  if (crash) return;
  if (message.kind === "crash") {
    crash = message;
    worker?.terminate();
  }
  for (const listener of [...listeners]) listener(message);
}

/** Returns the reason why there can be no `gpu` engine, or null if WebGPU may be available. */
function webGpuAbsence(): string | null {
  if (navigator.gpu) return null;
  return isSecureContext ? "this browser has no WebGPU" : "browsers give WebGPU only to pages served over HTTPS";
}

function startWorker(): Worker {
  const script = new URL("worker.js", import.meta.url);
  // A worker's script must come from the page's own origin. If ours does not, a small blob script imports it.
  const importer = (): Blob => new Blob([`import ${JSON.stringify(script)};`], { type: "text/javascript" });
  const address = script.origin === location.origin ? script : URL.createObjectURL(importer());
  const started = new Worker(address, { type: "module", name: "lifescope" });
  started.onmessage = ({ data }: MessageEvent<PageMessage>) => dispatch(data);
  started.onerror = (error) => dispatch({ kind: "crash", message: error.message || "its worker could not be loaded" });
  const folder = new URL("./", import.meta.url).href;
  started.postMessage({ kind: "start", folder, absence: webGpuAbsence() } satisfies WorkerMessage);
  return started;
}

/** Sends a message to the worker, and starts the worker on first use. */
export function send(message: WorkerMessage): void {
  if (!("Suspending" in WebAssembly)) {
    queueMicrotask(() => dispatch({ kind: "crash", message: TOO_OLD }));
    return;
  }
  worker ??= startWorker();
  worker.postMessage(message);
}

/** Calls `listener` with every message from the worker. Returns a function that removes the listener. */
export function listen(listener: Listener): () => void {
  if (crash) queueMicrotask(listener.bind(null, crash));
  listeners.add(listener);
  return () => listeners.delete(listener);
}
