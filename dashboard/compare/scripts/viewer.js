// The window in which a panel's map is seen, small or large, with its buttons and gestures.

/** @import { createAtlas } from "./atlas.js" */
import { camera, goHome, zoomBy } from "./camera.js"
import { html, set } from "./dom.js"
import { listenTo, ZOOM_STEP } from "./gestures.js"
import { iconButton } from "./icons.js"
import { flyToWord, select } from "./layouts.js"
import { changed } from "./store.js"

/** These hold for all the panels. */
export const tools = { isLasso: false, isEnlarged: false }

const KEYS = "The arrow keys pan, plus and minus zoom, and 0 shows the whole map."
const LASSO_KEYS = "Enter selects the words in view, and Escape none."

/**
 * @param {Element} small
 * @param {ReturnType<typeof createAtlas>} atlas
 */
export function createViewer(small, atlas) {
  const surface = html("div", { class: "surface", tabindex: 0, role: "group" }, small, atlas.root)
  const box = () => surface.getBoundingClientRect()
  const lasso = iconButton("lasso", "Lasso (or drag with Shift)", () => toggle("isLasso"))
  const enlarge = iconButton("enlarge", "Give the maps all the room", () => toggle("isEnlarged"))
  const find = iconButton("target", "Fly to the followed word", flyToWord)
  const buttons = html(
    "div",
    { class: "tools" },
    iconButton("plus", "Zoom in", () => zoomBy(ZOOM_STEP, box())),
    iconButton("minus", "Zoom out", () => zoomBy(1 / ZOOM_STEP, box())),
    iconButton("whole", "Show the whole map", goHome),
    find,
    lasso,
    enlarge,
  )
  const root = html("div", { class: "map" }, surface, buttons, atlas.scale)
  let isAll = false
  atlas.keepClearOf(buttons)

  listenTo(surface, {
    takesWheel: () => isAll,
    isLasso: (event) => isAll && (tools.isLasso || event.shiftKey),
    lasso(outline) {
      if (!isAll) return
      tools.isLasso = false
      select(atlas.within(outline))
    },
    tap: (at, isFinger) => isAll && atlas.tap(at, isFinger),
    hover: (at) => isAll && atlas.hover(at),
  })

  /** @param {boolean} showsAll */
  function draw(showsAll) {
    isAll = showsAll
    set(small, { display: isAll ? "none" : null })
    for (const each of [atlas.root, find, lasso, enlarge]) each.hidden = !isAll
    set(lasso, { "aria-pressed": tools.isLasso })
    set(enlarge, { "aria-pressed": tools.isEnlarged })
    set(surface, { "aria-label": "Map", "aria-description": `${KEYS} ${isAll ? LASSO_KEYS : ""}` })
    paint()
  }

  function paint() {
    const mode = isAll && tools.isLasso ? "lasso" : camera.zoom > 1 ? "near" : "whole"
    set(root, { "data-mode": mode })
  }
  return { root, draw, paint }
}

/** @param {keyof tools} name */
function toggle(name) {
  tools[name] = !tools[name]
  changed()
}
