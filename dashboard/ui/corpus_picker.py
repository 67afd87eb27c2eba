"""The select box that puts all panels on one corpus, and the button that slices it."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from dashboard.state import actions
from dashboard.state.addresses import base_of
from dashboard.state.sources import corpus_titles, may_have_fields, sample_of, title_of
from dashboard.state.view import LETTERS
from dashboard.state.visit import visit
from dashboard.ui.slice_picker import slice_button, slice_controls
from dashboard.ui.text import small
from dashboard.ui.widgets import segments, select

_ALL = "all"


@dataclass
class _Slicing:
    panel: str = _ALL
    """The letter of the panel that the slice's controls change."""


def can_slice() -> bool:
    return any(may_have_fields(panel.source) for panel in visit().view.panels)


def corpus_picker() -> None:
    view = visit().view
    used = dict.fromkeys(panel.source for panel in view.panels if not panel.is_read_only)
    source = view.corpus if len(used) == 1 else None
    sample, has_button = sample_of(source or ""), can_slice()
    st.markdown(
        "Corpus",
        width="content",
        help=f"{sample.description}\n\n{sample.credit}" if sample else None,
    )
    select(
        "Corpus",
        "corpus",
        corpus_titles(*used),
        source,
        actions.use_corpus,
        placeholder=_several(list(used)),
        label_visibility="collapsed",
        width=190 if has_button else 230,
    )
    if has_button:
        slice_button("panels", _slices)


def _several(used: list[str]) -> str:
    if len({*map(base_of, used)}) == 1:
        return f"Slices of {title_of(base_of(used[0]))}"
    return "Several" if used else "Choose one"


def _slices() -> None:
    view, slicing = visit().view, visit().kept(_Slicing)
    trained = {
        letter: panel.source
        for letter, panel in zip(LETTERS, view.panels, strict=False)
        if not panel.is_read_only
    }
    targets = {letter: f"Only {letter}" for letter in trained if may_have_fields(trained[letter])}
    if len(set(trained.values())) == 1:
        targets = {_ALL: "All panels"} | (targets if len(trained) > 1 else {})
    target = slicing.panel if slicing.panel in targets else next(iter(targets))
    if len(targets) > 1:
        keep = partial(setattr, slicing, "panel")
        segments("Panels", "sliced-panel", targets, target, keep, label_visibility="collapsed")
    if target == _ALL:
        slice_controls(view.corpus, actions.use_corpus)
    else:
        small(f"Panel {target}: {title_of(trained[target])}")
        slice_controls(trained[target], partial(actions.use_source, LETTERS.index(target)))
