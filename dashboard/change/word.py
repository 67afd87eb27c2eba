"""One word's path through the slices, with its frequency, neighbours and passages."""

from dataclasses import dataclass
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.change import focus
from dashboard.change.palette import slice_color
from dashboard.change.path_figure import path_figure
from dashboard.change.setup import Done
from dashboard.state.visit import visit
from dashboard.ui.passages import passage_html
from dashboard.ui.results import answer, latest, on_show
from dashboard.ui.style import GAP, PAGE_MARGIN
from dashboard.ui.text import small
from dashboard.ui.widgets import chart, table
from engine.analysis.change import wording
from engine.analysis.change.path import Move, WordPath, word_path
from engine.analysis.change.usage import telling_passages
from engine.analysis.passages import Passage

_PASSAGES = 2
_NEIGHBORS = 5
_BESIDE = 560
_NARROWEST_FIGURE = 520
_FLATTENED = (
    "Each neighbour has its vector from the slices in which it is near the word. Distances follow "
    "the cosines as far as a plane allows (multidimensional scaling)."
)


@dataclass(frozen=True, eq=False)
class _Traced:
    done: Done
    path: WordPath
    move: Move | None
    passages: dict[int, list[Passage]]
    """By the number of the slice."""


def show(done: Done, top: DeltaGenerator) -> None:
    word, step = focus.current_word(done.change), focus.chosen_step(done.change)
    slot = focus.ask("word", done, (word, step), lambda _: _trace(done, word, step))
    with top:
        focus.word_input(word, focus.go_to)
        shown = on_show(slot)
        focus.step_input(done.change, shown.move.start if shown and shown.move else step)
    if not (traced := latest(slot, "Run")):
        return
    answer(wording.verdict(traced.done.change, traced.path, traced.move))
    width = visit().width - 2 * PAGE_MARGIN
    if width >= _BESIDE + _NARROWEST_FIGURE:
        beside = min(_BESIDE, width // 2)
        left, right = st.columns([width := width - beside - GAP, beside], gap=GAP)
    else:
        left, right = st.container(), st.container()
    with left.container(gap=None):
        _map(traced, width)
    with right.container(gap=None):
        _table(traced)
        _passages(traced)
    small(
        f"{wording.moves(traced.path)} {_FLATTENED} The passages are those that show the "
        f"difference best, so not typical ones, and are rebuilt from tokens. {wording.LIMITS}"
    )


def _trace(done: Done, word: str, step: int | None) -> _Traced:
    path = word_path(done.change, word)
    spanning = (each for each in path.moves if step is not None and each.start <= step < each.end)
    move = next(spanning, path.largest_move)
    ends = [(move.start, move.end), (move.end, move.start)] if move else []
    ends = ends or [(here, here - 1 if here else 1) for here in path.places]
    passages = {
        here: telling_passages(done.change, path.word, here, there, _PASSAGES)
        for here, there in ends
    }
    return _Traced(done, path, move, passages)


def _map(traced: _Traced, width: int) -> None:
    path, slicing = traced.path, traced.done.change.slicing
    if not path.places:
        return
    words = list(path.neighbors)
    kind = "period" if slicing.is_ordered else "group"
    chart(
        "path",
        path_figure(path, slicing.is_ordered, width),
        f"The path of “{path.word}”, among its nearest neighbours in each {kind}",
        on_pick=lambda at: focus.go_to(words[at]) if at < len(words) else None,
        about=f"{traced.done.about}. {wording.moves(path)} {_FLATTENED}",
    )


def _table(traced: _Traced) -> None:
    stops = traced.path.stops
    table(
        "slices",
        ["Slice", "Seen", "Per million", "Nearest"],
        [
            (stop.label, stop.count, stop.per_million, ", ".join(stop.neighbors[:_NEIGHBORS]))
            for stop in stops
        ],
        {"Seen": "%,d", "Per million": "%,.0f"},
        on_pick=lambda row: focus.keep_step(max(row - 1, 0)),
        in_view=6,
    )


def _passages(traced: _Traced) -> None:
    reading = traced.done.change.slicing.corpus.options
    for number, passages in traced.passages.items():
        quoted = "".join(passage_html(passage, reading) for passage in passages)
        label = escape(traced.path.stops[number].label)
        st.html(
            f'<div style="border-left:4px solid {slice_color(number)};padding-left:8px;'
            f'margin-top:4px;font-size:0.93rem;line-height:1.3"><b>{label}</b>{quoted}</div>'
        )
