// The list of moves. Of a very long game, it holds only the part around the ply that is shown.

import { find, one } from "./dom.js";

/** @import { GameData, Moment } from "./course.js" */

/** The list holds up to three such blocks, with the ply in the middle one. It must be even. */
const BLOCK_PLIES = 400;

/** The list has the plies that follow `from`, up to and including `to`. */
let listed = { from: 0, to: 0, current: -1 };

export function clearMoveList() {
  one("#moves").replaceChildren();
  listed = { from: 0, to: 0, current: -1 };
}

/** @type {(data: GameData, ply: number, move: string | null) => HTMLElement} */
function moveLink(data, ply, move) {
  // The arrow keys step through the game, so the links need not be stops of the Tab key.
  const link = Object.assign(document.createElement("a"), { href: `#${ply}`, textContent: move, tabIndex: -1 });
  link.dataset.ply = String(ply);
  link.classList.toggle("forced", ply <= data.opening_plies);
  link.classList.toggle("mistake", data.comments[ply - 1]?.is_mistake ?? false);

  for (const { against, cause } of data.turning_points.filter((turn) => turn.ply === ply)) {
    const mark = Object.assign(document.createElement("span"), { className: `turn ${cause}` });
    mark.dataset.for = against;
    link.append(mark);
  }
  return link;
}

/** @type {(data: GameData, moments: Moment[], current: number) => void} */
export function showMoveList(data, moments, current) {
  const list = one("#moves");
  const from = Math.max(0, Math.floor(current / BLOCK_PLIES) - 1) * BLOCK_PLIES;
  const to = Math.min(moments.length - 1, from + 3 * BLOCK_PLIES);
  if (from !== listed.from) {
    clearMoveList();
    listed.to = from;
  }

  for (let ply = listed.to + 1; ply <= to; ply += 1) {
    // A row has the number of its first ply, since the commentary and the address count plies too.
    if (ply % 2 === 1) list.append(Object.assign(document.createElement("li"), { value: ply }));
    list.lastElementChild?.append(moveLink(data, ply, moments[ply].move));
  }

  // Somebody who has scrolled the list is left there until the ply changes.
  if (current !== listed.current) {
    find("[aria-current]", list)?.removeAttribute("aria-current");
    const link = find(`[data-ply="${current}"]`, list);
    link?.setAttribute("aria-current", "true");
    list.scrollTop = (link?.offsetTop ?? 0) - list.clientHeight / 2;
  }
  listed = { from, to, current };
}
