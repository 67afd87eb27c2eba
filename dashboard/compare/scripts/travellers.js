// The words of one map as SVG. Each glides from wherever it is to wherever it is sent.

import { prefersStillness, set, svg } from "./dom.js"
import { SHAPES } from "./shapes.js"

/**
 * @typedef {object} Destination
 * @property {string} word
 * @property {string} label
 * @property {number} x
 * @property {number} y
 * @property {number} radius
 * @property {string} color
 * @property {string} shape
 * @property {string} meaning What the colour and the shape say.
 * @property {"followed" | "plain" | "faint"} emphasis
 * @property {import("./labels.js").Placement | null} placement
 */

/** Seconds in which about two thirds of the way are covered. */
const EASES = { usual: 0.07, held: 0.07, playing: 0.14, "at once": 0 }
const ARRIVED = 0.05

/** @param {(word: string) => void} onPick */
export function createTravellers(onPick) {
  const trails = svg("g", { "stroke-width": 2, "stroke-linecap": "round", opacity: 0.3 })
  const words = svg("g", { "text-anchor": "middle" })
  const root = svg("g", {}, trails, words)
  /** @type {Map<string, ReturnType<typeof createTraveller>>} */
  const present = new Map()
  let lastTime = 0
  let isMoving = false
  let ease = 0

  /** @param {number} time */
  function step(time) {
    const share = prefersStillness() || !ease ? 1 : 1 - Math.exp((lastTime - time) / 1000 / ease)
    lastTime = time
    isMoving = false
    for (const [word, traveller] of present) {
      if (traveller.advance(Math.max(share, 0))) isMoving = true
      else if (traveller.isGone()) present.delete(word)
    }
    set(root, { "data-moving": isMoving })
    if (isMoving) requestAnimationFrame(step)
  }

  /**
   * @param {Destination[]} destinations Words that are not among them fade away.
   * @param {keyof EASES} pace
   */
  function sendTo(destinations, pace) {
    ease = EASES[pace]
    for (const traveller of present.values()) traveller.leave()
    for (const destination of destinations) {
      const traveller = present.get(destination.word) ?? createTraveller(destination, onPick)
      if (!present.has(destination.word)) words.append(traveller.root)
      present.set(destination.word, traveller)
      traveller.sendTo(destination)
    }
    if (isMoving) return
    lastTime = performance.now() - 16
    step(performance.now())
  }

  /** @param {boolean} isOn Whether each word draws a line from where it is now. */
  function leaveTrails(isOn) {
    trails.replaceChildren(...(isOn ? [...present.values()].map((each) => each.startTrail()) : []))
  }
  return { root, sendTo, leaveTrails }
}

/**
 * @param {Destination} first
 * @param {(word: string) => void} onPick
 */
function createTraveller(first, onPick) {
  const leader = svg("line", {
    stroke: "currentColor",
    "stroke-width": 0.7,
    "stroke-opacity": 0.55,
  })
  const dot = svg("path")
  const text = svg("text", { fill: "currentColor", dy: "0.34em" }, first.label)
  const root = svg(
    "g",
    { "data-word": first.word },
    svg("title", {}, first.word),
    leader,
    dot,
    text,
  )
  const trail = svg("line")
  root.onclick = () => onPick(first.word)
  const { dx = 0, dy = 0 } = first.placement ?? {}
  let goal = [first.x, first.y, dx, dy, 0]
  let now = goal

  /** @param {Destination} to */
  function sendTo({ x, y, radius, color, shape, emphasis, placement }) {
    const strength = emphasis === "faint" ? 0.5 : 1
    goal = [x, y, placement?.dx ?? now[2], placement?.dy ?? now[3], 10 * strength]
    set(dot, { d: SHAPES[shape], fill: color, transform: `scale(${radius})` })
    set(text, {
      display: placement ? null : "none",
      "font-weight": emphasis === "followed" ? 700 : null,
    })
    set(leader, { x2: placement?.leader?.[0] ?? 0, y2: placement?.leader?.[1] ?? 0 })
    set(trail, { stroke: color })
    set(root, { "data-leaving": null })
  }

  function leave() {
    goal = [...goal.slice(0, 4), 0]
    set(root, { "data-leaving": true })
  }

  /**
   * Returns whether there is further to go.
   * @param {number} share
   */
  function advance(share) {
    const isFar = share < 1 && goal.some((value, index) => Math.abs(value - now[index]) > ARRIVED)
    now = isFar ? now.map((value, index) => value + share * (goal[index] - value)) : goal
    const [x, y, dx, dy, tenths] = now.map((value) => Number(value.toFixed(2)))
    set(root, { transform: `translate(${x} ${y})`, "fill-opacity": tenths / 10 })
    set(text, { x: dx, y: dy })
    set(trail, { x2: x, y2: y })
    if (!isFar && !tenths) for (const node of [root, trail]) node.remove()
    return isFar
  }

  const startTrail = () => set(trail, { x1: now[0], y1: now[1], x2: now[0], y2: now[1] })
  return { root, sendTo, leave, advance, startTrail, isGone: () => goal[4] === 0 }
}
