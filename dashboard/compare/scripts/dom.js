// Making elements. Text only ever enters as a text node, so a word is never read as markup.

/** @typedef {Record<string, string | number | boolean | null>} Attributes */

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes `null` removes one.
 */
export function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null) node.removeAttribute(name)
    else if (node.getAttribute(name) !== String(value)) node.setAttribute(name, String(value))
  }
  return node
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  const node = set(document.createElement(tag), attributes)
  node.append(...children)
  return node
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  const node = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes)
  node.append(...children)
  return node
}

/**
 * Rewriting the same text would make a screen reader say it again.
 * @param {Element} node
 * @param {string} text
 */
export function write(node, text) {
  if (node.textContent !== text) node.textContent = text
}

/** A test of whether its arguments differ from those of the last call, to skip a redraw. */
export function changeDetector() {
  let last = ""
  return (/** @type {unknown[]} */ ...inputs) => last !== (last = JSON.stringify(inputs))
}

export function prefersStillness() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches
}
