"""Single words, pairs and analogies in every panel, and the evidence behind them."""

import streamlit as st

from dashboard.state.panels import panel_states
from dashboard.state.slots import drop_slots
from dashboard.state.view import LETTERS
from dashboard.state.visit import visit
from dashboard.ui.corpus_picker import corpus_picker
from dashboard.ui.widgets import segments
from dashboard.words import analogies, axes, change, closeness, errors, neighbors, trust
from dashboard.words.choices import choose, forget_last_word, one_of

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
_CSS = """
.lab-passage { margin-bottom: 0.45rem; overflow-wrap: anywhere; }
.lab-passage mark { padding: 0 0.15em; border-radius: 0.2em; color: inherit; font-weight: 700; }
.lab-passage mark.word { background: rgba(31, 131, 198, 0.25); }
.lab-passage mark.context { background: rgba(230, 159, 0, 0.35); font-weight: 400; }
"""


def show() -> None:
    states = panel_states()
    forget_last_word()
    part = one_of("part", _PARTS)
    # A slot keeps its model alive. Only retrainings are worth that while they are out of sight.
    shown = [f"words {name} " for name in (part, "trust")]
    drop_slots(
        lambda name: (
            name.startswith("words ")
            and (not name.startswith(tuple(shown)) or name[-1] in LETTERS[len(states) :])
        )
    )
    st.html(f"<style>{_CSS}</style>")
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
    visit().memory["words drawn"] = visit().view
