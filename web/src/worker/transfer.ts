// Downloads files, and keeps the gallery's in the browser's cache storage. Rust uses this through `http.rs` and
// `download_cache.rs` in `src/platform/browser/`, and does the checking of sizes and hashes.

import { raiseSignal } from "./scheduler.ts";

const CACHE = "lifescope downloads";

/** Resolves once the files that were last given to `storeCached` can be found. */
let stored: Promise<unknown> = Promise.resolve();

/** A reply that is arriving. It raises a signal at each change, to wake the thread that is waiting for it. */
export class Transfer {
  status: number | undefined;
  address = "";
  length: number | undefined;
  hasFailed = false;
  readonly #abort = new AbortController();
  readonly #chunks: Uint8Array[] = [];
  #hasEnded = false;

  constructor(signal: number, request: (abort: AbortSignal) => Promise<Response>) {
    const wake = (): void => raiseSignal(signal);
    this.#receive(request(this.#abort.signal), wake).catch(() => {
      this.hasFailed = true;
      wake();
    });
  }

  async #receive(request: Promise<Response>, wake: () => void): Promise<void> {
    const { status, url, headers, body } = await request;
    this.status = status;
    this.address = url;
    this.length = Number(headers.get("Content-Length")) || undefined;
    wake();
    const reader = body?.getReader();
    for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
      if (part.value.length > 0) this.#chunks.push(part.value);
      wake();
    }
    this.#hasEnded = true;
    wake();
  }

  /** Returns the number of bytes read, which is 0 at the end, or nothing if no more have arrived yet. */
  read(bytes: Uint8Array): number | undefined {
    const chunk = this.#chunks.shift();
    if (!chunk) return this.#hasEnded ? 0 : undefined;
    if (chunk.length > bytes.length) this.#chunks.unshift(chunk.subarray(bytes.length));
    bytes.set(chunk.subarray(0, bytes.length));
    return Math.min(chunk.length, bytes.length);
  }

  abort(): void {
    this.#abort.abort();
  }
}

/** Starts a download. The server is sent no cookies, and is not told the page's full address. */
export function fetchAddress(address: string, signal: number): Transfer {
  const options = { credentials: "omit", referrerPolicy: "no-referrer" } as const;
  return new Transfer(signal, async (abort) => fetch(address, { ...options, signal: abort }));
}

/** A cache's keys have to be web addresses, although nothing is ever requested from them. */
function keyOf(path: string): URL {
  return new URL(path, import.meta.url);
}

/** Starts to read a stored file. The transfer fails if there is none, or if the page may not use cache storage. */
export function openCached(path: string, signal: number): Transfer {
  return new Transfer(signal, async () => {
    await stored;
    return (await caches.match(keyOf(path), { cacheName: CACHE })) ?? Promise.reject();
  });
}

export function storeCached(path: string, bytes: Uint8Array): void {
  const response = new Response(bytes.slice());
  // A failure only means that the file is downloaded again the next time.
  stored = stored.then(async () => (await caches.open(CACHE)).put(keyOf(path), response)).catch(() => {});
}
