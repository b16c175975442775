// Reads this page's tabs from the store as it starts, and keeps them there. `src/app/host/browser/session/` is the other half.

import type { PageLoad } from "../protocol.ts";
import * as records from "./records.ts";
import { openAmong, tellTaken } from "./roll-call.ts";
import { bytesOf, readFile, reported, transact } from "./store.ts";

let page = "";
let session: records.Session = { tabs: [], rules: [] };
/** The files that the session names, by path. */
let contents = new Map<string, Blob>();
/** The keys of the contents that are known to be in the store. */
let storedKeys = new WeakMap<Blob, string>();
let writing: Promise<void> | undefined;
let isStale = false;

function recordOf(session: records.Session, files: Record<string, string>): records.PageRecord {
  return { page, session, files, storedAt: Date.now(), isTaken: false };
}

/** Makes this load's record, and returns its files. A browser that stores nothing has none. */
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
      // A disk that is too full for this record must not hide the tabs that have been read.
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
    // The write then finishes even if the page is left now.
    store.transaction.commit();
  });
  for (const { blob, key } of keyed) known.set(blob, key);
}

/** One write at a time, so that no record names contents whose own write has failed. */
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

function store(hasOtherFiles: boolean): void {
  isStale = true;
  writing ??= catchUp();
  const written = writing;
  void reported(() => written, hasOtherFiles);
  // Contents that are not removed now are removed after the next change.
  if (hasOtherFiles) written.then(() => transact(records.removeUnusedContents)).catch(() => {});
}

/** Stores the session, with the `files` that it names. */
export function storeSession(json: string, files: Map<string, Blob>): void {
  const before = contents;
  session = JSON.parse(json);
  const named = new Set(records.pathsIn(session));
  contents = new Map([...files].filter(([path]) => named.has(path)));
  store(contents.size !== before.size || [...contents].some(([path, blob]) => before.get(path) !== blob));
}

/** Stores the new contents of a file, if the session names it. */
export function noteRewritten(path: string, blob: Blob): void {
  if (!contents.has(path)) return;
  contents.set(path, blob);
  store(true);
}

/** For when another page may have taken this one for closed, and removed its record. */
export function storeAgain(): void {
  storedKeys = new WeakMap();
  store(true);
}
