// Turns clicks, drags, touches and keys on a board into actions. It knows no rules: the server lists
// the legal actions with each turn.

import { placeOf } from "./course.js";
import { all, one } from "./dom.js";

/** A pointer that has moved less than this, in pixels, has clicked and not dragged. */
const LEAST_DRAG = 8;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const FILES = "abcd";

/** @type {(target: EventTarget | null) => string | null} */
const squareOf = (target) => (target instanceof Element ? target.closest(".cell")?.getAttribute("data-square") : null) ?? null;

/** @type {(square: string, key: string) => string | null} */
function squareAfterKey(square, key) {
  if (/^[a-d]$/i.test(key)) return key.toLowerCase() + square[1];
  if (/^[1-8]$/.test(key)) return square[0] + key;
  if (!(key in ARROWS)) return null;

  const [right, up] = ARROWS[key];
  const file = FILES[FILES.indexOf(square[0]) + right] ?? square[0];
  return file + Math.min(8, Math.max(1, Number(square[1]) + up));
}

export class Hand {
  /** @type {string[]} */
  #legal = [];
  /** The square of the piece that has been picked up. @type {string | null} */
  #held = null;
  /** @type {{from: string, x: number, y: number, hasMoved: boolean} | null} */
  #drag = null;
  /** A browser may report a click when a drag ends, and that is no second action. */
  #hasJustDropped = false;
  /** The square that the keys act on. */
  #cursor = "b4";
  #cells;
  #play;

  /**
   * @param {HTMLElement} board
   * @param {(action: string) => void} play
   */
  constructor(board, play) {
    this.#cells = all(".cell", board);
    this.#play = play;
    this.#draw();

    board.addEventListener("click", (event) => this.#click(squareOf(event.target)));
    board.addEventListener("focusin", (event) => this.#point(squareOf(event.target) ?? this.#cursor));
    board.addEventListener("pointerdown", (event) => this.#press(event));
    document.addEventListener("pointermove", (event) => this.#carry(event));
    document.addEventListener("pointerup", (event) => this.#drop(event));
    document.addEventListener("pointercancel", () => this.#endDrag());
    document.addEventListener("keydown", (event) => this.#type(event));
  }

  /** @param {string[]} legal */
  offer(legal) {
    if (legal.join() === this.#legal.join()) return;
    this.#legal = legal;
    this.#held = null;
    this.#endDrag();
    this.#draw();
  }

  /** @param {string} square */
  #cellOf(square) {
    return this.#cells[placeOf(square)];
  }

  /** @param {string} square */
  #canMove(square) {
    return this.#legal.some((action) => action.startsWith(`${square}-`));
  }

  /** @param {string | null} square */
  #click(square) {
    if (!square || this.#hasJustDropped) return;
    // With a piece in hand, a click on a face-down one is more likely a slip than a flip.
    const action = this.#held ? `${this.#held}-${square}` : square;
    if (this.#legal.includes(action)) return this.#play(action);
    this.#held = square !== this.#held && this.#canMove(square) ? square : null;
    this.#draw();
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.#hasJustDropped = false;
    const from = squareOf(event.target);
    if (from && event.button === 0 && event.isPrimary && this.#canMove(from)) {
      this.#drag = { from, x: event.clientX, y: event.clientY, hasMoved: false };
    }
  }

  /** @param {PointerEvent} event */
  #carry(event) {
    const drag = this.#drag;
    if (!drag) return;
    const [right, down] = [event.clientX - drag.x, event.clientY - drag.y];
    drag.hasMoved ||= Math.hypot(right, down) >= LEAST_DRAG;
    if (!drag.hasMoved) return;

    this.#held = drag.from;
    one(".piece", this.#cellOf(drag.from)).style.translate = `${right}px ${down}px`;
    this.#draw();
  }

  /** @param {PointerEvent} event */
  #drop(event) {
    const drag = this.#drag;
    this.#endDrag();
    if (!drag?.hasMoved) return;

    this.#hasJustDropped = true;
    const action = `${drag.from}-${squareOf(document.elementFromPoint(event.clientX, event.clientY))}`;
    if (this.#legal.includes(action)) this.#play(action);
  }

  #endDrag() {
    if (this.#drag) one(".piece", this.#cellOf(this.#drag.from)).style.translate = "";
    this.#drag = null;
  }

  /** @param {KeyboardEvent} event */
  #type(event) {
    this.#hasJustDropped = false;
    const isForOthers = event.target instanceof Element && event.target.matches("input, #moves");
    if (isForOthers || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") {
      this.#held = null;
      return this.#draw();
    }

    const square = squareAfterKey(this.#cursor, event.key);
    if (!square) return;
    event.preventDefault();
    this.#cellOf(square).focus();
  }

  /** @param {string} square */
  #point(square) {
    this.#cursor = square;
    this.#draw();
  }

  #draw() {
    for (const cell of this.#cells) {
      const square = cell.dataset.square ?? "";
      cell.classList.toggle("flippable", this.#legal.includes(square));
      cell.classList.toggle("movable", this.#canMove(square));
      cell.classList.toggle("target", this.#legal.includes(`${this.#held}-${square}`));
      cell.setAttribute("aria-pressed", String(square === this.#held));
      cell.tabIndex = square === this.#cursor ? 0 : -1;
    }
  }
}
