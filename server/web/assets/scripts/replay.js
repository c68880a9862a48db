// The page of one game: stepping through it, and following it while it is played.

import { cellsOf, liveScene, showScene } from "./board.js";
import { addPly, isFirstRedAt, momentsOf } from "./course.js";
import { all, find, hasModifier, onClick, one, setText } from "./dom.js";
import { clearMoveList, showMoveList } from "./move-list.js";
import { onContent, refresh } from "./page.js";
import { showPanel } from "./panel.js";
import { isCutOff, poll } from "./polling.js";

/** @import { LiveGame } from "./board.js" */
/** @import { GameData, Moment } from "./course.js" */

/** @typedef {{state: string, paused: boolean, game: LiveGame | null, plies: string[], clocks_ms: (number | null)[]}} PliesAnswer */

const AUTOPLAY_MS = 700;
/** Browsers refuse to change the address as fast as a held key repeats. */
const ADDRESS_DELAY_MS = 200;

class Replay {
  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    /** The text from which the game was read. It is empty once the game differs from that. */
    this.source = element.dataset.game ?? "";
    /** @type {GameData} */
    this.data = JSON.parse(this.source);
    /** @type {Moment[]} */
    this.moments = momentsOf(this.data);
    this.ply = this.linkedPly();
    /** The side that the user has chosen to see the game from. @type {string | undefined} */
    this.side = undefined;
    /** The server's last answer, while the game is live. @type {PliesAnswer | null} */
    this.live = null;
    /** How many plies the page had when it last asked for more. */
    this.askedAfter = 0;
    this.autoplayTimer = 0;
    this.addressTimer = 0;
  }

  get lastPly() {
    return this.moments.length - 1;
  }

  linkedPly() {
    return /^#\d+$/.test(location.hash) ? Math.min(Number(location.hash.slice(1)), this.lastPly) : this.lastPly;
  }

  /** Takes the game over from the page's content, which may have been replaced. */
  readPage() {
    const source = this.element.dataset.game;
    if (source === undefined) return;
    if (source !== this.source) {
      const wasAtTheEnd = this.ply === this.lastPly;
      this.source = source;
      this.data = JSON.parse(source);
      this.moments = momentsOf(this.data);
      this.ply = wasAtTheEnd ? this.lastPly : Math.min(this.ply, this.lastPly);
      this.live = null;
      clearMoveList();
    }
    this.show();
  }

  scene() {
    const { ply, live } = this;
    if (live?.game && ply === this.lastPly) return liveScene(live.game, !live.paused && !isCutOff());
    const { cells, move, clocksMs } = this.moments[ply];
    return { cells, plies: ply, move, isFirstRed: isFirstRedAt(this.data, this.moments, ply), clocksMs, running: null };
  }

  show() {
    const { data, element, moments, ply } = this;
    const side = this.side ?? element.dataset.side ?? "first";
    element.dataset.side = side;
    showScene(one(".table", element), this.scene());
    showPanel(data, moments[ply], ply, side);
    showMoveList(data, moments, ply);

    Object.assign(one("#slider"), { max: this.lastPly, value: ply });
    setText(one("#ply"), `${ply} / ${this.lastPly}`);
    find("#cursor")?.setAttribute("d", `M${ply} 0V100`);
    one("#play").setAttribute("aria-pressed", String(this.autoplayTimer !== 0));
    for (const button of all("[data-choose]")) button.setAttribute("aria-pressed", String(button.dataset.choose === side));
  }

  /** @param {number} ply */
  go(ply) {
    this.ply = Math.max(0, Math.min(this.lastPly, ply));
    this.show();
    clearTimeout(this.addressTimer);
    this.addressTimer = window.setTimeout(() => this.writeAddress(), ADDRESS_DELAY_MS);
  }

  /** At the end of a game that goes on, the address names no ply, so that a reload follows it too. */
  writeAddress() {
    const isFollowing = this.ply === this.lastPly && !this.isOver();
    history.replaceState(null, "", isFollowing ? location.pathname + location.search : `#${this.ply}`);
  }

  /** @param {number} ply */
  goAndShowBoard(ply) {
    this.go(ply);
    one(".table", this.element).scrollIntoView({ block: "nearest" });
  }

  toggleAutoplay() {
    if (this.autoplayTimer) {
      clearInterval(this.autoplayTimer);
      this.autoplayTimer = 0;
    } else {
      if (this.ply === this.lastPly) this.go(0);
      const step = () => (this.ply < this.lastPly ? this.go(this.ply + 1) : this.toggleAutoplay());
      this.autoplayTimer = window.setInterval(step, AUTOPLAY_MS);
    }
    this.show();
  }

  isOver() {
    return !["live", "unfinished"].includes(this.element.dataset.state ?? "");
  }

  pliesAddress() {
    this.askedAfter = this.lastPly;
    return `${this.element.dataset.plies}?after=${this.askedAfter}`;
  }

  /** @param {PliesAnswer} answer */
  follow(answer) {
    const { game } = answer;
    const wasLive = this.live !== null;
    this.live = null;
    if (answer.state !== this.element.dataset.state) {
      if (wasLive) this.show();
      return refresh();
    }
    // The page may have been replaced while the answer was on its way.
    if (!game || this.askedAfter !== this.lastPly) return;

    const wasAtTheEnd = this.ply === this.lastPly;
    answer.plies.forEach((move, index) => addPly(this.moments, move, answer.clocks_ms[index]));
    if (wasAtTheEnd) this.ply = this.lastPly;
    if (answer.plies.length > 0) this.source = "";

    // A database that was restored, or has failed over, may lack plies that the page has seen.
    if (game.plies === this.lastPly && cellsOf(game.position) === this.moments[this.lastPly].cells) {
      this.live = answer;
      this.show();
    } else {
      this.source = "";
      refresh();
    }
  }
}

