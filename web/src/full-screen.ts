// Makes an element fill the screen. Where the browser does not allow that, as on an iPhone or in most frames, the
// element fills the page instead. It is then a popover, so that none of its ancestors can clip it or cover it.

export class FullScreen {
  readonly #element: HTMLElement;

  /** `changed` is called whenever the element starts or stops filling the screen or the page. */
  constructor(element: HTMLElement, changed: (isOn: boolean) => void) {
    this.#element = element;
    element.addEventListener("fullscreenchange", () => changed(this.isOn));
    element.addEventListener("toggle", () => changed(this.isOn));
  }

  get isOn(): boolean {
    return this.#element.matches(document.fullscreenEnabled ? ":fullscreen" : ":popover-open");
  }

  toggle(): void {
    if (document.fullscreenEnabled) {
      // The browser refuses only if no click led here, and the element then stays as it is.
      (this.isOn ? document.exitFullscreen() : this.#element.requestFullscreen()).catch(() => {});
    } else {
      this.#element.popover = "manual";
      this.#element.togglePopover();
    }
  }
}
