"""The text that lessons 1 and 2 share, and how it is counted."""

from dataclasses import replace

import streamlit as st

from dashboard.learn import choices
from dashboard.state.visit import visit
from dashboard.ui.widgets import bound
from engine.lessons import counting
from engine.lessons.plan import ON_THE_BLACKBOARD
from engine.settings import Settings

THRESHOLDS = (0.0, 0.1, 0.05, 0.02, 0.01)
MIN_COUNTS = (1, 2, 3, 4, 5)

_TEXT = "lesson-text"
_PLACES_IN_TEXT = ("counting.centre", "ppmi.word", "ppmi.context")


def text() -> str:
    typed = visit().view.choices.get(_TEXT)
    return counting.blackboard_text() if typed is None else typed[: counting.LONGEST_TEXT]


def settings() -> Settings:
    names = "window", "weighting", "subsample_mode", "delete_rare"
    return replace(
        choices.settings("counting", ON_THE_BLACKBOARD, *names),
        subsample=choices.one_of("counting.subsample", THRESHOLDS, 0.0),
        min_count=choices.one_of("counting.min_count", MIN_COUNTS, 1),
        seed=choices.draw_number("counting.seed"),
    )


def tally() -> counting.Tally:
    return counting.tally(counting.read_text(text()), settings())


def editor(height: int) -> None:
    def replace_text(new: str) -> None:
        choices.forget(*_PLACES_IN_TEXT)
        visit().choose(_TEXT, new)

    st.text_area(
        "Your text, a sentence a line, in any language",
        text(),
        height=height,
        max_chars=counting.LONGEST_TEXT,
        **bound(_TEXT, text(), replace_text),
    )
    if _TEXT in visit().view.choices:
        st.button(
            "Bring back the sample",
            type="tertiary",
            size="small",
            on_click=choices.forget,
            args=(_TEXT, *_PLACES_IN_TEXT),
        )
