// Saving a Plotly chart as a picture, with its legend and its settings.

/** @typedef {HTMLElement & { data: { name?: string }[], layout: Record<string, unknown> }} Plot */
/** @typedef {{ name: string, caption: string[] }} About */

const NARROWEST = 480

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
      /** @type {typeof import("./scripts/picture.js")} */
      const { PRINT_FONT, savePicture } = await import(`${location.origin}/ui/scripts/picture.js`)
      const paper = getComputedStyle(button).backgroundColor
      const picture = { ...(await inPrint(plot, PRINT_FONT)), caption: data.caption, paper }
      await savePicture(picture, data.name, button.value.toLowerCase())
    }
  }
}

/**
 * @param {Plot} plot
 * @param {string} family
 */
async function inPrint(plot, family) {
  const [width, height] = [Math.max(plot.clientWidth, NARROWEST), plot.clientHeight]
  const hasNames = plot.data.filter((trace) => trace.name).length > 1
  const ink = getComputedStyle(plot).color // The theme's grey is too pale for print.
  const inPrintFonts = JSON.stringify(plot.layout.template, (key, value) =>
    key.endsWith("font") ? { ...value, family, color: ink } : value,
  )
  const showlegend = plot.layout.showlegend || hasNames
  const layout = { ...plot.layout, template: JSON.parse(inPrintFonts), showlegend }
  const data = plot.data.map((trace) => (trace.name ? trace : { ...trace, showlegend: false }))
  const options = { format: "svg", width, height, imageDataOnly: true }
  const drawn = await Reflect.get(window, "Plotly").toImage({ data, layout }, options)
  const chart = new DOMParser().parseFromString(drawn, "image/svg+xml").documentElement
  return { content: [...chart.children], width, height, keys: [], ink }
}
