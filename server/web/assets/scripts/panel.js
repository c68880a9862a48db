// What a replay tells beside its board.

import { all, find, one, setText } from "./dom.js";

/** @import { GameData, Moment } from "./course.js" */

export const FULL_SET = "KGGMMRRNNCCPPPPPkggmmrrnnccppppp";

/** @type {(pool: string) => void} */
function showOdds(pool) {
  for (const row of all("#pool > div")) {
    const count = [...pool].filter((letter) => letter === row.dataset.letter).length;
    row.classList.toggle("none", count === 0);
    setText(one(".left", row), count ? `× ${count}` : "");
    setText(one(".share", row), count ? ` · ${Math.round((100 * count) / pool.length)}%` : "");
  }
}

/** @type {(moment: Moment) => void} */
function showCaptured({ cells, pool }) {
  const captured = [...(cells + pool)].reduce((left, letter) => left.replace(letter, ""), FULL_SET);
  const pieces = [...captured].map((letter) => {
    const piece = Object.assign(document.createElement("span"), { className: "piece" });
    piece.dataset.piece = letter;
    return piece;
  });
  one("#captured").replaceChildren(...pieces);
}

/** @type {(field: [string, string | number]) => string} */
function infoInWords([name, value]) {
  if (name === "comment") return String(value);
  const label = one("#info").dataset[name] ?? name;
  return name === "win_rate" ? `${label} ${Math.round(100 * Number(value))}%` : `${label} ${value}`;
}

/**
 * Shows the pieces that are not on view, and the count toward a draw.
 * @type {(moment: Moment) => void}
 */
export function showCounts(moment) {
  showOdds(moment.pool);
  showCaptured(moment);
  setText(one("#quiet"), String(moment.quietPlies));
  find("#quiet-bar")?.setAttribute("value", String(moment.quietPlies));
}

/** @type {(data: GameData, moment: Moment, ply: number, side: string) => void} */
export function showPanel(data, moment, ply, side) {
  showCounts(moment);

  const comment = data.comments[ply - 1];
  const winRate = side === "first" ? comment?.first : comment?.second;
  setText(one("#remark"), [winRate, comment?.remark].filter(Boolean).join(" · "));
  setText(one("#info"), Object.entries(data.info[ply] ?? {}).map(infoInWords).join(" · "));
}
