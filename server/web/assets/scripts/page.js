// Fetches a page into this one. The server makes all that is shown, so there is one way to draw it.

import { find, one } from "./dom.js";
import { morph } from "./morph.js";

/** A large table may take the server some seconds. */
const LOAD_TIMEOUT_MS = 20_000;
const LEAST_MS_BETWEEN_REFRESHES = 600;
/** A page with `data-refresh` shows work in progress, and is fetched anew this often. */
const PROGRESS_MS = 700;
/** A page with `data-refresh-slowly` may be left open while things are added to it. */
const SLOW_REFRESH_MS = 4000;

/** @type {(() => void)[]} */
const painters = [];
/** Only the newest load may change the page. */
let newestLoad = 0;
let loadsUnderWay = 0;
let refreshedAt = -Infinity;

/**
 * Calls `paint` now, and again whenever the page's content has been replaced.
 * @type {(paint: () => void) => void}
 */
export function onContent(paint) {
  painters.push(paint);
  paint();
}

/** @type {(address: string) => Promise<Document | null>} */
async function fetchPage(address) {
  try {
    const response = await fetch(address, {
      headers: { "Banqi-Language": document.documentElement.lang },
      signal: AbortSignal.timeout(LOAD_TIMEOUT_MS),
    });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    return response.status < 500 && find("#main", page) ? page : null;
  } catch {
    return null;
  }
}

/**
 * Shows the page at `address`, which must have this page's path.
 * @type {(address: string) => Promise<"shown" | "failed" | "overtaken">}
 */
export async function load(address) {
  const thisLoad = ++newestLoad;
  loadsUnderWay += 1;
  const page = await fetchPage(address);
  loadsUnderWay -= 1;
  if (thisLoad !== newestLoad) return "overtaken";
  if (!page) return "failed";

  morph(one("#main"), one("#main", page));
  one("#language").setAttribute("href", one("#language", page).getAttribute("href") ?? "");
  for (const paint of painters) paint();
  return "shown";
}

/** Fetches this page anew, unless that has just been done. A caller asks again while it is stale. */
export function refresh() {
  if (loadsUnderWay > 0 || performance.now() - refreshedAt < LEAST_MS_BETWEEN_REFRESHES) return;
  refreshedAt = performance.now();
  void load(location.href);
}

export function followProgress() {
  setInterval(() => {
    if (find("[data-refresh]")) refresh();
  }, PROGRESS_MS);
  setInterval(() => {
    if (!document.hidden && find("[data-refresh-slowly]")) refresh();
  }, SLOW_REFRESH_MS);
}
