// Gives the module's threads their turns. `src/platform/browser/threads.rs` explains them.

import { runNextThread } from "../../generated/lifescope.js";
import { postCrash } from "./outbox.ts";

/** A longer timeout would overflow. */
const LONGEST_TIMEOUT = 2 ** 31 - 1;

const ready: (() => void)[] = [];
const waiting = new Map<number, () => void>();

// Each turn is a task of its own, so that the page's messages get in between. A timer would add 4 ms to each.
const turns = new MessageChannel();
turns.port1.onmessage = () => {
  const resume = ready.shift();
  if (ready.length > 0) turns.port2.postMessage(null);
  resume?.();
};

function queue(resume: () => void): void {
  if (ready.push(resume) === 1) turns.port2.postMessage(null);
}

export function startThread(): void {
  queue(() => runNextThread().catch(postCrash));
}

export function nextTurn(): Promise<void> {
  return new Promise(queue);
}

export function waitForSignal(signal: number, milliseconds: number, isUrgent: boolean): Promise<void> {
  return new Promise((resume) => {
    const wake = (): void => {
      clearTimeout(timer);
      waiting.delete(signal);
      if (isUrgent) resume();
      else queue(resume);
    };
    const timer = milliseconds < LONGEST_TIMEOUT ? setTimeout(wake, Math.ceil(milliseconds)) : undefined;
    waiting.set(signal, wake);
  });
}

export function raiseSignal(signal: number): void {
  waiting.get(signal)?.();
}
