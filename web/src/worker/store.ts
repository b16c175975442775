// The files that outlast the page, in IndexedDB. A recovery copy is locked by the page that it belongs to.

import { createStore, del, get, keys, set } from "idb-keyval";
import { KEPT } from "../protocol.ts";
import { post } from "./outbox.ts";

/** How long the page before a reload is given to let go of its locks. */
const HANDOVER_MILLISECONDS = 400;

const store = createStore("lifescope", "files");
const locked = new Set<string>();
let unfinished = 0;

/** Takes the lock for as long as the worker lives. Only a secure page has locks. */
function lock(path: string, options: LockOptions): Promise<boolean> {
  if (!path.startsWith(`${KEPT}/recovery/`) || locked.has(path) || !navigator.locks) return Promise.resolve(true);
  return new Promise((resolve) => {
    const hold = (granted: Lock | null): Promise<never> | null => {
      if (granted) locked.add(path);
      resolve(granted !== null);
      return granted && new Promise(() => {});
    };
    navigator.locks.request(`lifescope/${path}`, options, hold).catch(() => resolve(false));
  });
}

/** All that no other page is using. A browser that stores nothing has none. */
export async function storedFiles(isReload: boolean): Promise<[string, Blob][]> {
  const claim = async (path: string): Promise<[string, Blob][]> => {
    const options = isReload ? { signal: AbortSignal.timeout(HANDOVER_MILLISECONDS) } : { ifAvailable: true };
    const contents = (await lock(path, options)) ? await get<ArrayBuffer>(path, store) : undefined;
    return contents ? [[path, new Blob([contents])]] : [];
  };
  try {
    return (await Promise.all((await keys<string>(store)).map(claim))).flat();
  } catch {
    return [];
  }
}

/** Without contents, the file is removed. */
export async function keep(path: string, contents: Blob | null): Promise<void> {
  let failure: string | null = null;
  unfinished += 1;
  post({ kind: "storing", isBehind: true, failure });
  try {
    void lock(path, {});
    // Private windows of some browsers refuse to store a blob.
    await (contents ? set(path, new FileReaderSync().readAsArrayBuffer(contents), store) : del(path, store));
  } catch (error) {
    failure = String(error);
  }
  unfinished -= 1;
  post({ kind: "storing", isBehind: unfinished > 0, failure });
}
