// The live part of a panel: sliders, scores, map and neighbours.

/** @import { Panel, Scene } from "./types.js" */
/** @import { Showing } from "./showing.js" */
import { html, set, write } from "./dom.js"
import { createMap } from "./map.js"
import { createNeighbors } from "./neighbors.js"
import { EARLIER, paletteFor } from "./palette.js"
import { createSaveMenu } from "./saving.js"
import { createScores } from "./scores.js"
import { comparisonOf, frameAt, referenceSpot, showings } from "./showing.js"
import { createSliders, curvesChart } from "./sliders.js"
import { keyOf, store } from "./store.js"

/** @param {string} letter */
export function createPanel(letter) {
  const sliders = createSliders(letter)
  const scores = createScores()
  const map = createMap()
  const neighbors = createNeighbors()
  const caveat = html("div", { class: "caveat", role: "note" })
  const meanwhile = html("p", { class: "meanwhile" })
  const caption = html("span", { class: "caption" })
  const stage = html("div", { class: "stage" }, map.root, neighbors.root, caveat, meanwhile)
  const menu = createSaveMenu(letter)
  const footer = html("div", { class: "footer" }, caption, menu.root)
  const root = html("div", { class: "panel" }, sliders.root, scores.root, stage, footer)
  /** @type {string[]} */
  let legend = []
  /** @type {[Scene, Panel]} */
  let latest
  menu.offer("Map", () => ({ ...map.chart(), caption: legend }))
  const curves = menu.offer("Score curves", () => curvesChart(...latest))

  function draw() {
    const { scene } = store
    const shown = scene ? showings(scene) : []
    const own = shown.find(({ panel }) => panel.letter === letter)
    if (!scene || !own) return
    const { panel, frame, match } = own
    const isAlone = shown.length === 1
    const isCompared = (isAlone || own !== shown[0]) && match !== "outdated"
    const reference = frameAt(scene, referenceSpot(scene, shown))
    const holders = shown.map(({ panel: { letter, color }, frame }) => ({
      name: isAlone ? "now" : `in ${letter}`,
      color,
      frame,
    }))
    if (isAlone) holders.push({ name: "before", color: EARLIER, frame: reference })
    const changes = comparisonOf(scene, shown)?.changes[isAlone ? 0 : shown.indexOf(own) - 1]
    // A layout that is too slow to draw ahead leaves the map as it was until the thumb is let go.
    const mapped = frame?.layout ? frame : (frameAt(scene, panel.spot) ?? frame)

    root.style.setProperty("--panel", panel.color)
    set(root, { "data-match": frame ? match : "none", "data-presenting": scene.isPresenting })
    sliders.draw(scene, panel)
    scores.draw(scene, frame && store.scores.get(keyOf(frame.spot)), (isCompared && changes) || [])
    const isHeld = store.hands.get(letter)?.serial === null
    map.draw(scene, mapped, paletteFor(scene, frame?.word ?? "", holders), isHeld)
    map.root.classList.toggle("outdated", mapped !== frame)
    neighbors.draw(frame, isCompared ? reference : undefined)
    write(
      caveat,
      caveatFor(scene, own) || (mapped !== frame ? "The map follows on letting go" : ""),
    )
    write(meanwhile, frame ? "" : panel.meanwhile)
    write(caption, mapped?.caption ?? "")
    set(caption, { title: mapped?.caption ?? null })
    latest = [scene, panel]
    curves.hidden = !scene.score || !panel.tracks.some((each) => each.isShown && !each.whyIgnored)
    legend = [panel.description, caveat.textContent ?? "", mapped?.caption ?? ""].filter(Boolean)
  }
  return { root, draw }
}

/**
 * Which model is on show, if it is not the one under the thumbs.
 * @param {Scene} scene
 * @param {Showing} showing
 */
function caveatFor(scene, { frame, wanted, match }) {
  if (!frame || match === "exact") return ""
  if (match === "outdated") return "Out of date"
  const differing = scene.sliders.flatMap(({ prefix }, index) => {
    const value = frame.spot[1][index]
    return value === wanted[1][index] ? [] : `${prefix}${value}`
  })
  const failure = store.hands.size ? store.failures.get(keyOf(wanted)) : undefined
  return `Showing ${differing.join(", ")}${failure ? `. ${failure}` : ""}`
}
