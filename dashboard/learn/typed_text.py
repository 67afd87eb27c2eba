"""The text that lessons 1 and 2 share, and how it is counted."""

from dataclasses import replace
from functools import lru_cache

import streamlit as st

from dashboard.learn import choices
from dashboard.state.choices import LearnChoice, forget
from dashboard.ui.widgets import bound
from engine.lessons import counting
from engine.lessons.plan import ON_THE_BLACKBOARD
from engine.settings import Settings

THRESHOLDS = (0.0, 0.1, 0.05, 0.02, 0.01)
MIN_COUNTS = (1, 2, 3, 4, 5)

_PLACES_IN_TEXT = (LearnChoice.COUNTING_CENTRE, LearnChoice.PPMI_WORD, LearnChoice.PPMI_CONTEXT)


def text() -> str:
    return LearnChoice.TEXT.text(counting.blackboard_text())[: counting.LONGEST_TEXT]


def settings() -> Settings:
    return replace(
        choices.settings(
            ON_THE_BLACKBOARD,
            LearnChoice.COUNTING_WINDOW,
            LearnChoice.COUNTING_WEIGHTING,
            LearnChoice.COUNTING_SUBSAMPLE_MODE,
            LearnChoice.COUNTING_DELETE_RARE,
        ),
        subsample=LearnChoice.COUNTING_SUBSAMPLE.one_of(THRESHOLDS, 0.0),
        min_count=LearnChoice.COUNTING_MIN_COUNT.one_of(MIN_COUNTS, 1),
        seed=choices.draw_number(LearnChoice.COUNTING_SEED),
    )


def tally() -> counting.Tally:
    if LearnChoice.TEXT.is_made:
        return counting.tally(counting.read_text(text()), settings())
    return _of_the_sample(settings())


@lru_cache(maxsize=64)
def _of_the_sample(counted_with: Settings) -> counting.Tally:
    return counting.tally(counting.read_text(counting.blackboard_text()), counted_with)


def editor(height: int) -> None:
    def replace_text(new: str) -> None:
        forget(*_PLACES_IN_TEXT)
        LearnChoice.TEXT.keep(new)

    st.text_area(
        "Your text, a sentence a line, in any language",
        text(),
        height=height,
        max_chars=counting.LONGEST_TEXT,
        **bound("lesson-text", text(), replace_text),
    )
    if LearnChoice.TEXT.is_made:
        st.button(
            "Bring back the sample",
            type="tertiary",
            size="small",
            on_click=forget,
            args=(LearnChoice.TEXT, *_PLACES_IN_TEXT),
        )
