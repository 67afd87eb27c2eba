// Zooming, panning and the lasso, for a mouse, fingers and a keyboard. Both maps take them.

/** @import { Place } from "./camera.js" */
import { camera, goHome, panBy, zoomBy } from "./camera.js"
import { set, svg } from "./dom.js"

/**
 * @typedef {object} Handlers
 * @property {() => boolean} takesWheel Otherwise the wheel scrolls the page, unless Ctrl is down.
 * @property {(event: PointerEvent) => boolean} isLasso
 * @property {(outline: Place[]) => void} lasso
 * @property {(at: Place, isFinger: boolean) => void} tap
 * @property {(at: Place | null) => void} hover
 */

export const ZOOM_STEP = 1.6

const SLACK = 4
const KEY_STEP = 60
/** @type {Record<string, Place>} */
const ARROWS = {
  ArrowLeft: { x: KEY_STEP, y: 0 },
  ArrowRight: { x: -KEY_STEP, y: 0 },
  ArrowUp: { x: 0, y: KEY_STEP },
  ArrowDown: { x: 0, y: -KEY_STEP },
}

/**
 * @param {HTMLElement} surface
 * @param {Handlers} on
 */
export function listenTo(surface, on) {
  const rope = svg("polygon")
  surface.append(svg("svg", { class: "rope", "aria-hidden": true }, rope))
  /** @type {Map<number, Place>} */
  const pointers = new Map()
  /** @type {Place[] | null} */
  let outline = null
  let isDrag = false
  const box = () => surface.getBoundingClientRect()

  /** @param {MouseEvent} event */
  function placeOf({ clientX, clientY }) {
    const { left, top } = box()
    return { x: clientX - left, y: clientY - top }
  }

  /** @param {Place[] | null} latest */
  function drawRope(latest) {
    outline = latest
    set(rope, { points: outline?.map(({ x, y }) => `${x},${y}`).join(" ") ?? "" })
  }

  surface.onpointerdown = (event) => {
    if (event.button !== 0) return
    if (event.isPrimary) pointers.clear() // In case one was lost.
    // By the word under it, which a click must still reach.
    if (event.target instanceof Element) event.target.setPointerCapture(event.pointerId)
    pointers.set(event.pointerId, placeOf(event))
    isDrag = pointers.size > 1
    drawRope(!isDrag && on.isLasso(event) ? [placeOf(event)] : null)
  }
  surface.onpointermove = (event) => {
    const [last, now] = [pointers.get(event.pointerId), placeOf(event)]
    if (!last || !event.buttons) return event.pointerType === "touch" || on.hover(now)
    if (!isDrag && distance(last, now) < SLACK) return
    surface.setPointerCapture(event.pointerId)
    isDrag = true
    on.hover(null)
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1]
    pointers.set(event.pointerId, now)
    if (outline) return drawRope([...outline, now])
    const share = other ? 0.5 : 1
    panBy({ x: share * (now.x - last.x), y: share * (now.y - last.y) }, box())
    if (!other) return
    const middle = { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 }
    zoomBy((distance(now, other) || 1) / (distance(last, other) || 1), box(), middle)
  }
  surface.onpointerup = (event) => {
    if (!pointers.delete(event.pointerId)) return
    if (!isDrag) on.tap(placeOf(event), event.pointerType === "touch")
    else if (outline) on.lasso(outline)
    drawRope(null)
  }
  surface.onpointercancel = ({ pointerId }) => {
    pointers.delete(pointerId)
    drawRope(null)
  }
  surface.onpointerleave = () => on.hover(null)
  surface.addEventListener("wheel", wheel, { passive: false })
  surface.onkeydown = (event) => {
    const { key } = event
    if (event.altKey || event.metaKey || event.ctrlKey) return // Those are the browser's.
    if (key in ARROWS) panBy(ARROWS[key], box(), true)
    else if (key === "+" || key === "=") zoomBy(ZOOM_STEP, box())
    else if (key === "-") zoomBy(1 / ZOOM_STEP, box())
    else if (key === "0" || key === "Home") goHome()
    else if (key === "Enter") on.lasso(corners(box()))
    else if (key === "Escape") on.lasso([])
    else return
    event.preventDefault()
  }

  /** @param {WheelEvent} event A pinch on a touchpad arrives as one with Ctrl. */
  function wheel(event) {
    if (!event.ctrlKey && !event.metaKey && !on.takesWheel() && camera.zoom <= 1) return
    event.preventDefault()
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 4 : 1)
    zoomBy(Math.exp(Math.max(-120, Math.min(120, -pixels)) / 350), box(), placeOf(event))
  }
}

/**
 * By the number of edges that a ray from the point crosses.
 * @param {Place[]} outline
 * @param {number} x
 * @param {number} y
 */
export function encloses(outline, x, y) {
  let isInside = false
  outline.forEach((to, index) => {
    const from = outline[(index || outline.length) - 1]
    const isAcross = from.y > y !== to.y > y
    if (isAcross && x < from.x + ((to.x - from.x) * (y - from.y)) / (to.y - from.y)) {
      isInside = !isInside
    }
  })
  return isInside
}

/** @param {import("./camera.js").Box} box */
const corners = ({ width, height }) => [
  { x: 0, y: 0 },
  { x: width, y: 0 },
  { x: width, y: height },
  { x: 0, y: height },
]

/** @type {(from: Place, to: Place) => number} */
const distance = (from, to) => Math.hypot(to.x - from.x, to.y - from.y)
