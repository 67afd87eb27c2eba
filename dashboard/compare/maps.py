"""Each panel's map, and the controls that all maps share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dashboard.server.jobs import Task
from dashboard.state import actions
from dashboard.state.links import LONGEST_TEXT
from dashboard.state.panels import PanelState, Trained
from dashboard.state.slots import Area, Place, Slot, request, settle
from dashboard.state.sources import word_groups
from dashboard.state.view import MAP_MODES
from dashboard.state.visit import visit
from dashboard.ui.status import status
from dashboard.ui.text import line, notice, small
from dashboard.ui.widgets import bound, chart, new_figure, segments
from dashboard.ui.word_map import legend_html, word_map_figure
from engine.analysis import map_words
from engine.analysis.examples import typical_words
from engine.analysis.map_words import MapWords
from engine.analysis.projection import PROJECTIONS, WordMap, aligned, compass, project
from engine.errors import Error
from engine.model import Model

_WORDS = 40
_SECONDS_PER_PAIR = {"pca": 0, "tsne": 5e-5, "umap": 0}


@dataclass(frozen=True, eq=False)
class Placed:
    """A map as it stands on the page, turned to match the other panels'."""

    word_map: WordMap
    words: MapWords
    projection: str
    points: np.ndarray


@dataclass
class Maps:
    words: MapWords = field(default_factory=lambda: MapWords({}))
    problem: str | None = None
    slots: dict[int, Slot[WordMap]] = field(default_factory=dict)
    placed: dict[int, Placed] = field(default_factory=dict)


@dataclass
class _Drawn:
    placed: dict[int, Placed] = field(default_factory=dict)


def panel_maps(states: Sequence[PanelState]) -> Maps:
    """Request each panel's map. One that has not changed stays exactly where it is."""
    before = visit().kept(_Drawn).placed
    maps = Maps(
        placed={s.index: before[s.index] for s in states if s.trained and s.index in before}
    )
    # A model of the corpus that was shown before has no say in which words to show now.
    usable = {s: s.trained for s in states if s.trained and s.trained.source == s.panel.source}
    projection = visit().view.projection
    if usable:
        try:
            maps.words = _choose_words(usable)
        except Error as error:
            maps.problem = str(error)
    if maps.words.words:
        for state, trained in usable.items():
            task = _projecting(trained, maps.words.words, projection)
            maps.slots[state.index] = request(Place(Area.PANELS, "map", state.index), task)
        settle(maps.slots.values())

    fresh = {index: slot.result for index, slot in maps.slots.items() if slot.result}
    kept = {i: p for i, p in maps.placed.items() if p.word_map is fresh.get(i)}
    for index, word_map in fresh.items():
        if index in kept:
            points = kept[index].points
        else:
            points = _turned(word_map, projection, [*kept.values(), *maps.placed.values()])
        if index not in kept or kept[index].words != maps.words:
            kept[index] = Placed(word_map, maps.words, projection, points)
    maps.placed = visit().kept(_Drawn).placed = maps.placed | kept
    return maps


def _turned(word_map: WordMap, projection: str, others: Sequence[Placed]) -> np.ndarray:
    """Exactly like an equal map if there is one, and otherwise aligned to the first of its kind."""
    alike = [p for p in others if (p.word_map.words, p.projection) == (word_map.words, projection)]
    for other in alike:
        if np.array_equal(other.word_map.points, word_map.points):
            return other.points
    return aligned(word_map.points, alike[0].points if alike else compass(len(word_map.words)))


def _projecting(trained: Trained, words: tuple[str, ...], projection: str) -> Task[WordMap]:
    return Task(
        ("map", trained.key, words, projection),
        lambda workers: project(trained.model, words, projection, workers.progress),
        seconds=_SECONDS_PER_PAIR[projection] * len(words) ** 2,
        owners=trained.owners,
        lane="umap" if projection == "umap" else None,
    )


def _choose_words(usable: dict[PanelState, Trained]) -> MapWords:
    view = visit().view
    models: dict[str, Model] = {state.letter: trained.model for state, trained in usable.items()}
    if view.map_mode == "around":
        word = view.word or typical_words(list(models.values()), word_groups())[0]
        chosen = map_words.around(models, word, _WORDS)
    elif view.map_mode == "list" and view.word_list.strip():
        chosen = map_words.listed(list(models.values()), view.word_list)
    else:
        chosen = map_words.themed(list(models.values()), word_groups(), _WORDS)
    if len(chosen.words) < 2:
        unknown = f" Not known: {', '.join(chosen.missing[:10])}." if chosen.missing else ""
        raise Error(f"A map needs at least two words that every panel knows.{unknown}")
    return chosen


def show_map(maps: Maps, state: PanelState, width: int) -> None:
    height = 430 if width >= 620 else 372
    placed, slot = maps.placed.get(state.index), maps.slots.get(state.index)
    with st.container(height=height, border=False, key=f"map-{state.letter}"):
        if placed:
            chart(
                f"map-{state.letter}",
                _figure(placed, width, height),
                f"Map of {len(placed.words.words)} words in panel {state.letter}",
                on_pick=lambda index: actions.look_up(placed.words.words[index]),
            )
        else:  # The browser takes a second or two to load Plotly, and can do so meanwhile.
            blank = new_figure(height, xaxis={"visible": False}, yaxis={"visible": False})
            chart(f"no-map-{state.letter}", blank, "No map yet")
    with st.container(key=f"status-map-{state.letter}", vertical_alignment="center"):
        if slot and slot.result is None:
            status(slot, "Draw the map")
        elif placed and placed.word_map.preserved is not None:
            line(
                f"{PROJECTIONS[placed.projection]} keeps {placed.word_map.preserved:.0%} of the "
                "true top-five neighbours" + (" among these words." if width >= 420 else ".")
            )
        elif placed:
            line("Too few words to measure how true the map is.")


@lru_cache(maxsize=128)
def _figure(placed: Placed, width: int, height: int) -> go.Figure:
    return word_map_figure(placed.words.groups, placed.points, width, height)


def show_controls(maps: Maps) -> None:
    current = visit()
    view = current.view
    with st.container(horizontal=True, vertical_alignment="center", key="map-controls"):
        segments(
            "Map",
            "projection",
            PROJECTIONS,
            view.projection,
            lambda name: current.change(projection=name),
            label_visibility="collapsed",
        )
        segments(
            "Words on the map",
            "map-mode",
            MAP_MODES,
            view.map_mode,
            lambda mode: current.change(map_mode=mode),
            label_visibility="collapsed",
        )
        if view.map_mode == "around":
            st.text_input(
                "Word at the centre",
                view.word,
                max_chars=100,
                placeholder=next(iter(maps.words.words), "Type a word"),
                label_visibility="collapsed",
                width=170,
                **bound("centre", view.word, lambda word: current.change(word=word.strip())),
            )
        st.html(legend_html(maps.words.groups))
        st.button(
            "New to this? Start with the lessons",
            icon=":material/school:",
            help="Each panel turns every word into a list of numbers, a vector. The map draws "
            "words with similar vectors close together, and the scores say how well that matches "
            "people's judgements.",
            type="tertiary",
            on_click=lambda: current.show(current.view, "learn"),
        )
    if view.map_mode == "list":
        st.text_area(
            "Your words: a group a line, named if you like",
            view.word_list,
            max_chars=LONGEST_TEXT,
            placeholder="pets: cat dog rabbit\ndrinks: tea coffee wine",
            **bound("word-list", view.word_list, lambda text: current.change(word_list=text)),
        )
    if maps.problem:
        notice(maps.problem, "warning")
    elif maps.words.note:
        small(maps.words.note)
