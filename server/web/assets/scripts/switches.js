// The switches at the top of each page.

import { find, one, onClick } from "./dom.js";
import { withStorage } from "./storage.js";

const LOOK = "banqi-look";
/** Text that has been pasted but not sent, on its way to the page in the other language. */
const DRAFT = "banqi-draft";

function startLook() {
  const root = document.documentElement;
  root.className = withStorage(() => localStorage.getItem(LOOK));
  const remember = () => withStorage(() => localStorage.setItem(LOOK, root.className));

  onClick("#letters", () => {
    root.classList.toggle("letters");
    remember();
  });
  onClick("#theme", () => {
    const isDark = root.matches(".dark") || (!root.matches(".light") && matchMedia("(prefers-color-scheme: dark)").matches);
    root.classList.toggle("dark", !isDark);
    root.classList.toggle("light", isDark);
    remember();
  });
}

function startLanguage() {
  const pasted = /** @type {HTMLTextAreaElement | null} */ (find("#paste textarea"));
  const draft = withStorage(() => sessionStorage.getItem(DRAFT));
  withStorage(() => sessionStorage.removeItem(DRAFT));
  if (pasted && draft) pasted.value = draft;

  // The link would replace what follows the `#`, where a person's token may be.
  onClick(".skip", () => one("#main").focus());
  onClick("#language, a[data-keeps-ply]", (link) => {
    if (pasted) withStorage(() => sessionStorage.setItem(DRAFT, pasted.value));
    location.href = /** @type {HTMLAnchorElement} */ (link).href + location.hash;
  });
}

export function startSwitches() {
  startLook();
  startLanguage();
}
