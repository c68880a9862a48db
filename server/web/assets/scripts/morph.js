// Makes a part of the page look like a newer one. Elements that stay are kept, and with them the
// focus, the scrolling and what has been typed.

/**
 * An element with an id or a `data-key` is the same element wherever it moves among its siblings.
 * @type {(node: Node) => string}
 */
function keyOf(node) {
  const own = node instanceof Element ? node.id || node.getAttribute("data-key") : "";
  return `${node.nodeName} ${own ?? ""}`;
}

/** @type {(element: Element, newer: Element) => void} */
function morphAttributes(element, newer) {
  for (const name of element.getAttributeNames()) {
    // Whether a section is unfolded is the user's choice.
    if (!newer.hasAttribute(name) && name !== "open") element.removeAttribute(name);
  }
  for (const { name, value } of newer.attributes) {
    if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  }
}

/** @type {(parent: Element, newer: Element) => void} */
function morphChildren(parent, newer) {
  /** The old children of each key, with the first of them last. @type {Map<string, ChildNode[]>} */
  const unused = new Map();
  for (let child = parent.lastChild; child; child = child.previousSibling) {
    const alike = unused.get(keyOf(child)) ?? [];
    alike.push(child);
    unused.set(keyOf(child), alike);
  }

  const children = Array.from(newer.childNodes, (newChild) => {
    const child = unused.get(keyOf(newChild))?.pop();
    if (child) morphNode(child, newChild);
    return child ?? newChild;
  });
  for (const child of [...unused.values()].flat()) child.remove();

  let place = parent.firstChild;
  for (const child of children) {
    if (child === place) place = place.nextSibling;
    else parent.insertBefore(child, place);
  }
}

/** @type {(node: Node, newer: Node) => void} */
function morphNode(node, newer) {
  if (node instanceof Element && newer instanceof Element) {
    morphAttributes(node, newer);
    // The children of such an element are the script's.
    if (!node.hasAttribute("data-keep")) morphChildren(node, newer);
  } else if (node.nodeValue !== newer.nodeValue) {
    node.nodeValue = newer.nodeValue;
  }
}

/** @type {(element: Element, newer: Element) => void} */
export function morph(element, newer) {
  const focused = document.activeElement;
  morphNode(element, newer);
  // An element loses the focus when it is moved.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
}
