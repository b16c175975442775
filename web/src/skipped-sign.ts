// The small sign on a viewer that opens the list of the script's commands that are not followed.

import { createElement, Info } from "lucide";

const TITLE = "Script commands that are not followed";

export class SkippedSign {
  readonly element = document.createElement("details");
  readonly #list = document.createElement("p");

  constructor() {
    const sign = Object.assign(document.createElement("summary"), { ariaLabel: TITLE, title: TITLE });
    sign.append(createElement(Info, { "aria-hidden": "true" }));
    const heading = Object.assign(document.createElement("p"), { textContent: `${TITLE}:` });
    this.element.part.add("skipped");
    this.element.append(sign, heading, this.#list);
    this.element.hidden = true;
  }

  /** The lines quote an untrusted pattern, so they are set as text and never as HTML. */
  show(lines: string[]): void {
    const text = lines.join("\n");
    if (this.#list.textContent !== text) this.#list.textContent = text;
    this.element.hidden = lines.length === 0;
  }
}
