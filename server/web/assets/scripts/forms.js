// The forms: suggesting names, asking for commentary, and giving a record to look at.

import { find, one } from "./dom.js";
import { load } from "./page.js";

/** @type {(form: HTMLElement) => void} */
export function startFilters(form) {
  // A page that comes back from the cache must not keep a choice that was sent to another page.
  addEventListener("pageshow", (event) => {
    if (event.persisted) /** @type {HTMLFormElement} */ (form).reset();
  });

  const fill = async () => {
    const response = await fetch(form.dataset.names ?? "").catch(() => null);
    if (!response?.ok) return;
    /** @type {Record<string, string[]>} */
    const names = await response.json();
    for (const kind of ["tournaments", "players"]) {
      one(`#${kind}`).replaceChildren(...names[kind].map((name) => new Option("", name)));
    }
  };
  form.addEventListener("focusin", () => void fill(), { once: true });
}

/** Asks for commentary without leaving the page. */
export function startAsking() {
  addEventListener("submit", (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (form.id !== "ask") return;
    event.preventDefault();
    const fields = /** @type {string[][]} */ ([...new FormData(form)]);
    history.replaceState(null, "", `?${new URLSearchParams(fields)}${location.hash}`);
    void load(location.href);
  });
}

/** The answer to an upload takes the address under which it can be had again. */
export function takeOwnAddress() {
  const query = find("#address")?.dataset.query;
  if (query && !new URLSearchParams(location.search).has("upload")) {
    history.replaceState(null, "", `?${query}&lang=${document.documentElement.lang}${location.hash}`);
  }
}

/** @type {(element: HTMLElement) => void} */
export function startUploading(element) {
  const form = /** @type {HTMLFormElement} */ (element);
  const input = /** @type {HTMLInputElement} */ (one("input[type=file]", form));
  const text = /** @type {HTMLTextAreaElement} */ (one("textarea", form));

  const upload = () => {
    const file = input.files?.[0];
    if (!file) return;
    const isTooLarge = file.size > Number(form.dataset.largest);
    one("#too-large").hidden = !isTooLarge;
    if (isTooLarge) {
      input.value = "";
    } else {
      // The server would show pasted text rather than the file.
      text.value = "";
      form.submit();
    }
  };
  input.addEventListener("change", upload);
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    const chosen = new DataTransfer();
    chosen.items.add(event.dataTransfer.files[0]);
    input.files = chosen.files;
    upload();
  });
}
