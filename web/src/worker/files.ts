// The worker's file system, a map from paths to blobs. Rust uses it through `src/platform/browser/files.rs`.

import { KEPT, RECOVERY } from "../names.ts";
import { post } from "./outbox.ts";
import { noteRewritten, storeSession } from "./session.ts";
import { keepShared } from "./store.ts";

/** The bytes fetched from a blob at a time. Each fetch is a call to another process, so small ones would be slow. */
const LEAST_READ = 1 << 20;

export const files = new Map<string, Blob>();

/** Whether a file is stored for all of the site's pages. Recovery copies are stored only with one page's session. */
function isShared(path: string): boolean {
  return path.startsWith(`${KEPT}/`) && !path.startsWith(`${RECOVERY}/`);
}

export class BlobReader {
  readonly #contents: Blob;
  #start = 0;
  #held = new Uint8Array();

  constructor(contents: Blob) {
    this.#contents = contents;
  }

  get size(): number {
    return this.#contents.size;
  }

  read(position: number, bytes: Uint8Array): number {
    if (position < this.#start || position >= this.#start + this.#held.length) {
      const part = this.#contents.slice(position, position + LEAST_READ);
      this.#held = new Uint8Array(new FileReaderSync().readAsArrayBuffer(part));
      this.#start = position;
    }
    const part = this.#held.subarray(position - this.#start).subarray(0, bytes.length);
    bytes.set(part);
    return part.length;
  }
}

export class BlobWriter {
  readonly #parts: Uint8Array<ArrayBuffer>[] = [];

  append(bytes: Uint8Array): void {
    this.#parts.push(bytes.slice());
  }

  /** Gives the file its path, and stores it if it is to be kept. A path with no folder becomes a download instead. */
  finish(path: string): void {
    const contents = new Blob(this.#parts.splice(0));
    if (path.includes("/")) {
      files.set(path, contents);
      if (isShared(path)) keepShared(path, contents);
      else noteRewritten(path, contents);
    } else {
      post({ kind: "download", name: path, contents });
    }
  }
}

export function openFile(path: string): BlobReader | undefined {
  const contents = files.get(path);
  return contents && new BlobReader(contents);
}

export function namesIn(folder: string): string[] {
  const paths = [...files.keys()].filter((path) => path.startsWith(`${folder}/`));
  return paths.map((path) => path.slice(folder.length + 1)).sort();
}

export function removeFile(path: string): void {
  if (files.delete(path) && isShared(path)) keepShared(path, null);
}

export function keepSession(json: string): void {
  storeSession(json, files);
}
