// The way in from Streamlit, which calls this on every run for the summary, panels and legend.

/** @import { Component } from "./types.js" */
import { watchCamera } from "./camera.js"
import { createLegend } from "./legend.js"
import { createPanel } from "./panel.js"
import { connect } from "./socket.js"
import { setScene, subscribe } from "./store.js"
import { createSummary } from "./summary.js"

/** @type {WeakMap<ShadowRoot, () => void>} */
const unmounts = new WeakMap()
let summaries = 0

/** @param {Component} component */
export function mount({ data: [data], parentElement, setTriggerValue }) {
  const isSummary = typeof data !== "string"
  if (!unmounts.has(parentElement)) {
    /** @type {{root: HTMLElement, draw: () => void, paint?: () => void}} */
    const view = isSummary
      ? createSummary()
      : data === "legend"
        ? createLegend()
        : createPanel(data)
    parentElement.append(view.root)
    const unsubscribe = subscribe(view.draw)
    const unwatch = watchCamera(() => view.paint?.())
    summaries += Number(isSummary)
    unmounts.set(parentElement, () => {
      // Streamlit also cleans up after a run that a newer one has overtaken.
      if (parentElement.isConnected || !unmounts.delete(parentElement)) return
      unsubscribe()
      unwatch()
      view.root.remove()
      if (isSummary && --summaries === 0) connect(null)
    })
  }
  if (isSummary) {
    setScene(data, (actions) => setTriggerValue("actions", actions))
    connect(data.token)
  }
  return () => setTimeout(() => unmounts.get(parentElement)?.())
}
