// The map of all words as it is saved: what is in view as a drawing, and every word as a table.

/** @import { Drawing, Room } from "./atlas.js" */
import { svg } from "./dom.js"
import { shortened } from "./labels.js"
import { looking } from "./layouts.js"
import { NOBODYS } from "./palette.js"
import { SHAPES } from "./shapes.js"

/**
 * @param {{view: import("./sights.js").View, room: Room, drawing: Drawing} | null} shown
 * @returns {Omit<import("./saving.js").Chart, "caption"> & {notes: string[]}}
 */
export function atlasChart(shown) {
  if (!shown) return { content: [], width: 0, height: 0, keys: [], table: [["word"]], notes: [] }
  const { view, room, drawing } = shown
  const { words } = drawing.layout.atlas
  const { points } = drawing.layout
  const { title = "", names = [], classes } = view.coloring ?? {}
  const keys = names.map((name, n) => ({ name, color: view.colors[n], outline: SHAPES.circle }))
  if (view.frame?.hosts.length) {
    keys.push({ name: view.frame.word, color: room.ink, outline: SHAPES.star })
    keys.push({ name: "its true nearest ten", color: room.color, outline: "M-1.2-.2h2.4v.4h-2.4z" })
  }
  const rows = words.map((word, place) => [
    word,
    ...[0, 1].map((axis) => Number(points[2 * place + axis].toFixed(5))),
    classes ? names[classes[place]] : null,
    String(looking.selected.has(word)),
  ])
  const { width, height } = room
  const hasGuests = view.frame?.hosts.some(([, , isOther]) => isOther)
  const hollow = hasGuests
    ? "A hollow mark is too rare for the map, and stands beside its nearest."
    : ""
  const moves = [
    view.moved && `Words move ${view.moved.shift.text} of the map's width ${view.moved.name}.`,
    view.byChance && `Under another seed they move ${view.byChance.text}.`,
  ]
  return {
    content: [svg("svg", { width, height }, ...dots(shown), ...marks(drawing, room))],
    width,
    height,
    keys,
    table: [["word", "x", "y", title.toLowerCase() || "colour", "selected"], ...rows],
    notes: [title && `Colours: ${title}.`, hollow, moves.filter(Boolean).join(" ")].filter(Boolean),
  }
}

/**
 * One path for each colour keeps the file small.
 * @param {{view: import("./sights.js").View, room: Room, drawing: Drawing}} shown
 */
function dots({ view, room, drawing: { seen, radius, isFaint } }) {
  /** @type {Map<string, string[]>} */
  const paths = new Map()
  for (let place = 0; 2 * place < seen.length; place++) {
    const [x, y] = [seen[2 * place], seen[2 * place + 1]]
    if (x < 0 || y < 0 || x > room.width || y > room.height) continue
    const color = view.coloring ? view.colors[view.coloring.classes[place]] : NOBODYS
    const kind = `${color} ${isFaint(place) ? 0.15 : 0.85}`
    if (!paths.has(kind)) paths.set(kind, [])
    paths.get(kind)?.push(`M${x.toFixed(1)} ${y.toFixed(1)}h0`)
  }
  return [...paths].map(([kind, moves]) => {
    const [stroke, opacity] = kind.split(" ")
    const round = { "stroke-width": 2 * radius, "stroke-linecap": "round" }
    return svg("path", { d: moves.join(""), stroke, opacity, ...round })
  })
}

/**
 * @param {Drawing} drawing
 * @param {Room} room
 */
function marks({ strokes, tags }, { paper, lineHeight }) {
  const lines = strokes.map(({ d, at: [x, y, size], fill, stroke, width }) => {
    const transform = `translate(${x} ${y}) scale(${size})`
    return svg("path", { d, transform, fill, stroke, "stroke-width": width })
  })
  const halo = {
    stroke: paper,
    "stroke-width": 3,
    "stroke-linejoin": "round",
    "paint-order": "stroke",
  }
  const labels = svg("g", { ...halo, "text-anchor": "middle", "font-size": 0.9 * lineHeight })
  for (const { word, x, y, halfWidth, color, isBold } of tags) {
    // Held to the width that it had on the page, so that no other font makes labels overlap.
    const width = { textLength: 2 * halfWidth - 2, lengthAdjust: "spacingAndGlyphs" }
    const look = { fill: color, "font-weight": isBold ? "bold" : null, "unicode-bidi": "plaintext" }
    labels.append(svg("text", { x, y, dy: "0.34em", ...width, ...look }, shortened(word)))
  }
  return [...lines, labels]
}
