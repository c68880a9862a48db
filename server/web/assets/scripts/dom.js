// Finding and making elements.

/** @type {(selector: string, root?: ParentNode) => HTMLElement[]} */
export const all = (selector, root = document) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @type {(selector: string, root?: ParentNode) => HTMLElement | null} */
export const find = (selector, root = document) => root.querySelector(selector);

/**
 * Finds an element that the page is known to have.
 * @type {(selector: string, root?: ParentNode) => HTMLElement}
 */
export const one = (selector, root = document) => /** @type {HTMLElement} */ (find(selector, root));

/**
 * Leaves an unchanged text alone, so that a selection stays and a screen reader does not repeat it.
 * @type {(element: HTMLElement, text: string) => void}
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Handles plain clicks on the elements that match, also on those that come later.
 * A click with a modifier key is left to the browser, which may open a new tab.
 * @type {(selector: string, handle: (element: HTMLElement, event: MouseEvent) => void) => void}
 */
export function onClick(selector, handle) {
  document.addEventListener("click", (event) => {
    const element = /** @type {Element} */ (event.target).closest(selector);
    if (!element || hasModifier(event)) return;
    event.preventDefault();
    handle(/** @type {HTMLElement} */ (element), event);
  });
}

/** @type {(event: MouseEvent | KeyboardEvent) => boolean} */
export const hasModifier = (event) => event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
