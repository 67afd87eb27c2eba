// One slider, for a mouse, a finger, a keyboard and a screen reader. It reports while it is held.

/** @import { Slider, Track } from "./types.js" */
import { createCurve } from "./curve.js"
import { html, set, write } from "./dom.js"

/**
 * @typedef {object} Handlers
 * @property {() => void} approach The pointer or the focus has come to it.
 * @property {(value: number) => void} hold
 * @property {() => void} rest The thumb has stayed on a stop for a moment.
 * @property {() => void} release
 * @property {() => void} abandon
 */

const REST_MS = 150
/** Key presses closer together than this are one move, and one step for Back. */
const KEY_PAUSE_MS = 350

/** @param {Handlers} on */
export function createSlider(on) {
  const title = html("span", { class: "title" })
  const shortTitle = html("span", { class: "short-title" })
  const figure = html("b")
  const curve = createCurve()
  const thumb = html("div", { class: "thumb" })
  const rail = html("div", { class: "rail" }, curve.root, thumb)
  const control = html("div", { class: "control", role: "slider" }, rail)
  const heading = html("div", { class: "heading", "aria-hidden": true }, title, shortTitle, figure)
  const root = html("div", { class: "slider" }, heading, control)
  heading.append(curve.verdict)

  /** @type {number[]} */
  let stops = []
  let place = 0
  let isDisabled = false
  let isHeld = false
  let timer = 0

  /** @param {number} wanted */
  function moveTo(wanted) {
    place = Math.max(0, Math.min(stops.length - 1, wanted))
    on.hold(stops[place])
  }

  /** @param {PointerEvent} event */
  function follow(event) {
    const { left, width } = rail.getBoundingClientRect()
    const nearest = Math.round(((event.clientX - left) / width) * (stops.length - 1))
    const before = place
    moveTo(nearest)
    if (place !== before) later(on.rest, REST_MS)
  }

  /**
   * @param {() => void} action
   * @param {number} delay
   */
  function later(action, delay) {
    clearTimeout(timer)
    timer = setTimeout(action, delay)
  }

  /** @param {() => void} how */
  function end(how) {
    if (!isHeld) return
    isHeld = false
    clearTimeout(timer)
    how()
  }

  control.onpointerenter = control.onfocus = () => isDisabled || on.approach()
  control.onpointerdown = (event) => {
    if (isDisabled || event.button !== 0) return
    control.setPointerCapture(event.pointerId)
    isHeld = true
    clearTimeout(timer)
    follow(event)
  }
  control.onpointermove = (event) => {
    if (isHeld && control.hasPointerCapture(event.pointerId)) follow(event)
  }
  control.onpointerup = control.onblur = () => end(on.release)
  control.onpointercancel = () => end(on.abandon) // A finger went on to scroll the page.
  control.onkeydown = (event) => {
    if (event.key === "Escape") end(on.abandon)
    const step = stepFor(event.key, stops.length)
    if (isDisabled || !step || event.altKey || event.metaKey) return // Those mean Back.
    event.preventDefault()
    isHeld = true
    moveTo(place + step)
    on.rest()
    later(() => end(on.release), KEY_PAUSE_MS)
  }

  /**
   * @param {Slider} slider
   * @param {Track} track
   * @param {number} value
   */
  function draw(slider, track, value) {
    stops = track.stops
    place = Math.max(0, stops.indexOf(value))
    isDisabled = track.whyIgnored !== null
    write(title, slider.title)
    write(shortTitle, slider.shortTitle)
    write(figure, isDisabled ? "not used" : String(value))
    thumb.style.left = `${(100 * place) / (stops.length - 1)}%`
    root.hidden = !track.isShown
    root.classList.toggle("disabled", isDisabled)
    set(isDisabled ? root : heading, { title: track.whyIgnored ?? slider.help })
    set(isDisabled ? heading : root, { title: null })
    set(control, {
      tabindex: isDisabled ? null : 0,
      "aria-label": slider.title,
      "aria-description": track.whyIgnored ?? slider.help,
      "aria-disabled": isDisabled,
      "aria-valuemin": stops[0],
      "aria-valuemax": stops[stops.length - 1],
      "aria-valuenow": value,
    })
  }
  return { root, draw, curve }
}

/**
 * @param {string} key
 * @param {number} stops
 */
function stepFor(key, stops) {
  /** @type {Record<string, number>} */
  const steps = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }
  return { ...steps, PageUp: 5, PageDown: -5, End: stops, Home: -stops }[key] ?? 0
}
