// Steps in the opening explorer, which keep the page where it is.

import { all, find, hasModifier, onClick } from "./dom.js";
import { load } from "./page.js";

/** @type {(link: HTMLElement) => Promise<void>} */
async function takeStep(link) {
  const { href } = /** @type {HTMLAnchorElement} */ (link);
  const loaded = await load(href);
  if (loaded === "failed") location.href = href;
  if (loaded !== "shown") return;

  history.pushState(null, "", href);
  // After a tap far down a long table, the board and the new rows would be out of sight.
  const explorer = find("#explorer");
  if (explorer && explorer.getBoundingClientRect().top < 0) explorer.scrollIntoView();
  const next = find("#choices a") ?? all("#line a").at(-1);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

/** @type {(event: KeyboardEvent) => void} */
function stepByKey(event) {
  const focused = /** @type {HTMLElement} */ (event.target);
  if (!focused.matches("a[data-step]") || hasModifier(event)) return;

  const choices = all("#choices a");
  const place = choices.indexOf(focused);
  /** @type {Record<string, (() => void) | undefined>} */
  const acts = {
    ArrowUp: () => choices[place - 1]?.focus(),
    ArrowDown: () => choices[place + 1]?.focus(),
    ArrowRight: () => choices[place]?.click(),
    ArrowLeft: () => all("#line a").at(-1)?.click(),
  };
  const act = acts[event.key];
  if (!act) return;
  event.preventDefault();
  act();
}

export function startExplorer() {
  onClick("a[data-step]", (link) => void takeStep(link));
  addEventListener("keydown", stepByKey);
  addEventListener("popstate", () => void load(location.href));
}
