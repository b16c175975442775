// Keeps the page's entry in the browser's history up to date. The entry's address is a link to the world on screen, or
// has no fragment. The entry's state names the record of the page's stored tabs, because that state outlasts a reload
// and a crash, and no other entry shares it.

import type { PageLoad } from "./messages.ts";
import { randomName } from "./names.ts";

/** The least time between two changes of the address, in milliseconds. Browsers refuse much more frequent changes. */
const SHORTEST_INTERVAL = 300;
/** How many earlier loads' names are remembered. One is not enough, because a load that is cut short stores nothing. */
const MOST_EARLIER_LOADS = 16;
/** How much of a link is kept to recognise it later. A whole link can be too long to store with every change. */
const COMPARED_CHARACTERS = 4000;

/** The data kept in `history.state`. */
interface EntryState {
  /** The random names of the loads of this history entry, the newest first. */
  loads: string[];
  /** The result of `worldOf` for the last link that the page itself put in the address. */
  ownWorld: string | null;
}

/** The page's address without its fragment. */
const base = location.href.split("#")[0] ?? "";
/** The start of a link that is passed on. It leaves out any query, which is where other sites put their trackers. */
export const linkStart = base.split("?")[0] ?? "";
const SPARE_STATE_KEY = `lifescope ${base}`;
const [navigation] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
const isReload = navigation?.type === "reload";

/**
 * Returns the history entry's state as this load finds it. A reload that races with a change of the entry can get an
 * old state or none, so a spare copy in `sessionStorage` is used in that case.
 */
function stateAtLoad(): Partial<EntryState> {
  const own: Partial<EntryState> = history.state ?? {};
  try {
    const spare: EntryState | null = JSON.parse(sessionStorage.getItem(SPARE_STATE_KEY) ?? "null");
    const latest = own.loads?.[0];
    return isReload && spare && (latest === undefined || spare.loads.includes(latest)) ? spare : own;
  } catch {
    return own;
  }
}

/** Returns the part of a link's fragment that identifies its world, without the generation and the view. */
function worldOf(fragment: string): string {
  return fragment.slice(0, COMPARED_CHARACTERS).replace(/&generation=.*/, "");
}

const found = stateAtLoad();
export const load: PageLoad = {
  page: randomName(),
  earlier: found.loads?.slice(0, MOST_EARLIER_LOADS) ?? [],
  isReload,
};
/**
 * Whether an earlier load of this page wrote the address's fragment. If not, the user gave it and it must be opened.
 */
export const isOwnFragment = worldOf(location.hash.slice(1)) === found.ownWorld;

let ownWorld = found.ownWorld ?? null;
let changedAt = -Infinity;
let timer = 0;

function replaceEntry(address: string): void {
  const state: EntryState = { loads: [load.page, ...load.earlier], ownWorld };
  history.replaceState(state, "", address);
  try {
    sessionStorage.setItem(SPARE_STATE_KEY, JSON.stringify(state));
  } catch {
    // The failure is harmless: a browser that refuses storage has no stored tabs to restore either.
  }
}

function write(fragment: string): void {
  changedAt = performance.now();
  if (fragment) ownWorld = worldOf(fragment);
  try {
    replaceEntry(fragment ? `${base}#${fragment}` : base);
  } catch {
    // Some browsers limit the length of an address. The fragment is then removed, so that no stale link remains.
    if (fragment) write("");
  }
}

/** Puts a link's fragment in the address bar. Unless it is urgent, the change waits for `SHORTEST_INTERVAL` to pass. */
export function showFragment(fragment: string, isUrgent = fragment === ""): void {
  const wait = changedAt + SHORTEST_INTERVAL - performance.now();
  clearTimeout(timer);
  if (isUrgent || wait <= 0) write(fragment);
  else timer = setTimeout(write, wait, fragment);
}

/** Calls `follow` with each fragment that the user types or goes back to. */
export function watchAddress(follow: (fragment: string) => void): void {
  const markEntry = (): void => replaceEntry(location.href);
  markEntry();
  // Navigating to a new fragment makes a new history entry, which must be given this page's state.
  addEventListener("popstate", markEntry);
  addEventListener("pageshow", ({ persisted }) => persisted && markEntry());
  addEventListener("hashchange", ({ newURL }) => {
    clearTimeout(timer);
    follow(new URL(newURL).hash.slice(1));
  });
}
