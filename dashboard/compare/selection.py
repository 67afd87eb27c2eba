"""The words that the lasso has caught, and what can be done with them."""

from collections.abc import Sequence

import streamlit as st

from dashboard.compare import export
from dashboard.compare.maps import Maps
from dashboard.state.links import LONGEST_TEXT
from dashboard.state.panels import PanelState
from dashboard.state.visit import visit
from dashboard.ui.downloads import download_button
from dashboard.ui.text import small
from engine.analysis.projection import MOST_WORDS

_HEADING = "selection {}:"


def show(maps: Maps, states: Sequence[PanelState]) -> None:
    if not (words := maps.selected):
        return
    menu = st.popover(
        f"{len(words):,} selected", key="selection", on_change="rerun", type="primary"
    )
    if not menu.open:
        return
    with menu.container(width=520, gap="xsmall"):
        st.code(", ".join(words), None, wrap_lines=True, height=130)
        fitting = _fitting(words)
        with st.container(horizontal=True, gap="xsmall"):
            st.button(
                "Add to my list", on_click=_add_to_list, args=(fitting,), disabled=not fitting
            )
            text = "".join(f"{word}\n" for word in words)
            download_button("Download the words", "selected-words", "words.txt", text.encode)
            st.button("Clear", on_click=setattr, args=(maps, "selected", ()), type="tertiary")
        if len(fitting) < len(words):
            small(f"My list has room for the {len(fitting):,} most frequent. Downloads hold all.")
        with st.container(horizontal=True, gap="xsmall"):
            for state in states:
                export.selection_button(state, words)
        st.caption("For another format, choose it under a panel's **Export**.")


def _fitting(words: Sequence[str]) -> Sequence[str]:
    """As many as a small map draws, and a link holds beside the list that is there."""
    room = LONGEST_TEXT - len(visit().view.word_list) - len(_HEADING) - 2
    for count, word in enumerate(words[:MOST_WORDS]):
        if (room := room - len(word) - 2) < 0:
            return words[:count]
    return words[:MOST_WORDS]


def _add_to_list(words: Sequence[str]) -> None:
    """As a group of its own."""
    view = visit().view
    lines = view.word_list.strip().splitlines()
    lines.append(f"{_HEADING.format(len(lines) + 1)} {', '.join(words)}")
    projection = "pca" if view.projection == "rings" else view.projection
    visit().change(word_list="\n".join(lines), map_mode="list", projection=projection)
