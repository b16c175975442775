// Hands a link to the system's share sheet, or to the clipboard. The explorer and the viewers both use it.

import { showSheet } from "./sheet.ts";

/** The length of the longest link that chats and forums are sure to keep whole. `link/write.rs` has the same figure. */
const SHORT_LINK_CHARACTERS = 2000;

export const canShare = typeof navigator.share === "function";

/** Copies text, and asks for another tap if the browser needs one. Resolves to whether the text was copied. */
export async function copyText(text: string): Promise<boolean> {
  const act = (): Promise<void> => navigator.clipboard.writeText(text);
  try {
    await act();
    return true;
  } catch {
    // A page that is not served over HTTPS has no clipboard.
    return navigator.clipboard
      ? showSheet({ message: "This is ready to copy.", text, button: { label: "Copy", act } })
      : showSheet({ message: "Select this text, and copy it.", text, button: null });
  }
}

/** Opens the share sheet. Closing it without choosing anything is not a failure. */
function openShareSheet(url: string, title: string): Promise<void> {
  return navigator.share({ url, title }).catch((error) => {
    if (error?.name !== "AbortError") throw error;
  });
}

/**
 * Offers a link in the system's share sheet, or copies it if the browser has none. Call this as soon after the user's
 * tap as the link is ready. If that is too late for the browser, or the link is too long for a chat, a dialog asks
 * first. Resolves to a notice for the user, or to null if there is nothing to say. It never rejects.
 */
export async function shareLink(link: string, title: string): Promise<string | null> {
  const act = (): Promise<void> => openShareSheet(link, title);
  const warning =
    link.length > SHORT_LINK_CHARACTERS
      ? `The link has ${link.length.toLocaleString("en")} characters, and many chats cut one at about 2,000. ` +
        "To be safe, save the pattern in the explorer and send its file."
      : null;
  if (!canShare) return (await copyText(link)) ? (warning ?? "Copied a link to this view") : warning;
  const ask = (message: string): Promise<boolean> =>
    showSheet({ message, text: link, button: { label: "Share", act } });
  await (warning ? ask(warning) : act().catch(() => ask("The link is ready.")));
  return null;
}
