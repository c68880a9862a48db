// All that a person's page knows, and how each message of the server changes that.

/**
 * A game as the server has told it. It holds no face-down piece, since the server tells none.
 * @typedef {object} OwnGame
 * @property {number} id
 * @property {"first" | "second"} seat
 * @property {string} opponent
 * @property {string | null} start
 * @property {string[]} plies
 * @property {number[]} clocksMs
 * @property {number} clocksAt When the clocks were told, by `Date.now()`.
 * @property {boolean} hasBegun
 * @property {{result: string, reason: string} | null} end
 *
 * @typedef {"idle" | "connecting" | "open" | "lost" | "busy" | "replaced" | "refused" | "ended"} LineState
 *
 * @typedef {object} Sitting
 * @property {LineState} line
 * @property {string} refusal
 * @property {OwnGame | null} game The game on the board.
 * @property {OwnGame | null} offer The game that waits for the person to start it.
 * @property {string[]} legal It is empty unless the person is on turn.
 * @property {boolean} isPaused
 * @property {boolean} isResigning Whether the person is being asked to confirm that.
 */

/** @type {(game: OwnGame | null) => Sitting} */
export const newSitting = (game) => ({ line: "idle", refusal: "", game, offer: null, legal: [], isPaused: false, isResigning: false });

/** @type {(game: OwnGame, clock: {first_ms: number, second_ms: number}) => void} */
function setClocks(game, clock) {
  game.clocksMs = [clock.first_ms, clock.second_ms];
  game.clocksAt = Date.now();
}

/** @type {(start: any) => OwnGame} */
function gameOf(start) {
  const { game: id, seat, opponent, plies } = start;
  const hasBegun = "nonces" in start;
  const game = { id, seat, opponent, start: start.start ?? null, plies, clocksMs: [], clocksAt: 0, hasBegun, end: null };
  setClocks(game, start.clock);
  return game;
}

/** @type {(sitting: Sitting) => void} */
export function takeOffer(sitting) {
  sitting.game = sitting.offer;
  sitting.offer = null;
  sitting.legal = [];
  sitting.isResigning = false;
}

/** @type {(sitting: Sitting, error: any) => void} */
function takeError(sitting, error) {
  if (error.retry === false) {
    sitting.line = error.code === "replaced" ? "replaced" : "refused";
    sitting.refusal = error.message;
    sitting.legal = [];
    sitting.offer = null;
  } else if (error.code === "busy") {
    sitting.line = "busy";
  }
}

/** @type {(sitting: Sitting, game: OwnGame, message: any) => void} */
function takeNewsOfGame(sitting, game, message) {
  if (message.clock) setClocks(game, message.clock);
  switch (message.type) {
    case "game_begin":
      game.hasBegun = true;
      game.clocksAt = Date.now();
      break;
    case "your_turn":
      sitting.legal = message.legal;
      break;
    case "moved":
      game.plies = [...game.plies.slice(0, message.ply - 1), message.move];
      sitting.legal = [];
      break;
    case "paused":
    case "resumed":
      sitting.isPaused = message.type === "paused";
      break;
    case "game_end":
      endGame(sitting, game, message);
      break;
  }
}

/** @type {(sitting: Sitting, game: OwnGame, end: any) => void} */
function endGame(sitting, game, end) {
  // The end does not tell the clocks, and the one that was running has run on.
  const mover = game.plies.length % 2;
  const hasRun = game.hasBegun && !sitting.isPaused && end.plies.length === game.plies.length;
  if (hasRun) game.clocksMs[mover] -= Date.now() - game.clocksAt;
  if (end.reason === "timeout") game.clocksMs[end.plies.length % 2] = 0;

  game.plies = end.plies;
  game.end = { result: end.result, reason: end.reason };
  if (game === sitting.offer) takeOffer(sitting);
  sitting.legal = [];
  sitting.isPaused = false;
  sitting.isResigning = false;
}

/** @type {(sitting: Sitting, message: any) => void} */
export function takeMessage(sitting, message) {
  const game = [sitting.offer, sitting.game].find((own) => own && own.id === message.game && !own.end);
  if (message.type === "welcome") {
    sitting.line = "open";
  } else if (message.type === "tournament_end") {
    sitting.line = "ended";
  } else if (message.type === "error") {
    takeError(sitting, message);
  } else if (message.type === "game_start") {
    sitting.offer = gameOf(message);
    sitting.isPaused = message.paused;
  } else if (game) {
    takeNewsOfGame(sitting, game, message);
  }
}
