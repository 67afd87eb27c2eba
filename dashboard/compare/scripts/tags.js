// The labels of the map of all words: as many as have room, frequent words first.

/** @import { Box } from "./labels.js" */
import { camera } from "./camera.js"
import { overlap, shortened, textWidth } from "./labels.js"

/** @typedef {Box & {word: string, color: string, isBold: boolean, place: number}} Tag */

const [AIR_ACROSS, AIR_DOWN] = [7, 5]
const CLOSE_UP = 2.5
const HALO = 3
const MOST_SPRITES = 3000

/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map()
/** @type {WeakMap<string[], {font: string, widths: Float32Array}>} */
const measured = new WeakMap()

/**
 * @param {Iterable<number>} inTurn Places in `words`. Earlier ones choose first.
 * @param {string[]} words
 * @param {Float32Array} seen x and y by turns, in pixels.
 * @param {Box[]} obstacles
 * @param {{width: number, height: number, lineHeight: number, font: string, ink: string}} room
 * @param {boolean} isAiry Whether room is left between them, through which the dots show.
 */
export function tagsFor(inTurn, words, seen, obstacles, room, isAiry) {
  const { width, height, lineHeight, font, ink } = room
  if (measured.get(words)?.font !== font) {
    measured.set(words, { font, widths: new Float32Array(words.length) })
  }
  const widths = measured.get(words)?.widths ?? new Float32Array()
  const [across, down] = isAiry ? [AIR_ACROSS, AIR_DOWN] : [0, 0]
  const halfHeight = 0.6 * lineHeight
  const shelves = createShelves(obstacles, halfHeight + down, height)
  /** @type {Tag[]} */
  const tags = []
  const trial = { x: 0, y: 0, halfWidth: 0, halfHeight: halfHeight + down }

  /**
   * @param {number} place
   * @param {number} side -1 above the dot, and 1 below.
   */
  function put(place, side) {
    const x = seen[2 * place]
    const y = seen[2 * place + 1] + side * (halfHeight + 2)
    if (!(x > 0 && x < width && y >= halfHeight && y + halfHeight < height)) return false
    trial.x = x
    trial.y = y
    trial.halfWidth = widths[place] / 2 + across
    // Most have no room whatever their width, and so are never measured.
    if (!shelves.isFree(trial)) return false
    const word = words[place]
    const halfWidth = (widths[place] ||= textWidth(shortened(word), font) + 2) / 2
    trial.halfWidth = halfWidth + across
    if (x < halfWidth || x + halfWidth > width || !shelves.isFree(trial)) return false
    tags.push({ x, y, halfWidth, halfHeight, word, color: ink, isBold: false, place })
    shelves.add(tags[tags.length - 1])
    return true
  }
  // From afar the dots are what matters, and close up the words.
  for (const place of inTurn) if (!put(place, -1) && camera.zoom > CLOSE_UP) put(place, 1)
  return tags
}

/**
 * Boxes by their height on the screen, so that a new one is held against only a few.
 * @param {Box[]} boxes
 * @param {number} reach The half height of those that will be tried.
 * @param {number} height
 */
function createShelves(boxes, reach, height) {
  /** @type {Box[][]} */
  const shelves = Array.from({ length: height / reach + 1 }, () => [])
  /** @param {Box} box */
  function add({ x, y, halfWidth, halfHeight }) {
    const [top, bottom] = [y - halfHeight - reach, y + halfHeight + reach]
    for (let n = Math.floor(top / reach); n <= bottom / reach; n++)
      shelves[n]?.push({ x, y, halfWidth, halfHeight })
  }
  boxes.forEach(add)
  /** @param {Box} box */
  function isFree(box) {
    const shelf = shelves[Math.floor(box.y / reach)]
    for (let index = 0; index < shelf.length; index++) if (overlap(box, shelf[index])) return false
    return true
  }
  return { add, isFree }
}

/**
 * Each label is drawn once, with its halo, and from then on only copied.
 * @param {CanvasRenderingContext2D} pen
 * @param {Tag} tag
 * @param {{font: string, paper: string, ratio: number}} style
 */
export function paintTag(pen, tag, { font, paper, ratio }) {
  const key = [tag.color, tag.isBold, paper, ratio, font, tag.word].join("|")
  let sprite = sprites.get(key)
  if (!sprite) {
    if (sprites.size > MOST_SPRITES) sprites.clear()
    sprites.set(key, (sprite = document.createElement("canvas")))
    sprite.width = Math.ceil(2 * ratio * (tag.halfWidth + HALO))
    sprite.height = Math.ceil(2 * ratio * (tag.halfHeight + HALO))
    const own = /** @type {CanvasRenderingContext2D} */ (sprite.getContext("2d"))
    own.setTransform(ratio, 0, 0, ratio, sprite.width / 2, Math.round(sprite.height / 2))
    Object.assign(own, { textAlign: "center", textBaseline: "middle", lineJoin: "round" })
    Object.assign(own, { fillStyle: tag.color, strokeStyle: paper, lineWidth: HALO })
    own.font = tag.isBold ? `bold ${font}` : font
    // A word runs in its own direction, which decides the side of its punctuation.
    const text = `\u2068${shortened(tag.word)}\u2069`
    own.strokeText(text, 0, 0)
    own.fillText(text, 0, 0)
  }
  const [x, y] = [ratio * tag.x - sprite.width / 2, ratio * tag.y - sprite.height / 2]
  pen.drawImage(sprite, Math.round(x), Math.round(y))
}
