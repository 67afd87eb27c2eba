// The score at each stop of a slider, with its interval, standing on the slider's track.

/** @import { Score } from "./types.js" */
import { changeDetector, html, set, svg, write } from "./dom.js"

/** @typedef {{stop: number, score: Score | undefined}[]} Course */

const ENOUGH_FOR_A_BEST = 5

export function createCurve() {
  const band = svg("path", { class: "band" })
  const line = svg("path", { class: "line" })
  const dots = svg("path", { class: "dots" })
  const peak = svg("path", { class: "peak" })
  const frame = { class: "curve", viewBox: "0 0 100 100", preserveAspectRatio: "none" }
  const root = svg("svg", { ...frame, "aria-hidden": true }, band, line, dots, peak)
  const verdict = html("span", { class: "best" })
  const isNew = changeDetector()

  /**
   * @param {Course} course
   * @param {[number, number]} range The scores at the bottom and at the top.
   * @param {boolean} isOutdated Whether another slider of the panel has moved meanwhile.
   */
  function draw(course, [bottom, top], isOutdated) {
    root.classList.toggle("outdated", isOutdated)
    verdict.classList.toggle("outdated", isOutdated)
    const known = course.flatMap(({ stop, score }, place) => {
      if (!score?.interval) return []
      const x = (100 * place) / (course.length - 1)
      const [low, middle, high] = score.interval.map(
        (value) => `${x} ${100 - (100 * (value - bottom)) / (top - bottom || 1)}`,
      )
      return [{ stop, text: score.text, value: score.interval[1], low, middle, high }]
    })
    if (!isNew(known)) return
    const through = (/** @type {string[]} */ points) => (points[1] ? `M${points.join("L")}` : "")
    const outline = [...known.map((at) => at.high), ...known.map((at) => at.low).reverse()]
    const best = Math.max(...known.map((at) => at.value))
    const highest = known.length < ENOUGH_FOR_A_BEST ? null : known.find((at) => at.value === best)
    set(band, { d: through(outline) })
    set(line, { d: through(known.map((at) => at.middle)) })
    // Lines of no length with round ends stay round when the picture is stretched.
    set(dots, { d: known.map((at) => `M${at.middle}h0`).join("") })
    set(peak, { d: highest ? `M${highest.middle}h0` : "" })
    set(root, { "data-stops": known.length })
    write(verdict, highest ? `best at ${highest.stop}` : "")
    const among = known.length < course.length ? `the ${known.length} stops trained so far` : "all"
    set(verdict, { title: highest ? `${highest.text}, the highest score of ${among}` : null })
  }
  return { root, verdict, draw }
}

/**
 * One scale for every curve on the page, so that a steeper one means a larger effect.
 * @param {Course[]} courses
 * @returns {[number, number]}
 */
export function commonRange(courses) {
  const ends = courses.flat().flatMap(({ score }) => score?.interval ?? [])
  return [Math.min(...ends), Math.max(...ends)]
}
