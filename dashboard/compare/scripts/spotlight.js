// The followed word on the map of all words, with a line to each of its true neighbours.

/** @import { Box } from "./labels.js" */
/** @import { Tag } from "./tags.js" */
/** @import { Frame } from "./types.js" */
import { outerSide, overlap, placeLabels, shortened, textWidth } from "./labels.js"
import { SHAPES } from "./shapes.js"

/**
 * @typedef {object} Stroke A path in pixels, which a canvas and an SVG draw alike.
 * @property {string} d
 * @property {number[]} at Its x, y and scale.
 * @property {string} fill
 * @property {string} stroke
 * @property {number} width
 */

const RADIUS = 3.6
const BESIDE = 11
const RIM = 7
const GOLDEN_ANGLE = 2.4

/**
 * @param {Frame | undefined} frame
 * @param {Float32Array} seen
 * @param {Box[]} obstacles
 * @param {import("./atlas.js").Room} room
 */
export function spotlight(frame, seen, obstacles, room) {
  const { width, height, font, ink, paper, color } = room
  /** @param {{x: number, y: number}} at */
  const isInView = ({ x, y }) => x >= 0 && y >= 0 && x <= width && y <= height
  const all = (frame?.hosts ?? []).map(([word, place, isOther], rank) => ({
    word,
    place: isOther ? -1 : place,
    isFollowed: word === frame?.word,
    x: seen[2 * place] + (isOther ? BESIDE * Math.cos(GOLDEN_ANGLE * rank) : 0),
    y: seen[2 * place + 1] + (isOther ? BESIDE * Math.sin(GOLDEN_ANGLE * rank) : 0),
  }))
  const centre = all[0]?.isFollowed ? all[0] : undefined
  // One that is out of sight is named where its line leaves the picture.
  const lit = all.flatMap((each) => {
    if (isInView(each)) return { ...each, isBeyond: false }
    return centre && isInView(centre)
      ? { ...each, ...atRim(centre, each, room, obstacles), isBeyond: true }
      : []
  })

  const dots = lit.map(({ x, y }) => ({ x, y, halfWidth: RADIUS, halfHeight: RADIUS }))
  const requests = lit.map(({ word, x, y, isFollowed }, index) => ({
    dot: dots[index],
    width: textWidth(shortened(word), `bold ${font}`),
    side: centre && !isFollowed ? outerSide(x - centre.x, centre.y - y) : 2,
  }))
  const tall = { ...room, lineHeight: 1.2 * room.lineHeight }
  const placements = placeLabels(requests, [...dots, ...obstacles], tall)
  const rays = all.map(({ x, y }) => (centre ? `M${centre.x} ${centre.y}L${x} ${y}` : ""))
  /** @type {Stroke[]} */
  const strokes = [{ d: rays.join(""), at: [0, 0, 1], fill: "none", stroke: color, width: 1.2 }]
  /** @type {Tag[]} */
  const tags = []
  lit.forEach(({ word, place, x, y, isFollowed, isBeyond }, index) => {
    const own = isFollowed ? ink : color
    const [fill, stroke] = place < 0 ? [paper, own] : [own, paper]
    const [d, size] = isFollowed ? [SHAPES.star, 2 * RADIUS] : [SHAPES.circle, RADIUS]
    if (!isBeyond) strokes.push({ d, at: [x, y, size], fill, stroke, width: 1.3 / size })
    const placement = placements[index]
    if (!placement) return
    const { dx, dy, leader } = placement
    if (leader)
      strokes.push({ d: `M0 0l${leader}`, at: [x, y, 1], fill: "none", stroke: ink, width: 0.5 })
    const box = { halfWidth: requests[index].width / 2 + 1, halfHeight: tall.lineHeight / 2 }
    tags.push({ ...box, x: x + dx, y: y + dy, word, color: own, isBold: true, place })
  })
  // The star goes on top.
  strokes.sort((first, second) => first.at[2] - second.at[2])
  return { strokes, tags, dots }
}

/**
 * @param {{x: number, y: number}} from
 * @param {{x: number, y: number}} to
 * @param {{width: number, height: number}} room
 * @param {Box[]} obstacles It stops short of these.
 */
function atRim(from, to, { width, height }, obstacles) {
  const [dx, dy] = [to.x - from.x, to.y - from.y]
  const across = dx ? ((dx > 0 ? width - RIM : RIM) - from.x) / dx : Infinity
  const down = dy ? ((dy > 0 ? height - RIM : RIM) - from.y) / dy : Infinity
  const at = { ...from, halfWidth: RADIUS, halfHeight: RADIUS }
  for (let share = Math.min(across, down); share > 0; share -= RIM / Math.hypot(dx, dy)) {
    Object.assign(at, { x: from.x + share * dx, y: from.y + share * dy })
    if (!obstacles.some((each) => overlap(each, at))) break
  }
  return { x: at.x, y: at.y }
}
