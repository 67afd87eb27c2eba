// The followed word's nearest neighbours, marked against those of another model.

/** @import { Frame } from "./types.js" */
import { changeDetector, html, prefersStillness, set, write } from "./dom.js"
import { act } from "./store.js"

const SLIDE = { duration: 220, easing: "ease-out" }

export function createNeighbors() {
  const word = html("bdi")
  const heading = html("div", { class: "heading" }, html("span", {}, "Nearest to ", word))
  const seen = html("span", { class: "faint", title: "How often each occurs in the text" }, "seen")
  const list = html("ol")
  const footer = html("div", { class: "typical" })
  const root = html("div", { class: "neighbors" }, heading, list, footer)
  heading.append(seen)
  /** @type {Map<string, ReturnType<typeof createRow>>} */
  let rows = new Map()
  const isNew = changeDetector()

  /**
   * @param {Frame | undefined} frame
   * @param {Frame | undefined} reference
   * @param {boolean} isRushed Whether the next list comes too soon for rows to be read in motion.
   */
  function draw(frame, reference, isRushed) {
    const earlier = reference?.neighbors.map(([each]) => each) ?? []
    if (!isNew(frame?.word, frame?.neighbors, frame?.problem, earlier)) return
    const neighbors = frame?.neighbors ?? []
    const places = new Map([...rows].map(([each, row]) => [each, placeOf(row.root)]))
    rows = new Map(neighbors.map(([each]) => [each, rows.get(each) ?? createRow(each)]))
    neighbors.forEach(([each, count], rank) => {
      rows.get(each)?.draw(count, earlier.length ? earlier.indexOf(each) : rank, rank)
    })
    list.replaceChildren(...[...rows.values()].map((row) => row.root))
    heading.hidden = !frame
    seen.hidden = !frame?.typicalCount
    write(word, frame?.word ?? "")
    const typical = frame?.typicalCount && `Typically seen ${spelled(frame.typicalCount)} times`
    write(footer, frame?.problem || typical || "")
    set(footer, { role: frame?.problem ? "note" : null })
    if (isRushed || prefersStillness()) return
    for (const [each, row] of rows) slide(row.root, places.get(each))
  }
  return { root, draw }
}

/** @param {string} word */
function createRow(word) {
  const button = html(
    "button",
    { type: "button", title: `Follow “${word}”` },
    html("bdi", {}, word),
  )
  const mark = html("span", { class: "mark" })
  const count = html("span", { class: "count" })
  const root = html("li", {}, button, mark, count)
  button.onclick = () => act({ follow: word })

  /**
   * @param {number | null} times
   * @param {number} before Its place in the other model's list, or -1.
   * @param {number} now
   */
  function draw(times, before, now) {
    const steps = Math.abs(before - now)
    const kind = before < 0 ? "new" : before > now ? "up" : before < now ? "down" : "same"
    write(mark, { new: "new", up: `▲${steps}`, down: `▼${steps}`, same: "" }[kind])
    const isArrow = kind === "up" || kind === "down"
    set(mark, { role: isArrow ? "img" : null, "aria-label": isArrow ? `${kind} ${steps}` : null })
    set(root, { "data-mark": kind })
    write(count, times === null ? "" : spelled(times))
  }
  return { root, draw }
}

/** @param {number} count */
const spelled = (count) => count.toLocaleString("en")

/** @param {HTMLElement} row */
const placeOf = (row) => [row.offsetLeft, row.offsetTop]

/**
 * @param {HTMLElement} row
 * @param {number[] | undefined} from
 */
function slide(row, from) {
  const [x, y] = placeOf(row)
  if (!from) row.animate({ opacity: [0.3, 1] }, SLIDE)
  else if (from[0] !== x || from[1] !== y) {
    row.animate({ translate: [`${from[0] - x}px ${from[1] - y}px`, "0 0"] }, SLIDE)
  }
}
