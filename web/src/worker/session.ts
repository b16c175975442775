// Restores this page's tabs from IndexedDB when it starts, and stores them as they change. The Rust half is in
// `src/app/host/browser/storage/`.

import type { PageLoad } from "../messages.ts";
import * as records from "./records.ts";
import { openAmong, tellTaken } from "./roll-call.ts";
import { bytesOf, readFile, reported, transact } from "./store.ts";

let page = "";
let session: records.Session = { tabs: [], rules: [] };
/** The files that the session names, by path. */
let contents = new Map<string, Blob>();
/** The key of each blob that is known to be in the store already, and so need not be written again. */
let storedKeys = new WeakMap<Blob, string>();
let writing: Promise<void> | undefined;
/** Whether the session has changed since the last write began. */
let isStale = false;

function recordOf(session: records.Session, files: Record<string, string>): records.PageRecord {
  return { page, session, files, storedAt: Date.now(), isTaken: false };
}

/**
 * Creates this load's record from an earlier load's or from those of closed pages, and returns the record's files by
 * path. There are no files if the browser refuses storage.
 */
export async function restoreSession(load: PageLoad): Promise<Map<string, Blob>> {
  page = load.page;
  const claim = async (): Promise<void> => {
    const known = await transact(records.allRecords);
    const asks = !records.latestOf(known, load.earlier) && records.needRollCall(known);
    const asked = asks ? known.map((record) => record.page) : [];
    const open = asks ? await openAmong(asked) : new Set();
    const own = recordOf({ tabs: [], rules: [] }, {});
    const takeOver = async (store: IDBObjectStore): Promise<string[]> => {
      const all = await records.allRecords(store);
      const earlier = records.latestOf(all, load.earlier);
      const closed = all.filter((record) => asked.includes(record.page) && !open.has(record.page));
      if (earlier) records.inherit(store, own, earlier, load.isReload);
      else await records.adoptBareCopies(store, own);
      const taken = earlier ? [earlier.page] : records.adopt(store, own, closed);
      records.putRecord(store, own);
      await records.removeUnusedContents(store);
      for (const [path, key] of Object.entries(own.files)) {
        const file = await readFile(store, key);
        if (file) storedKeys.set(file, key);
        if (file) contents.set(path, file);
      }
      // The session is set before the transaction commits, so that the tabs open even if a full disk makes it fail.
      session = own.session;
      return taken;
    };
    try {
      tellTaken(await transact(takeOver));
    } catch (error) {
      storedKeys = new WeakMap();
      throw error;
    }
  };
  await reported(claim, false);
  return contents;
}

export function restoredSession(): string {
  return JSON.stringify(session);
}

async function write(): Promise<void> {
  const files = [...contents].map(([path, blob]) => ({ path, blob, key: storedKeys.get(blob) }));
  const keyed = files.map((file) => ({ ...file, isNew: !file.key, key: file.key ?? records.newContentsKey() }));
  const keys = Object.fromEntries(keyed.map(({ path, key }) => [path, key]));
  const [record, known] = [recordOf(session, keys), storedKeys];
  await transact(async (store) => {
    for (const { blob, key, isNew } of keyed) if (isNew) store.put(bytesOf(blob), key);
    records.putRecord(store, record);
    // An explicit commit lets the write finish even if the page is closed at this moment.
    store.transaction.commit();
  });
  for (const { blob, key } of keyed) known.set(blob, key);
}

/** Writes until the store is up to date. Writes never overlap, so no record names contents whose own write failed. */
async function catchUp(): Promise<void> {
  try {
    while (isStale) {
      isStale = false;
      await write();
    }
  } finally {
    writing = undefined;
  }
}

function scheduleWrite(haveFilesChanged: boolean): void {
  isStale = true;
  writing ??= catchUp();
  const written = writing;
  void reported(() => written, haveFilesChanged);
  // A failure to remove unused contents is ignored, because the next change of the files tries again.
  if (haveFilesChanged) written.then(() => transact(records.removeUnusedContents)).catch(() => {});
}

/** Stores the session, with the `files` that it names. */
export function storeSession(json: string, files: Map<string, Blob>): void {
  const before = contents;
  session = JSON.parse(json);
  const named = new Set(records.pathsIn(session));
  contents = new Map([...files].filter(([path]) => named.has(path)));
  scheduleWrite(contents.size !== before.size || [...contents].some(([path, blob]) => before.get(path) !== blob));
}

/** Stores the new contents of a file, if the session names it. */
export function noteRewritten(path: string, blob: Blob): void {
  if (!contents.has(path)) return;
  contents.set(path, blob);
  scheduleWrite(true);
}

/** Stores the session and all its files again, in case another page took this one for closed and removed its record. */
export function storeAgain(): void {
  storedKeys = new WeakMap();
  scheduleWrite(true);
}
