// Reads the pattern inside a viewer element, and recovers its line breaks from whatever markup a site has added.

/** A selector for the elements that a browser puts on lines of their own. */
const BLOCKS = "blockquote, dd, div, h1, h2, h3, h4, h5, h6, li, p, pre, section, tr";
/** Marks that stand for a `<br>`, a paragraph's edge and another block's edge. They are Unicode noncharacters. */
const [BREAK, PARAGRAPH, BLOCK] = ["\ufdd0", "\ufdd1", "\ufdd2"];
/** Matches a run of the three marks and of HTML's white space, which does not include the no-break space. */
const GAP = /[ \t\r\f\n\ufdd0-\ufdd2]+/g;

/** Returns a node's text, with marks in place of its `<br>` elements and at the edges of its blocks. */
function markedText(node: Node): string {
  if (node instanceof Text) return node.data;
  if (node instanceof HTMLBRElement) return BREAK;
  const text = [...node.childNodes].map(markedText).join("");
  if (node instanceof HTMLParagraphElement) return PARAGRAPH + text + PARAGRAPH;
  return node instanceof Element && node.matches(BLOCKS) ? BLOCK + text + BLOCK : text;
}

/**
 * Returns the number of line ends that a run of marks and white space stands for. Newlines in the HTML source count
 * only where the run has no mark. If the text ends its lines with `<br>`, a paragraph's edge stands for an empty line.
 */
function lineEnds(gap: string, hasBreaks: boolean): number {
  const count = (mark: string): number => gap.split(mark).length - 1;
  const marks = gap.trim();
  if (!marks) return count("\n");
  const ends = count(BREAK) + Number(!marks.startsWith(BREAK));
  return hasBreaks && marks.includes(PARAGRAPH) ? Math.max(ends, 2) : ends;
}

/** Removes the indentation that all the lines share, which comes from the layout of the page's source. */
function dedented(text: string): string {
  const lines = text.split("\n");
  const indents = lines.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const least = indents.reduce((first, second) => Math.min(first, second), Infinity);
  return lines.map((line) => line.slice(least)).join("\n");
}

/**
 * Returns an element's text with its line breaks. Blogs and forums turn newlines into `<br>` or paragraphs, which
 * `textContent` would drop.
 */
export function textOf(element: Element): string {
  const hasBreaks = element.querySelector("br") !== null;
  const text =
    hasBreaks || element.querySelector(`:is(${BLOCKS}):not(pre:only-child)`)
      ? markedText(element).replace(GAP, (gap) => "\n".repeat(lineEnds(gap, hasBreaks)) || gap)
      : element.textContent;
  return dedented(text.replaceAll("\u00a0", " "));
}
