// How the pages' tabs lie in the store, and which of them a page starts with.
//
// Each load of a page writes only its own record. A file's contents have a key of their own and are never changed, so
// records can share them, and they go once no record names them. So no page can remove what another relies on, even
// if it wrongly takes that page for closed.

import { promisifyRequest } from "idb-keyval";
import { RECOVERY, randomName } from "../protocol.ts";
import { keysUnder, under } from "./store.ts";

const PAGES = "pages/";
const CONTENTS = "contents/";
/** A closed page can come back, by the browser's history. So many are kept besides those with edits. */
const MOST_CLOSED_PAGES = 10;

/** The part of `StoredSession` in `src/app/host/browser/session/stored.rs` that is read here. */
export interface Session {
  tabs: Tab[];
  rules: string[];
}

interface Tab {
  cells: { file?: string };
  /** Absent or null if it has no edits. */
  edits?: string | null;
  role?: string | null;
}

export interface PageRecord {
  page: string;
  session: Session;
  /** By its path, the key of each file's contents. */
  files: Record<string, string>;
  /** In milliseconds since 1970. */
  storedAt: number;
  /** Whether another page has opened its edits, so that no further page need. */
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

/** The oldest first. */
export async function allRecords(store: IDBObjectStore): Promise<PageRecord[]> {
  const records = await promisifyRequest<PageRecord[]>(store.getAll(under(PAGES)));
  return records.sort((first, second) => first.storedAt - second.storedAt);
}

export async function removeUnusedContents(store: IDBObjectStore): Promise<void> {
  const used = new Set((await allRecords(store)).flatMap(({ files }) => Object.values(files)));
  for (const key of await keysUnder(store, CONTENTS)) if (!used.has(key)) store.delete(key);
}

/** The record of the latest of these loads that had any tabs. */
export function latestOf(records: PageRecord[], loads: string[]): PageRecord | undefined {
  const found = loads.flatMap((load) => records.filter(({ page }) => page === load));
  return found.find(({ session }) => session.tabs.length > 0);
}

function hasEditsToTake({ session, isTaken }: PageRecord): boolean {
  return !isTaken && session.tabs.some(({ edits }) => edits);
}

/** Whether a new page has anything to do with the records of closed pages. */
export function needRollCall(records: PageRecord[]): boolean {
  return records.length > MOST_CLOSED_PAGES || records.some(hasEditsToTake);
}

/** A page that is loaded again goes on from its record. Unless that was a reload, the earlier load may still be open. */
export function inherit(store: IDBObjectStore, heir: PageRecord, earlier: PageRecord, isReload: boolean): void {
  Object.assign(heir, { session: earlier.session, files: earlier.files });
  if (isReload) store.delete(PAGES + earlier.page);
  else putRecord(store, { ...earlier, isTaken: true });
}

function addTab(heir: PageRecord, tab: Tab, key: string): void {
  if (Object.values(heir.files).includes(key)) return;
  const file = `${RECOVERY}/${randomName()}.mc.gz`;
  heir.files[file] = key;
  heir.session.tabs.push({ ...tab, cells: { file }, role: null });
}

/** A new page gets the edited tabs of closed pages. Returns the pages whose records have been changed or removed. */
export function adopt(store: IDBObjectStore, heir: PageRecord, closed: PageRecord[]): string[] {
  const edited = closed.filter(hasEditsToTake);
  const surplus = closed.filter((record) => !hasEditsToTake(record)).slice(0, -MOST_CLOSED_PAGES);
  for (const record of edited) {
    for (const tab of record.session.tabs) {
      const key = record.files[tab.cells.file ?? ""];
      if (tab.edits && key) addTab(heir, tab, key);
    }
    putRecord(store, { ...record, isTaken: true });
  }
  for (const { page } of surplus) store.delete(PAGES + page);
  return [...edited, ...surplus].map(({ page }) => page);
}

/** Earlier releases stored unsaved edits as bare files that belong to no page. */
export async function adoptBareCopies(store: IDBObjectStore, heir: PageRecord): Promise<void> {
  for (const path of await keysUnder(store, `${RECOVERY}/`)) {
    const key = newContentsKey();
    store.put(await promisifyRequest(store.get(path)), key);
    store.delete(path);
    addTab(heir, { cells: {}, edits: "unsaved" }, key);
  }
}
