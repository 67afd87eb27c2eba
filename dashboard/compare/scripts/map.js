// A panel's map: from a frame's points to places in pixels, with colours and labels.

/** @import { Frame, Point, Scene } from "./types.js" */
/** @import { Destination } from "./travellers.js" */
import { camera, lens } from "./camera.js"
import { changeDetector, set, svg } from "./dom.js"
import { outerSide, placeLabels, shortened, textWidth } from "./labels.js"
import { SHAPES } from "./shapes.js"
import { act, changed } from "./store.js"
import { createTravellers } from "./travellers.js"

/** @typedef {(word: string) => Pick<Destination, "color" | "shape" | "meaning" | "emphasis">} Palette */
/** @typedef {{width: number, height: number, lineHeight: number}} Room */

const MOST_LABELS = 80

export function createMap() {
  const guides = svg("g", { fill: "none", stroke: "currentColor" })
  const travellers = createTravellers((word) => act({ follow: word }))
  const root = svg("svg", { role: "img" }, guides, travellers.root)
  /** @type {Map<string, number>} */
  const sides = new Map()
  const isNew = changeDetector()
  const hasNewGuides = changeDetector()
  let size = [0, 0]
  let wasHeld = false
  /** @type {{points: Point[], looks: ReturnType<Palette>[]}} */
  let shown = { points: [], looks: [] }
  /** @type {Parameters<typeof draw> | null} */
  let latest = null
  const hasMoved = changeDetector()
  new ResizeObserver(([{ contentRect }]) => {
    size = [contentRect.width, contentRect.height]
    changed()
  }).observe(root)

  /**
   * @param {Scene} scene
   * @param {Frame | undefined} frame
   * @param {Palette} palette
   * @param {"held" | "playing" | "usual"} pace
   */
  function draw(scene, frame, palette, pace) {
    latest = [scene, frame, palette, pace]
    const isHeld = pace === "held"
    if (isHeld !== wasHeld) travellers.leaveTrails((wasHeld = isHeld))
    const points = frame?.points ?? []
    const looks = points.map(([word]) => palette(word))
    shown = { points, looks }
    if (!size[0]) return
    const isZoomed = hasMoved(camera)
    if (!isNew(points, looks, size, scene.isPresenting) && !isZoomed) return
    const { font, fontSize } = getComputedStyle(root)
    const room = { width: size[0], height: size[1], lineHeight: parseFloat(fontSize) }
    const isRings = frame?.layout === "rings"
    const toPixels = zoomed(isRings ? stretched(room) : fitted(points, room), room)
    const radiusOf = scene.groups ? () => 4 : byCount(room.lineHeight)

    /** @type {Destination[]} */
    const destinations = points.map(([word, x, y, count], index) => ({
      word,
      label: shortened(word),
      ...toPixels(x, y),
      radius: radiusOf(count),
      ...looks[index],
      placement: null,
    }))
    for (const [word, x, y] of points) {
      if (isRings || !sides.has(word)) sides.set(word, x || y ? outerSide(x, y) : 6)
    }
    const nearest = frame?.neighbors.map(([word]) => word) ?? []
    label(destinations, nearest, isRings ? ringNames(scene, room) : [], room, font)
    travellers.sendTo(destinations, isZoomed && camera.zoom !== 1 ? "at once" : pace)
    if (hasNewGuides(isRings, room, camera))
      guides.replaceChildren(...(isRings ? rings(scene, room) : []))
    set(root, { "aria-label": `Map of ${points.length} words. ${frame?.caption ?? ""}` })
  }

  /**
   * @param {Destination[]} destinations
   * @param {string[]} nearest
   * @param {import("./labels.js").Box[]} obstacles
   * @param {Room} room
   * @param {string} font
   */
  function label(destinations, nearest, obstacles, room, font) {
    const dots = new Map(
      destinations.map((to) => [
        to,
        { x: to.x, y: to.y, halfWidth: to.radius, halfHeight: to.radius },
      ]),
    )
    /** @param {Destination} to */
    const urgency = ({ word, emphasis }) =>
      emphasis === "followed" ? 0 : nearest.includes(word) ? 1 : emphasis === "plain" ? 2 : 3
    const inView = [...dots].filter(
      ([{ x, y }]) => x > 0 && y > 0 && x < room.width && y < room.height,
    )
    const inTurn = inView.sort(([one], [other]) => urgency(one) - urgency(other))
    const requests = inTurn.slice(0, MOST_LABELS).map(([to, dot]) => ({
      dot,
      width: textWidth(to.label, to.emphasis === "followed" ? `bold ${font}` : font),
      side: sides.get(to.word) ?? 0,
    }))
    placeLabels(requests, [...dots.values(), ...obstacles], room).forEach((placement, index) => {
      const [to] = inTurn[index]
      to.placement = placement
      if (placement) sides.set(to.word, placement.side)
    })
  }

  /** @returns {Omit<import("./saving.js").Chart, "caption">} */
  function chart() {
    const { points, looks } = shown
    // The labels were placed for the page's font, and those of print run wider.
    const copy = svg("g", { "font-size": 0.85 * parseFloat(getComputedStyle(root).fontSize) })
    copy.append(...[...root.children].map((child) => child.cloneNode(true)))
    const kinds = new Map(looks.map((look) => [look.meaning, look]))
    return {
      content: [svg("svg", { width: size[0], height: size[1] }, copy)],
      width: size[0],
      height: size[1],
      keys: [...kinds].map(([name, { color, shape }]) => ({ name, color, outline: SHAPES[shape] })),
      table: [
        ["word", "x", "y", "count", "group"],
        ...points.map((point, index) => [...point, looks[index].meaning]),
      ],
    }
  }
  return { root, draw, chart, paint: () => latest && draw(...latest) }
}

