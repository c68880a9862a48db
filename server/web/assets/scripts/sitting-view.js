// Draws a person's page from what it knows.

import { showScene } from "./board.js";
import { addPly, firstMoment, isFirstRedAt } from "./course.js";
import { all, one, setText } from "./dom.js";
import { FULL_SET, showCounts } from "./panel.js";
import { showNotices } from "./polling.js";

/** @import { OwnGame, Sitting } from "./sitting.js" */

const USUAL_START = `${Array(8).fill("XXXX").join("/")} - ${FULL_SET}`;

/**
 * The page's text for a key, in its language.
 * @type {(key: string, detail?: string) => string}
 */
function say(key, detail = "") {
  const words = JSON.parse(one("#game").dataset.words ?? "{}");
  return (words[key] ?? key).replace("{}", () => detail);
}

/** @type {(letter: string) => string} */
function pieceInWords(letter) {
  const upper = letter.toUpperCase();
  return "X-".includes(letter) ? say(letter) : say(letter === upper ? "red" : "black", say(upper));
}

/** @type {(game: OwnGame) => string} */
function endInWords({ seat, end }) {
  const win = seat === "first" ? "1-0" : "0-1";
  const outcome = { [win]: "won", "1/2-1/2": "drawn", "*": "void" }[end?.result ?? ""] ?? "lost";
  return say(outcome, say(end?.reason ?? ""));
}

/** @type {(sitting: Sitting, isRed: boolean | null) => string} */
function turnInWords({ game, legal, line }, isRed) {
  if (line !== "open") return say(line === "idle" ? "invited" : "connecting");
  if (!game) return say("waiting");
  if (legal.length === 0) return say(game.hasBegun ? "thinking" : "gathering", game.opponent);
  return say(isRed === null ? "first_turn" : isRed ? "red_turn" : "black_turn");
}

/** @type {(sitting: Sitting, isRed: boolean | null, isEndless: boolean) => string} */
function statusInWords(sitting, isRed, isEndless) {
  const { game, offer, line } = sitting;
  if (line === "refused") return say("refused", sitting.refusal);
  if (line === "replaced" || line === "busy") return say(line);

  const ending = game?.end ? `${endInWords(game)} ` : "";
  if (offer) return ending + say("offered", offer.opponent);
  if (line === "ended" && !(isEndless && ending)) return ending + say("over");
  if (ending) return ending + (isEndless ? "" : say("waiting"));
  return turnInWords(sitting, isRed);
}

/** @type {(plies: string[]) => void} */
function showPlies(plies) {
  const list = one("#moves");
  if (list.textContent === plies.join("")) return;
  list.replaceChildren(...plies.map((ply) => Object.assign(document.createElement("li"), { textContent: ply })));
  list.scrollTop = list.scrollHeight;
}

/** @type {(sitting: Sitting, isEndless: boolean) => void} */
function showButtons({ game, offer, line, isResigning }, isEndless) {
  const isPlaying = line === "open" && game !== null && !game.end;
  one("#start").hidden = !((line === "open" && offer) || (line === "idle" && !game));
  one("#rematch").hidden = !(isEndless && game?.end && !offer && line !== "replaced");
  one("#return").hidden = line !== "replaced";
  one("#resign").hidden = !isPlaying || isResigning;
  for (const button of all("#resign-really, #play-on")) button.hidden = !isPlaying || !isResigning;

  const commentary = one("#commentary");
  commentary.hidden = !game?.end || game.end.result === "*" || game.plies.length === 0;
  commentary.setAttribute("href", `${one("#game").dataset.games}${game?.id}?commentary=1`);
}

/**
 * Draws the board with its two players, and tells whether the person is red.
 * @type {(sitting: Sitting, ownName: string) => boolean | null}
 */
function showTable({ game, offer, line, isPaused }, ownName) {
  const start = game?.start ?? USUAL_START;
  const plies = game?.plies ?? [];
  const moments = [firstMoment(start, [null, null])];
  for (const ply of plies) addPly(moments, ply, null);
  const moment = moments[plies.length];
  const isFirstRed = isFirstRedAt({ start }, moments, plies.length);

  // The person sits at the bottom, whoever moves first.
  const table = one("#game .table");
  const [top, bottom] = all(".seat", table);
  const isFirst = game?.seat !== "second";
  [bottom.dataset.seat, top.dataset.seat] = isFirst ? ["first", "second"] : ["second", "first"];
  setText(one(".name", top), (game ?? offer)?.opponent ?? "…");
  setText(one(".name", bottom), ownName || say("you"));

  const mover = plies.length % 2;
  const isRunning = game !== null && game.hasBegun && !game.end && line === "open" && !isPaused;
  const clocksMs = game?.clocksMs.map((ms, seat) => (isRunning && seat === mover ? ms - (Date.now() - game.clocksAt) : ms));
  showScene(table, {
    cells: moment.cells,
    plies: plies.length,
    move: moment.move,
    isFirstRed,
    clocksMs: clocksMs ?? [null, null],
    running: isRunning ? ["first", "second"][mover] : null,
  });
  all(".cell", table).forEach((cell, place) => {
    cell.setAttribute("aria-label", `${cell.dataset.square}, ${pieceInWords(moment.cells[place])}`);
  });

  showCounts(moment);
  showPlies(plies);
  return isFirstRed === null ? null : isFirstRed === isFirst;
}

/** @type {(sitting: Sitting, ownName: string) => void} */
export function showSitting(sitting, ownName) {
  const page = one("#game");
  const isEndless = "endless" in page.dataset;
  const isRed = showTable(sitting, ownName);
  setText(one("#status"), statusInWords(sitting, isRed, isEndless).trim());
  page.classList.toggle("own-turn", sitting.legal.length > 0);
  page.classList.toggle("over", Boolean(sitting.game?.end));
  showButtons(sitting, isEndless);
  showNotices(sitting.line === "lost", sitting.isPaused);
}
