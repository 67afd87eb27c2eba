"""The row below the panels: how the maps are drawn, and which score the curves show."""

from html import escape

import streamlit as st

from dashboard.compare import component, presenting, selection
from dashboard.compare.maps import Maps
from dashboard.compare.scores import Board
from dashboard.state.links import LONGEST_TEXT
from dashboard.state.view import MAP_MODES, MAP_SIZES
from dashboard.state.visit import visit
from dashboard.ui.style import MUTED, PANEL_COLORS
from dashboard.ui.text import notice, small
from dashboard.ui.widgets import bound, segments, select
from dashboard.ui.word_map import legend_html
from engine.analysis.colorings import COLORINGS
from engine.analysis.glimpse import LAYOUTS
from engine.analysis.headlines import plain_title


def show(board: Board, maps: Maps) -> None:
    current, is_shown = visit(), presenting.shows("map")
    view = current.view
    is_all = view.map_mode == "all"
    if is_all:
        component.show_legend()
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", key="map-controls"
    ):
        if is_shown:
            _segments("Words on the map", "map_mode", MAP_MODES)
            if is_all:
                _segments("Colour by", "coloring", COLORINGS)
                _size(maps)
            else:
                _segments("Map", "projection", LAYOUTS)
        if is_all:
            selection.show(maps, board.states)
            st.space("stretch")
        elif maps.framing:
            is_around = maps.framing.adds_neighbors
            st.html(_whose_neighbors(board) if is_around else legend_html(maps.words.groups))
        if board.offered and not presenting.is_on():
            _score(board)
    if view.map_mode == "list" and is_shown:
        st.text_area(
            "Your words: a group a line, named if you like",
            view.word_list,
            max_chars=LONGEST_TEXT,
            placeholder="pets: cat dog rabbit\ndrinks: tea coffee wine",
            **bound("word-list", view.word_list, lambda text: current.change(word_list=text)),
        )
    if maps.framing and len(maps.words.words) < 2:
        notice(f"A map needs two words that every panel knows. {maps.words.note}", "warning")
    elif maps.words.note:
        small(maps.words.note)


def _segments(label: str, field: str, options: dict[str, str]) -> None:
    segments(
        label,
        field,
        options,
        getattr(visit().view, field),
        lambda new: visit().change(**{field: new}),
        label_visibility="collapsed",
    )


def _size(maps: Maps) -> None:
    asked, shown = visit().view.map_size, len(maps.words.words)
    titles = {size: f"{int(size):,} most frequent" for size in MAP_SIZES}
    if maps.framing and maps.framing.atlas and shown < int(asked):
        titles[asked] = f"All {shown:,} words"
    select(
        "How many words",
        "map-size",
        titles,
        asked,
        lambda size: visit().change(map_size=size),
        label_visibility="collapsed",
        filter_mode=None,
        width=185,
    )


def _score(board: Board) -> None:
    picked = board.picked
    select(
        "Score on the curves",
        "curve-score",
        {name: f"Curves: {plain_title(name, board.titles[name])}" for name in board.offered},
        picked,
        lambda name: visit().change(score=name) if name != picked else None,
        label_visibility="collapsed",
        filter_mode=None,
        width=215,
    )


def _whose_neighbors(board: Board) -> str:
    keys = [(PANEL_COLORS[state.index], f"in {state.letter}") for state in board.states]
    if len(keys) == 1:
        keys = [(PANEL_COLORS[0], "now"), (MUTED, "before")]
    keys.append(("currentColor", "both" if len(keys) == 2 else "several"))
    entries = (
        f'<span><b style="color:{color}">●</b> {escape(name)}</span>' for color, name in keys
    )
    return f'<div class="lab-legend"><span>Nearest ten:</span>{"".join(entries)}</div>'
