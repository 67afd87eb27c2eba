"""What changed between two panels: the words whose neighbours differ most and least."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dashboard.server.jobs import Task
from dashboard.state.actions import look_up
from dashboard.state.choices import WordsChoice, forget
from dashboard.state.panels import PanelState
from dashboard.state.slots import Area, Place, Slot, need, slot_at
from dashboard.state.view import Panel
from dashboard.state.visit import visit
from dashboard.ui.style import GROUP_COLORS
from dashboard.ui.text import for_chart, notice, plain, small
from dashboard.ui.widgets import bound, chart, new_figure, segments, table
from dashboard.ui.window import panel_columns
from dashboard.words import frames
from engine.analysis.change import Change, compare_neighbors, seconds_to_compare
from engine.analysis.comparison import what_differs

_SLOT = Place(Area.WORDS, "change")
_CENTURIES = ("sotu-early", "sotu-late")
_LISTED = 100
_IN_VIEW = 8
_EXAMPLE_NEIGHBORS = 4
_MOST_DOTS = 2000
_HIGHEST_FLOOR = 10**9
_ROOM_FOR_CHART_BESIDE = 1200


def show(states: Sequence[PanelState]) -> None:
    if len(states) < 2:
        notice("This compares two panels. Add one on the Compare page, or try two centuries.")
        _example_button()
        return
    pairs = {a.letter + b.letter: (a, b) for a, b in combinations(states, 2)}
    pair = WordsChoice.PAIR.one_of(pairs)
    first, second = pairs[pair]
    text = WordsChoice.FLOOR.text()[:9]
    floor = max(1, int(text)) if text.isdecimal() else None
    slot = _comparing(first, second, floor)
    found = frames.on_show(slot)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(pairs) > 1:
            options = {name: " and ".join(name) for name in pairs}
            segments("Panels", "words-pair", options, pair, WordsChoice.PAIR.keep)
        _floor_input(floor or (found.floor if found else None))
        if (first.panel.source, second.panel.source) != _CENTURIES:
            _example_button()
        small("Click a word to see its neighbours side by side.")
    for state, column in zip((first, second), panel_columns(2), strict=True):
        with column:
            frames.heading(state)
    with st.container():
        frames.outcome(slot, "Compare")
    if found and first.trained and second.trained:
        plain(
            f"On average, {len(found.words):,} words keep {found.mean_kept:.0%} of their "
            f"{found.depth} nearest neighbours. "
            + what_differs(first.trained.model, second.trained.model, "The panels")
        )
        _results(found, pair)


def _comparing(first: PanelState, second: PanelState, floor: int | None) -> Slot[Change]:
    if not (first.trained and second.trained):
        slot_at(_SLOT).refuse(None)
        return slot_at(_SLOT)
    models = first.trained.model, second.trained.model
    task = Task(
        ("change", first.trained.key, second.trained.key, floor),
        lambda workers: compare_neighbors(*models, floor, workers),
        seconds_to_compare(*models, floor),
        frames.owners([first, second]),
    )
    return need(_SLOT, task)


def _floor_input(floor: int | None) -> None:
    st.number_input(
        "Frequency floor",
        1,
        _HIGHEST_FLOOR - 1,
        floor,
        step=10,
        width=170,
        help="Only words seen this often in both panels take part. Leave it empty for about the "
        "1,000 most frequent.",
        **bound("words-floor", floor, WordsChoice.FLOOR.keep),
    )


def _example_button() -> None:
    def load() -> None:
        visit().change(panels=tuple(Panel(name, awaits_suggestions=True) for name in _CENTURIES))
        forget(WordsChoice.FLOOR, WordsChoice.PAIR)

    st.button(
        "Try two centuries",
        help="Replace the panels with the State of the Union addresses before and after 1913.",
        on_click=load,
    )


def _results(found: Change, pair: str) -> None:
    has_chart = found.rarer_frequency is not None
    is_beside = has_chart and visit().width >= _ROOM_FOR_CHART_BESIDE
    left, right = (
        st.columns([7, 3], gap="medium") if is_beside else (st.container(), st.container())
    )
    # In a small vocabulary, no word belongs in both tables.
    count = min(_LISTED, len(found.words) // 2)
    with left.container(gap="xxsmall"):
        _table("moved-most", "Moved most", found, list(range(count)), pair, exclusive=True)
        _table("moved-least", "Moved least", found, found.steadiest(count), pair, exclusive=False)
    with right:
        if has_chart:
            chart(
                "change",
                _figure(found),
                "The share of neighbours kept, against each word's frequency",
                on_pick=lambda index: look_up(found.words[index]),
            )
        small(
            "Neighbours are sought among these words only. The rarer a word, the more its "
            "neighbours change by chance, so look for those low for their frequency. Between two "
            "corpora, a change may be one of meaning, or only of topic."
            + (
                ""
                if has_chart
                else " These vectors have no frequencies, so the first words stand in."
            )
        )


def _table(
    name: str, title: str, found: Change, indices: list[int], pair: str, exclusive: bool
) -> None:
    columns: dict[str, list[object]] = {
        title: [found.words[index] for index in indices],
        "Kept": (100 * found.kept[indices]).tolist(),
    }
    for side, letter in enumerate(pair):
        nearest = (found.neighbors(index, side, _EXAMPLE_NEIGHBORS, exclusive) for index in indices)
        columns[f"{'Near only' if exclusive else 'Nearest'} in {letter}"] = list(
            map(", ".join, nearest)
        )
    for letter, frequencies in zip(pair, found.frequencies, strict=True):
        if frequencies is not None:
            columns[f"Seen in {letter}"] = frequencies[indices].tolist()
    table(
        name,
        list(columns),
        list(zip(*columns.values(), strict=True)),
        {"Kept": "%.0f%%"} | {f"Seen in {letter}": "%,d" for letter in pair},
        on_pick=lambda row: look_up(found.words[indices[row]]),
        in_view=_IN_VIEW,
    )


@lru_cache(maxsize=16)
def _figure(found: Change) -> go.Figure:
    assert found.rarer_frequency is not None
    shown = np.arange(0, len(found.words), -(-len(found.words) // _MOST_DOTS))
    figure = new_figure(
        420,
        xaxis={
            "type": "log",
            "title": "Times seen (the lower of the two)",
            "tickformat": "~s",
            "dtick": "D2",
        },
        yaxis={"title": "Neighbours kept", "tickformat": ".0%", "range": [-0.03, 1.03]},
    )
    figure.add_scatter(
        x=found.rarer_frequency[shown].tolist(),
        y=found.kept[shown].tolist(),
        text=[for_chart(found.words[index]) for index in shown],
        customdata=shown.tolist(),
        mode="markers",
        marker={"color": GROUP_COLORS[0], "size": 6, "opacity": 0.45},
        hoverinfo="text",
    )
    return figure
