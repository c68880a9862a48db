// A person's connection to the referee. It logs in again by itself, until it is told not to.

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 2000;
/** The server writes at least every 5 seconds. A phone that changes its network gets no other sign. */
const LONGEST_SILENCE_MS = 12_000;

/**
 * @typedef {object} Caller
 * @property {() => object} hello Makes the message for each login.
 * @property {(message: any) => void} receive
 * @property {() => void} lose Called whenever the connection is lost, or cannot be made.
 */

export class Line {
  /** @type {WebSocket | null} */
  #socket = null;
  #timer = 0;
  #retryMs = FIRST_RETRY_MS;
  #address;
  #caller;

  /**
   * @param {string} path
   * @param {Caller} caller
   */
  constructor(path, caller) {
    this.#address = new URL(path, location.href).href.replace(/^http/, "ws");
    this.#caller = caller;
  }

  open() {
    this.close();
    const socket = new WebSocket(this.#address);
    this.#socket = socket;
    this.#watchSilence();

    socket.addEventListener("open", () => this.send(this.#caller.hello()));
    socket.addEventListener("message", (event) => {
      if (socket === this.#socket) this.#receive(JSON.parse(event.data));
    });
    socket.addEventListener("close", () => {
      if (socket === this.#socket) this.#retry();
    });
  }

  close() {
    clearTimeout(this.#timer);
    this.#socket?.close();
    this.#socket = null;
  }

  /** @param {object} message */
  send(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** @param {any} message */
  #receive(message) {
    this.#watchSilence();
    if (message.type === "welcome") this.#retryMs = FIRST_RETRY_MS;
    if (message.type === "tournament_end" || message.retry === false) this.close();
    this.#caller.receive(message);
  }

  #watchSilence() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#retry(), LONGEST_SILENCE_MS);
  }

  #retry() {
    this.close();
    this.#timer = setTimeout(() => this.open(), this.#retryMs);
    this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    this.#caller.lose();
  }
}
