// A panel's Save menu: each of its charts as SVG, as PNG at print size, and as CSV.

/** @import { Key } from "../../ui/scripts/picture.js" */
import { saveFile, savePicture } from "../../ui/scripts/picture.js"
import { html } from "./dom.js"

/** @typedef {(string | number | null)[][]} Table Its first row names the columns. */

/**
 * @typedef {object} Chart What is on show at the moment of the click.
 * @property {Node[]} content
 * @property {number} width
 * @property {number} height
 * @property {Key[]} keys
 * @property {string[]} caption
 * @property {Table} table
 */

// The rules of `engine/formats/tables.py`.
const FORMULA = /^'*(?:[\t\r\n]|\s*[-=+@－＝＋＠])/
const NEEDS_QUOTES = /[\s",;|]/

/** @param {string} letter */
export function createSaveMenu(letter) {
  const list = html("div", { class: "menu" })
  const opener = html("summary", {}, "Save")
  const root = html("details", { class: "save" }, opener, list)
  addEventListener("pointerdown", function close(event) {
    if (!root.isConnected) removeEventListener("pointerdown", close)
    else if (!event.composedPath().includes(root)) root.open = false
  })
  root.onkeydown = ({ key }) => {
    if (key !== "Escape") return
    root.open = false
    opener.focus()
  }

  /**
   * Returns the menu's row, to be hidden while there is no such chart.
   * @param {string} title
   * @param {() => Chart} chart
   */
  function offer(title, chart) {
    const name = `${title.toLowerCase().replace(" ", "-")}-${letter}`
    const buttons = ["SVG", "PNG", "CSV"].map((kind) => {
      const label = `Save the ${title.toLowerCase()} as ${kind}`
      const button = html("button", { type: "button", "aria-label": label }, kind)
      button.onclick = () => save(chart(), name, kind.toLowerCase())
      return button
    })
    return list.appendChild(html("div", {}, html("span", {}, title), ...buttons))
  }

  /**
   * @param {Chart} chart
   * @param {string} name
   * @param {string} format
   */
  function save(chart, name, format) {
    if (format === "csv") return saveFile(csv(chart.table), `${name}.csv`)
    const { color: ink, backgroundColor: paper } = getComputedStyle(list)
    return savePicture({ ...chart, ink, paper }, name, format)
  }
  return { root, offer }
}

/** @param {Table} table */
function csv(table) {
  const lines = table.map((row) => `${row.map(field).join(",")}\r\n`)
  return new Blob(["\ufeff", ...lines], { type: "text/csv" })
}

/** @param {string | number | null} cell */
function field(cell) {
  if (typeof cell !== "string") return String(cell ?? "")
  const text = FORMULA.test(cell) ? `'${cell}` : cell
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}
