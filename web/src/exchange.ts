// Files and text on their way into the explorer and out of it.

import { send } from "./connection.ts";
import { GIVEN, type PickPurpose } from "./protocol.ts";
import type { Screen } from "./screen.ts";

/** The browser has to start reading a download before its address is given up. */
const DOWNLOAD_MILLISECONDS = 60_000;

function give(screen: Screen, files: Iterable<File>, purpose: PickPurpose): void {
  const paths = [...files].map((contents) => {
    const path = `${GIVEN}/${contents.name}`;
    send({ kind: "file", path, contents });
    return path;
  });
  screen.request({ files: { paths, purpose } });
}

function take(screen: Screen, event: Event, data: DataTransfer | null): void {
  event.preventDefault();
  if (data?.files.length) give(screen, data.files, "open");
  else screen.input({ paste: (data?.getData("text/plain") ?? "").toWellFormed() });
}

export function takeDropsAndPastes(screen: Screen): void {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => take(screen, event, event.dataTransfer));
  addEventListener("paste", (event) => take(screen, event, event.clipboardData));
}

export function pick(screen: Screen, picker: HTMLInputElement, purpose: PickPurpose): void {
  picker.accept = purpose === "picture" ? "image/png,image/jpeg,image/gif,image/bmp" : "";
  picker.multiple = purpose !== "picture";
  picker.onchange = () => {
    give(screen, picker.files ?? [], purpose);
    picker.value = "";
  };
  picker.click();
}

export function download(name: string, contents: Blob): void {
  const link = Object.assign(document.createElement("a"), { download: name, href: URL.createObjectURL(contents) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MILLISECONDS);
}

export async function copy(screen: Screen, text: string): Promise<void> {
  const isLink = text.startsWith(`${location.href.split("#")[0]}#`);
  if (isLink) history.replaceState(null, "", text);
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    const advice = isLink ? "The link is in the address bar" : "Save to a file instead";
    screen.request({ warn: `The browser did not let the page copy. ${advice}` });
  }
}

export async function askForPaste(screen: Screen): Promise<void> {
  try {
    screen.input({ paste: (await navigator.clipboard.readText()).toWellFormed() });
  } catch {
    screen.request({ warn: "The browser did not let the page read the clipboard. Paste with its keys instead" });
  }
}
