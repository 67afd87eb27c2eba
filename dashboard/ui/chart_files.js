// Saving a Plotly chart as a picture that stands on its own: with its legend and its settings.

/** @typedef {HTMLElement & { data: { name?: string }[], layout: Record<string, unknown> }} Plot */
/** @typedef {{ name: string, caption: string[] }} About */

const SVG = "http://www.w3.org/2000/svg"
const NARROWEST = 480
const PRINT_WIDTH = 2100 // Seven inches at 300 dots each.
const MARGIN = 12
const LINE = 16
const FONT = "Helvetica, Arial, sans-serif" // The page's own font does not travel with the file.

/**
 * @param {{ data: About, parentElement: ShadowRoot,
 *   setTriggerValue: (name: string, value: boolean) => void }} component
 */
export default function ({ data, parentElement, setTriggerValue }) {
  for (const button of parentElement.querySelectorAll("button")) {
    button.onclick = async () => {
      if (button.value === "CSV") return setTriggerValue("csv", true)
      const frame = parentElement.host.closest('[class*="st-key-figure-"]')
      const plot = /** @type {Plot | null | undefined} */ (frame?.querySelector(".js-plotly-plot"))
      if (!plot) return
      const picture = await captioned(plot, data.caption, getComputedStyle(button))
      const text = new XMLSerializer().serializeToString(picture)
      const address = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`
      const href = button.value === "PNG" ? await asPng(address) : address
      const download = `${data.name}.${button.value.toLowerCase()}`
      Object.assign(document.createElement("a"), { href, download }).click()
    }
  }
}

/**
 * @param {Plot} plot
 * @param {string[]} caption Its first entry is the title.
 * @param {CSSStyleDeclaration} style
 */
async function captioned(plot, caption, style) {
  const [width, height] = [Math.max(plot.clientWidth, NARROWEST), plot.clientHeight]
  const hasNames = plot.data.filter((trace) => trace.name).length > 1
  const ink = getComputedStyle(plot).color // The theme's grey is too pale for print.
  const inPrintFonts = JSON.stringify(plot.layout.template, (key, value) =>
    key.endsWith("font") ? { ...value, family: FONT, color: ink } : value,
  )
  const showlegend = plot.layout.showlegend || hasNames
  const layout = { ...plot.layout, template: JSON.parse(inPrintFonts), showlegend }
  const data = plot.data.map((trace) => (trace.name ? trace : { ...trace, showlegend: false }))
  const options = { format: "svg", width, height, imageDataOnly: true }
  const drawn = await Reflect.get(window, "Plotly").toImage({ data, layout }, options)
  const chart = new DOMParser().parseFromString(drawn, "image/svg+xml").documentElement
  const lines = caption.flatMap((paragraph, number) => {
    const weight = number ? "normal" : "bold"
    return wrapped(paragraph, `${weight} 12px ${FONT}`, width).map((line) => ({ line, weight }))
  })
  const size = { width: width + 2 * MARGIN, height: height + LINE * lines.length + 3 * MARGIN }
  const whole = element("svg", { ...size, viewBox: `0 0 ${size.width} ${size.height}` })
  const inside = element("g", { transform: `translate(${MARGIN} ${MARGIN})` })
  inside.append(...chart.children)
  lines.forEach(({ line, weight }, index) => {
    const font = { "font-size": 12, "font-family": FONT, "font-weight": weight, fill: ink }
    const y = height + MARGIN / 2 + LINE * (index + 1)
    inside.appendChild(element("text", { y, ...font })).textContent = line
  })
  whole.append(element("rect", { ...size, fill: style.backgroundColor }), inside)
  return whole
}

/**
 * @param {string} paragraph
 * @param {string} font
 * @param {number} width
 */
function wrapped(paragraph, font, width) {
  const ruler = document.createElement("canvas").getContext("2d")
  if (!ruler) return [paragraph]
  ruler.font = font
  const fits = (/** @type {string} */ text) => ruler.measureText(text).width <= width
  /** @type {string[]} */
  const lines = []
  for (const word of paragraph.split(" ")) {
    if (lines.length && fits(`${lines.at(-1)} ${word}`)) lines[lines.length - 1] += ` ${word}`
    else lines.push(word)
  }
  return lines
}

/** @param {string} address */
async function asPng(address) {
  const image = Object.assign(new Image(), { src: address })
  await image.decode()
  const scale = Math.max(2, PRINT_WIDTH / image.width)
  const size = { width: Math.round(scale * image.width), height: Math.round(scale * image.height) }
  const canvas = Object.assign(document.createElement("canvas"), size)
  canvas.getContext("2d")?.drawImage(image, 0, 0, size.width, size.height)
  return canvas.toDataURL()
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function element(tag, attributes) {
  const made = document.createElementNS(SVG, tag)
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value))
  return made
}
