// Schedules the WebAssembly module's cooperative threads, which `src/platform/browser/threads.rs` explains.

import { runNextThread } from "../../generated/lifescope.js";
import { postCrash } from "./outbox.ts";

/** The longest delay that `setTimeout` accepts, in milliseconds. A longer wait gets no timer at all. */
const LONGEST_TIMEOUT = 2 ** 31 - 1;

/** The functions that resume the threads that are ready to run, in the order of their turns. */
const ready: (() => void)[] = [];
/** For each signal, the function that wakes the thread that is waiting for it. */
const waiting = new Map<number, () => void>();

// Each thread's turn is a separate task, so that the page's messages are handled between turns. A `MessageChannel`
// starts the tasks, because `setTimeout` would add 4 ms to each.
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
