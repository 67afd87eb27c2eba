// Saving a map as a picture that stands on its own.

import { html, set, svg } from "./dom.js"

const PRINT_SCALE = 4
const LINE = 18

/**
 * @param {SVGSVGElement} picture
 * @param {string[]} lines What the picture shows, written below it.
 * @param {string} name
 * @param {"png" | "svg"} format
 */
export async function saveImage(picture, lines, name, format) {
  const style = getComputedStyle(picture)
  const shown = picture.getBoundingClientRect()
  const width = Math.ceil(Math.max(shown.width, ...lines.map((line) => 6 * line.length + 16)))
  const height = Math.ceil(shown.height + LINE * (lines.length + 0.5))
  const map = svg("g", { transform: `translate(${(width - shown.width) / 2})` })
  map.append(...[...picture.children].map((child) => child.cloneNode(true)))
  const below = lines.map((line, index) => {
    const at = { x: 8, y: shown.height + LINE * (index + 1) }
    return svg("text", { ...at, "font-size": 11, fill: "currentColor" }, line)
  })
  const paper = svg("rect", {
    width,
    height,
    fill: style.getPropertyValue("--st-background-color"),
  })
  const whole = set(svg("svg", { width, height }, paper, map, ...below), {
    color: style.color,
    "font-size": style.fontSize,
    "font-family": style.fontFamily,
  })
  const text = new XMLSerializer().serializeToString(whole)
  let address = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`
  if (format === "png") {
    const image = html("img", { src: address })
    await image.decode()
    const canvas = html("canvas", { width: PRINT_SCALE * width, height: PRINT_SCALE * height })
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height)
    address = canvas.toDataURL()
  }
  html("a", { href: address, download: `${name}.${format}` }).click()
}
