// Play's controls, in place of a panel's sliders: training time is one more slider, which moves
// by itself, with the loss and a score standing on its track.

/** @import { Panel, Scene } from "./types.js" */
import { commonRange, createCurve } from "./curve.js"
import { html, set, write } from "./dom.js"
import { iconButton, relabel } from "./icons.js"
import { plotted } from "./plots.js"
import { reelOf, rewind } from "./reels.js"
import { createSlider } from "./slider.js"
import { act, changed } from "./store.js"

const DWELL_MS = 450
/** After so many stops, the rest share this time, however many they are. */
const [LEISURELY_STOPS, REST_MS] = [14, 8000]
const UNSCORED = "Final neighbours"

/** @param {string} letter */
export function createPlayer(letter) {
  /** @type {ReturnType<typeof reelOf> | null} */
  let state = null
  let timer = 0
  const last = () => (state?.course?.stops.length ?? 1) - 1
  const nothing = () => {}
  const slider = createSlider({
    approach: nothing,
    hold: stopAt,
    rest: nothing,
    release: nothing,
    abandon: nothing,
  })
  const lossCurve = createCurve()
  const toggle = iconButton("pause", "Pause", runOrPause)
  const when = html("b", { class: "when" })
  const [loss, score] = ["loss", "score"].map((name) =>
    html("span", { class: `figure ${name}` }, html("span"), html("b")),
  )
  const transport = html(
    "div",
    { class: "transport" },
    iconButton("back", "Step back", () => stopAt((state?.reel.place ?? 0) - 1)),
    toggle,
    iconButton("on", "Step on", () => stopAt((state?.reel.place ?? 0) + 1)),
    when,
    html("div", { class: "figures" }, loss, score),
    iconButton("close", "Back to the settings", () => act({ play: [letter, false] })),
  )
  const root = html(
    "div",
    { class: "player", role: "group", "aria-label": "Play" },
    transport,
    slider.root,
  )
  rewind(letter)
  lossCurve.root.classList.add("loss")
  slider.curve.root.before(lossCurve.root)

  /** @param {number} place */
  function stopAt(place) {
    if (!state) return
    Object.assign(state.reel, { place: Math.max(0, Math.min(last(), place)), isRunning: false })
    changed()
  }

  function runOrPause() {
    if (!state) return
    const { reel } = state
    reel.isRunning = !reel.isRunning
    if (reel.isRunning && reel.place === last()) reel.place = reel.furthest = 0
    changed()
  }

  /** The next stop comes when this one has been seen for a moment, and has arrived. */
  function keepRunning() {
    if (!state?.course) return
    const { reel, isReady } = state
    if (reel.place === last()) reel.isRunning = false
    if (timer || !reel.isRunning || !isReady(reel.place + 1)) return
    const rest = reel.place < LEISURELY_STOPS ? DWELL_MS : REST_MS / (last() - LEISURELY_STOPS)
    const from = reel.place
    timer = setTimeout(
      () => {
        timer = 0
        if (reel.isRunning && reel.place === from) reel.place++
        changed()
      },
      Math.min(DWELL_MS, rest),
    )
  }

  /**
   * @param {Scene} scene
   * @param {Panel} panel
   */
  function draw(scene, panel) {
    root.hidden = !panel.isPlaying
    if (!panel.isPlaying) rewind(letter)
    state = panel.isPlaying ? reelOf(scene, panel) : null
    if (!state) return
    keepRunning()
    const { reel, course, still, place } = state
    reel.furthest = Math.max(reel.furthest, place)
    const stops = course?.stops ?? ["0", "0"]
    const text = course && still ? `${course.unit} ${stops[place]} of ${stops.at(-1)}` : "Starting…"
    write(when, text)
    relabel(toggle, reel.isRunning ? "pause" : "play", reel.isRunning ? "Pause" : "Play")
    const title = course?.unit === "Dimensions" ? course.unit : "Training time"
    const about = { name: "", title, shortTitle: title, prefix: "", help: "" }
    slider.draw(about, { stops: [...stops.keys()], whyIgnored: null, isShown: true }, reel.place)
    for (const control of root.querySelectorAll("[role=slider]"))
      set(control, { "aria-valuetext": text })
    set(root, { "data-place": still ? place : null, "data-running": reel.isRunning })

    const [losses, scores] = series(scene)
    for (const [{ title, figures }, curve, readout] of /** @type {const} */ ([
      [losses, lossCurve, loss],
      [scores, slider.curve, score],
    ])) {
      const all = figures.map((figure, stop) => ({ stop, score: figure }))
      const passed = all.map((at) => (at.stop <= reel.furthest ? at : { ...at, score: undefined }))
      const [low, high] = commonRange([all])
      // A score's scale starts at chance, or its first wobbles would look like learning.
      curve.draw(passed, [readout === score ? Math.min(0, low) : low, high], false)
      readout.hidden = !course
      write(readout.children[0], title)
      write(readout.children[1], figures[place]?.text ?? "…")
      set(readout, {
        title: (readout === loss ? course?.aboutLoss : figures[place]?.details) ?? null,
      })
    }
  }

  /**
   * The loss and the score at each stop, as far as they have arrived.
   * @param {Scene} scene
   */
  function series(scene) {
    const stills = (state?.course?.stops ?? []).map((_, place) => state?.stills[place])
    const scored = stills.map((each) => (each?.asked === scene.score ? each : undefined))
    const headline = scene.headlines.find(({ name }) => name === scene.score)
    const title = scored[0]?.isScored === false ? UNSCORED : (headline?.title ?? "")
    return [
      {
        title: state?.course?.lossTitle ?? "",
        figures: stills.map((each) => each?.loss ?? undefined),
      },
      { title, figures: scored.map((each) => each?.score) },
    ]
  }

  /**
   * @param {Scene} scene
   * @param {Panel} panel
   * @returns {import("./saving.js").Chart}
   */
  function chart(scene, panel) {
    const { unit = "", stops = [], aboutLoss = "", note = "" } = state?.course ?? {}
    const [losses, scores] = series(scene)
    const plots = [losses, scores].flatMap(({ title, figures }) => {
      const intervals = figures.map((figure) => figure?.interval)
      const range = commonRange([figures.map((figure, stop) => ({ stop, score: figure }))])
      const plot = { across: `${unit}, stop by stop`, up: title, stops, intervals, range }
      return intervals.some(Boolean) ? { ...plot, thumb: state?.place ?? 0 } : []
    })
    const rows = stops.flatMap((stop, place) => {
      const [low = null, value = null, high = null] = scores.figures[place]?.interval ?? []
      const ends = low === high ? [null, null] : [low, high]
      const lost = losses.figures[place]?.interval?.[1] ?? null
      return state?.stills[place] ? [[Number(stop), lost, value, ...ends]] : []
    })
    const columns = [unit, losses.title, scores.title, "low", "high"]
    return {
      ...plotted(plots, panel.color),
      caption: [panel.description, `${losses.title}: ${aboutLoss}`, note].filter(Boolean),
      table: [columns.map((name) => name.toLowerCase()), ...rows],
    }
  }
  return { root, draw, chart, toggle, when: () => when.textContent ?? "" }
}
