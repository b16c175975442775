// The page's one worker, which every screen shares.

import type { PageMessage, WorkerMessage } from "./protocol.ts";

type Listener = (message: PageMessage) => void;

const TOO_OLD = "this browser is too old. It needs Chrome 137, Firefox 153, Safari 27 or later";

const listeners = new Set<Listener>();
let worker: Worker | undefined;
let crash: PageMessage | undefined;

function tell(message: PageMessage): void {
  if (crash) return;
  if (message.kind === "crash") {
    crash = message;
    worker?.terminate();
  }
  for (const listener of [...listeners]) listener(message);
}

/** Why there can be no `gpu` engine, if that is known without trying. */
function webGpuAbsence(): string | null {
  if (navigator.gpu) return null;
  return isSecureContext ? "this browser has no WebGPU" : "browsers give WebGPU only to pages served over HTTPS";
}

function startWorker(): Worker {
  const script = new URL("worker.js", import.meta.url);
  // A worker's script must be of the page's own origin, but it may import one that is not.
  const importer = (): Blob => new Blob([`import ${JSON.stringify(script)};`], { type: "text/javascript" });
  const address = script.origin === location.origin ? script : URL.createObjectURL(importer());
  const started = new Worker(address, { type: "module", name: "lifescope" });
  started.onmessage = ({ data }: MessageEvent<PageMessage>) => tell(data);
  started.onerror = (error) => tell({ kind: "crash", message: error.message || "its worker could not be loaded" });
  const folder = new URL("./", import.meta.url).href;
  started.postMessage({ kind: "start", folder, absence: webGpuAbsence() } satisfies WorkerMessage);
  return started;
}

export function send(message: WorkerMessage): void {
  if (!("Suspending" in WebAssembly)) {
    queueMicrotask(() => tell({ kind: "crash", message: TOO_OLD }));
    return;
  }
  worker ??= startWorker();
  worker.postMessage(message);
}

/** Returns the way to stop listening. */
export function listen(listener: Listener): () => void {
  if (crash) queueMicrotask(listener.bind(null, crash));
  listeners.add(listener);
  return () => listeners.delete(listener);
}
