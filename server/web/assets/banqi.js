// A plain script and no module, so that published pages work from a disk.
"use strict";

/**
 * A game after some ply. The event stream and the replay page give the same fields.
 * @typedef {object} Moment
 * @property {number} [id]
 * @property {number} plies
 * @property {string | null} move
 * @property {string} position
 * @property {number} quiet_plies
 * @property {{first_ms: number | null, second_ms: number | null}} clock
 * @property {string | null} [on_turn]
 * @property {string | null} [remark]
 * @property {Record<string, string | number> | null} [info]
 *
 * @typedef {{paused: boolean, tournament: object | null, games: Moment[]}} Snapshot
 */

const FULL_SET = "KGGMMRRNNCCPPPPPkggmmrrnnccppppp";
const AUTOPLAY_MS = 700;
/** The server derives a table at most this often. */
const TABLE_MS = 600;
const RETRY_MS = 3000;
/** Only a file's first game is shown, so only its start is sent. The server takes 2 MiB. */
const MOST_UPLOADED_BYTES = 1_000_000;

/** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
const all = (selector, root = document) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
/** @type {(selector: string, root?: ParentNode) => HTMLElement} */
const one = (selector, root) => all(selector, root)[0];

/** The clocks that run, with the moments at which they reach zero. @type {Map<HTMLElement, number>} */
const running = new Map();

/** @type {(element: HTMLElement, ms: number) => void} */
function showTime(element, ms) {
  const seconds = Math.max(0, ms) / 1000;
  const whole = `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
  element.textContent = seconds < 10 ? `${whole}.${Math.floor((seconds % 1) * 10)}` : whole;
}

/** @type {(table: HTMLElement, moment: Moment, isRunning: boolean) => void} */
function showTable(table, moment, isRunning) {
  const [ranks, side] = moment.position.split(" ");
  const letters = ranks.replaceAll("/", "").replace(/\d/g, (run) => "-".repeat(Number(run)));
  all(".cell", table).forEach((cell, place) => {
    one(".piece", cell).dataset.piece = letters[place];
    cell.classList.toggle("last", (moment.move ?? "").includes(cell.dataset.square ?? "?"));
  });
  [moment.clock.first_ms, moment.clock.second_ms].forEach((ms, place) => {
    const seat = one(`[data-seat=${place ? "second" : "first"}]`, table);
    const clock = one(".clock", seat);
    const isOnTurn = moment.plies % 2 === place;
    if (moment.plies > 0) one(".piece", seat).dataset.piece = (side === "r") === isOnTurn ? "K" : "k";
    seat.classList.toggle("on-turn", isOnTurn && ms !== null);
    running.delete(clock);
    if (ms === null) clock.textContent = "";
    else showTime(clock, ms);
    if (ms !== null && isRunning && moment.on_turn === seat.dataset.seat) running.set(clock, performance.now() + ms);
  });
}

/** @type {(moment: Moment) => void} */
function showPanel(moment) {
  const [ranks, , listed] = moment.position.split(" ");
  const pool = (listed ?? "").replace("-", "");
  for (const row of all("#pool > div")) {
    const count = [...pool].filter((letter) => letter === row.dataset.letter).length;
    row.classList.toggle("none", count === 0);
    one(".odds", row).textContent = count ? `× ${count} · ${Math.round((100 * count) / pool.length)}%` : "";
  }
  const captured = [...(ranks + pool)].reduce((left, letter) => left.replace(letter, ""), FULL_SET);
  const piece = (/** @type {string} */ letter) => {
    const element = Object.assign(document.createElement("span"), { className: "piece" });
    element.dataset.piece = letter;
    return element;
  };
  one("#captured").replaceChildren(...[...captured].map(piece));
  one("#quiet").textContent = String(moment.quiet_plies);
  one("#quiet-bar")?.setAttribute("value", String(moment.quiet_plies));
  const fact = (/** @type {[string, string | number]} */ [name, value]) =>
    name === "comment" ? value : `${name.replace("_", " ")} ${name === "win_rate" ? `${Math.round(100 * Number(value))}%` : value}`;
  one("#remark").textContent = moment.remark ?? "";
  one("#info").textContent = Object.entries(moment.info ?? {}).map(fact).join(" · ");
}

/** @type {(address: string | undefined, onSnapshot: (snapshot: Snapshot) => void) => void} */
function follow(address, onSnapshot) {
  if (!address) return;
  const events = new EventSource(address);
  events.addEventListener("message", (event) => {
    /** @type {Snapshot} */
    const snapshot = JSON.parse(event.data);
    one("#offline").hidden = true;
    one("#paused").hidden = !snapshot.paused;
    onSnapshot(snapshot);
  });
  events.addEventListener("error", () => {
    one("#offline").hidden = false;
    running.clear();
    // After an error reply a browser does not try again by itself.
    if (events.readyState === EventSource.CLOSED) setTimeout(follow, RETRY_MS, address, onSnapshot);
  });
}

/** @type {(moment: Moment) => void} */
function listMove({ plies, move }) {
  const moves = one("#moves");
  if (one(`[data-ply="${plies}"]`)) return;
  const link = Object.assign(document.createElement("a"), { href: `#${plies}`, textContent: move });
  link.dataset.ply = String(plies);
  const number = Math.ceil(plies / 2);
  const last = /** @type {HTMLLIElement | null} */ (moves.lastElementChild);
  if (last && (last.value || moves.children.length) === number) last.append(link);
  else moves.appendChild(Object.assign(document.createElement("li"), { value: number })).append(link);
}

