"""Choosing a corpus's phrases, beside those that were found."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import streamlit as st

from dashboard.state import actions
from dashboard.state.addresses import Address
from dashboard.state.sources import item_of
from dashboard.state.view import Panel
from dashboard.state.visit import visit
from dashboard.ui.text import small
from dashboard.ui.widgets import segments, table, text_field
from engine.text.options import AUTO, Phrases, phrase_list
from engine.text.phrases import MIN_COUNT, THRESHOLD
from engine.text.word_lists import split_phrases

_WAYS = {"none": "None", AUTO: "Find them", "list": "My list"}
_ABOUT = {
    "none": "Each word is a token. A phrase, such as “social security”, can be one token with a "
    "vector of its own.",
    AUTO: f"Words that stand together {MIN_COUNT} times or more, and far more often than by chance "
    f"(normalised PMI above {THRESHOLD}). Ask for a phrase with a space or an underscore.",
    "list": "Ask for a phrase with a space or an underscore.",
}


@dataclass
class _Drafts:
    lists: dict[str, Phrases] = field(default_factory=dict)
    """By corpus. A list is still here after a look at the other ways."""
    opened: set[str] = field(default_factory=set)
    """The corpora on which an empty list is open."""


def show(source: str, found: Sequence[tuple[str, int]], use: Callable[[str], None]) -> None:
    address, drafts = Address.of(source), visit().kept(_Drafts)
    item = item_of(source) if Panel(source).item_id else None
    current = item.reading.phrases if item and item.reading else address.phrases
    if current and current != AUTO:
        drafts.lists[address.base] = current
    way = (
        AUTO if current == AUTO else "list" if current or address.base in drafts.opened else "none"
    )

    def keep(phrases: Phrases) -> None:
        if item and item.reading:
            actions.set_reading(item.id, dataclasses.replace(item.reading, phrases=phrases))
        else:
            use(address.changed(phrases=phrases))

    def switch(new: str) -> None:
        (drafts.opened.add if new == "list" else drafts.opened.discard)(address.base)
        keep(AUTO if new == AUTO else drafts.lists.get(address.base, ()) if new == "list" else ())

    def enter(text: str) -> None:
        keep(phrases := phrase_list(split_phrases(text)))
        drafts.lists[address.base] = phrases
        drafts.opened.add(address.base)

    left, right = st.columns(2, gap="medium")
    with left:
        segments("Phrases", "phrases", _WAYS, way, switch, label_visibility="collapsed")
        if way == "list":
            text_field(
                "Phrases, one a line",
                f"phrases-{address.base}",
                "\n".join(current),
                enter,
                height=170,
                placeholder="social security\nnew york",
            )
        small(_ABOUT[way])
        if way == AUTO and item:
            small("To keep out the likes of “has been”, give stop words, or edit these as a list.")
            listed = phrase_list(phrase.replace("_", " ") for phrase, _ in found)
            if found and not address.where:
                st.button("Edit these as my list", on_click=keep, args=(listed,))
    if current:
        with right:
            small(f"{len(found):,} {'phrase' if len(found) == 1 else 'phrases'} in the text")
            table("phrases", ["Phrase", "Count"], found, {"Count": "%,d"}, in_view=8)
