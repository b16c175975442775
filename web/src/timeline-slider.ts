// A viewer's timeline: a slider that the reader drags to another generation.

import type { PlayerState, ViewerControl } from "./messages.ts";

export class TimelineSlider {
  readonly input: HTMLInputElement;
  #isDragged = false;

  /** As in a video player, a drag holds a run still, and the run goes on from where the drag ends. */
  constructor(input: HTMLInputElement, request: (control: ViewerControl) => void, isPlaying: () => boolean) {
    this.input = Object.assign(input, { type: "range", min: "0", value: "0", ariaLabel: "Timeline" });
    input.oninput = () => {
      this.#fill();
      request({ scrub: input.valueAsNumber });
    };
    input.onpointerdown = () => {
      if (this.#isDragged) return;
      const [resumes, drag] = [isPlaying(), new AbortController()];
      const end = (): void => {
        drag.abort();
        this.#isDragged = false;
        if (resumes) request("play");
      };
      for (const type of ["pointerup", "pointercancel"]) addEventListener(type, end, { signal: drag.signal });
      this.#isDragged = true;
      if (resumes) request("pause");
    };
  }

  show(state: PlayerState | null): void {
    this.input.ariaValueText = state && `Generation ${state.goal ?? state.generation}`;
    if (this.#isDragged) return;
    this.input.max = String(state?.lastStop ?? 1);
    this.input.valueAsNumber = state?.stop ?? 0;
    this.#fill();
  }

  /** Tells the style sheet how much of the rail to colour, since browsers do not agree on a way to style that part. */
  #fill(): void {
    this.input.style.setProperty("--share", String(this.input.valueAsNumber / Number(this.input.max)));
  }
}
