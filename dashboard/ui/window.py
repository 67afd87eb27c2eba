"""The browser's window: its width, what fits in that, its history and its connection."""

from functools import cache
from importlib.resources import files
from typing import Any

import streamlit as st

from dashboard.state.visit import USUAL_WIDTH, visit
from dashboard.ui.style import GAP, PAGE_MARGIN

_NARROWEST_COLUMN = 300
_PANEL_PADDING = 26
_WIDEST_PHONE = 640
_ROOM_FOR_HALVES = 1300


def listen() -> None:
    told = _component()(
        key="window",
        data=[visit().width],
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
    script = (files("dashboard.ui") / "window.js").read_text("utf-8")
    return st.components.v2.component("embedlab_window", js=script)
