// Tells the site's other pages that this one is open, so that they do not adopt its stored tabs. The pages that ask use
// `worker/roll-call.ts`.

import { send } from "./connection.ts";
import type { PageLoad, PagesMessage } from "./messages.ts";
import { lockOf, PAGES_CHANNEL } from "./names.ts";

/**
 * Holds a Web Lock until the page is left. The lock shows that the page is open even when the browser has frozen it and
 * it cannot answer a roll call. Only pages in a secure context have locks.
 */
function holdLock(page: string): void {
  const left = new Promise((resolve) => addEventListener("pagehide", resolve, { once: true }));
  // A failure to get the lock is ignored, because the page is still found by its answer to a roll call.
  navigator.locks?.request(lockOf(page), () => left).catch(() => {});
}

/**
 * Answers roll calls for as long as the page is open. The answer also names the page's `earlier` loads, because this
 * load may not have taken over their tabs yet.
 */
export function announce({ page, earlier }: PageLoad): void {
  const channel = new BroadcastChannel(PAGES_CHANNEL);
  const answer = (): void => channel.postMessage({ kind: "present", pages: [page, ...earlier] } satisfies PagesMessage);
  channel.onmessage = ({ data }: MessageEvent<PagesMessage>) => {
    if (data.kind === "rollCall") answer();
    if (data.kind === "taken" && data.pages.includes(page)) send({ kind: "storeAgain" });
  };
  // Answer once unasked, because a roll call may have begun while this page was being reloaded.
  answer();
  holdLock(page);
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    holdLock(page);
    send({ kind: "storeAgain" });
  });
}
