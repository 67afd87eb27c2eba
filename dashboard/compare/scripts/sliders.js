// A panel's row of sliders: what holding and releasing one means, and the curve that each bears.

/** @import { Panel, Scene } from "./types.js" */
import { commonRange } from "./curve.js"
import { html, set } from "./dom.js"
import { plotted } from "./plots.js"
import { moved, wantedBy } from "./showing.js"
import { createSlider } from "./slider.js"
import { lookAt } from "./socket.js"
import { act, changed, keyOf, store } from "./store.js"

/** @param {string} letter */
export function createSliders(letter) {
  const root = html("div", { class: "sliders" })
  /** @type {ReturnType<typeof createSlider>[]} */
  const sliders = []

  /**
   * @param {Scene} scene
   * @param {Panel} panel
   */
  function draw(scene, panel) {
    const range = commonRange(scene.panels.flatMap((each) => courses(scene, each)))
    const values = wantedBy(panel)[1]
    while (sliders.length > panel.tracks.length) sliders.pop()?.root.remove()
    courses(scene, panel).forEach((course, index) => {
      const slider = (sliders[index] ??= createSlider(handlers(letter, index)))
      if (!slider.root.isConnected) root.append(slider.root)
      slider.draw(scene.sliders[index], panel.tracks[index], values[index])
      const isOutdated = values.some((value, at) => at !== index && value !== panel.spot[1][at])
      slider.curve.draw(course, range, isOutdated)
    })
    set(root, { "data-count": panel.tracks.filter(({ isShown }) => isShown).length })
  }
  return { root, draw }
}

/**
 * The sliders' curves that have a point so far.
 * @param {Scene} scene
 * @param {Panel} panel
 * @returns {import("./saving.js").Chart}
 */
export function curvesChart(scene, panel) {
  const range = commonRange(scene.panels.flatMap((each) => courses(scene, each)))
  const { title = "", source = "" } = scene.headlines.find(({ name }) => name === scene.score) ?? {}
  const up = source ? `${title} (${source})` : title
  const plots = courses(scene, panel)
    .map((course, index) => ({
      across: scene.sliders[index].title,
      up,
      stops: course.map(({ stop }) => String(stop)),
      intervals: course.map(({ score }) => score?.interval),
      range,
      thumb: course.findIndex(({ stop }) => stop === panel.spot[1][index]),
    }))
    .filter(({ intervals }) => intervals.some(Boolean))
  const rows = plots.flatMap(({ across, stops, intervals }) =>
    intervals.flatMap((at, place) =>
      at ? [[across, +stops[place], up, at[1], at[0], at[2]]] : [],
    ),
  )
  return {
    ...plotted(plots, panel.color),
    caption: [`${up} at each stop of a slider, with the others held still`, panel.description],
    table: [["slider", "stop", "test set", "score", "low", "high"], ...rows],
  }
}

/**
 * @param {Scene} scene
 * @param {Panel} panel
 * @returns {import("./curve.js").Course[]}
 */
function courses(scene, panel) {
  return panel.tracks.map(({ stops, whyIgnored, isShown }, index) =>
    (whyIgnored || !isShown ? [] : stops).map((stop) => {
      const scores = store.scores.get(keyOf(moved(panel.spot, index, stop)))
      return { stop, score: scores?.find(({ name }) => name === scene.score) }
    }),
  )
}

/**
 * @param {string} letter
 * @param {number} index
 * @returns {import("./slider.js").Handlers}
 */
function handlers(letter, index) {
  /** @type {import("./store.js").Hand | undefined} What a move that is abandoned goes back to. */
  let earlier
  const place = () => store.scene?.panels.findIndex((panel) => panel.letter === letter) ?? -1
  const name = () => store.scene?.sliders[index].name ?? ""
  const held = () => store.hands.get(letter)?.values[index] ?? null

  function abandon() {
    if (earlier && (earlier.serial ?? 0) > (store.scene?.acknowledged ?? 0)) {
      store.hands.set(letter, earlier)
    } else store.hands.delete(letter)
    lookAt([place(), name(), null])
    changed()
  }

  return {
    approach: () => lookAt([place(), name(), null]),
    hold(value) {
      const panel = store.scene?.panels[place()]
      if (!panel) return
      if (store.hands.get(letter)?.serial !== null) earlier = store.hands.get(letter)
      store.hands.set(letter, { values: moved(wantedBy(panel), index, value)[1], serial: null })
      store.moved.set(letter, index)
      changed()
    },
    rest: () => lookAt([place(), name(), held()]),
    release() {
      const hand = store.hands.get(letter)
      if (!hand) return
      hand.serial = act({ slide: [letter, name(), hand.values[index]] })
      lookAt([place(), name(), hand.values[index]])
      changed()
    },
    abandon,
  }
}
