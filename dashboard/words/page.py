"""Single words, pairs and analogies in every panel, and the evidence behind them."""

import streamlit as st

from dashboard.state.choices import WordsChoice
from dashboard.state.panels import panel_states
from dashboard.state.slots import Area, enter
from dashboard.ui.corpus_picker import corpus_picker
from dashboard.ui.widgets import segments
from dashboard.words import analogies, axes, closeness, errors, lexicons, neighbors, trust

# The keys stand in links.
_PARTS = {
    "neighbors": ("Neighbours", neighbors),
    "why": ("Why close", closeness),
    "trust": ("Trust", trust),
    "analogies": ("Analogies", analogies),
    "axes": ("Axes", axes),
    "lexicons": ("Lexicons", lexicons),
    "errors": ("Errors", errors),
}


def show() -> None:
    states = panel_states()
    part = WordsChoice.PART.one_of(_PARTS)
    # A slot keeps its model alive. Only retrainings are worth that while they are out of sight.
    enter(Area.WORDS, part)
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            corpus_picker()
            segments(
                "What to look at",
                "words-part",
                {name: title for name, (title, _) in _PARTS.items()},
                part,
                WordsChoice.PART.keep,
                label_visibility="collapsed",
                wrap=True,
            )
        with st.container(gap="xsmall", key=f"words-{part}"):
            _PARTS[part][1].show(states)
