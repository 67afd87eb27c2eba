// The sentences at the top, which follow the models on show while a slider is dragged.

/** @import { Comparison, Scene } from "./types.js" */
import { changeDetector, html, set, write } from "./dom.js"
import { comparisonOf, referenceSpot, showings } from "./showing.js"
import { keyOf, store } from "./store.js"

const SIZES = ["100%", "94%", "88%", "82%", "76%", "68%"]

export function createSummary() {
  const scores = html("div", { class: "on-scores" })
  const neighbors = html("div", { class: "on-neighbors" })
  const text = html("div", {}, scores, neighbors)
  const root = html("div", { class: "summary", role: "status" }, text)
  const isNew = changeDetector()

  function draw() {
    const { scene } = store
    if (!scene) return
    const shown = showings(scene)
    // Another stop may stand in under a thumb, but not for a panel that has been set.
    const isCurrent = shown.every(
      ({ match, panel }) =>
        match === "exact" || (match === "nearby" && store.hands.has(panel.letter)),
    )
    const comparison = isCurrent ? comparisonOf(scene, shown) : undefined
    const isDragging = [...store.hands.values()].some((hand) => hand.serial === null)
    const isAlone = shown.length === 1 && !referenceSpot(scene, shown)
    // A screen reader waits until the thumb is let go.
    set(root, { "aria-busy": isDragging, "data-presenting": scene.isPresenting })
    root.classList.toggle("waiting", !comparison && !isAlone)
    const hasReason = isAlone || !isCurrent || !isDragging
    const when = comparison && scene.panels.some(({ isPlaying }) => isPlaying) ? "In the end: " : ""
    const first = comparison?.onScores ?? ((hasReason && scene.standIn) || "Comparing…")
    const second = comparison ? onNeighbors(comparison, scene) : ""
    if (!isNew(when, first, second, scene.isPresenting, innerWidth)) return
    write(scores, when + first)
    write(neighbors, second)
    // The box keeps its height, or a longer sentence would move the slider under the pointer.
    for (const size of SIZES) {
      text.style.fontSize = size
      if (text.offsetHeight <= root.clientHeight + 1) break
    }
  }
  return { root, draw }
}

/**
 * @param {Comparison} comparison
 * @param {Scene} scene
 */
function onNeighbors({ onNeighbors, onFrequency, isOneText, spots }, { panels }) {
  if (!onNeighbors) return onFrequency
  if (!isOneText)
    return `${onNeighbors}; even random halves of one text differ. ${onFrequency}`.trim()
  const kept = spots.flatMap((spot) => store.reseeded.get(keyOf(spot)) || [])
  const shares = [...new Set(kept)].sort((first, second) => parseInt(first) - parseInt(second))
  const range = shares.length > 1 ? `${shares[0]} to ${shares.at(-1)}` : shares[0]
  // Until every model has been retrained, the share is said of those that have.
  const known = panels.filter((_, index) => store.reseeded.get(keyOf(spots[index])))
  const isPartial = panels.length > 1 && known.length < panels.length
  const where = isPartial ? ` in ${known.map(({ letter }) => letter).join(" and ")}` : ""
  return `${onNeighbors}${range ? `; another seed keeps ${range}${where}` : ""}. ${onFrequency}`.trim()
}
