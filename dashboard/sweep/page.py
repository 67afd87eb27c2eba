"""Experiments on the current corpus: sweeps over settings, and the paper put to the test."""

import streamlit as st

from dashboard.state.choices import SweepChoice
from dashboard.state.panels import current_corpus
from dashboard.state.visit import visit
from dashboard.sweep import argument, claims, sizes, sweeps
from dashboard.ui.corpus_picker import corpus_picker
from dashboard.ui.status import status
from dashboard.ui.widgets import segments

_SECTIONS = {
    "settings": ("Vary settings", sweeps),
    "argument": ("The paper's argument", argument),
    "claims": ("The paper's claims", claims),
    "sizes": ("Size curves", sizes),
}
_TITLES = {name: title for name, (title, _) in _SECTIONS.items()}


def show() -> None:
    current = visit()
    section = SweepChoice.SECTION.one_of(_TITLES)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        corpus_picker()
        choose = SweepChoice.SECTION.keep
        segments("Experiment", "sweep", _TITLES, section, choose, label_visibility="collapsed")
    slot = current_corpus()
    if status(slot, "Read") and slot.result:
        _SECTIONS[section][1].show(current.view.corpus, slot.result)
