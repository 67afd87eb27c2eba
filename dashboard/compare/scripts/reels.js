// Play: the stops of each panel's training time, and which of them it is at.

/** @import { Course, Panel, Scene, Still } from "./types.js" */
import { layoutAt } from "./layouts.js"
import { changed, keyOf, store } from "./store.js"

/**
 * @typedef {object} Reel
 * @property {string} spot
 * @property {number} place
 * @property {number} furthest The curves are drawn up to here.
 * @property {boolean} isRunning
 */

const MOST_COURSES = 12

/** @type {Map<string, {course: Course, stills: Still[]}>} By spot. */
const arrived = new Map()
/** @type {Map<string, Reel>} By the panel's letter. */
const reels = new Map()

/** @param {Course | Still} message */
export function receivePlay(message) {
  if (message.kind === "course") {
    const shown = store.scene?.panels.map(({ spot }) => keyOf(spot)) ?? []
    for (const spot of arrived.keys()) {
      if (arrived.size > MOST_COURSES && !shown.includes(spot)) arrived.delete(spot)
    }
    const stills = arrived.get(keyOf(message.spot))?.stills ?? []
    arrived.set(keyOf(message.spot), { course: message, stills })
    store.troubles.delete(keyOf(message.spot, "play"))
  } else {
    const stills = arrived.get(keyOf(message.frame.spot))?.stills
    if (stills) stills[message.place] = message
  }
  changed()
}

/**
 * A panel that is opened, or set to another model, plays from the start.
 * @param {Scene} scene
 * @param {Panel} panel
 */
export function reelOf(scene, panel) {
  const spot = keyOf(panel.spot)
  let reel = reels.get(panel.letter)
  if (reel?.spot !== spot) {
    reels.set(panel.letter, (reel = { spot, place: 0, furthest: 0, isRunning: true }))
  }
  const { course, stills = [] } = arrived.get(spot) ?? {}
  /** @param {number} place */
  const isReady = (place) =>
    stills[place]?.frame.edition === scene.edition &&
    (!scene.atlas?.key || layoutAt(scene, panel.spot, place) !== undefined)
  // Under a thumb that is ahead of the training stands the last stop that there is.
  let { place } = reel
  while (place > 0 && !stills[place]) place--
  return { reel, course, stills, isReady, place, still: stills.at(place) }
}

/** @param {string} letter */
export const rewind = (letter) => reels.delete(letter)
