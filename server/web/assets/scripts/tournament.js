// A tournament's page. Its boards follow the snapshots, and the rest is fetched anew whenever the
// server has another version of it.

import { liveScene, showScene } from "./board.js";
import { all, find, setText } from "./dom.js";
import { onContent, refresh } from "./page.js";
import { isCutOff, poll } from "./polling.js";
import { newSecret } from "./storage.js";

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
  // A newcomer to a ladder needs a token. This one is made here, so the server has never seen it.
  const token = newSecret();
  onContent(() => {
    if (latest) showBoards(latest);
    for (const host of all(".host")) setText(host, location.hostname);
    for (const place of all(".new-token")) setText(place, token);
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
