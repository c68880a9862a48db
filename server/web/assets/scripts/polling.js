// Asks the server again and again how things stand.
//
// A stream would hold one of the six connections that a browser allows a host, would need a proxy to
// be set up for it, and would not show that the server is frozen. Short requests have none of that.

import { stopClocks } from "./clocks.js";
import { one } from "./dom.js";

const LIVE_INTERVAL_MS = 350;
/** This is for a tab that is hidden, and for what is over but may still be corrected. */
const IDLE_INTERVAL_MS = 2000;
const ANSWER_TIMEOUT_MS = 4000;

/**
 * @template Answer
 * @typedef {object} Subject
 * @property {() => string} address
 * @property {(answer: Answer) => void} show
 * @property {() => boolean} isOver Whether the page is complete even without a server.
 */

/** @type {(address: string) => Promise<any>} */
async function ask(address) {
  try {
    const response = await fetch(address, { signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS) });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

export const isCutOff = () => document.body.classList.contains("offline");

/** @type {(isOffline: boolean, isPaused: boolean) => void} */
export function showNotices(isOffline, isPaused) {
  document.body.classList.toggle("offline", isOffline);
  one("#offline").hidden = !isOffline;
  one("#paused").hidden = !isPaused;
  if (isOffline) stopClocks();
}

/**
 * @template {{paused: boolean}} Answer
 * @param {Subject<Answer>} subject
 */
export async function poll(subject) {
  /** @type {Answer | null} */
  const answer = await ask(subject.address());
  const isIdle = document.hidden || subject.isOver();
  setTimeout(poll, isIdle ? IDLE_INTERVAL_MS : LIVE_INTERVAL_MS, subject);

  showNotices(!answer && !subject.isOver(), answer?.paused ?? false);
  if (answer) subject.show(answer);
}
