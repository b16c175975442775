// Finds out which of the site's other pages are open, by a broadcast that each answers in `../presence.ts`.

import type { PagesMessage } from "../messages.ts";
import { lockOf, PAGES_CHANNEL } from "../names.ts";

/** How long a roll call waits for pages to answer, and then again for the browser to list its locks. */
const ANSWER_MILLISECONDS = 400;

function pause(): Promise<undefined> {
  return new Promise((resume) => setTimeout(resume, ANSWER_MILLISECONDS));
}

/** Returns those of `pages` that are open. Over plain HTTP there are no locks, so a frozen page is taken for closed. */
export async function openAmong(pages: string[]): Promise<Set<string>> {
  const [channel, present] = [new BroadcastChannel(PAGES_CHANNEL), new Set<string>()];
  channel.onmessage = ({ data }: MessageEvent<PagesMessage>) => {
    if (data.kind === "present") for (const page of data.pages) present.add(page);
  };
  channel.postMessage({ kind: "rollCall" } satisfies PagesMessage);
  await pause();
  const locks = await Promise.race([navigator.locks?.query().catch(() => undefined), pause()]);
  channel.close();
  return new Set(pages.filter((page) => present.has(page) || locks?.held?.some(({ name }) => name === lockOf(page))));
}

/** Announces that the records of `pages` were taken over. Any of them that is still open then stores its tabs again. */
export function tellTaken(pages: string[]): void {
  const channel = new BroadcastChannel(PAGES_CHANNEL);
  channel.postMessage({ kind: "taken", pages } satisfies PagesMessage);
  channel.close();
}
