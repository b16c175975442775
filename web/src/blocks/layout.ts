// Reads the commands of a LifeViewer script that lay out its block. The page needs them before the module is loaded,
// so they are read here. `src/format/script/` reads all the others.

const [SMALLEST_SIDE, LARGEST_SIDE] = [64, 4096];
const USUAL_DIVISOR = 4;

export interface BlockLayout {
  width: number | undefined;
  height: number | undefined;
  popupWidth: number | undefined;
  popupHeight: number | undefined;
  title: string | undefined;
  /** The block starts `divisor` times smaller, and a click enlarges it or opens the popup. */
  thumbnail: { divisor: number; opensPopup: boolean } | null;
  startsWhenEnlarged: boolean;
  hasControls: boolean;
  hidesSource: boolean;
}

/** Returns the words between `[[` and `]]`. A quoted text is one word. */
function scriptWords(pattern: string): string[] {
  const scripts = pattern.matchAll(/(?<!\S)\[\[\s(.*?)(\s\]\]|$)/gs);
  return [...scripts].flatMap(([, script = ""]) => script.match(/"[^"]*"?|\S+/g) ?? []);
}

export function layoutOf(pattern: string): BlockLayout {
  const words = scriptWords(pattern);
  const after = (keyword: string): string | undefined =>
    words.includes(keyword) ? (words[words.lastIndexOf(keyword) + 1] ?? "") : undefined;
  const isOn = (keyword: string): boolean => (after(keyword) ?? "OFF") !== "OFF";
  const number = (keyword: string, least: number, most: number): number | undefined => {
    const value = Number(after(keyword));
    return value >= least && value <= most ? value : undefined;
  };
  const side = (keyword: string): number | undefined => number(keyword, SMALLEST_SIDE, LARGEST_SIDE);
  const [opensPopup, hasControls] = [isOn("THUMBLAUNCH"), !isOn("NOGUI")];
  const isThumbnail = hasControls && (opensPopup || isOn("THUMBNAIL"));
  return {
    width: side("WIDTH"),
    height: side("HEIGHT"),
    popupWidth: side("POPUPWIDTH"),
    popupHeight: side("POPUPHEIGHT"),
    title: after("TITLE")?.match(/^"(.*)"$/)?.[1],
    thumbnail: isThumbnail ? { divisor: number("THUMBSIZE", 2, 4) ?? USUAL_DIVISOR, opensPopup } : null,
    startsWhenEnlarged: isOn("THUMBSTART"),
    hasControls,
    hidesSource: isOn("NOSOURCE"),
  };
}
