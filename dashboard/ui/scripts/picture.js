// Saving a chart as a picture that stands on its own, with its legend and its settings below it.

/** @typedef {{name: string, color: string, outline: string}} Key An outline has radius 1. */

/**
 * @typedef {object} Picture
 * @property {Node[]} content SVG elements. They are moved, so pass copies of any on the page.
 * @property {number} width
 * @property {number} height
 * @property {Key[]} keys
 * @property {string[]} caption Its first entry is the title.
 * @property {string} ink
 * @property {string} paper
 */

/** The page's own font does not travel with the file. */
export const PRINT_FONT = "Helvetica, Arial, sans-serif"

const NARROWEST = 480
const PRINT_WIDTH = 2100 // Seven inches at 300 dots each.
const MARGIN = 12
const LINE = 16
const KEY = 14
const ruler = document.createElement("canvas").getContext("2d")

/**
 * @param {Picture} picture
 * @param {string} name
 * @param {string} format `svg` or `png`.
 */
export async function savePicture(picture, name, format) {
  const text = new XMLSerializer().serializeToString(captioned(picture))
  // A corpus may hold control characters, which XML may not.
  const legal = text.replace(/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd")
  const drawing = new Blob([legal], { type: "image/svg+xml" })
  saveFile(format === "png" ? await asPng(drawing) : drawing, `${name}.${format}`)
}

/**
 * @param {Blob} content
 * @param {string} download
 */
export function saveFile(content, download) {
  const href = URL.createObjectURL(content)
  Object.assign(document.createElement("a"), { href, download }).click()
  setTimeout(URL.revokeObjectURL, 60_000, href)
}

/** @param {Picture} picture */
function captioned({ content, width: own, height, keys, caption, ink, paper }) {
  const width = Math.max(Math.ceil(own), NARROWEST)
  const below = element("g", { "font-size": 12, fill: ink })
  let [x, y] = [0, height + MARGIN / 2 + (keys.length ? LINE : 0)]
  for (const { name, color, outline } of keys) {
    const length = KEY + textWidth(name, "normal")
    if (x && x + length > width) [x, y] = [0, y + LINE]
    const transform = `translate(${x + 5} ${y - 4}) scale(4.5)`
    below.append(element("path", { d: outline, fill: color, transform }))
    below.append(element("text", { x: x + KEY, y }, name))
    x += length + KEY
  }
  caption.forEach((paragraph, number) => {
    const weight = number ? "normal" : "bold"
    for (const line of wrapped(paragraph, weight, width)) {
      below.append(element("text", { y: (y += LINE), "font-weight": weight }, line))
    }
  })
  const size = { width: width + 2 * MARGIN, height: Math.ceil(y) + 2.5 * MARGIN }
  const chart = element("g", { transform: `translate(${(width - own) / 2})` }, ...content)
  return element(
    "svg",
    { ...size, viewBox: `0 0 ${size.width} ${size.height}`, color: ink, "font-family": PRINT_FONT },
    element("rect", { ...size, fill: paper }),
    element("g", { transform: `translate(${MARGIN} ${MARGIN})` }, chart, below),
  )
}

/**
 * @param {string} paragraph
 * @param {string} weight
 * @param {number} width
 */
function wrapped(paragraph, weight, width) {
  /** @type {string[]} */
  const lines = []
  for (const word of paragraph.split(" ")) {
    const fits = lines.length && textWidth(`${lines.at(-1)} ${word}`, weight) <= width
    if (fits) lines[lines.length - 1] += ` ${word}`
    else lines.push(word)
  }
  return lines
}

/**
 * @param {string} text
 * @param {string} weight
 */
function textWidth(text, weight) {
  if (!ruler) return 0
  ruler.font = `${weight} 12px ${PRINT_FONT}`
  return ruler.measureText(text).width
}

/** @param {Blob} drawing */
async function asPng(drawing) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(drawing) })
  await image.decode()
  const scale = Math.max(2, PRINT_WIDTH / image.width)
  const canvas = new OffscreenCanvas(
    Math.round(scale * image.width),
    Math.round(scale * image.height),
  )
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height)
  URL.revokeObjectURL(image.src)
  return canvas.convertToBlob()
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function element(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag)
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value))
  made.append(...children)
  return made
}