/**
 * @param {(x: number, y: number) => {x: number, y: number}} whole
 * @param {Room} room
 */
function zoomed(whole, room) {
  const { zoom, dx, dy } = lens(room)
  return (/** @type {number} */ across, /** @type {number} */ up) => {
    const { x, y } = whole(across, up)
    return { x: zoom * x + dx, y: zoom * y + dy }
  }
}

/**
 * Rings fill the box, as only the ring that a word is on means anything.
 * @param {Room} room
 */
function stretched({ width, height, lineHeight }) {
  const [across, down] = [width / 2 - lineHeight, height / 2 - lineHeight / 2]
  /** @type {(x: number, y: number) => {x: number, y: number}} */
  return (x, y) => ({ x: width / 2 + x * across, y: height / 2 - y * down })
}

/**
 * One scale for both axes, since distances are what a projection is about.
 * @param {Point[]} points
 * @param {Room} room
 */
function fitted(points, { width, height, lineHeight }) {
  const [xs, ys] = [points.map((point) => point[1]), points.map((point) => point[2])]
  const [left, right, low, high] = [xs, ys].flatMap((all) => [Math.min(...all), Math.max(...all)])
  const scale = Math.min(
    (width - 5 * lineHeight) / (right - left || 1),
    (height - 3 * lineHeight) / (high - low || 1),
  )
  /** @type {(x: number, y: number) => {x: number, y: number}} */
  return (x, y) => ({
    x: width / 2 + scale * (x - (left + right) / 2),
    y: height / 2 - scale * (y - (low + high) / 2),
  })
}

/** @param {number} unit */
function byCount(unit) {
  return (/** @type {number | null} */ count) =>
    count === null ? 4 : unit * Math.min(0.85, 0.1 * count ** 0.27 + 0.03)
}

/**
 * @param {Scene} scene
 * @param {Room} room
 */
function rings(scene, room) {
  const toPixels = zoomed(stretched(room), room)
  const centre = toPixels(0, 0)
  return scene.rings.flatMap(([rank, radius], index) => {
    const corner = toPixels(radius, radius)
    const shape = { cx: centre.x, cy: centre.y, rx: corner.x - centre.x, ry: centre.y - corner.y }
    const inner = { fill: index ? "none" : "currentColor", "fill-opacity": 0.05 }
    const at = { x: centre.x, y: corner.y - 2, "text-anchor": "middle", "font-size": "0.75em" }
    const ring = svg("ellipse", { ...shape, ...inner, "stroke-opacity": 0.2 })
    const name = svg("text", { ...at, stroke: "none", fill: "currentColor", opacity: 0.65 }, rank)
    return index < namedRings(room) ? [ring, name] : ring
  })
}

/** @param {Room} room */
const namedRings = ({ height, lineHeight }) => (height < 17 * lineHeight ? 1 : Infinity)

/**
 * The room that the names of the rings take.
 * @param {Scene} scene
 * @param {Room} room
 */
function ringNames(scene, room) {
  const unit = room.lineHeight
  return scene.rings.slice(0, namedRings(room)).map(([name, radius]) => {
    const { x, y } = zoomed(stretched(room), room)(0, radius)
    return { x, y: y - 0.4 * unit, halfWidth: 0.17 * unit * name.length, halfHeight: 0.3 * unit }
  })
}
