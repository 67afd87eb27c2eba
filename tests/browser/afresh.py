"""A new session in a tab that has the dashboard's scripts running already.

Loading Streamlit and Plotly costs several times as much as drawing a page, and leaves the next
clicks slow too. So the tab is emptied, reconnects as a stranger, and is then told the address.
"""

from urllib.parse import urlsplit

BLANK_PAGE = "from tests.browser import afresh; afresh.serve_a_blank_page()"
"""The prelude that a server needs for this."""

_SCRIPT = """
let socket, isStranger = false
window.WebSocket = class extends WebSocket {
  constructor(url, protocols) {
    const isStreamlits = String(url).includes("/_stcore/")
    // The third is the session to resume.
    super(url, isStreamlits && isStranger ? protocols.slice(0, 2) : protocols)
    if (isStreamlits) [socket, isStranger] = [this, false]
  }
}
const app = () => document.querySelector("[data-testid=stApp]")?.dataset
const until = async isSo => {
  const deadline = performance.now() + 60_000
  while (!isSo()) {
    if (performance.now() > deadline) throw new Error(`Never so: ${isSo}`)
    await new Promise(done => setTimeout(done, 15))
  }
}
const show = url => {
  History.prototype.pushState.call(history, null, "", url)
  dispatchEvent(new PopStateEvent("popstate"))
}
const isConnected = () => app()?.testConnectionState === "CONNECTED"
const isBlank = () => !document.querySelector("[data-testid=stElementContainer]")
const isAtRest = () => app().testScriptState === "notRunning" && !window.isUnanswered

window.empty = async () => {
  if (!isConnected()) return false
  const { store } = await import("/live/scripts/store.js")
  if (store.hands.size) return false // Its move would be told to the next session.
  if (!isBlank()) show("?blank")
  await until(() => isBlank() && isAtRest())
  return true
}
window.startAfresh = async url => {
  if (!(await empty())) return false
  const { store } = await import("/live/scripts/store.js")
  for (const known of Object.values(store)) known?.clear?.()
  await fetch(url) // For a classroom's cookies.
  const old = socket
  isStranger = true
  old.close()
  await until(() => socket !== old && isConnected() && isAtRest())
  show(url)
  return true
}
"""


def serve_a_blank_page():
    import streamlit as st

    from dashboard.opening import Opening

    draw = Opening.draw
    Opening.draw = lambda self: None if "blank" in st.query_params else draw(self)


def allow_in(context):
    context.add_init_script(f"{{{_SCRIPT}}}")


def empty(page):
    """Draw nothing, so that no widget keeps a value and no work is waited for."""
    if not page.evaluate("window.empty?.()"):
        page.goto("about:blank")


def go(page, url):
    is_same_site = urlsplit(page.url)[:2] == urlsplit(url)[:2]
    if not (is_same_site and page.evaluate("url => window.startAfresh?.(url)", url)):
        page.goto(url)
