"""A word's nearest neighbours in each panel, as a list and on a map."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dashboard.server.jobs import Task
from dashboard.state.panels import PanelState, Trained
from dashboard.state.slots import Area, Place, Slot, need
from dashboard.ui.finished import finished
from dashboard.ui.panel_headings import mark_stale_panels
from dashboard.ui.results import answer, is_stale, latest, mark_stale, on_show
from dashboard.ui.status import watch
from dashboard.ui.style import GAP
from dashboard.ui.text import notice, small
from dashboard.ui.widgets import chart, table
from dashboard.ui.window import panel_width
from dashboard.ui.word_map import legend_html, word_map_figure
from dashboard.words import choices, frames
from engine.analysis.comparison import in_words
from engine.analysis.map_words import MapWords, around
from engine.analysis.neighbors import Neighborhood, Unknown, listed_in, neighborhood
from engine.analysis.projection import aligned, project
from engine.model import Model

_MAP_HEIGHT, _MAP_HEIGHT_BESIDE = 256, 370
_LIST_WIDTH, _NARROWEST_MAP = 310, 260

Lists = dict[str, tuple[Model, Neighborhood]]


@dataclass(frozen=True, eq=False)
class _Maps:
    words: MapWords
    points: dict[str, np.ndarray]


def show(states: Sequence[PanelState]) -> None:
    word, count = choices.current_word(states), choices.neighbor_count()

    def finding(_: PanelState, trained: Trained) -> Task[Neighborhood | Unknown]:
        return frames.about_words(
            trained,
            ("neighbors", count),
            [word],
            lambda _: neighborhood(trained.model, word, count),
        )

    slots = frames.ask_each("neighbors", states, finding)
    lists: Lists = {
        state.letter: (state.trained.model, found)
        for state, slot in zip(states, slots, strict=True)
        if state.is_current and state.trained and isinstance(found := slot.result, Neighborhood)
    }
    mapping = _mapping(states, word)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        choices.current_word_input(states)
        choices.count_input()
        with st.container(gap=None, key="words-lead"):
            answer(_agreement(lists))
            small("Click a word, in a list or on a map, to go to it.")
    for state in frames.frames(states):
        found = latest(slots[state.index], "Run")
        if isinstance(found, Unknown):
            frames.show_unknown(found, state, choices.go_to)
        elif found and not found.neighbors:
            notice(f"“{found.word}” has a zero vector here, so no word is nearer than another.")
        elif found:
            _list_and_map(state, found, lists, mapping, panel_width(len(states)))
    if (maps := on_show(mapping)) and maps.points:
        mark_stale_panels("map words", states)
        st.html(legend_html(maps.words.groups))
        small(
            "The maps show each panel's ten nearest among the words that all know, flattened by "
            "PCA. Trust the cosines over distances on a map."
        )


def _agreement(lists: Lists) -> str:
    first = next((found for _, found in lists.values()), None)
    if not (first and first.neighbors):
        return ""
    if len(lists) == 1:
        return f"The word nearest to “{first.word}” is “{first.neighbors[0].word}”."
    common = sum(len(listed_in(each.word, lists)) == len(lists) for each in first.neighbors)
    return (
        f"{in_words(list(lists))} agree on {common} of the {len(first.neighbors)} words nearest "
        f"to “{first.word}”."
    )


def _list_and_map(
    state: PanelState, found: Neighborhood, lists: Lists, mapping: Slot[_Maps], width: int
) -> None:
    if width >= _LIST_WIDTH + _NARROWEST_MAP:
        width, height = width - _LIST_WIDTH - GAP, _MAP_HEIGHT_BESIDE
        left, right = st.columns([_LIST_WIDTH, width], gap=GAP)
    else:
        left, right, height = st.container(), st.container(), _MAP_HEIGHT
    with left.container(gap="xsmall"):
        _list(state, found, lists)
    with right.container(gap=None):
        mark_stale(f"map {state.letter}", is_stale(mapping))
        if (maps := on_show(mapping)) and state.letter in maps.points:
            chart(
                f"neighbour-map-{state.letter}",
                _figure(maps, state.letter, width, height),
                f"Map of the word and its neighbours in panel {state.letter}",
                on_pick=lambda index: choices.go_to(maps.words.words[index]),
            )


def _list(state: PanelState, found: Neighborhood, lists: Lists) -> None:
    others = {letter: entry for letter, entry in lists.items() if letter != state.letter}
    columns: dict[str, list[object]] = {
        "Neighbour": [neighbor.word for neighbor in found.neighbors],
        "Cosine": [neighbor.cosine for neighbor in found.neighbors],
    }
    if found.frequency is None:
        small(f"Nearest to “{found.word}”. These vectors came without frequencies.")
    else:
        small(f"Nearest to “{found.word}”, which is seen {frames.times(found.frequency)}.")
        columns["Seen"] = [neighbor.frequency for neighbor in found.neighbors]
    if others:
        holders = (listed_in(neighbor.word, others) for neighbor in found.neighbors)
        columns["Also in"] = [" ".join(letters) or "only here" for letters in holders]
    table(
        f"neighbours-{state.letter}",
        list(columns),
        list(zip(*columns.values(), strict=True)),
        {"Cosine": "%.3f", "Seen": "%,d"},
        on_pick=lambda row: choices.go_to(found.neighbors[row].word),
        in_view=20,
    )


def _mapping(states: Sequence[PanelState], word: str) -> Slot[_Maps]:
    knowing = {s.letter: s.trained for s in states if s.trained and s.trained.model.find(word) >= 0}

    def draw(_: object) -> _Maps:
        models = {letter: trained.model for letter, trained in knowing.items()}
        size = 20 if len(models) <= 2 else 8 * len(models)  # Ten from each panel, as in the lists.
        words = around(models, word, size) if models else MapWords({})
        points: dict[str, np.ndarray] = {}
        for letter, model in models.items() if len(words.words) > 2 else ():
            own = project(model, words.words, "pca").points
            points[letter] = aligned(own, next(iter(points.values()), own))
        return _Maps(words, points)

    key = ("neighbor maps", word, *((letter, each.key) for letter, each in knowing.items()))
    slot = need(Place(Area.WORDS, "maps"), Task(key, draw, owners=frames.owners(states)))
    watch(slot)
    return slot


@finished
def _figure(maps: _Maps, letter: str, width: int, height: int) -> go.Figure:
    return word_map_figure(maps.words.groups, maps.points[letter], width, height)
