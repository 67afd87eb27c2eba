// What a panel's map of all words shows: which layout, in which colours, and held against what.

/** @import { Scene } from "./types.js" */
/** @import { Showing } from "./showing.js" */
/** @import { Coloring, Layout, Shift } from "./layouts.js" */
import { layoutAt, looking, shiftOf } from "./layouts.js"
import { reelOf } from "./reels.js"
import { referenceSpot } from "./showing.js"
import { keyOf, store } from "./store.js"

/**
 * @typedef {object} View
 * @property {Layout | undefined} layout
 * @property {import("./types.js").Frame | undefined} frame Whose neighbours are lit.
 * @property {Coloring | undefined} coloring
 * @property {string[]} colors
 * @property {{name: string, shift: Shift} | undefined} moved
 * @property {Shift | undefined} byChance
 * @property {string} caveat
 */

/**
 * @param {Scene} scene
 * @param {Showing[]} shown
 * @param {Showing} own
 * @returns {View}
 */
export function viewOf(scene, shown, own) {
  const { panel } = own
  if (panel.isBlank) looking.sights.delete(panel.letter)
  const { layout, ...rest } = panel.isPlaying ? inPlay(scene, own) : atRest(scene, shown, own)
  const earlier = looking.sights.get(panel.letter)?.layout
  const drawn = layout ?? earlier
  const name = scene.atlas?.coloring ?? ""
  const coloring =
    name === "difference" ? layout && rest.differing : drawn?.atlas.colorings.get(name)
  const frame = layout && rest.frame?.edition === scene.edition ? rest.frame : undefined
  if (drawn) looking.sights.set(panel.letter, { layout: drawn, frame, coloring })
  const isLaidOut = panel.isPlaying || layoutAt(scene, own.frame?.spot, "own")
  const trouble = !isLaidOut && own.frame && store.troubles.get(keyOf(own.frame.spot, "map"))
  const caveat = trouble || (layout || !own.frame ? rest.caveat : "The map follows")
  return { ...rest, layout: drawn, frame, coloring, colors: scene.atlas?.colors ?? [], caveat }
}

/**
 * @param {Scene} scene
 * @param {Showing[]} shown
 * @param {Showing} own
 */
function atRest(scene, shown, own) {
  const spot = own.frame?.spot
  const [layout, reseeded] = [layoutAt(scene, spot, "own"), layoutAt(scene, spot, "reseeded")]
  const byChance = shiftOf(layout, reseeded)
  const first = layoutAt(scene, referenceSpot(scene, shown), "own")
  const isFirst = shown.length > 1 && own === shown[0]
  const others = isFirst ? shown.slice(1) : [own]
  const shifts = others.flatMap(
    ({ frame }) => shiftOf(first, layoutAt(scene, frame?.spot, "own")) ?? [],
  )
  const name = shown.length > 1 ? `from ${shown[0].panel.letter}` : "from before"
  const moved = shifts[0] && !isFirst ? { name, shift: shifts[0] } : undefined
  const bySeed = titled(byChance, "under another seed")
  if (looking.isReseeded && byChance) {
    const caveat = "The map is of another seed"
    return { layout: reseeded, frame: undefined, moved, byChance, differing: bySeed, caveat }
  }
  const isAlone = shown.length === 1 && !first
  return {
    layout: layout ?? layoutAt(scene, spot, "sketch"),
    frame: own.frame,
    moved,
    byChance,
    differing: isAlone ? bySeed : titled(largest(shifts), name),
    caveat: "",
  }
}

/**
 * @param {Scene} scene
 * @param {Showing} own
 */
function inPlay(scene, { panel }) {
  const { place, still } = reelOf(scene, panel)
  const layout = layoutAt(scene, panel.spot, place)
  const shift = shiftOf(layoutAt(scene, panel.spot, place - 1), layout)
  const differing = titled(shift, "from the stop before")
  // These layouts shake their words loose each time, so a move would not measure the model.
  return {
    layout,
    frame: still?.frame,
    moved: undefined,
    byChance: undefined,
    differing,
    caveat: "",
  }
}

/**
 * @param {Coloring | undefined} coloring
 * @param {string} against
 */
const titled = (coloring, against) =>
  coloring && { ...coloring, title: `${coloring.title} ${against}` }

/**
 * The first panel is held against all the others at once.
 * @param {Shift[]} shifts
 * @returns {Coloring | undefined}
 */
function largest([first, ...rest]) {
  if (!rest.length) return first
  const classes = first.classes.map((own, at) => Math.max(own, ...rest.map((e) => e.classes[at])))
  return { ...first, classes }
}
