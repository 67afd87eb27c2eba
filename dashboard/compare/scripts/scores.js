// A panel's headline scores. Pressing one puts it on the sliders' curves.

/** @import { Change, Scene, Score } from "./types.js" */
import { html, set, write } from "./dom.js"
import { act } from "./store.js"

export function createScores() {
  const about = html("div", { class: "faint about", hidden: "" })
  const root = html("div", { class: "scores" }, about)
  /** @type {ReturnType<typeof createCell>[]} */
  const cells = []

  /**
   * @param {Scene} scene
   * @param {Score[] | undefined} scores
   * @param {Change[]} changes
   */
  function draw(scene, scores, changes) {
    about.hidden = !scores || !scene.aboutScores
    const lacking = scores?.find(({ name, interval }) => name === scene.score && !interval)
    write(about, lacking?.details ?? scene.aboutScores)
    while (cells.length > scene.headlines.length) cells.pop()?.root.remove()
    scene.headlines.forEach((headline, place) => {
      const cell = (cells[place] ??= createCell(root))
      const score = scores?.find(({ name }) => name === headline.name)
      const change = changes.find(({ name }) => name === headline.name)
      const verdict = change?.isReal ? "beyond chance (*)" : "within chance"
      set(cell.root, {
        "data-score": headline.name,
        "aria-pressed": headline.name === scene.score,
        title: `${score?.details ?? ""}${change ? ` The difference is ${verdict}.` : ""}`,
      })
      write(cell.title, headline.title)
      write(cell.source, headline.source)
      write(cell.value, score?.text ?? "…")
      write(cell.change, change ? change.text + (change.isReal ? "*" : "") : "")
      cell.change.classList.toggle("real", Boolean(change?.isReal))
    })
  }
  return { root, draw }
}

/** @param {HTMLElement} parent */
function createCell(parent) {
  const title = html("span")
  const source = html("span", { class: "source" })
  const value = html("b")
  const change = html("span", { class: "change" })
  const name = html("div", { class: "name" }, title, source)
  const root = html("button", { type: "button" }, name, html("div", {}, value, change))
  root.onclick = () => act({ score: root.dataset.score ?? "" })
  parent.append(root)
  return { root, title, source, value, change }
}
