"""Single words, pairs and analogies in every panel, and the evidence behind them."""

import streamlit as st

from dashboard.state.panels import panel_states
from dashboard.state.slots import drop_slots
from dashboard.state.view import LETTERS
from dashboard.ui.corpus_picker import corpus_picker
from dashboard.ui.widgets import segments
from dashboard.words import analogies, axes, change, closeness, errors, neighbors, trust
from dashboard.words.choices import choose, one_of

# The keys stand in links, and begin the names of each part's slots.
_PARTS = {
    "neighbors": ("Neighbours", neighbors),
    "why": ("Why close", closeness),
    "trust": ("Trust", trust),
    "analogies": ("Analogies", analogies),
    "axes": ("Axes", axes),
    "change": ("What changed", change),
    "errors": ("Errors", errors),
}


def show() -> None:
    states = panel_states()
    part = one_of("part", _PARTS)
    # A slot keeps its model alive. Only retrainings are worth that while they are out of sight.
    shown = [f"words {name} " for name in (part, "trust")]
    drop_slots(
        lambda name: (
            name.startswith("words ")
            and (not name.startswith(tuple(shown)) or name[-1] in LETTERS[len(states) :])
        )
    )
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            corpus_picker()
            segments(
                "What to look at",
                "words-part",
                {name: title for name, (title, _) in _PARTS.items()},
                part,
                lambda name: choose(part=name),
                label_visibility="collapsed",
            )
        with st.container(gap="xsmall", key=f"words-{part}"):
            _PARTS[part][1].show(states)
