"""The top of a panel: its method, More and Export."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from dashboard.compare import export, presenting
from dashboard.state import actions
from dashboard.state.addresses import Address
from dashboard.state.panels import PanelState
from dashboard.state.sources import corpus_titles, run_titles, title_of
from dashboard.state.view import Panel, panel_with
from dashboard.state.visit import visit
from dashboard.ui.setting_inputs import setting_input
from dashboard.ui.text import badge, line, panel_heading, small
from dashboard.ui.widgets import select
from engine.analysis.comparison import describe, setting_in_words
from engine.experiments.tracks import SLIDERS
from engine.model import Model
from engine.settings import METHOD_NAMES, METHODS, SPECS, differing, why_ignored
from engine.text.conditions import described

_OTHERS = [name for name in SPECS if name not in ("method", *SLIDERS)]
_ROOM_FOR_A_CORPUS = 340
_ROOM_FOR_WORDS = 420
_ROOM_FOR_A_HINT = 540


def show(state: PanelState, width: int, map_words: Sequence[str]) -> None:
    is_roomy, panel = width >= _ROOM_FOR_WORDS, state.panel
    if not presenting.shows("method"):
        panel_heading(state.index, _heading(state))
        return
    # In a narrow panel, only what tells it from the others is worth the room.
    is_apart = len({other.source for other in visit().view.panels}) > 1
    has_hint = width >= (_ROOM_FOR_A_CORPUS if is_apart else _ROOM_FOR_A_HINT)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.html(badge(state.index), width="content")
        if panel.is_read_only:
            line(_heading(state))
        else:
            select(
                "Method",
                f"method-{state.letter}",
                METHOD_NAMES,
                panel.settings.method,
                partial(actions.set_setting, state.index, "method"),
                label_visibility="collapsed",
                filter_mode=None,
                width=(115 if is_roomy else 90) if has_hint else "stretch",
            )
            if has_hint:
                line(_own_corpus(panel) or METHODS[panel.settings.method].hint)
        if not presenting.is_on():
            _buttons(state, is_roomy, map_words)


def _heading(state: PanelState) -> str:
    """What tells the panel from the others, less what its sliders say for themselves."""
    panel = state.panel
    if panel.is_read_only:
        return f"{title_of(panel.source)}, read-only"
    others = [other.settings for other in visit().view.panels if not other.is_read_only]
    alike = [other for other in others if other.method == panel.settings.method]
    names = dict.fromkeys(name for other in alike for name in differing(panel.settings, other))
    unseen = [name for name in names if not (name in SLIDERS and presenting.shows(name))]
    details = [setting_in_words(name, panel.settings.value(name)) for name in unseen]
    return ", ".join(
        filter(None, [METHOD_NAMES[panel.settings.method], _own_corpus(panel), *details])
    )


def _own_corpus(panel: Panel) -> str:
    """What the toolbar's box does not show: a corpus of its own, or the slice."""
    address, others = Address.of(panel.source), [Address.of(p.source) for p in visit().view.panels]
    if any(other.whole != address.whole for other in others):
        return title_of(panel.source)
    if address.where:
        return f"Only {described(address.where)}"
    return "All texts" if any(other.where for other in others) else ""


def _buttons(state: PanelState, is_roomy: bool, map_words: Sequence[str]) -> None:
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
        corpus_titles(*(panel.source for panel in visit().view.panels)) | saved,
        state.panel.source,
        partial(actions.use_source, state.index),
    )
    if state.trained and state.is_current:
        small(_about(state.trained.model, state.panel.is_read_only))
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
    reset = panel_with(state.panel.source, {"method": settings.method})
    st.button(
        "Reset to the defaults",
        key=f"reset-{state.letter}",
        on_click=actions.put_panel,
        args=(state.index, reset),
    )


def _input(state: PanelState, name: str) -> None:
    apply = partial(actions.set_setting, state.index, name)
    setting_input(name, state.panel.settings, f"{name}-{state.letter}", apply)


def _about(model: Model, is_read_only: bool) -> str:
    shape = "sparse" if model.is_sparse else f"{model.vectors.shape[1]:,} dimensions"
    size = f"{len(model.words):,} words, {shape}."
    if not is_read_only:
        return size
    if model.settings and model.origin:
        return f"{size} A saved run: {describe(model.settings)}, on {model.origin.name}."
    return f"{size} They were trained elsewhere, so they have no settings to move."