/** @type {(replay: HTMLElement) => void} */
function startReplay(replay) {
  /** It has gaps if plies came faster than snapshots. @type {Moment[]} */
  const moments = JSON.parse(replay.dataset.moments ?? "[]");
  const slider = /** @type {HTMLInputElement} */ (one("#slider"));
  let ply = moments.length - 1;
  let autoplayTimer = 0;
  let addressTimer = 0;
  let isRunning = false;

  const show = (/** @type {number} */ wanted) => {
    const direction = wanted < ply ? -1 : 1;
    ply = Math.max(0, Math.min(moments.length - 1, wanted));
    while (!moments[ply]) ply += direction;
    showTable(one(".table", replay), moments[ply], isRunning && ply === moments.length - 1);
    showPanel(moments[ply]);
    slider.max = String(moments.length - 1);
    slider.value = String(ply);
    one("#cursor")?.setAttribute("d", `M${ply} 0V100`);
    one("#moves [aria-current]")?.removeAttribute("aria-current");
    const list = one("#moves");
    const current = one(`[data-ply="${ply}"]`);
    current?.setAttribute("aria-current", "true");
    list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
  };
  const go = (/** @type {number} */ wanted) => {
    show(wanted);
    // Browsers refuse to change the address as fast as a held key repeats.
    clearTimeout(addressTimer);
    addressTimer = window.setTimeout(() => history.replaceState(null, "", `#${ply}`), 200);
  };
  const toggleAutoplay = () => {
    if (autoplayTimer) {
      clearInterval(autoplayTimer);
      autoplayTimer = 0;
    } else {
      if (ply === moments.length - 1) go(0);
      autoplayTimer = window.setInterval(() => (ply < moments.length - 1 ? go(ply + 1) : toggleAutoplay()), AUTOPLAY_MS);
    }
    one("#play").setAttribute("aria-pressed", String(autoplayTimer !== 0));
  };

  /** Each button, with its key. @type {[string, string, () => void][]} */
  const controls = [
    ["#first", "Home", () => go(0)],
    ["#back", "ArrowLeft", () => go(ply - 1)],
    ["#play", "p", toggleAutoplay],
    ["#on", "ArrowRight", () => go(ply + 1)],
    ["#last", "End", () => go(moments.length)],
  ];
  for (const [button, key, act] of controls) {
    one(button).addEventListener("click", act);
    addEventListener("keydown", (event) => {
      if (event.key !== key || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      act();
    });
  }
  slider.addEventListener("input", () => go(Number(slider.value)));
  one("#graph")?.addEventListener("click", (event) => {
    const { left, width } = one("#graph").getBoundingClientRect();
    go(Math.round(((event.clientX - left) / width) * (moments.length - 1)));
  });
  const showLinked = () => show(/^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) : moments.length);
  addEventListener("hashchange", showLinked);
  showLinked();

  follow(replay.dataset.events, ({ paused, games: [game] }) => {
    const isAtTheEnd = ply === moments.length - 1;
    if (!game) {
      if (isAtTheEnd) history.replaceState(null, "", location.pathname);
      return location.reload();
    }
    moments[game.plies] = game;
    isRunning = !paused;
    if (game.plies > 0) listMove(game);
    show(isAtTheEnd ? moments.length : ply);
  });
}

