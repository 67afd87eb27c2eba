// What the server cannot see for itself: the window's width, its history and its connection.

/**
 * @typedef {object} Component
 * @property {[number]} data The width that the server knows.
 * @property {(name: string, value: unknown) => void} setStateValue
 * @property {(name: string, value: unknown) => void} setTriggerValue
 */

/** @type {Component} This module runs once, and its export on every run. */
let latest
let timer = 0
let hasActed = false

// Streamlit adds an entry to the history for each rewrite of the address, and one click can make
// three. Only the first after a click or a key stays an entry, so that Back undoes one action.
const push = history.pushState.bind(history)
for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => (hasActed = true), true)
addEventListener("popstate", () => (hasActed = false), true)
history.pushState = (...entry) => {
  if (hasActed && new URL(entry[2] ?? "", location.href).href !== location.href) {
    hasActed = false
    push(...entry)
  } else history.replaceState(...entry)
}

addEventListener("resize", () => {
  clearTimeout(timer)
  timer = setTimeout(measure, 300)
})

// A restarted server knows no widget's callback until it has drawn the page, and Streamlit does
// not ask it to. The user's first action would be lost.
const CONNECTION = "data-test-connection-state"
const app = document.querySelector("[data-testid=stApp]") ?? document.body
new MutationObserver(() => {
  if (app.getAttribute(CONNECTION) === "CONNECTED") latest.setTriggerValue("connected", true)
}).observe(app, { attributeFilter: [CONNECTION] })

function measure() {
  if (Math.abs(innerWidth - latest.data[0]) > 20) latest.setStateValue("width", innerWidth)
}

/** @param {Component} component */
export default function (component) {
  latest = component
  measure()
}
