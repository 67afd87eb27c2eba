"""The buttons that take a chart away: as SVG, as PNG at print size, and its data as CSV."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from dashboard.state.sources import title_of
from dashboard.state.view import LETTERS
from dashboard.state.visit import visit
from dashboard.ui import downloads
from dashboard.ui.chart_data import chart_table
from engine.analysis.comparison import describe
from engine.formats.tables import csv_bytes


def file_buttons(name: str, figure: go.Figure, description: str, about: str) -> None:
    """They lie over the corner of the chart with which they share a container."""
    key = f"files-{name}"
    data = {"name": name, "caption": [description, *about.splitlines()]}
    _component()(key=key, data=data, on_csv_change=lambda: downloads.press(key))
    downloads.make_if_pressed(key, f"{name}.csv", lambda: csv_bytes(*chart_table(figure)))


@dataclass
class _About:
    text: str | None = None


def charts_are_about(text: str | None) -> None:
    """The corpus and settings behind the charts that follow. `None` means the panels'."""
    visit().kept(_About).text = text


def about_page() -> str:
    text = visit().kept(_About).text
    return "\n".join(map(about_panel, range(len(visit().view.panels)))) if text is None else text


def about_panel(index: int) -> str:
    panel = visit().view.panels[index]
    settings = "" if panel.is_read_only else f": {describe(panel.settings)}"
    return f"Panel {LETTERS[index]}, {title_of(panel.source)}{settings}"


@cache
def _component() -> Any:
    css, js = (
        (files("dashboard.ui") / f"chart_files.{kind}").read_text("utf-8") for kind in ("css", "js")
    )
    buttons = "".join(
        f'<button value="{kind}" aria-label="Download this chart as {kind}">{kind}</button>'
        for kind in ("SVG", "PNG", "CSV")
    )
    return st.components.v2.component("embedlab_chart_files", html=buttons, css=css, js=js)
