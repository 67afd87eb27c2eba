"""The word that the Words page looks at, and the controls that its parts share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from dashboard.state.choices import Choice, WordsChoice, choose, forget
from dashboard.state.panels import PanelState
from dashboard.state.sources import word_groups
from dashboard.state.visit import visit
from dashboard.ui.results import UNFILTERED
from dashboard.ui.widgets import bound, segments
from engine.analysis.examples import typical_words
from engine.model import Model

LONGEST_WORD = 100

_COUNTS = ("10", "20", "50")


def chosen_word(choice: Choice, default: str = "") -> str:
    return choice.text(default).strip()[:LONGEST_WORD]


def edit(shown: Mapping[Choice, str], choice: Choice, text: str) -> None:
    """Change one of several fields that open on an example.

    All go into the link, as other panels would bring another example. One that is there already
    is left alone: a quick typist has changed it since `shown` was drawn.
    """
    choose({each: each.text(old) for each, old in shown.items()} | {choice: text})


def go_to(word: str) -> None:
    forget(WordsChoice.OTHER, WordsChoice.CONTEXT)
    visit().change(word=word.strip())


def models_of(states: Sequence[PanelState]) -> list[Model]:
    """The models to take examples from. One of a corpus that was shown before has no say."""
    trained = [(state.panel.source, state.trained) for state in states if state.trained]
    fresh = [each.model for source, each in trained if each.source == source]
    return fresh or [each.model for _, each in trained]


def current_word(states: Sequence[PanelState]) -> str:
    if word := visit().view.word.strip()[:LONGEST_WORD]:
        return word
    models = models_of(states)
    return typical_words(models, word_groups())[0] if models else ""


def word_input(
    label: str,
    name: str,
    word: str,
    apply: Callable[[str], None],
    width: int = 170,
    **appearance: Any,
) -> None:
    st.text_input(
        label,
        word,
        autocomplete="off",
        width=width,
        **appearance,
        **bound(f"words-{name}", word, lambda new: apply(new.strip()[:LONGEST_WORD])),
    )


def current_word_input(states: Sequence[PanelState]) -> None:
    word, models = current_word(states), models_of(states)
    word_input("Word", "word", word, go_to, icon=":material/search:", help=UNFILTERED)
    # After a change of corpus, the user may know none of its words.
    with st.container(width="content"):
        if models and all(model.find(word) < 0 for model in models):
            st.button("Show an example", on_click=go_to, args=("",))


def neighbor_count() -> int:
    return int(WordsChoice.COUNT.one_of(_COUNTS))


def count_input() -> None:
    options = {count: count for count in _COUNTS}
    segments("How many", "words-count", options, str(neighbor_count()), WordsChoice.COUNT.keep)
