// A person's page. It is a client like any bot: it logs in, gets ready, and answers its turns.

import { one, onClick } from "./dom.js";
import { Hand } from "./hand.js";
import { showSitting } from "./sitting-view.js";
import { newSitting, takeMessage, takeOffer } from "./sitting.js";
import { Line } from "./socket.js";
import { newSecret, withStorage } from "./storage.js";

/** @import { OwnGame } from "./sitting.js" */

/** A visitor's token, by which any tab of this browser finds its seat again. */
const VISITOR_TOKEN = "banqi-visitor";
/** This tab's game. The server tells an open one anew, but not which one has just ended. */
const LAST_GAME = "banqi-game";
/** A program answers at once, so in a casual game the person's own ply is shown this long first. */
const OWN_PLY_MS = 300;

/** @typedef {{name: string, token: string}} Login */

export function forgetGame() {
  withStorage(() => sessionStorage.removeItem(LAST_GAME));
}

/** @type {(login: Login) => OwnGame | null} */
function rememberedGame({ token }) {
  const remembered = JSON.parse(withStorage(() => sessionStorage.getItem(LAST_GAME)) || "{}");
  return remembered.token === token ? remembered.game : null;
}

/** @returns {Login} */
function visitorLogin() {
  const token = withStorage(() => localStorage.getItem(VISITOR_TOKEN)) || newSecret();
  withStorage(() => localStorage.setItem(VISITOR_TOKEN, token));
  return { name: "", token };
}

/** @returns {Login} */
function loginInLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  return { name: link.get("name") ?? "", token: link.get("token") ?? "" };
}

/** @type {(name: string) => void} */
function askForLogin(name) {
  const form = /** @type {HTMLFormElement} */ (one("#login"));
  if (!form.hidden) return;
  form.hidden = false;
  one("[name=name]", form).setAttribute("value", name);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const fields = [...new FormData(form)].map(([key, value]) => [key, String(value).trim()]);
    location.hash = new URLSearchParams(fields).toString();
  });
}

class Player {
  /** @type {HTMLElement} */
  #page;
  #login;
  #sitting;
  #line;
  #hand;
  #nonce = newSecret();
  /** What has happened to the connection is dealt with in order, though some of it is held back. */
  #news = Promise.resolve();

  /**
   * @param {HTMLElement} page
   * @param {Login} login
   */
  constructor(page, login) {
    this.#page = page;
    this.#login = login;
    this.#sitting = newSitting(rememberedGame(login));
    this.#hand = new Hand(one(".board", page), (action) => this.#move(action));
    this.#line = new Line(page.dataset.socket ?? "", {
      hello: () => this.#hello(),
      receive: (message) => this.#inOrder(() => this.#receive(message)),
      lose: () => this.#inOrder(() => this.#loseLine()),
    });

    onClick("#start", () => (this.#sitting.offer ? this.#accept() : this.#connect()));
    onClick("#rematch", () => this.#rematch());
    onClick("#return", () => this.#connect());
    onClick("#resign", () => this.#askToResign(true));
    onClick("#play-on", () => this.#askToResign(false));
    onClick("#resign-really", () => this.#line.send({ type: "resign", game: this.#sitting.game?.id }));

    // Where logging in starts a game, that waits for the person's word, except for a first casual one.
    const game = this.#sitting.game;
    const goesOn = game ? !game.end : this.#is("casual");
    if (goesOn || !this.#is("endless")) this.#connect();
    else this.#show();
  }

  /** @param {"casual" | "endless"} kind */
  #is(kind) {
    return kind in this.#page.dataset;
  }

  #hello() {
    const { game } = this.#sitting;
    const { tournament, opponent } = this.#page.dataset;
    const open = game && !game.end ? [game.id] : [];
    const wishes = this.#is("endless") ? { opponent, stop_after: game?.end ? 0 : 1 } : {};
    return { type: "hello", protocol: 1, ...this.#login, tournament, legal: true, features: ["start"], open, ...wishes };
  }

  #connect() {
    this.#sitting.line = "connecting";
    this.#line.open();
    this.#show();
  }

  #rematch() {
    this.#line.close();
    this.#inOrder(() => {
      this.#sitting.game = null;
      this.#connect();
    });
  }

  /** @param {() => void | Promise<void>} step */
  #inOrder(step) {
    this.#news = this.#news.then(step);
  }

  /** @param {any} message */
  async #receive(message) {
    if (message.type === "ping") return;
    const sitting = this.#sitting;
    takeMessage(sitting, message);
    if (sitting.line === "refused" && this.#login.name) askForLogin(this.#login.name);

    if (message.type === "game_start") {
      const isUnderWay = message.game === sitting.game?.id || message.plies.length > (message.opening_plies ?? 0);
      if (isUnderWay || this.#is("endless")) this.#accept();
    }
    this.#show();

    const isOwnPly = message.type === "moved" && message.ply % 2 === (sitting.game?.seat === "first" ? 1 : 0);
    if (isOwnPly && this.#is("casual")) await new Promise((resolve) => setTimeout(resolve, OWN_PLY_MS));
  }

  #loseLine() {
    // The reason for a refusal says more than the closing that follows it.
    if (this.#sitting.line !== "busy") this.#sitting.line = "lost";
    this.#sitting.legal = [];
    this.#sitting.offer = null;
    this.#show();
  }

  #accept() {
    const hadFocus = document.activeElement === one("#start");
    takeOffer(this.#sitting);
    this.#line.send({ type: "ready", game: this.#sitting.game?.id, nonce: this.#nonce });
    this.#nonce = newSecret();
    this.#show();
    if (hadFocus) one(".cell[tabindex='0']", this.#page).focus();
  }

  /** @param {string} action */
  #move(action) {
    const { game } = this.#sitting;
    if (!game) return;
    this.#line.send({ type: "move", game: game.id, ply: game.plies.length + 1, move: action });
    this.#sitting.legal = [];
    this.#show();
  }

  /** @param {boolean} isResigning */
  #askToResign(isResigning) {
    this.#sitting.isResigning = isResigning;
    this.#show();
    one(isResigning ? "#play-on" : "#resign").focus();
  }

  #show() {
    const { game, legal } = this.#sitting;
    withStorage(() => sessionStorage.setItem(LAST_GAME, JSON.stringify({ token: this.#login.token, game })));
    showSitting(this.#sitting, this.#login.name);
    this.#hand.offer(legal);
  }
}

/** @type {(page: HTMLElement) => Player | void} */
export function startPlaying(page) {
  if ("opponent" in page.dataset) return new Player(page, visitorLogin());

  const login = loginInLink();
  // A link to the page that is open already changes only what follows its `#`.
  addEventListener("hashchange", () => {
    if (loginInLink().token) location.reload();
  });
  if (login.token) return new Player(page, login);
  page.hidden = true;
  askForLogin(login.name);
}
