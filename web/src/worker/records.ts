// The layout of the pages' tabs in IndexedDB, and the choice of the tabs that a page starts with.
//
// Each load of a page has a record of its own, which its entry in the browser's history names. A file's contents have a
// separate key and are never changed, so records can share them, and they are deleted once no record names them. As a
// result loading waits for no lock. A page that wrongly takes another for closed gets a copy of that page's edits, and
// removes nothing that it relies on.

import { promisifyRequest } from "idb-keyval";
import { RECOVERY, randomName } from "../names.ts";
import { keysUnder, under } from "./store.ts";

const PAGES = "pages/";
const CONTENTS = "contents/";
/**
 * How many closed pages' records are kept, besides those with edits. The browser's history can reopen a closed page.
 */
const MOST_CLOSED_PAGES = 10;

/** The part of `StoredSession` in `src/app/host/browser/storage/stored.rs` that is read here. */
export interface Session {
  tabs: Tab[];
  rules: string[];
}

interface Tab {
  cells: { file?: string };
  /** Whether the tab's edits are "unsaved" or "downloaded". It is absent or null if the tab has no edits. */
  edits?: string | null;
  role?: string | null;
}

/** Everything that is stored for one load of a page. */
export interface PageRecord {
  page: string;
  session: Session;
  /** Maps each file's path to the key under which its contents are stored. */
  files: Record<string, string>;
  /** When the record was written, in milliseconds since 1970. */
  storedAt: number;
  /** Whether another page has already opened this record's edits, so that later pages leave them alone. */
  isTaken: boolean;
}

export function newContentsKey(): string {
  return CONTENTS + randomName();
}

export function pathsIn({ tabs, rules }: Session): string[] {
  return [...tabs.flatMap(({ cells }) => cells.file ?? []), ...rules];
}

export function putRecord(store: IDBObjectStore, record: PageRecord): void {
  store.put(record, PAGES + record.page);
}

/** Returns the records of all pages, the oldest first. */
export async function allRecords(store: IDBObjectStore): Promise<PageRecord[]> {
  const records = await promisifyRequest<PageRecord[]>(store.getAll(under(PAGES)));
  return records.sort((first, second) => first.storedAt - second.storedAt);
}

export async function removeUnusedContents(store: IDBObjectStore): Promise<void> {
  const used = new Set((await allRecords(store)).flatMap(({ files }) => Object.values(files)));
  for (const key of await keysUnder(store, CONTENTS)) if (!used.has(key)) store.delete(key);
}

/** Returns the record of the newest of `loads` that had any tabs. `loads` lists the newest first. */
export function latestOf(records: PageRecord[], loads: string[]): PageRecord | undefined {
  const found = loads.flatMap((load) => records.filter(({ page }) => page === load));
  return found.find(({ session }) => session.tabs.length > 0);
}

function hasEditsToTake({ session, isTaken }: PageRecord): boolean {
  return !isTaken && session.tabs.some(({ edits }) => edits);
}

/** Whether a new page must find out which pages are closed, to adopt their edits or to remove surplus records. */
export function needRollCall(records: PageRecord[]): boolean {
  return records.length > MOST_CLOSED_PAGES || records.some(hasEditsToTake);
}

/**
 * Gives the `own` record of this load the tabs of an `earlier` load of the same history entry. After a reload the
 * earlier record is deleted. Otherwise it is kept, because the earlier load may still be open, as in a duplicated tab.
 */
export function inherit(store: IDBObjectStore, own: PageRecord, earlier: PageRecord, isReload: boolean): void {
  Object.assign(own, { session: earlier.session, files: earlier.files });
  if (isReload) store.delete(PAGES + earlier.page);
  else putRecord(store, { ...earlier, isTaken: true });
}

function addTab(own: PageRecord, tab: Tab, key: string): void {
  if (Object.values(own.files).includes(key)) return;
  const file = `${RECOVERY}/${randomName()}.mc.gz`;
  own.files[file] = key;
  own.session.tabs.push({ ...tab, cells: { file }, role: null });
}

/**
 * Adds the edited tabs of `closed` pages to a new page's `own` record, and removes the oldest surplus records. Returns
 * the pages whose records were changed or removed.
 */
export function adopt(store: IDBObjectStore, own: PageRecord, closed: PageRecord[]): string[] {
  const edited = closed.filter(hasEditsToTake);
  const surplus = closed.filter((record) => !hasEditsToTake(record)).slice(0, -MOST_CLOSED_PAGES);
  for (const record of edited) {
    for (const tab of record.session.tabs) {
      const key = record.files[tab.cells.file ?? ""];
      if (tab.edits && key) addTab(own, tab, key);
    }
    putRecord(store, { ...record, isTaken: true });
  }
  for (const { page } of surplus) store.delete(PAGES + page);
  return [...edited, ...surplus].map(({ page }) => page);
}

/** Adds a tab to the `own` record for each recovery copy that belongs to no page, as earlier releases stored them. */
export async function adoptBareCopies(store: IDBObjectStore, own: PageRecord): Promise<void> {
  for (const path of await keysUnder(store, `${RECOVERY}/`)) {
    const key = newContentsKey();
    store.put(await promisifyRequest(store.get(path)), key);
    store.delete(path);
    addTab(own, { cells: {}, edits: "unsaved" }, key);
  }
}
