// A tournament's page. Its boards follow the snapshots, and the rest is fetched anew whenever the
// server has another version of it.

import { liveScene, showScene } from "./board.js";
import { find, setText } from "./dom.js";
import { onContent, refresh } from "./page.js";
import { isCutOff, poll } from "./polling.js";

/** @import { LiveGame } from "./board.js" */

/** @typedef {{paused: boolean, version: string, games: LiveGame[]}} Snapshot */

/** @type {(snapshot: Snapshot) => void} */
function showBoards({ paused, games }) {
  for (const game of games) {
    const table = find(`[data-game="${game.id}"]`);
    if (table) showScene(table, liveScene(game, !paused && !isCutOff()));
  }
}

/** @type {(tournament: HTMLElement) => void} */
export function startTournament(tournament) {
  const address = tournament.dataset.snapshot;
  if (!address) return;

  /** @type {Snapshot | null} */
  let latest = null;
  onContent(() => {
    if (latest) showBoards(latest);
    const host = find("#host");
    if (host) setText(host, location.hostname);
  });

  void poll({
    address: () => address,
    isOver: () => "finished" in tournament.dataset,
    show: (/** @type {Snapshot} */ snapshot) => {
      latest = snapshot;
      showBoards(snapshot);
      const lacksBoard = snapshot.games.some((game) => !find(`[data-game="${game.id}"]`));
      if (snapshot.version !== tournament.dataset.version || lacksBoard) refresh();
    },
  });
}