/** @type {(tournament: HTMLElement) => void} */
function startTournament(tournament) {
  let shown = "";
  let isWaiting = false;
  let repaint = () => {};

  const reload = async () => {
    isWaiting = false;
    const response = await fetch(location.href).catch(() => null);
    const fresh = response?.ok && one("#tournament", new DOMParser().parseFromString(await response.text(), "text/html"));
    if (!fresh) return;
    // Replacing the same content would only lose the keyboard's focus.
    const summary = (/** @type {HTMLElement} */ root) =>
      all("#state, #standings, .rounds", root).map((part) => part.outerHTML).join() + all("[data-game]", root).map((table) => table.dataset.game);
    if (summary(fresh) === summary(tournament)) return;
    running.clear();
    tournament.replaceChildren(...fresh.childNodes);
    repaint();
  };
  follow(tournament.dataset.events, ({ paused, tournament: progress, games }) => {
    repaint = () => {
      for (const game of games) all(`[data-game="${game.id}"]`).forEach((table) => showTable(table, game, !paused));
    };
    repaint();
    const now = JSON.stringify([paused, progress, games.map((game) => game.id)]);
    if (now !== shown && !isWaiting) {
      shown = now;
      isWaiting = true;
      setTimeout(reload, TABLE_MS);
    }
  });
}

/** @type {(form: HTMLElement) => void} */
function startUploading(form) {
  const input = /** @type {HTMLInputElement} */ (one("input", form));
  const upload = (/** @type {File | undefined} */ file) => {
    if (!file) return;
    const chosen = new DataTransfer();
    chosen.items.add(new File([file.slice(0, MOST_UPLOADED_BYTES)], file.name));
    input.files = chosen.files;
    // The server would show pasted text rather than the file.
    /** @type {HTMLTextAreaElement} */ (one("textarea", form)).value = "";
    /** @type {HTMLFormElement} */ (form).submit();
  };

  input.addEventListener("change", () => upload(input.files?.[0]));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    upload(event.dataTransfer?.files[0]);
  });
}

function startSwitches() {
  const root = document.documentElement;
  root.className = localStorage.getItem("banqi-look") ?? "";
  const remember = () => localStorage.setItem("banqi-look", root.className);
  one("#letters").addEventListener("click", () => {
    root.classList.toggle("letters");
    remember();
  });
  one("#theme").addEventListener("click", () => {
    const isDark = root.matches(".dark") || (!root.matches(".light") && matchMedia("(prefers-color-scheme: dark)").matches);
    root.classList.toggle("dark", !isDark);
    root.classList.toggle("light", isDark);
    remember();
  });
}

all("#replay").forEach(startReplay);
all("#tournament").forEach(startTournament);
all("#paste").forEach(startUploading);
startSwitches();
setInterval(() => running.forEach((zero, clock) => showTime(clock, zero - performance.now())), 100);
