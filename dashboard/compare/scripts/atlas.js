// A panel's map of all words, on a canvas. Its words glide from each layout to the next.

/** @import { Place } from "./camera.js" */
/** @import { Layout } from "./layouts.js" */
/** @import { View } from "./sights.js" */
/** @import { Tag } from "./tags.js" */
import { atlasChart } from "./atlas-chart.js"
import { camera, isFlying, lens, repaint } from "./camera.js"
import { html, prefersStillness, set } from "./dom.js"
import { colorOf, stamp, wipe } from "./dots.js"
import { encloses } from "./gestures.js"
import { overlap, shortened, textWidth } from "./labels.js"
import { looking } from "./layouts.js"
import { NOBODYS } from "./palette.js"
import { createScale } from "./scale.js"
import { spotlight } from "./spotlight.js"
import { act, changed } from "./store.js"
import { paintTag, tagsFor } from "./tags.js"

/**
 * @typedef {object} Room
 * @property {number} width
 * @property {number} height
 * @property {number} ratio The canvas's pixels for one of the page.
 * @property {number} lineHeight
 * @property {string} font
 * @property {string} ink
 * @property {string} paper
 * @property {string} color The panel's.
 */

/**
 * @typedef {object} Drawing All that is on the canvas.
 * @property {Layout} layout
 * @property {Float32Array} seen x and y by turns, in pixels.
 * @property {number} radius
 * @property {(place: number) => boolean} isFaint
 * @property {import("./spotlight.js").Stroke[]} strokes
 * @property {Tag[]} tags
 */

/** Seconds in which about two thirds of the way are covered. */
const EASE = 0.13
const ARRIVED = 0.3
const [MOUSE_REACH, FINGER_REACH] = [7, 16]

