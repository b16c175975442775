// One of LifeViewer's blocks that has a canvas, with a viewer in the canvas's place.

import { BlockViewer } from "./block-viewer.ts";
import { type BlockLayout, layoutOf } from "./layout.ts";
import type { PageSettings } from "./page-settings.ts";
import { showPopup } from "./popup.ts";

export class EmbeddedBlock {
  readonly viewer: BlockViewer;
  readonly #settings: PageSettings;
  readonly #source: HTMLElement;
  readonly #sourceWidth: number;
  readonly #canvas: HTMLCanvasElement;
  /** Whether the reader has enlarged the block's thumbnail. */
  #isEnlarged = false;

  /** Replaces the canvas by an empty box of the viewer's size. Nothing is loaded until `show` is called. */
  constructor(settings: PageSettings, source: HTMLElement, canvas: HTMLCanvasElement) {
    this.viewer = new BlockViewer(settings);
    this.#settings = settings;
    this.#source = source;
    this.#sourceWidth = source.offsetWidth;
    this.#canvas = canvas;
    this.viewer.box.style.cssText = canvas.style.cssText;
    this.#layOut(layoutOf(settings.patternOf(source)));
    canvas.replaceWith(this.viewer.box);
  }

  /** Shows the pattern as the block's source now has it. */
  show(): Promise<void> {
    const pattern = this.#settings.patternOf(this.#source);
    const layout = layoutOf(pattern);
    this.#layOut(layout);
    return this.viewer.show(pattern, this.#isEnlarged && layout.startsWhenEnlarged);
  }

  #layOut({ width, height, thumbnail, hasControls, hidesSource }: BlockLayout): void {
    const limited = this.#settings.limitedWidth(width ?? this.#canvas.width, this.#sourceWidth);
    this.viewer.resize(limited, height ?? this.#canvas.height);
    if (this.#settings.fillsWindow) this.viewer.fillWindow();
    if (hidesSource) this.#source.style.display = "none";
    const enlarge = (): Promise<void> => this.#enlarge(thumbnail?.opensPopup === true);
    this.viewer.setThumbnail(thumbnail && !this.#isEnlarged ? { divisor: thumbnail.divisor, enlarge } : null);
    this.viewer.hasControls = hasControls;
  }

  async #enlarge(opensPopup: boolean): Promise<void> {
    if (opensPopup) return showPopup(this.#settings, this.#source, true);
    this.#isEnlarged = true;
    await this.show();
    this.viewer.focus();
  }
}
