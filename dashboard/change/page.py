"""Which words change between the periods or groups of one corpus, beyond chance."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.change import controls, export, panels, ranking, similarity, word
from dashboard.change.setup import prepare, study_slot
from dashboard.state.choices import ChangeChoice
from dashboard.ui.chart_files import charts_are_about
from dashboard.ui.corpus_picker import corpus_picker
from dashboard.ui.results import mark_stale, progress
from dashboard.ui.status import status
from dashboard.ui.text import notice, small
from dashboard.ui.widgets import segments
from engine.analysis.change.deals import DEALS

# The keys stand in links.
_PARTS = {
    "words": ("Which words", ranking),
    "word": ("One word", word),
    "similarity": ("Similarity", similarity),
}
_PANELS = "panels"
_METHOD = (
    "Each slice is trained on its own and rotated onto the one before (Hamilton, Leskovec and "
    f"Jurafsky 2016). Then the same texts are dealt into slices at random, {DEALS} times, to see "
    "how far each word moves by chance alone."
)


def show() -> None:
    part = ChangeChoice.PART.one_of([*_PARTS, _PANELS])
    with st.container(gap="xsmall"):
        with (top := st.container(horizontal=True, vertical_alignment="center", gap="xsmall")):
            segments(
                "What to look at",
                "change-part",
                {name: title for name, (title, _) in _PARTS.items()} | {_PANELS: "Two panels"},
                part,
                ChangeChoice.PART.keep,
                label_visibility="collapsed",
            )
            if part == _PANELS:
                corpus_picker()
        with st.container(gap="xsmall", key=f"change-{part == _PANELS}"):
            if part == _PANELS:
                panels.show()
            else:
                _slices(part, top)


def _slices(part: str, top: DeltaGenerator) -> None:
    setup = prepare()
    slot, done = study_slot(setup)
    is_current = slot.result is not None
    controls.show(setup)
    with top:
        own = st.container(
            horizontal=True, vertical_alignment="center", gap="xsmall", width="content"
        )
        st.space("stretch")
        controls.settings_button(setup)
        export.button(done if is_current else None)
    with st.container(key="mark-fresh-change-setup", gap="xxsmall"):
        if setup.problem:
            notice(setup.problem)
        elif not setup.plan:
            status(setup.step, "Read")
    if setup.plan:
        progress(slot, "Compare the slices", stale=bool(done) and not is_current)
    else:
        mark_stale("change", bool(done))
    if done:
        charts_are_about(done.about)
        with st.container(gap="xsmall", key=f"change-{part}"):
            for note in done.change.notes:
                notice(note, "warning")
            _PARTS[part][1].show(done, own)
    elif setup.plan:
        small(_METHOD)
