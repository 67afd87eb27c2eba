"""The user's own text, test sets and vectors, and the runs that they saved."""

import streamlit as st

from dashboard.data import corpora, runs, test_sets
from dashboard.data.items import delete_button
from dashboard.server.lab import lab
from dashboard.state.choices import DataChoice
from dashboard.state.visit import visit
from dashboard.ui.text import notice, small
from dashboard.ui.widgets import segments
from engine.runtime.limits import show_size

_SECTIONS = {
    "corpora": ("Text", corpora.show),
    "test-sets": ("Test sets", test_sets.show),
    "runs": ("Saved runs and vectors", runs.show),
}


def show() -> None:
    current = visit()
    section = DataChoice.SECTION.one_of(_SECTIONS)
    with st.container(horizontal=True, vertical_alignment="center"):
        titles = {name: title for name, (title, _) in _SECTIONS.items()}
        choose = DataChoice.SECTION.keep
        segments("Section", "data-section", titles, section, choose, label_visibility="collapsed")
        small(_where_it_is_kept())
    for problem in current.workspace.problems():
        with st.container(horizontal=True, vertical_alignment="center"):
            notice(problem.message, "warning")
            if problem.id:
                delete_button(problem)
    _SECTIONS[section][1]()


def _where_it_is_kept() -> str:
    used = show_size(visit().workspace.bytes_used())
    if quota := lab().allowance.saved_bytes:
        return f"{used} of {show_size(quota)} in use. What you add is private to this browser."
    return f"{used} in use. What you add stays on this computer until you delete it."
