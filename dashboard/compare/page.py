"""Panels side by side. The page answers one question: what did that slider just do?"""

from collections.abc import Mapping

import streamlit as st

from dashboard.compare import (
    all_scores,
    component,
    controls,
    five_seeds,
    following,
    history_table,
    map_controls,
    presenting,
    scores,
    search,
    toolbar,
    twins,
)
from dashboard.compare.maps import panel_maps
from dashboard.state.panels import PanelState
from dashboard.state.slots import Slot
from dashboard.state.visit import visit
from dashboard.ui.status import status
from dashboard.ui.text import notice
from dashboard.ui.widgets import wait_for_pandas
from dashboard.ui.window import panel_columns, panel_width
from engine.analysis.glimpse import Glimpse

_NARROWEST_PANEL = 280


def show() -> None:
    search.take_result()
    states = following.measured_panels()
    board = scores.scoreboard(states)
    maps, glimpses = panel_maps(board)
    board = scores.with_contrast(board)
    if following.suggest_score(board):
        board = scores.with_contrast(board)
    history_table.record(board)

    width = panel_width(len(states), _NARROWEST_PANEL)
    with st.container(gap="xsmall", key="compare"):
        toolbar.show(board)
        search.show()
        component.show_summary(board, maps, glimpses)
        five_seeds.show(board)
        for state, column in zip(states, panel_columns(len(states), _NARROWEST_PANEL), strict=True):
            with column.container(border=True, key=f"panel-{state.letter}", gap=None):
                controls.show(state, width, maps.words.words)
                component.show_panel(state)
                with st.container(key=f"progress-{state.letter}"):
                    _progress(state, glimpses)
        map_controls.show(board, maps)
    for state in states:
        for note in state.trained.model.notes if state.trained and state.is_current else ():
            notice(f"{state.letter}: {note}")
    if not presenting.is_on():
        _details(board)


def _progress(state: PanelState, glimpses: Mapping[int, Slot[Glimpse]]) -> None:
    if not state.is_current:
        status(state.slot, "Train")
    elif state.index not in glimpses or status(glimpses[state.index], "Draw the map"):
        status(twins.slot_of(state), "Score twins")


def _details(board: scores.Board) -> None:
    """Drawn only when opened: their charts and tables would slow every move of a slider."""
    for title, part in (("All scores", all_scores), ("History", history_table)):
        section = st.expander(title, key=title.lower().replace(" ", "-"), on_change="rerun")
        if section.open:
            wait_for_pandas()
            with section:
                part.show(board)
    st.button(
        "New to this? Start with the lessons",
        icon=":material/school:",
        type="tertiary",
        on_click=lambda: visit().show(visit().view, "learn"),
    )
