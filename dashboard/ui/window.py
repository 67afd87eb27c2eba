"""The browser's window: its width, what fits in that, its history and its connection."""

from functools import cache
from typing import Any

import streamlit as st

from dashboard.state.visit import USUAL_WIDTH, visit
from dashboard.ui.style import GAP, PAGE_MARGIN

_NARROWEST_COLUMN = 300
_PANEL_PADDING = 26
_WIDEST_PHONE = 640
_ROOM_FOR_HALVES = 1300

_SCRIPT = """
// Streamlit adds an entry to the history for each rewrite of the address, and one click can make
// three. Only the first after a click or a key stays an entry, so that Back undoes one action.
function oneEntryForEachAction() {
  const push = history.pushState.bind(history)
  let hasActed = false
  for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, () => hasActed = true, true)
  addEventListener("popstate", () => hasActed = false, true)
  history.pushState = (...entry) => {
    if (hasActed && new URL(entry[2], location).href !== location.href) {
      hasActed = false
      push(...entry)
    } else history.replaceState(...entry)
  }
  return true
}

export default function ({ data, setStateValue, setTriggerValue }) {
  window.labHistory ??= oneEntryForEachAction()
  let timer
  const measure = () => {
    if (Math.abs(window.innerWidth - data) > 20) setStateValue("width", window.innerWidth)
  }
  const resized = () => { clearTimeout(timer); timer = setTimeout(measure, 300) }
  measure()
  window.addEventListener("resize", resized)

  // A restarted server knows no widget's callback until it has drawn the page, and Streamlit does
  // not ask it to. The user's first action would be lost.
  window.labConnection?.disconnect()
  const app = document.querySelector("[data-testid=stApp]")
  window.labConnection = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setTriggerValue("connected", true)
  })
  window.labConnection.observe(app, { attributeFilter: ["data-test-connection-state"] })
  return () => window.removeEventListener("resize", resized)
}
"""


def listen() -> None:
    told = _component()(
        key="window",
        data=visit().width,
        on_width_change=lambda: None,
        on_connected_change=lambda: None,
    )
    # Not in the callback, which a restarted server never calls for a width that has not changed.
    width = told.get("width")
    visit().width = min(max(width, 320), 8000) if isinstance(width, int) else USUAL_WIDTH


def columns_for(count: int, narrowest: int = _NARROWEST_COLUMN) -> tuple[int, int]:
    """How many of `count` panels fit side by side, and how many pixels wide each then is."""
    room = visit().width - 2 * PAGE_MARGIN
    across = max(1, min(count, (room + GAP) // (narrowest + GAP)))
    across = 2 if (count, across) == (4, 3) else across
    return across, (room - GAP * (across - 1)) // across


def panel_width(count: int, narrowest: int = _NARROWEST_COLUMN) -> int:
    """The pixels inside the frame of each of `count` panels."""
    return columns_for(count, narrowest)[1] - _PANEL_PADDING


def is_phone() -> bool:
    """Whether Streamlit stacks its columns."""
    return visit().width <= _WIDEST_PHONE


def halves() -> list[Any]:
    """Two places for wide content: side by side if the window allows, else one above the other."""
    if visit().width >= _ROOM_FOR_HALVES:
        return list(st.columns(2, gap="medium"))
    return [st.container(), st.container()]


def panel_columns(count: int, narrowest: int = _NARROWEST_COLUMN) -> list[Any]:
    """A column for each of `count` panels, wrapping where the window is narrow."""
    across, _ = columns_for(count, narrowest)
    rows = -(-count // across)
    return [column for _ in range(rows) for column in st.columns(across, gap=GAP)][:count]


@cache
def _component() -> Any:
    return st.components.v2.component("embedlab_window", js=_SCRIPT)
