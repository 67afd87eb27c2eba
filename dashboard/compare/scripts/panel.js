// The live part of a panel: sliders and scores, or Play; a map; and neighbours.

/** @import { Panel, Scene } from "./types.js" */
/** @import { Showing } from "./showing.js" */
import { createAtlas } from "./atlas.js"
import { lookAtNew } from "./camera.js"
import { html, set, write } from "./dom.js"
import { catchUp } from "./layouts.js"
import { createMap } from "./map.js"
import { createNeighbors } from "./neighbors.js"
import { NOBODYS, paletteFor } from "./palette.js"
import { createPlayer } from "./player.js"
import { reelOf } from "./reels.js"
import { createSaveMenu } from "./saving.js"
import { createScores } from "./scores.js"
import { comparisonOf, frameAt, referenceSpot, showings } from "./showing.js"
import { viewOf } from "./sights.js"
import { createSliders, curvesChart } from "./sliders.js"
import { act, keyOf, store } from "./store.js"
import { createViewer, tools } from "./viewer.js"

/** @param {string} letter */
export function createPanel(letter) {
  const sliders = createSliders(letter)
  const scores = createScores()
  const player = createPlayer(letter)
  const map = createMap()
  const atlas = createAtlas()
  const viewer = createViewer(map.root, atlas)
  const neighbors = createNeighbors()
  const caveat = html("div", { class: "caveat", role: "note" })
  const meanwhile = html("p", { class: "meanwhile" })
  const caption = html("span", { class: "caption" })
  const stage = html("div", { class: "stage" }, viewer.root, neighbors.root, caveat, meanwhile)
  const play = html("button", { type: "button", class: "play" }, "Play")
  const menu = createSaveMenu(letter)
  const footer = html("div", { class: "footer" }, caption, play, menu.root)
  const root = html(
    "div",
    { class: "panel" },
    sliders.root,
    scores.root,
    player.root,
    stage,
    footer,
  )
  /** @type {[Scene, Panel]} */
  let latest
  atlas.keepClearOf(caveat)
  menu.offer("Map", mapChart)
  const curves = menu.offer("Score curves", () => curvesChart(...latest))
  const training = menu.offer("Training curves", () => player.chart(...latest))
  play.onclick = () => {
    if (latest[1].whyNoPlay) return
    act({ play: [letter, true] })
  }

  function mapChart() {
    const [scene, { description, isPlaying }] = latest
    const chart = scene.atlas ? atlas.chart() : { ...map.chart(), notes: [] }
    const lines = [isPlaying ? player.when() : "", caveat.textContent, caption.textContent]
    return {
      ...chart,
      caption: [description, ...lines, ...chart.notes].flatMap((line) => line || []),
    }
  }

  function draw() {
    const { scene } = store
    const shown = scene ? showings(scene) : []
    const own = shown.find(({ panel }) => panel.letter === letter)
    if (!scene || !own) return
    const { panel, frame, match } = own
    const isCompared = (shown.length === 1 || own !== shown[0]) && match !== "outdated"
    const changes = comparisonOf(scene, shown)?.changes[Math.max(0, shown.indexOf(own) - 1)]

    latest = [scene, panel]
    root.style.setProperty("--panel", panel.color)
    set(root, {
      "data-match": frame ? match : "none",
      "data-presenting": scene.isPresenting,
      "data-playing": panel.isPlaying,
      "data-all": scene.atlas ? (tools.isEnlarged ? "enlarged" : "usual") : null,
    })
    sliders.draw(scene, panel)
    scores.draw(scene, frame && store.scores.get(keyOf(frame.spot)), (isCompared && changes) || [])
    drawPlay(scene, panel)
    drawStage(scene, shown, own, isCompared)
    write(meanwhile, frame ? "" : panel.meanwhile)
    curves.hidden = !scene.score || !panel.tracks.some((each) => each.isShown && !each.whyIgnored)
    training.hidden = !panel.isPlaying
  }

  /**
   * @param {Scene} scene
   * @param {Panel} panel
   */
  function drawPlay(scene, panel) {
    const { whyNoPlay, isPlaying } = panel
    const losesFocus = (isPlaying ? play : player.root).matches(":focus-within")
    player.draw(scene, panel)
    set(play, { "aria-disabled": Boolean(whyNoPlay), title: whyNoPlay || "Watch this model learn" })
    play.hidden = isPlaying
    if (losesFocus) (isPlaying ? player.toggle : play).focus({ preventScroll: true })
  }

  /**
   * @param {Scene} scene
   * @param {Showing[]} shown
   * @param {Showing} own
   * @param {boolean} isCompared
   */
  function drawStage(scene, shown, own, isCompared) {
    const { panel } = own
    const reel = panel.isPlaying ? reelOf(scene, panel) : undefined
    const frame = reel?.still?.frame ?? own.frame
    const reference = reel?.still
      ? reel.stills[reel.place - 1]?.frame
      : frameAt(scene, referenceSpot(scene, shown))
    const isAlone = shown.length === 1
    const holders = shown.map((each) => ({
      name: isAlone ? "now" : `in ${each.panel.letter}`,
      color: each.panel.color,
      frame: each === own ? frame : each.frame,
    }))
    if (isAlone) holders.push({ name: "before", color: NOBODYS, frame: reference })
    // A layout that is too slow to draw ahead leaves the map as it was until the thumb is let go.
    const mapped = frame?.layout || scene.atlas ? frame : (frameAt(scene, panel.spot) ?? frame)
    const view = scene.atlas ? viewOf(scene, shown, own) : null
    const pace = store.hands.get(letter)?.serial === null ? "held" : reel ? "playing" : "usual"

    lookAtNew(scene.atlas?.source ?? String(scene.edition))
    viewer.draw(view !== null)
    map.draw(scene, view ? undefined : mapped, paletteFor(scene, frame?.word ?? "", holders), pace)
    map.root.classList.toggle("outdated", mapped !== frame)
    neighbors.draw(
      frame,
      reel?.still || isCompared ? reference : undefined,
      reel?.reel.isRunning ?? false,
    )
    const caveats = [
      caveatFor(scene, own),
      reel && playCaveat(scene, panel, reel),
      view?.caveat,
      mapped !== frame && "The map follows on letting go",
    ]
    write(caveat, caveats.find(Boolean) || "")
    atlas.draw(view, panel.color)
    catchUp(scene)
    const text = [(view?.layout ?? mapped)?.caption, reel?.course?.note].filter(Boolean).join(" ")
    write(caption, text)
    set(caption, { title: text || null })
  }

  function paint() {
    viewer.paint()
    map.paint()
    atlas.paint()
  }
  return { root, draw, paint }
}

/**
 * @param {Scene} scene
 * @param {Panel} panel
 * @param {ReturnType<typeof reelOf>} reel
 */
function playCaveat(scene, { spot }, { reel, still, place }) {
  const trouble = store.troubles.get(keyOf(spot, "play"))
  if (trouble || !still) return trouble || "Starting"
  if (still.frame.edition !== scene.edition) return "Out of date"
  return place === reel.place ? "" : "Training has not got that far yet"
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
