// How far words have moved, as a bar on the map, beside how far another seed moves them.

import { html, set, write } from "./dom.js"
import { looking } from "./layouts.js"
import { changed } from "./store.js"

const ABOUT = "The mean distance that a word moves, as a share of the map's width."

export function createScale() {
  const moved = createBar(html("div", { title: ABOUT }))
  const seed = html("button", { type: "button", title: `${ABOUT} Press to watch it.` })
  const byChance = createBar(seed)
  const root = html("div", { class: "scale" }, moved.root, seed)
  seed.onclick = () => {
    looking.isReseeded = !looking.isReseeded
    changed()
  }

  /** @param {import("./sights.js").View | null} view */
  function draw(view) {
    moved.draw(view?.moved?.shift, `Moved ${view?.moved?.name}`)
    byChance.draw(view?.byChance, "Another seed")
    set(seed, { "aria-pressed": looking.isReseeded })
    root.hidden = !view?.moved && !view?.byChance
  }

  /** @param {number} pixels The width of the whole map, as it is zoomed. */
  const paint = (pixels) => [moved, byChance].forEach((each) => each.paint(pixels))
  return { root, draw, paint }
}

/** @param {HTMLElement} root */
function createBar(root) {
  const [bar, text] = [html("i"), html("span")]
  let share = 0
  root.append(text, bar)

  /**
   * @param {import("./layouts.js").Shift | undefined} shift
   * @param {string} name
   */
  function draw(shift, name) {
    root.hidden = !shift
    share = shift?.move ?? 0
    write(text, shift ? `${name}: ${shift.text}` : "")
  }

  /** @param {number} pixels */
  function paint(pixels) {
    // Once it is longer than its text, it would only hide the map.
    set(bar, {
      style: share * pixels > 130 ? "display: none" : `width: ${Math.round(share * pixels)}px`,
    })
  }
  return { root, draw, paint }
}