export function createAtlas() {
  const root = html("canvas", { role: "img" })
  const pen = /** @type {CanvasRenderingContext2D} */ (root.getContext("2d", { alpha: false }))
  const scale = createScale()
  /** @type {Element[]} */
  const overlays = [scale.root]
  /** @type {{view: View, room: Room, image: ImageData} | null} */
  let shown = null
  /** @type {Drawing | null} */
  let drawing = null
  /** Where the words are on their way to the layout. */
  let now = /** @type {Float32Array} */ (new Float32Array())
  let lastTime = 0
  new ResizeObserver(changed).observe(root)
  // The style makes a transition of each change of theme.
  root.ontransitionend = changed

  /**
   * @param {View | null} view
   * @param {string} color
   */
  function draw(view, color) {
    const [layout, before] = [view?.layout, drawing?.layout]
    scale.draw(view)
    if (!view || !layout || !root.clientWidth || !root.clientHeight) {
      if (!layout) shown = drawing = null
      return set(root, { "data-layout": null, "data-moving": null })
    }
    if (before?.atlas !== layout.atlas) now = carriedOver(now, before, layout)
    const room = roomOf(root, color)
    const [width, height] = [room.width, room.height].map((side) => Math.round(room.ratio * side))
    const fits = shown?.image.width === width && shown.image.height === height
    shown = { view, room, image: shown && fits ? shown.image : new ImageData(width, height) }
    set(root, {
      width,
      height,
      "aria-label": `Map of ${layout.caption}`,
      "data-layout": layout.key,
    })
    if (before !== layout) [now, lastTime] = [now.slice(), performance.now() - 16]
    paint()
  }

  function paint() {
    const layout = shown?.view.layout
    if (!shown || !layout || root.hidden) return
    const { view, room, image } = shown
    const { words } = layout.atlas
    const isGliding =
      now !== layout.points &&
      advance(layout.points, camera.zoom * Math.min(room.width, room.height))
    const seen = onScreen(now, room)
    const { selected, singled } = looking
    const classes = view.coloring?.classes
    /** @param {number} place */
    const isFaint = (place) =>
      (selected.size > 0 && !selected.has(words[place])) ||
      (singled >= 0 && classes !== undefined && classes[place] !== singled)
    const { strong, faint } = inView(seen, room, isFaint)

    scale.paint(camera.zoom * Math.min(room.width, room.height))
    const covered = overlays.map((each) => boxOf(each, root))
    const { strokes, tags, dots } = spotlight(view.frame, seen, covered, room)
    const taken = [...covered, ...tags, ...dots]
    const lit = new Set(tags.map(({ place }) => place))
    let inTurn = strong.filter((place) => !lit.has(place))
    if (isGliding) {
      // Those that will have room on arrival, or the labels would flicker all the way.
      const there = onScreen(layout.points, room)
      inTurn = tagsFor(inTurn, words, there, covered, room, true).map(({ place }) => place)
    }
    tags.push(...tagsFor(inTurn, words, seen, taken, room, !isGliding))
    const radius = dotRadius(room, words.length)
    drawing = { layout, seen, radius, isFaint, strokes, tags: withHovered(tags, words, seen, room) }

    const colored = { seen, classes, colors: (classes ? view.colors : [NOBODYS]).map(colorOf) }
    const look = { ratio: room.ratio, radius, opacity: 0.85 }
    wipe(image, colorOf(room.paper))
    stamp(image, { ...colored, places: faint }, { ...look, opacity: 0.14 })
    stamp(image, { ...colored, places: strong }, look)
    pen.putImageData(image, 0, 0)
    paintMarks(pen, drawing, room)
    set(root, { "data-moving": isGliding || isFlying(), "data-zoom": camera.zoom.toFixed(2) })
    if (isGliding) repaint()
  }

  /**
   * Returns whether there is further to go.
   * @param {Float32Array} goal
   * @param {number} pixels The width of the whole map.
   */
  function advance(goal, pixels) {
    const time = performance.now()
    const share = prefersStillness() ? 1 : 1 - Math.exp((lastTime - time) / 1000 / EASE)
    lastTime = time
    let furthest = 0
    for (let index = 0; index < goal.length; index++) {
      now[index] += share * (goal[index] - now[index])
      furthest = Math.max(furthest, Math.abs(goal[index] - now[index]))
    }
    if ((furthest * pixels) / 2 > ARRIVED) return true
    now = goal
    return false
  }

  /**
   * The label or else the dot under the pointer.
   * @param {Place} at
   * @param {number} reach
   */
  function wordAt({ x, y }, reach) {
    if (!drawing) return undefined
    const { seen, tags, layout } = drawing
    const tag = tags.find((each) => overlap(each, { x, y, halfWidth: 0, halfHeight: 0 }))
    if (tag) return tag
    let place = -1
    for (let other = 0; 2 * other < seen.length; other++) {
      const distance = Math.hypot(seen[2 * other] - x, seen[2 * other + 1] - y)
      if (distance < reach) [place, reach] = [other, distance]
    }
    return place < 0 ? undefined : { place, word: layout.atlas.words[place] }
  }

  /** @param {Place | null} at */
  function hover(at) {
    const found = at ? wordAt(at, MOUSE_REACH) : undefined
    const title = found?.place === -1 ? "Too rare for this map, so drawn beside its nearest" : null
    set(root, { "data-pointing": found !== undefined, title })
    if (looking.hovered !== (looking.hovered = found?.place ?? -1)) repaint()
  }

  /**
   * @param {Place} at
   * @param {boolean} isFinger
   */
  function tap(at, isFinger) {
    const found = wordAt(at, isFinger ? FINGER_REACH : MOUSE_REACH)
    if (found) act({ follow: (looking.clicked = found.word) })
  }

  /** @param {Place[]} outline */
  function within(outline) {
    if (!drawing) return []
    const { seen, layout } = drawing
    const places = [...layout.atlas.words.keys()]
    return places.filter((place) => encloses(outline, seen[2 * place], seen[2 * place + 1]))
  }

  const chart = () => atlasChart(shown && drawing && { ...shown, drawing })
  const keepClearOf = (/** @type {Element} */ overlay) => overlays.push(overlay)
  return { root, scale: scale.root, draw, paint, hover, tap, within, chart, keepClearOf }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Drawing} drawing
 * @param {Room} room
 */
function paintMarks(pen, { strokes, tags, seen }, room) {
  const { ratio, ink } = room
  const { hovered } = looking
  const ring = { d: "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0", fill: "none", stroke: ink, width: 1.5 }
  const pointed =
    hovered < 0 ? [] : [{ ...ring, at: [seen[2 * hovered], seen[2 * hovered + 1], 1] }]
  pen.fillStyle = ink
  for (const { place, isBold } of tags) {
    if (isBold) continue
    pen.fillRect(
      ratio * (seen[2 * place] - 1),
      ratio * (seen[2 * place + 1] - 1),
      2 * ratio,
      2 * ratio,
    )
  }
  for (const { d, at, fill, stroke, width } of [...strokes, ...pointed]) {
    const path = new Path2D(d)
    pen.setTransform(ratio * at[2], 0, 0, ratio * at[2], ratio * at[0], ratio * at[1])
    Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: width })
    if (fill !== "none") pen.fill(path)
    pen.stroke(path)
  }
  pen.resetTransform()
  for (const tag of tags) paintTag(pen, tag, room)
}

