"""What the Words page keeps in the link. Anyone can edit a link, so any value may be nonsense."""

from collections.abc import Callable, Iterable, Sequence

import streamlit as st

from dashboard.state.panels import PanelState
from dashboard.state.sources import word_groups
from dashboard.state.visit import visit
from dashboard.ui.widgets import bound, segments
from engine.analysis.examples import typical_words
from engine.model import Model

LONGEST_WORD = 100

_PREFIX = "words."
_COUNTS = ("10", "20", "50")


def chosen(name: str, default: str = "") -> str:
    return visit().view.choices.get(_PREFIX + name, default)


def chosen_word(name: str, default: str = "") -> str:
    return chosen(name, default).strip()[:LONGEST_WORD]


def one_of(name: str, options: Iterable[str], default: str | None = None) -> str:
    """The choice if it is among `options`; otherwise `default`, or the first of them."""
    allowed = list(options)
    return visit().chosen(_PREFIX + name, allowed, default or allowed[0])


def choose(**values: str | None) -> None:
    """`None` goes back to the default, and out of the link."""
    visit().change(choices=_with(values))


def go_to(word: str, **values: str | None) -> None:
    visit().change(word=word.strip(), choices=_with({"other": None, "context": None} | values))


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
    icon: str | None = None,
) -> None:
    st.text_input(
        label,
        word,
        autocomplete="off",
        width=width,
        icon=icon,
        **bound(f"words-{name}", word, lambda new: apply(new.strip()[:LONGEST_WORD])),
    )


def current_word_input(states: Sequence[PanelState]) -> None:
    word, models = current_word(states), models_of(states)
    word_input("Word", "word", word, go_to, icon=":material/search:")
    # After a change of corpus, the user may know none of its words.
    with st.container(width="content"):
        if models and all(model.find(word) < 0 for model in models):
            st.button("Show an example", on_click=go_to, args=("",))


def neighbor_count() -> int:
    return int(one_of("count", _COUNTS))


def count_input() -> None:
    options = {count: count for count in _COUNTS}
    segments("How many", "words-count", options, str(neighbor_count()), lambda n: choose(count=n))


def _with(values: dict[str, str | None]) -> dict[str, str]:
    merged = {**visit().view.choices, **{_PREFIX + name: value for name, value in values.items()}}
    return {name: value for name, value in merged.items() if value is not None}
