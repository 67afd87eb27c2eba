"""Any two panels: the words whose neighbours differ most and least. Nothing here is tested."""

from functools import lru_cache
from itertools import combinations

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dashboard.server.jobs import Task
from dashboard.state.actions import look_up
from dashboard.state.choices import WordsChoice, forget
from dashboard.state.panels import PanelState, panel_states
from dashboard.state.slots import Area, Place, Slot, need, slot_at
from dashboard.state.view import LONGEST_WORD, Panel
from dashboard.state.visit import visit
from dashboard.ui.panel_headings import heading, mark_stale_panels
from dashboard.ui.results import answer, latest, on_show
from dashboard.ui.style import GROUP_COLORS
from dashboard.ui.text import for_chart, notice, small
from dashboard.ui.widgets import chart, new_figure, segments, table, text_field
from dashboard.ui.window import panel_columns
from engine.analysis.comparison import what_differs
from engine.analysis.kept_neighbors import Kept, compare_neighbors, place_of, seconds_to_compare
from engine.errors import Error
from engine.model import Model

_SLOT = Place(Area.CHANGE, "panels")
_CENTURIES = ("sotu-early", "sotu-late")
_CHANCE = (
    "This view cannot tell change from chance: that takes texts to deal at random, as the other "
    "views do. Two random halves of one text differ far more than two seeds."
)
_LISTED = 100
_IN_VIEW = 7
_EXAMPLE_NEIGHBORS = 4
_MOST_DOTS = 2000
_ROOM_FOR_CHART_BESIDE = 1200


def show() -> None:
    states = panel_states()
    if len(states) < 2:
        notice("This compares two panels. Add one on the Compare page, or try two centuries.")
        _example_button()
        return
    pairs = {a.letter + b.letter: (a, b) for a, b in combinations(states, 2)}
    pair = WordsChoice.PAIR.one_of(pairs)
    first, second = pairs[pair]
    floor = _floor_in(WordsChoice.FLOOR.text())
    slot = _comparing(first, second, floor)
    found = on_show(slot)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(pairs) > 1:
            options = {name: " and ".join(name) for name in pairs}
            segments("Panels", "words-pair", options, pair, WordsChoice.PAIR.keep)
        word = visit().view.word.strip()[:LONGEST_WORD]
        text_field("Find a word", "sought", word, _seek, width=170, icon=":material/search:")
        _floor_input(floor, found.floor if found and floor is None else None)
        if (first.panel.source, second.panel.source) != _CENTURIES:
            _example_button()
        small("Click a word to see its neighbours side by side.")
    for state, column in zip((first, second), panel_columns(2), strict=True):
        with column.container(gap="xxsmall"):
            heading(state)
    mark_stale_panels("change models", [first, second])
    if latest(slot, "Compare") and found and first.trained and second.trained:
        models = first.trained.model, second.trained.model
        with st.container(gap=None):
            answer(
                f"On average, {len(found.words):,} words keep {found.mean_kept:.0%} of their "
                f"{found.depth} nearest neighbours."
            )
            small(f"{what_differs(*models, 'The panels')} {_CHANCE}")
        sought = _sought(found, models, word, pair) if word and slot.result else None
        _results(found, pair, sought)


def _seek(word: str) -> None:
    forget(WordsChoice.OTHER, WordsChoice.CONTEXT)
    visit().change(word=word.strip()[:LONGEST_WORD])


def _sought(found: Kept, models: tuple[Model, Model], word: str, pair: str) -> int | None:
    """Say how far `word` has moved, and return its place among those that were compared."""
    try:
        index = place_of(word, found, dict(zip(pair, models, strict=True)))
    except Error as error:
        notice(str(error))
        return None
    sides = (
        f" Near only in {letter}: {', '.join(nearest)}."
        for side, letter in enumerate(pair)
        if (nearest := found.neighbors(index, side, _EXAMPLE_NEIGHBORS, exclusive=True))
    )
    notice(
        f"“{found.words[index]}” keeps {found.kept[index]:.0%}, which makes it number "
        f"{found.rank(index):,} among those that moved most.{''.join(sides)}"
    )
    return index


def _comparing(first: PanelState, second: PanelState, floor: int | None) -> Slot[Kept]:
    if not (first.trained and second.trained):
        slot_at(_SLOT).refuse(None)
        return slot_at(_SLOT)
    models = first.trained.model, second.trained.model
    task = Task(
        ("change", first.trained.key, second.trained.key, floor),
        lambda workers: compare_neighbors(*models, floor, workers),
        seconds_to_compare(*models, floor),
        (*first.trained.owners, *second.trained.owners),
    )
    return need(_SLOT, task)


def _floor_in(text: str) -> int | None:
    digits = text.strip().replace(",", "")[:9]
    return max(1, int(digits)) if digits.isdecimal() else None


def _floor_input(floor: int | None, automatic: int | None) -> None:
    """A text box, since a number box that has held a value cannot be emptied."""

    def enter(text: str) -> None:
        if text.strip() and _floor_in(text) is None:
            raise Error("Give a whole number, or leave it empty.")
        WordsChoice.FLOOR.keep(_floor_in(text))

    text_field(
        "Frequency floor",
        "words-floor",
        str(floor or ""),
        enter,
        width=155,
        placeholder=f"automatic: {automatic:,}" if automatic else "automatic",
        help="Only words seen this often in both panels take part. Leave it empty for about the "
        "1,000 most frequent.",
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


def _results(found: Kept, pair: str, sought: int | None) -> None:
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
                _figure(found, sought),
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
    name: str, title: str, found: Kept, indices: list[int], pair: str, exclusive: bool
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
def _figure(found: Kept, sought: int | None) -> go.Figure:
    assert found.rarer_frequency is not None
    shown = np.arange(0, len(found.words), -(-len(found.words) // _MOST_DOTS))
    figure = new_figure(
        380,
        showlegend=False,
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
    if sought is not None:
        figure.add_scatter(
            x=[int(found.rarer_frequency[sought])],
            y=[float(found.kept[sought])],
            mode="markers",
            marker={"color": GROUP_COLORS[1], "size": 13, "symbol": "diamond"},
            hoverinfo="skip",
        )
    return figure
