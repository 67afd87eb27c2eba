// Which trained model each panel shows, given where its thumbs are and what has arrived.

/** @import { Comparison, Frame, Panel, Scene, Spot } from "./types.js" */
import { keyOf, store } from "./store.js"

/**
 * @typedef {object} Showing
 * @property {Panel} panel
 * @property {Spot} wanted Where the thumbs are.
 * @property {Frame | undefined} frame
 * @property {"exact" | "nearby" | "outdated"} match Nearby is another stop of the same sliders.
 */

/** @type {Map<string, Frame>} */
const lastShown = new Map()

/**
 * @param {Spot} spot
 * @param {number} slider
 * @param {number} value
 * @returns {Spot}
 */
export function moved([base, values], slider, value) {
  return [base, values.map((old, index) => (index === slider ? value : old))]
}

/**
 * @param {Panel} panel
 * @returns {Spot}
 */
export function wantedBy(panel) {
  return [panel.spot[0], store.hands.get(panel.letter)?.values ?? panel.spot[1]]
}

/**
 * @param {Scene} scene
 * @returns {Showing[]}
 */
export function showings(scene) {
  return scene.panels.map((panel) => {
    const wanted = wantedBy(panel)
    if (panel.isBlank) lastShown.delete(panel.letter)
    const frame = nearestFrame(scene, panel, wanted) ?? lastShown.get(panel.letter)
    if (frame) lastShown.set(panel.letter, frame)
    const isAlike = frame?.edition === scene.edition && frame.spot[0] === wanted[0]
    const match = !isAlike ? "outdated" : keyOf(frame.spot) === keyOf(wanted) ? "exact" : "nearby"
    return { panel, wanted, frame, match }
  })
}

/**
 * What the others are held against: panel A, or for a lone panel the stop where the drag began.
 * @param {Scene} scene
 * @param {Showing[]} shown
 * @returns {Spot | undefined}
 */
export function referenceSpot(scene, shown) {
  const [{ panel, frame }] = shown
  if (shown.length > 1) return frame?.spot
  const isMoved = frame && store.hands.has(panel.letter) && keyOf(frame.spot) !== keyOf(panel.spot)
  return isMoved ? panel.spot : (scene.before ?? undefined)
}

/**
 * The comparison of exactly the models on show, if it has arrived.
 * @param {Scene} scene
 * @param {Showing[]} shown
 * @returns {Comparison | undefined}
 */
export function comparisonOf(scene, shown) {
  const spots = shown.map(({ frame }) => frame?.spot ?? "")
  if (shown.length === 1) spots.unshift(referenceSpot(scene, shown) ?? "")
  return store.comparisons.get(keyOf(scene.score, ...spots))
}

/**
 * @param {Scene} scene
 * @param {Spot | undefined} spot
 */
export function frameAt(scene, spot) {
  return spot && store.frames.get(keyOf(scene.edition, spot))
}

/**
 * @param {Scene} scene
 * @param {Panel} panel
 * @param {Spot} wanted
 */
function nearestFrame(scene, panel, wanted) {
  const exact = frameAt(scene, wanted)
  const slider = store.moved.get(panel.letter)
  if (exact || slider === undefined || !panel.tracks[slider]) return exact
  const distance = (/** @type {number} */ stop) => Math.abs(stop - wanted[1][slider])
  return [...panel.tracks[slider].stops]
    .sort((first, second) => distance(first) - distance(second))
    .map((stop) => frameAt(scene, moved(wanted, slider, stop)))
    .find(Boolean)
}