/** @type {(replay: Replay) => void} */
function listenToControls(replay) {
  /** Each button, with its key. @type {[string, string, () => void][]} */
  const controls = [
    ["#first", "Home", () => replay.go(0)],
    ["#back", "ArrowLeft", () => replay.go(replay.ply - 1)],
    ["#play", "p", () => replay.toggleAutoplay()],
    ["#on", "ArrowRight", () => replay.go(replay.ply + 1)],
    ["#last", "End", () => replay.go(replay.lastPly)],
  ];
  for (const [button, key, act] of controls) {
    onClick(button, act);
    addEventListener("keydown", (event) => {
      if (event.key !== key || hasModifier(event)) return;
      event.preventDefault();
      act();
    });
  }

  const slider = /** @type {HTMLInputElement} */ (one("#slider"));
  slider.addEventListener("input", () => replay.go(Number(slider.value)));
  addEventListener("hashchange", () => {
    if (location.hash !== "#main") replay.go(replay.linkedPly());
  });
  onClick("[data-ply], #graph", (element, event) => {
    const { left, width } = element.getBoundingClientRect();
    const pointedAt = Math.round(((event.clientX - left) / width) * replay.lastPly);
    replay.goAndShowBoard(Number(element.dataset.ply ?? pointedAt));
  });
  onClick("[data-choose]", (button) => {
    replay.side = button.dataset.choose;
    replay.show();
  });
}

/** @type {(element: HTMLElement) => void} */
export function startReplay(element) {
  const replay = new Replay(element);
  onContent(() => replay.readPage());
  listenToControls(replay);

  // These lead to the same game, and take the ply from the address.
  const updateAddress = (/** @type {Event} */ event) => {
    if (/** @type {Element} */ (event.target).closest("#language, [data-keeps-ply]")) replay.writeAddress();
  };
  addEventListener("click", updateAddress, { capture: true });

  if (element.dataset.plies) {
    void poll({
      address: () => replay.pliesAddress(),
      show: (/** @type {PliesAnswer} */ answer) => replay.follow(answer),
      isOver: () => replay.isOver(),
    });
  }
}
