// What the colours of the map of all words mean. Pressing one picks out its words in every panel.

import { changeDetector, html, set } from "./dom.js"
import { looking } from "./layouts.js"
import { showings } from "./showing.js"
import { viewOf } from "./sights.js"
import { changed, store } from "./store.js"

const WITHOUT = "Differences show once there are two maps to compare."

export function createLegend() {
  const root = html("div", { class: "legend", role: "group", "aria-label": "Colours" })
  const isNew = changeDetector()

  function draw() {
    const { scene } = store
    if (!scene?.atlas) return
    const shown = showings(scene)
    const colorings = shown.flatMap((own) => viewOf(scene, shown, own).coloring ?? [])
    const { title = "", names = [] } = colorings.at(-1) ?? {}
    const { colors, coloring } = scene.atlas
    set(root, { "data-presenting": scene.isPresenting })
    if (isNew(title, names, coloring)) {
      if (root.dataset.coloring !== coloring || looking.singled >= names.length) single(-1)
      root.dataset.coloring = coloring
      const heading = title ? `${title}:` : coloring === "difference" ? WITHOUT : ""
      const keys = names.map((name, number) => createKey(name, colors[number], number))
      root.replaceChildren(html("span", { class: "faint" }, heading), ...keys)
    }
    root.querySelectorAll("button").forEach((key, number) => {
      set(key, { "aria-pressed": number === looking.singled })
    })
  }
  return { root, draw }
}

/**
 * @param {string} name
 * @param {string} color
 * @param {number} number
 */
function createKey(name, color, number) {
  const dot = html("i", { style: `background: ${color}` })
  const key = html(
    "button",
    { type: "button", title: `Pick out ${name}` },
    dot,
    html("bdi", {}, name),
  )
  key.onclick = () => single(looking.singled === number ? -1 : number)
  return key
}

/** @param {number} number */
function single(number) {
  if (looking.singled !== (looking.singled = number)) changed()
}
