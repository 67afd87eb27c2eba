// All that the page knows of the map of all words: its layouts, its colours, and the selection.

/** @import { AtlasMessage, Frame, Scene, Spot } from "./types.js" */
import { flyTo } from "./camera.js"
import { act, changed, keyOf, store } from "./store.js"

/** @typedef {{title: string, names: string[], classes: Uint8Array}} Coloring */
/** @typedef {Coloring & {move: number, text: string}} Shift */

/**
 * @typedef {object} Layout
 * @property {Atlas} atlas
 * @property {string} key
 * @property {Float32Array} points x and y by turns, mostly from -1 to 1.
 * @property {string} caption
 */

/**
 * @typedef {object} Atlas
 * @property {string} key
 * @property {string[]} words The most frequent first.
 * @property {Map<string, Layout>} layouts By spot and role.
 * @property {Map<string, Shift>} shifts By the keys of two layouts.
 * @property {Map<string, Coloring>} colorings
 */

/** @typedef {{layout: Layout, frame: Frame | undefined}} Sight */

const [LEAST_ZOOM, MOST_ZOOM] = [1, 7]
const MOST_LAYOUTS = 600

/** These hold for all the panels. */
export const looking = {
  /** @type {Set<string>} */
  selected: new Set(),
  /** The place of the word under the pointer. */
  hovered: -1,
  /** The class of colour that is picked out in the legend. */
  singled: -1,
  isReseeded: false,
  /** A word that was clicked is in view already. */
  clicked: "",
  /** @type {Map<string, Sight & {coloring: Coloring | undefined}>} By the panel's letter. */
  sights: new Map(),
}

/** @type {Atlas | null} */
let atlas = null
let selectedAt = 0
/** @type {string | null} */
let flownTo = null

/** @param {AtlasMessage} message */
export function receiveAtlas(message) {
  if (message.kind === "atlas") {
    if (atlas?.key === message.key) return
    atlas = { ...message, layouts: new Map(), shifts: new Map(), colorings: new Map() }
    looking.hovered = -1
  } else if (message.atlas !== atlas?.key) return
  else if (message.kind === "layout") {
    const points = new Float32Array(unpacked(message.points).buffer)
    atlas.layouts.set(keyOf(message.spot, message.role), { ...message, atlas, points })
    if (atlas.layouts.size > MOST_LAYOUTS) forgetPlayed(atlas)
  } else if (message.kind === "shift") {
    atlas.shifts.set(keyOf(...message.layouts), { ...message, classes: unpacked(message.classes) })
  } else atlas.colorings.set(message.name, { ...message, classes: unpacked(message.classes) })
  changed()
}

/**
 * @param {Scene} scene
 * @param {Spot | undefined} spot
 * @param {string | number} role
 */
export function layoutAt(scene, spot, role) {
  return spot && atlas?.key === scene.atlas?.key ? atlas?.layouts.get(keyOf(spot, role)) : undefined
}

/**
 * @param {Layout | undefined} first
 * @param {Layout | undefined} second
 */
export const shiftOf = (first, second) =>
  second?.atlas.shifts.get(keyOf(first?.key ?? "", second.key))

/** @param {number[]} places In the atlas. */
export function select(places) {
  if (!atlas || !(places.length || looking.selected.size)) return changed()
  const { key, words } = atlas
  looking.selected = new Set(places.map((place) => words[place]))
  selectedAt = act({ select: [key, places] })
  changed()
}

/**
 * Drop a selection that the page has dropped, and fly to a word that the reader has searched for.
 * @param {Scene} scene
 */
export function catchUp(scene) {
  if (looking.selected.size && scene.acknowledged >= selectedAt && !scene.atlas?.selected) {
    looking.selected = new Set()
  }
  const frames = scene.panels.flatMap(({ letter }) => looking.sights.get(letter)?.frame ?? [])
  if (!scene.atlas) {
    flownTo = null
    looking.sights.clear()
  } else if (frames.length && frames.every(({ word }) => word === frames[0].word)) {
    const { word } = frames[0]
    // The first sight is of the whole map.
    if (flownTo !== null && word !== flownTo && word !== looking.clicked) flyToWord()
    if (word !== flownTo) looking.clicked = ""
    flownTo = word
  }
}

/** Close enough to read, with the word in view in every panel, and most of its neighbours. */
export function flyToWord() {
  const lit = (store.scene?.panels ?? []).flatMap(({ letter }) => {
    const { layout, frame } = looking.sights.get(letter) ?? {}
    if (!layout || frame?.hosts[0]?.[0] !== frame?.word) return []
    return (frame?.hosts ?? []).map(([word, place]) => ({
      isFollowed: word === frame?.word,
      x: layout.points[2 * place] / 2,
      y: -layout.points[2 * place + 1] / 2,
    }))
  })
  const own = lit.filter(({ isFollowed }) => isFollowed)
  if (!own.length) return
  const middle = (/** @type {number[]} */ all) => (Math.min(...all) + Math.max(...all)) / 2
  const [x, y] = [middle(own.map((at) => at.x)), middle(own.map((at) => at.y))]
  const away = (/** @type {typeof own} */ some) =>
    some.map((at) => Math.max(Math.abs(at.x - x), Math.abs(at.y - y))).sort((a, b) => a - b)
  const reach = Math.max(...away(own), away(lit)[Math.floor(lit.length / 2)])
  flyTo({ x, y, zoom: Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, 0.36 / reach)) })
}

/**
 * The server sends a training's layouts again whenever it is played.
 * @param {Atlas} full
 */
function forgetPlayed({ layouts }) {
  const shown = store.scene?.panels.map(({ spot }) => keyOf(spot, "")) ?? []
  for (const name of layouts.keys()) {
    if (/\d$/.test(name) && !shown.some((spot) => name.startsWith(spot))) layouts.delete(name)
  }
}

/** @param {string} text */
function unpacked(text) {
  const bytes = atob(text)
  return new Uint8Array(bytes.length).map((_, index) => bytes.charCodeAt(index))
}
