// Where the maps are looked at from. There is one camera, so all panels zoom and pan together.

import { prefersStillness } from "./dom.js"

/** @typedef {{width: number, height: number}} Box */
/** @typedef {{x: number, y: number}} Place In pixels. */

/** Its place is measured from the map's middle, in lengths of the shorter side. */
export const camera = { x: 0, y: 0, zoom: 1 }

const HOME = { ...camera }
const [FURTHEST, CLOSEST] = [0.8, 60]
const [STEP_MS, FLIGHT_MS] = [160, 650]

/** @type {Set<() => void>} */
const painters = new Set()
/** @type {{from: typeof camera, to: typeof camera, start: number, time: number} | null} */
let flight = null
let isDue = false
let subject = ""

/** @param {() => void} painter Called once for each picture in which the view has changed. */
export function watchCamera(painter) {
  painters.add(painter)
  return () => painters.delete(painter)
}

export function repaint() {
  if (isDue) return
  isDue = true
  requestAnimationFrame(() => {
    isDue = false
    if (flight) fly(flight)
    for (const painter of painters) painter()
  })
}

export const isFlying = () => flight !== null

/**
 * From a place on the whole map to where it is seen now: `seen = zoom * place + shift`.
 * @param {Box} box
 */
export function lens({ width, height }) {
  const { x, y, zoom } = camera
  const unit = Math.min(width, height)
  return {
    zoom,
    dx: width / 2 - zoom * (width / 2 + unit * x),
    dy: height / 2 - zoom * (height / 2 + unit * y),
  }
}

/**
 * @param {number} factor
 * @param {Box} box
 * @param {Place} [at] What holds still. Without it, the zoom is a glide about the middle.
 */
export function zoomBy(factor, box, at) {
  const from = (!at && flight?.to) || camera
  const zoom = Math.max(FURTHEST, Math.min(CLOSEST, from.zoom * factor))
  const change = (1 / from.zoom - 1 / zoom) / Math.min(box.width, box.height)
  const x = from.x + (at ? (at.x - box.width / 2) * change : 0)
  const y = from.y + (at ? (at.y - box.height / 2) * change : 0)
  goTo(inBounds({ x, y, zoom }, box), at ? 0 : STEP_MS)
}

/**
 * @param {Place} by How far the map moves on the screen.
 * @param {Box} box
 * @param {boolean} [isGlide]
 */
export function panBy(by, box, isGlide = false) {
  const { x, y, zoom } = (isGlide && flight?.to) || camera
  const scale = zoom * Math.min(box.width, box.height)
  goTo(inBounds({ x: x - by.x / scale, y: y - by.y / scale, zoom }, box), isGlide ? STEP_MS : 0)
}

/** @param {typeof camera} to */
export const flyTo = (to) => goTo(to, FLIGHT_MS)

export const goHome = () => flyTo(HOME)

/** @param {string} shown A name for what the maps show. When that is new, so is the view. */
export function lookAtNew(shown) {
  if (subject !== (subject = shown)) goTo(HOME, 0)
}

/**
 * @param {typeof camera} to
 * @param {number} time
 */
function goTo(to, time) {
  const isAtOnce = !time || prefersStillness()
  flight = isAtOnce ? null : { from: { ...camera }, to, start: performance.now(), time }
  if (isAtOnce) Object.assign(camera, to)
  repaint()
}

/** @param {NonNullable<typeof flight>} way */
function fly({ from, to, start, time }) {
  const elapsed = Math.min(1, (performance.now() - start) / time)
  const share = time === STEP_MS ? elapsed * (2 - elapsed) : elapsed ** 2 * (3 - 2 * elapsed)
  // The width in view changes evenly, so that the goal never swings out of sight.
  camera.zoom = 1 / (1 / from.zoom + share * (1 / to.zoom - 1 / from.zoom))
  camera.x = from.x + share * (to.x - from.x)
  camera.y = from.y + share * (to.y - from.y)
  if (elapsed === 1) goTo(to, 0)
  else repaint()
}

/**
 * The middle of the view stays on the map.
 * @param {typeof camera} view
 * @param {Box} box
 */
function inBounds({ x, y, zoom }, { width, height }) {
  const [across, down] = [width, height].map((side) => side / Math.min(width, height) / 2)
  return { x: Math.max(-across, Math.min(across, x)), y: Math.max(-down, Math.min(down, y)), zoom }
}
