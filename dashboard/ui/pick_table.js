// A table whose rows can be picked with the mouse or the keyboard.

/**
 * @typedef {object} Component
 * @property {{columns: string[], rows: string[][], numeric: boolean[], height: number | null}} data
 * @property {ShadowRoot} parentElement
 * @property {(name: string, value: unknown) => void} setTriggerValue
 */

/** @type {Record<string, number>} */
const STEPS = { ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity }

/** @type {WeakMap<ShadowRoot, string>} */
const shown = new WeakMap()

/**
 * @param {"th" | "td"} tag
 * @param {string[]} texts
 * @param {boolean[]} numeric
 */
function line(tag, texts, numeric) {
  const row = document.createElement("tr")
  texts.forEach((text, column) => {
    const cell = row.appendChild(document.createElement(tag))
    cell.textContent = text
    cell.className = numeric[column] ? "number" : text.includes(" ") ? "phrase" : ""
  })
  return row
}

/**
 * One row at a time is a stop for Tab, so a long table is passed with one key.
 * @param {HTMLTableSectionElement} body
 * @param {number} index
 */
function makeStop(body, index) {
  for (const row of body.rows) row.tabIndex = row.sectionRowIndex === index ? 0 : -1
}

/**
 * The first press sorts words from A and numbers from the largest. The next turns that round.
 * @param {HTMLTableCellElement} heading
 * @param {HTMLTableSectionElement} body
 */
function sortBy(heading, body) {
  const isNumber = heading.className === "number"
  const isFalling = heading.ariaSort ? heading.ariaSort === "ascending" : isNumber
  for (const other of heading.parentElement?.children ?? []) other.ariaSort = null
  heading.ariaSort = isFalling ? "descending" : "ascending"
  const text = (/** @type {HTMLTableRowElement} */ row) =>
    row.cells[heading.cellIndex].textContent ?? ""
  const size = (/** @type {string} */ shown) => parseFloat(shown.replaceAll(",", ""))
  const rows = [...body.rows].sort((one, other) => {
    const [a, b] = [text(one), text(other)]
    if (!a || !b) return Number(!a) - Number(!b)
    return (isNumber ? size(a) - size(b) : a.localeCompare(b)) * (isFalling ? -1 : 1)
  })
  body.append(...rows)
  makeStop(body, 0)
}

/** @param {Event} event */
const rowOf = ({ target }) => (target instanceof Element ? target.closest("tr") : null)

/** @param {Component} component */
export default function ({ data, parentElement, setTriggerValue }) {
  const [frame, head, body] = /** @type {HTMLTableSectionElement[]} */ (
    [".frame", "thead", "tbody"].map((part) => parentElement.querySelector(part))
  )
  const pick = (/** @type {Event} */ event) => {
    const row = rowOf(event)
    if (row) setTriggerValue("picked", Number(row.dataset.index))
  }
  body.onclick = pick
  body.onkeydown = (event) => {
    if (event.key === "Enter" || event.key === " ") pick(event)
    else if (event.key in STEPS) {
      const wanted = (rowOf(event)?.sectionRowIndex ?? 0) + STEPS[event.key]
      const index = Math.max(0, Math.min(body.rows.length - 1, wanted))
      makeStop(body, index)
      body.rows[index].focus()
    } else return
    event.preventDefault()
  }

  const content = JSON.stringify(data)
  if (shown.get(parentElement) === content) return
  shown.set(parentElement, content)
  const hadFocus = body.contains(parentElement.activeElement)
  frame.style.maxHeight = data.height ? `${data.height}px` : ""
  head.replaceChildren(line("th", data.columns, data.numeric))
  body.replaceChildren(...data.rows.map((texts) => line("td", texts, data.numeric)))
  for (const row of body.rows) row.dataset.index = String(row.sectionRowIndex)
  for (const heading of head.rows[0].cells) {
    const button = document.createElement("button")
    button.append(...heading.childNodes)
    button.onclick = () => sortBy(heading, body)
    heading.append(button)
  }
  frame.scrollTop = 0
  makeStop(body, 0)
  if (hadFocus) body.rows[0]?.focus({ preventScroll: true })
}
