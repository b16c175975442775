// What a page written for LifeViewer says about its blocks: where their patterns are, and how they are laid out.

import { textOf } from "../element-text.ts";

/** The settings of a page that has no `<meta name="LifeViewer">`, which are those of the ConwayLife forums. */
const FORUM_SETTINGS = "rle code 37 hide limit";
/** A forum's box of code. It has no canvas, and gets a link to the popup if it holds a pattern. */
export const CODE_BOX = "div.codebox";
/** A code box shows this many more pixels of its text than a block with a viewer does. */
const CODE_BOX_EXTRA = 26;
/** The setting `limit` never makes a viewer narrower than this. */
const NARROWEST_LIMIT = 600;

/** Whether the text of a code box seems to be a pattern, and not a program or prose. */
export function looksLikePattern(text: string): boolean {
  if (/^(x *= *\d+ *,? *y *= *\d+|#Life 1\.0|\[M2\])/m.test(text)) return true;
  const cells = text.replace(/^[#!].*$/gm, "").replace(/\[\[.*?(\]\]|$)|\s/gs, "");
  return /^([.*Oo]+$|[\dbo$]+!|[\d.A-Xp-y]*\$[\d.A-Xp-y$]*!)/.test(cells);
}

export class PageSettings {
  readonly blockSelector: string;
  readonly limitsWidth: boolean;
  readonly fillsWindow: boolean;
  /** Whether LifeViewer would show all the page's patterns in one viewer. Those without a canvas get a link instead. */
  readonly isMultiverse: boolean;
  readonly #sourceSelector: string;
  readonly #sourceHeight: number;
  readonly #rulePrefix: string;
  readonly #ruleSuffix: string;

  constructor() {
    const given = document.querySelector<HTMLMetaElement>('meta[name="LifeViewer"]')?.content.match(/\S+/g) ?? [];
    const [blockClass = "", sourceTag = "", ...options] = given.length >= 2 ? given : FORUM_SETTINGS.split(" ");
    this.blockSelector = `div.${CSS.escape(blockClass)}`;
    this.#sourceSelector = CSS.escape(sourceTag);
    this.limitsWidth = options.includes("limit");
    this.fillsWindow = options.includes("fullscreen");
    this.isMultiverse = options.includes("multi");
    this.#sourceHeight = options.map(Number).find((height) => height >= 0) ?? Infinity;
    this.#rulePrefix = options.find((option) => option.startsWith("/")) ?? "/wiki/Rule:";
    this.#ruleSuffix = options.find((option) => /^[.?]/.test(option)) ?? "";
  }

  /** Returns the element that holds a block's pattern. */
  sourceIn(block: Element): HTMLElement | null {
    return block.querySelector<HTMLElement>(this.#sourceSelector);
  }

  /** Returns the element that holds the pattern of the block around `element`. */
  sourceAround(element: Element): HTMLElement | null {
    const block = element.closest(`${this.blockSelector}, ${CODE_BOX}`);
    return block && this.sourceIn(block);
  }

  /** Returns the pattern in a source element, as the reader may have edited it, and with no line indented. */
  patternOf(source: HTMLElement): string {
    const text = source instanceof HTMLTextAreaElement ? source.value : textOf(source);
    return text.replace(/^[ \t\u00a0]+/gm, "").trim();
  }

  /** Returns the width of a viewer that asks for `width`, beside a source that is `sourceWidth` wide. */
  limitedWidth(width: number, sourceWidth: number): number {
    return this.limitsWidth ? Math.min(width, Math.max(sourceWidth, NARROWEST_LIMIT)) : width;
  }

  /** Shortens a source element that is taller than the page's limit, and keeps it from widening a phone's page. */
  limitSize(source: HTMLElement, isCodeBox: boolean): void {
    if (source instanceof HTMLTextAreaElement)
      Object.assign(source.style, { maxWidth: "100%", boxSizing: "border-box" });
    const most = this.#sourceHeight + (isCodeBox ? CODE_BOX_EXTRA : 0);
    if (source.clientHeight > most) Object.assign(source.style, { height: `${most}px`, overflow: "auto" });
  }

  /**
   * Fetches the file of a pattern's rule from the page's own site, where it may be bare or inside a wiki's page.
   * Resolves to null if the pattern names no such rule, or the site does not have it.
   */
  async fetchRule(pattern: string): Promise<string | null> {
    const name = /^x *=.*rule *= *([\w+-]+) *(:|$)/m.exec(pattern)?.[1];
    if (name === undefined || pattern.includes("@RULE")) return null;
    const response = await fetch(this.#rulePrefix + name + this.#ruleSuffix).catch(() => null);
    let text = response?.ok ? await response.text() : "";
    if (text.trimStart().startsWith("<")) {
      const parts = new DOMParser().parseFromString(text, "text/html").querySelectorAll("pre, p");
      text = [...parts].map(textOf).find((part) => part.includes("@RULE")) ?? "";
    }
    return text.includes("@RULE") ? text.slice(text.indexOf("@RULE")) : null;
  }
}