/**
 * The word under the pointer is named in every panel, in place of the labels in its way.
 * @param {Tag[]} tags
 * @param {string[]} words
 * @param {Float32Array} seen
 * @param {Room} room
 */
function withHovered(tags, words, seen, { font, ink, lineHeight, width }) {
  const place = looking.hovered
  if (words[place] === undefined || tags.some((tag) => tag.place === place)) return tags
  const word = words[place]
  const [halfWidth, halfHeight] = [
    textWidth(shortened(word), `bold ${font}`) / 2 + 1,
    0.6 * lineHeight,
  ]
  const [x, y] = [seen[2 * place], seen[2 * place + 1]]
  if (x < 0 || x > width) return tags
  const own = {
    x: Math.max(halfWidth, Math.min(width - halfWidth, x)),
    y: y + (halfHeight + MOUSE_REACH + 1) * (y < 3 * halfHeight ? 1 : -1),
    ...{ halfWidth, halfHeight, word, place, color: ink, isBold: true },
  }
  return [...tags.filter((tag) => !overlap(tag, own)), own]
}

/**
 * @param {HTMLElement} canvas
 * @param {string} color
 * @returns {Room}
 */
function roomOf(canvas, color) {
  const style = getComputedStyle(canvas)
  return {
    width: canvas.clientWidth,
    height: canvas.clientHeight,
    ratio: Math.min(devicePixelRatio, 3),
    lineHeight: parseFloat(style.fontSize),
    font: `${style.fontSize} ${style.fontFamily}`,
    ink: style.color,
    paper: style.backgroundColor,
    color,
  }
}

/**
 * @param {Float32Array} points
 * @param {Room} room
 */
function onScreen(points, room) {
  const { zoom, dx, dy } = lens(room)
  const scale = (zoom * Math.min(room.width, room.height)) / 2
  const [left, top] = [(zoom * room.width) / 2 + dx, (zoom * room.height) / 2 + dy]
  const seen = new Float32Array(points.length)
  for (let index = 0; index < points.length; index += 2) {
    seen[index] = left + scale * points[index]
    seen[index + 1] = top - scale * points[index + 1]
  }
  return seen
}

/**
 * The places of the words in view.
 * @param {Float32Array} seen
 * @param {Room} room
 * @param {(place: number) => boolean} isFaint
 */
function inView(seen, { width, height }, isFaint) {
  /** @type {{strong: number[], faint: number[]}} */
  const found = { strong: [], faint: [] }
  for (let place = 0; 2 * place < seen.length; place++) {
    const x = seen[2 * place]
    const y = seen[2 * place + 1]
    if (x < 0 || y < 0 || x > width || y > height) continue
    if (isFaint(place)) found.faint.push(place)
    else found.strong.push(place)
  }
  return found
}

/**
 * Dots grow with the room between them, but more slowly.
 * @param {Room} room
 * @param {number} count
 */
function dotRadius({ width, height }, count) {
  const apart = (camera.zoom * Math.min(width, height)) / Math.sqrt(count)
  return Math.max(0.8, Math.min(3.6, 0.6 * Math.sqrt(apart)))
}

/**
 * Words that two atlases share set out from where they are, and the others appear in place.
 * @param {Float32Array} now
 * @param {Layout | undefined} before
 * @param {Layout} next
 */
function carriedOver(now, before, next) {
  const earlier = new Map(before?.atlas.words.map((word, place) => [word, place]))
  return next.points.map((value, index) => {
    const place = earlier.get(next.atlas.words[index >> 1])
    return place === undefined ? value : now[2 * place + (index % 2)]
  })
}

/**
 * @param {Element} overlay
 * @param {Element} canvas
 */
function boxOf(overlay, canvas) {
  const [{ x, y, width, height }, origin] = [overlay, canvas].map((e) => e.getBoundingClientRect())
  const [halfWidth, halfHeight] = [width / 2, height / 2]
  return { x: x - origin.x + halfWidth, y: y - origin.y + halfHeight, halfWidth, halfHeight }
}
