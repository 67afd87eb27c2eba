"""The top of a panel: its method, the four sliders, More and Export."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from dashboard.compare import export
from dashboard.state import actions
from dashboard.state.panels import PanelState
from dashboard.state.sources import corpus_titles, run_titles, title_of
from dashboard.state.view import Panel
from dashboard.state.visit import visit
from dashboard.ui.setting_inputs import setting_input
from dashboard.ui.text import badge, line, small
from dashboard.ui.widgets import select
from engine.analysis.comparison import describe
from engine.settings import METHOD_NAMES, METHODS, SPECS, Settings, why_ignored

_SLIDERS = [name for name, spec in SPECS.items() if spec.slider]
_OTHERS = [name for name in SPECS if name not in ("method", *_SLIDERS)]
_SHORT_LABELS = {"eig": "Eigenvalue p"}
_ROOM_FOR_WORDS = 420
_ROOM_FOR_ONE_ROW = 620
_SLIDER_HEIGHT = 64


def show(state: PanelState, width: int, map_words: Sequence[str]) -> None:
    _header(state, width, map_words)
    across = len(_SLIDERS) if width >= _ROOM_FOR_ONE_ROW else 2
    if state.panel.is_read_only:
        with st.container(height=_SLIDER_HEIGHT * len(_SLIDERS) // across, border=False):
            small(_about_vectors(state))
        return
    cells = [
        c
        for _ in range(len(_SLIDERS) // across)
        for c in st.columns(across, gap=24 if across > 2 else 16)
    ]
    for name, cell in zip(_SLIDERS, cells, strict=True):
        with cell:
            _input(state, name, _SHORT_LABELS.get(name) if width < 700 else None)


def _header(state: PanelState, width: int, map_words: Sequence[str]) -> None:
    is_roomy, has_hint = width >= _ROOM_FOR_WORDS, width >= _ROOM_FOR_ONE_ROW
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.html(badge(state.index), width="content")
        if state.panel.is_read_only:
            line(title_of(state.panel.source))
        else:
            select(
                "Method",
                f"method-{state.letter}",
                METHOD_NAMES,
                state.panel.settings.method,
                partial(actions.set_setting, state.index, "method"),
                label_visibility="collapsed",
                filter_mode=None,
                width=130 if has_hint else "stretch",
            )
            if has_hint:
                line(METHODS[state.panel.settings.method].hint)
        more = _popover("More", "tune", state.letter, is_roomy)
        if more.open:
            with more.container(width=620):
                _more(state)
        exporting = _popover("Export", "download", state.letter, is_roomy)
        if exporting.open:
            with exporting.container(width=520):
                export.show(state, map_words)
        if len(visit().view.panels) > 1:
            st.button(
                ":material/close:",
                key=f"remove-{state.letter}",
                help=f"Remove panel {state.letter}",
                type="tertiary",
                on_click=actions.remove_panel,
                args=(state.index,),
            )


def _popover(label: str, icon: str, letter: str, is_roomy: bool) -> Any:
    """It reports whether it is open, so that a closed one's content need not be drawn."""
    return st.popover(
        label,
        icon=f":material/{icon}:" if is_roomy else None,
        key=f"{label.lower()}-{letter}",
        on_change="rerun",
        type="secondary" if is_roomy else "tertiary",
    )


def _more(state: PanelState) -> None:
    saved = {source: f"Saved vectors: {title}" for source, title in run_titles().items()}
    select(
        "This panel's corpus, or saved vectors",
        f"source-{state.letter}",
        corpus_titles() | saved,
        state.panel.source,
        partial(actions.use_source, state.index),
    )
    if state.panel.is_read_only:
        return
    settings = state.panel.settings
    # What has an effect comes first, and switches go together at the end of each part.
    ordered = sorted(_OTHERS, key=lambda name: SPECS[name].kind is bool)
    for is_used in (True, False):
        names = [name for name in ordered if (why_ignored(settings, name) is None) == is_used]
        if names and not is_used:
            st.caption("These change nothing here. Each one's tooltip says why.")
        with st.grid(3, min_column_width=150, gap=("xsmall", "small"), vertical_alignment="bottom"):
            for name in names:
                _input(state, name)
    reset = Panel(state.panel.source, Settings(method=settings.method), awaits_suggestions=True)
    st.button(
        "Reset to the defaults",
        key=f"reset-{state.letter}",
        on_click=actions.put_panel,
        args=(state.index, reset),
    )


def _input(state: PanelState, name: str, label: str | None = None) -> None:
    apply = partial(actions.set_setting, state.index, name)
    setting_input(name, state.panel.settings, f"{name}-{state.letter}", apply, label)


def _about_vectors(state: PanelState) -> str:
    model = state.trained.model if state.trained and state.is_current else None
    if model and model.settings and model.origin:
        return f"A saved run, read-only: {describe(model.settings)}, on {model.origin.name}."
    return "Vectors trained elsewhere, read-only: they have no settings to move." if model else ""
