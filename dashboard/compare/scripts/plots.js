// Curves as they are saved: side by side, and with the axes for which a slider has no room.

/** @import { Key } from "../../ui/scripts/picture.js" */
import { svg } from "./dom.js"
import { SHAPES } from "./shapes.js"

/**
 * @typedef {object} Plot
 * @property {string} across What the horizontal axis is.
 * @property {string} up
 * @property {string[]} stops Evenly spaced, as on a slider.
 * @property {(number[] | null | undefined)[]} intervals Low, value and high at each stop.
 * @property {number[]} range
 * @property {number} thumb The place of the stop on show.
 */

const [WIDTH, HEIGHT, LEFT, TOP, RIGHT, BOTTOM] = [340, 230, 52, 22, 14, 40]
const COLUMNS = 2
const MOST_TICKS = 5

/**
 * @param {Plot[]} plots
 * @param {string} color
 */
export function plotted(plots, color) {
  const content = plots.map((plot, index) => {
    const at = `${WIDTH * (index % COLUMNS)} ${HEIGHT * Math.floor(index / COLUMNS)}`
    const style = { "font-size": 11, fill: "currentColor" }
    return svg("g", { ...style, transform: `translate(${at})` }, ...drawn(plot, color))
  })
  const pale = `${color}44`
  /** @type {Key[]} */
  const keys = [
    { name: "a trained model", color, outline: SHAPES.circle },
    { name: "95% interval of the score", color: pale, outline: SHAPES.square },
    { name: "the one on show", color: "currentColor", outline: "M-.1-1.2h.2v2.4h-.2z" },
  ]
  const height = HEIGHT * Math.ceil(plots.length / COLUMNS)
  return { content, keys, width: WIDTH * Math.min(COLUMNS, plots.length), height }
}

/**
 * @param {Plot} plot
 * @param {string} color
 */
function drawn({ across, up, stops, intervals, range, thumb }, color) {
  const levels = roundLevels(range[0], range[1])
  const [lowest, highest] = [levels[0], levels[levels.length - 1]]
  const floor = HEIGHT - BOTTOM
  const x = (/** @type {number} */ place) =>
    LEFT + ((WIDTH - LEFT - RIGHT) * place) / (stops.length - 1 || 1)
  const y = (/** @type {number} */ value) =>
    floor - ((floor - TOP) * (value - lowest)) / (highest - lowest)
  const known = intervals.flatMap((each, place) =>
    each ? [each.map((value) => `${x(place).toFixed(1)} ${y(value).toFixed(1)}`)] : [],
  )
  const [lows, middles, highs] = [0, 1, 2].map((part) => known.map((each) => each[part]))
  const every = Math.ceil((stops.length - 1) / MOST_TICKS) || 1
  const rule = { stroke: "currentColor", "stroke-width": 0.6 }
  const line = { fill: "none", stroke: color, "stroke-linecap": "round" }
  const centred = { "text-anchor": "middle" }
  return [
    svg("text", { x: LEFT, y: TOP - 9, "font-weight": "bold" }, up),
    ...levels.flatMap((level) => [
      svg("path", { ...rule, opacity: 0.25, d: `M${LEFT} ${y(level)}H${WIDTH - RIGHT}` }),
      svg("text", { x: LEFT - 6, y: y(level) + 4, "text-anchor": "end" }, String(level)),
    ]),
    ...stops.flatMap((stop, place) =>
      place % every ? [] : svg("text", { ...centred, x: x(place), y: floor + 15 }, stop),
    ),
    svg("text", { ...centred, x: (LEFT + WIDTH - RIGHT) / 2, y: floor + 31 }, across),
    svg("path", { d: `M${[...highs, ...lows.reverse()].join("L")}`, fill: color, opacity: 0.2 }),
    svg("path", { ...line, d: `M${middles.join("L")}`, "stroke-width": 1.5 }),
    svg("path", { ...line, d: middles.map((at) => `M${at}h0`).join(""), "stroke-width": 5 }),
    svg("path", { ...rule, "stroke-width": 1, d: `M${x(thumb)} ${TOP}V${floor}` }),
  ]
}

/**
 * Round numbers that enclose a range.
 * @param {number} low
 * @param {number} high
 */
function roundLevels(low, high) {
  const rough = (high - low || 1) / MOST_TICKS
  const power = 10 ** Math.floor(Math.log10(rough))
  const step = power * ([1, 2, 5].find((each) => each * power >= rough) ?? 10)
  const first = Math.floor(low / step)
  const length = Math.max(2, Math.ceil(high / step) - first + 1)
  return Array.from({ length }, (_, index) => Number(((first + index) * step).toPrecision(6)))
}
