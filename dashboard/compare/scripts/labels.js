// Finding each label a place that covers no dot and no other label. All is in pixels.

/** @typedef {{x: number, y: number, halfWidth: number, halfHeight: number}} Box */

/**
 * @typedef {object} Request
 * @property {Box} dot
 * @property {number} width
 * @property {number} side The one to try first, so that a label keeps its side as its dot moves.
 */

/** From the dot to the label's middle, and to its nearest edge if it had to move away. */
/** @typedef {{dx: number, dy: number, side: number, leader: number[] | null}} Placement */

/** Anticlockwise from the right. */
const SIDES = [
  [1, 0],
  [1, -1],
  [0, -1],
  [-1, -1],
  [-1, 0],
  [-1, 1],
  [0, 1],
  [1, 1],
]
const TURNS = [0, 1, -1, 2, -2, 3, -3, 4]
const DISTANCES = [2, 12, 24, 38]
const LONGEST_LABEL = 22
const ruler = document.createElement("canvas").getContext("2d")

/**
 * The side of a dot that faces away from the origin.
 * @param {number} x
 * @param {number} y Upwards.
 */
export function outerSide(x, y) {
  return (Math.round((4 * Math.atan2(y, x)) / Math.PI) + SIDES.length) % SIDES.length
}

/**
 * Earlier requests choose first, and one with no room gets `null`.
 * @param {Request[]} requests
 * @param {Box[]} obstacles
 * @param {{width: number, height: number, lineHeight: number}} room
 * @returns {(Placement | null)[]}
 */
export function placeLabels(requests, obstacles, { width, height, lineHeight }) {
  const taken = [...obstacles]
  return requests.map(({ dot, width: length, side: first }) => {
    const [halfWidth, halfHeight] = [length / 2 + 1, lineHeight / 2]
    for (const distance of DISTANCES) {
      for (const turn of TURNS) {
        const side = (first + turn + SIDES.length) % SIDES.length
        const [right, down] = SIDES[side]
        const reach = (dot.halfWidth + distance) * (right && down ? 0.75 : 1)
        const [dx, dy] = [right * (reach + halfWidth), down * (reach + halfHeight)]
        const box = { x: dot.x + dx, y: dot.y + dy, halfWidth, halfHeight }
        const fitsAcross = box.x >= halfWidth && box.x + halfWidth <= width
        const fitsDown = box.y >= halfHeight && box.y + halfHeight <= height
        if (
          fitsAcross &&
          fitsDown &&
          !taken.some((other) => other !== dot && overlap(box, other))
        ) {
          taken.push(box)
          return {
            dx,
            dy,
            side,
            leader: distance > DISTANCES[0] ? [right * reach, down * reach] : null,
          }
        }
      }
    }
    return null
  })
}

/**
 * @param {Box} first
 * @param {Box} second
 */
export function overlap(first, second) {
  return (
    Math.abs(first.x - second.x) < first.halfWidth + second.halfWidth &&
    Math.abs(first.y - second.y) < first.halfHeight + second.halfHeight
  )
}

/** @param {string} word */
export function shortened(word) {
  const letters = [...word]
  return letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : word
}

/**
 * @param {string} text
 * @param {string} font
 */
export function textWidth(text, font) {
  if (!ruler) return 0
  ruler.font = font
  return ruler.measureText(text).width
}
