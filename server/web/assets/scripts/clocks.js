// Clocks that run on between two answers of the server.

import { setText } from "./dom.js";

const CLOCK_TICK_MS = 100;
/** An answer may be this old, which must not set a running clock back. */
const STALEST_ANSWER_MS = 600;

/**
 * Each running clock, with when it reaches zero and what the server last said that it had.
 * @type {Map<HTMLElement, {zeroAt: number, toldMs: number}>}
 */
const runningClocks = new Map();

/** @type {(clock: HTMLElement, ms: number) => void} */
function showTime(clock, ms) {
  const seconds = Math.max(0, ms) / 1000;
  const whole = `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
  setText(clock, seconds < 10 ? `${whole}.${Math.floor((seconds % 1) * 10)}` : whole);
}

/** @type {(clock: HTMLElement, ms: number | null, isRunning: boolean) => void} */
export function setClock(clock, ms, isRunning) {
  const earlier = runningClocks.get(clock);
  runningClocks.delete(clock);
  if (ms === null) return setText(clock, "");
  if (!isRunning) return showTime(clock, ms);

  let zeroAt = performance.now() + ms;
  if (earlier && zeroAt - earlier.zeroAt < STALEST_ANSWER_MS) zeroAt = Math.min(zeroAt, earlier.zeroAt);
  runningClocks.set(clock, { zeroAt, toldMs: ms });
  showTime(clock, zeroAt - performance.now());
}

/** Stops each clock at the last time that is known to be true. */
export function stopClocks() {
  for (const [clock, { toldMs }] of runningClocks) showTime(clock, toldMs);
  runningClocks.clear();
}

export function startClocks() {
  setInterval(() => {
    for (const [clock, { zeroAt }] of runningClocks) {
      if (clock.isConnected) showTime(clock, zeroAt - performance.now());
      else runningClocks.delete(clock);
    }
  }, CLOCK_TICK_MS);
}
