"""Panels side by side: their settings, scores and maps."""

import streamlit as st

from dashboard.compare import controls, history_table, maps, scores
from dashboard.state import actions
from dashboard.state.panels import PanelState, panel_states
from dashboard.state.sources import title_of
from dashboard.state.view import LETTERS
from dashboard.state.visit import visit
from dashboard.ui.corpus_picker import corpus_picker
from dashboard.ui.status import status
from dashboard.ui.text import line, notice
from dashboard.ui.widgets import bound
from dashboard.ui.window import panel_columns, panel_width
from engine.experiments.presets import PRESETS


def show() -> None:
    states = panel_states()
    width = panel_width(len(states))
    drawn = maps.panel_maps(states)
    board = scores.scoreboard(states)

    with st.container(gap="xsmall"):
        _toolbar(len(states))
        scores.show_summary(board)
        for state, column in zip(states, panel_columns(len(states)), strict=True):
            with column.container(border=True, key=f"panel-{state.letter}", gap="xxsmall"):
                controls.show(state, width, drawn.words.words)
                with st.container(key=f"status-{state.letter}", vertical_alignment="center"):
                    _status(state)
                scores.show_headline(board, state)
                maps.show_map(drawn, state, width)
                for note in state.trained.model.notes if state.trained and state.is_current else ():
                    notice(note)
        maps.show_controls(drawn)
    scores.show_all(board)
    history_table.show(board)


def _toolbar(panels: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        corpus_picker()
        preset = actions.current_preset()
        about = "\n\n".join(f"**{each.title}.** {each.description}" for each in PRESETS.values())
        st.markdown("Presets", width="content", help=about)
        with st.container():
            st.pills(
                "Presets",
                list(PRESETS),
                default=preset,
                format_func=lambda name: PRESETS[name].title,
                label_visibility="collapsed",
                wrap=True,
                **bound("preset", preset, lambda name: actions.apply_preset(str(name or preset))),
            )
        st.button(
            "Panel",
            icon=":material/add:",
            help="Add a copy of the last panel. Four is the most.",
            disabled=panels == len(LETTERS),
            on_click=lambda: actions.put_panel(panels, visit().view.panels[-1]),
        )


def _status(state: PanelState) -> None:
    if state.is_current and state.trained:
        model = state.trained.model
        shape = "sparse" if model.is_sparse else f"{model.vectors.shape[1]:,} dimensions"
        line(f"{title_of(state.panel.source)}: {len(model.words):,} words, {shape}")
    else:
        status(state.slot, "Train", "Out of date. " if state.trained else "")
