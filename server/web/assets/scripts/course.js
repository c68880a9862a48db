// The course of a game: how it stood after each ply. The server has checked the plies, so they are
// only carried out here.

import { EMPTY, cellsOf } from "./board.js";

/**
 * What the page holds of its game.
 * @typedef {object} GameData
 * @property {string} start
 * @property {string} plies
 * @property {(number | null)[]} base_ms
 * @property {number} opening_plies
 * @property {(number | null)[]} clocks_ms
 * @property {Record<number, Record<string, string | number>>} info
 * @property {{first: string, second: string, remark: string, is_mistake: boolean}[]} comments
 * @property {{ply: number, against: string, cause: string}[]} turning_points
 *
 * @typedef {object} Moment
 * @property {string | null} move
 * @property {string} cells
 * @property {string} pool The letters of the pieces that are face down.
 * @property {number} quietPlies
 * @property {(number | null)[]} clocksMs
 */

/** @type {(square: string) => number} */
export const placeOf = (square) => 4 * (8 - Number(square[1])) + "abcd".indexOf(square[0]);

/** @type {(cells: string, square: string, letter: string) => string} */
function withPiece(cells, square, letter) {
  const place = placeOf(square);
  return cells.slice(0, place) + letter + cells.slice(place + 1);
}

/**
 * Adds the moment after a ply such as `b2(K)` or `b2-b3`.
 * @type {(moments: Moment[], move: string, clockMs: number | null) => void}
 */
export function addPly(moments, move, clockMs) {
  const before = moments[moments.length - 1];
  const clocksMs = before.clocksMs.with((moments.length - 1) % 2, clockMs);
  const from = move.slice(0, 2);

  if (move[2] === "(") {
    const cells = withPiece(before.cells, from, move[3]);
    moments.push({ move, cells, pool: before.pool.replace(move[3], ""), quietPlies: 0, clocksMs });
  } else {
    const to = move.slice(3);
    const cells = withPiece(withPiece(before.cells, from, EMPTY), to, before.cells[placeOf(from)]);
    const isQuiet = before.cells[placeOf(to)] === EMPTY;
    moments.push({ move, cells, pool: before.pool, quietPlies: isQuiet ? before.quietPlies + 1 : 0, clocksMs });
  }
}

/** @type {(position: string, clocksMs: (number | null)[]) => Moment} */
export function firstMoment(position, clocksMs) {
  const pool = position.split(" ")[2].replace("-", "");
  return { move: null, cells: cellsOf(position), pool, quietPlies: 0, clocksMs };
}

/**
 * Lists the start, and the moment after each ply.
 * @type {(data: GameData) => Moment[]}
 */
export function momentsOf(data) {
  const moments = [firstMoment(data.start, data.base_ms)];
  const moves = data.plies.split(" ").filter(Boolean);
  moves.forEach((move, index) => addPly(moments, move, data.clocks_ms[index]));
  return moments;
}

/**
 * Whether the first player is red. It is null while neither the start nor a flip has shown that.
 * @type {(data: {start: string}, moments: Moment[], ply: number) => boolean | null}
 */
export function isFirstRedAt(data, moments, ply) {
  const side = data.start.split(" ")[1];
  if (side !== "-") return side === "r";
  return ply === 0 ? null : /[A-Z]/.test(moments[1].move ?? "");
}
