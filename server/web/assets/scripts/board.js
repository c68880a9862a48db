// Draws a board with its two players. The style sheet makes each piece from its letter.

import { setClock } from "./clocks.js";
import { all, one } from "./dom.js";

export const EMPTY = "-";
const SEATS = ["first", "second"];

/**
 * An open game, as the server's snapshots have it.
 * @typedef {object} LiveGame
 * @property {number} id
 * @property {number} plies
 * @property {string | null} move
 * @property {string} position
 * @property {{first_ms: number, second_ms: number}} clock
 * @property {string | null} on_turn
 *
 * @typedef {object} Scene
 * @property {string} cells A letter for each square, from a8 to d1.
 * @property {number} plies
 * @property {string | null} move
 * @property {boolean | null} isFirstRed It is null before the first flip.
 * @property {(number | null)[]} clocksMs
 * @property {string | null} running The seat whose clock runs.
 */

/** @type {(position: string) => string} */
export function cellsOf(position) {
  const [ranks] = position.split(" ");
  return ranks.replaceAll("/", "").replace(/\d/g, (run) => EMPTY.repeat(Number(run)));
}

/** @type {(game: LiveGame, areClocksRunning: boolean) => Scene} */
export function liveScene(game, areClocksRunning) {
  const side = game.position.split(" ")[1];
  return {
    cells: cellsOf(game.position),
    plies: game.plies,
    move: game.move,
    isFirstRed: side === "-" ? null : (side === "r") === (game.plies % 2 === 0),
    clocksMs: [game.clock.first_ms, game.clock.second_ms],
    running: areClocksRunning ? game.on_turn : null,
  };
}

/** @type {(piece: HTMLElement, letter: string) => void} */
function setPiece(piece, letter) {
  if (piece.dataset.piece !== letter) piece.dataset.piece = letter;
}

/** @type {(table: HTMLElement, scene: Scene) => void} */
export function showScene(table, scene) {
  all(".cell", table).forEach((cell, place) => {
    setPiece(one(".piece", cell), scene.cells[place]);
    cell.classList.toggle("last", (scene.move ?? "").includes(cell.dataset.square ?? "?"));
  });

  SEATS.forEach((name, place) => {
    const seat = one(`[data-seat=${name}]`, table);
    const king = scene.isFirstRed === (place === 0) ? "K" : "k";
    setPiece(one(".piece", seat), scene.isFirstRed === null ? "X" : king);

    const ms = scene.clocksMs[place];
    seat.classList.toggle("on-turn", scene.plies % 2 === place && ms !== null);
    setClock(one(".clock", seat), ms, scene.running === name);
  });
}
