"""How many words changed between two slices, which most, and how that compares with chance."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.change import focus
from dashboard.change.setup import Done
from dashboard.state.visit import visit
from dashboard.ui.labels import add_labels
from dashboard.ui.results import answer, latest
from dashboard.ui.style import FAINT, MUTED, PANEL_COLORS
from dashboard.ui.text import for_chart, small
from dashboard.ui.widgets import chart, new_figure, table
from dashboard.ui.window import columns_for, panel_columns
from engine.analysis.change import wording
from engine.analysis.change.band import band_of_chance
from engine.analysis.change.chance import FALSE_DISCOVERIES
from engine.analysis.change.deals import DEALS
from engine.analysis.change.path import telling_neighbors
from engine.analysis.change.study import Change, Step
from engine.analysis.comparison import in_words

_MOST_LISTED, _FEWEST_LISTED = 100, 20
_NAMED, _LABELLED = 6, 9
_NEIGHBORS = 2
_MOST_DOTS = 1500
_HEIGHT, _LEFT, _TOP, _BOTTOM = 395, 52, 28, 44
_NARROWEST = 480


@dataclass(frozen=True, eq=False)
class _Ranked:
    number: int
    step: Step
    neighbors: list[list[str]]
    """For each of the first words, those near it only before and only after."""


def show(done: Done, top: DeltaGenerator) -> None:
    found, number = done.change, focus.current_step(done.change)
    with top:
        focus.word_input("", focus.go_to)
        focus.step_input(found, number)
    ranked = latest(focus.ask("ranking", done, number, lambda _: _rank(found, number)), "Run")
    if not ranked:
        return
    step = ranked.step
    with st.container(gap=None):
        most = ", ".join(step.words[: min(_NAMED, step.changed_count)])
        answer(wording.how_many(step) + f" Most: {most}." * bool(most))
        small(f"{_other_steps(found, step)}{wording.LIMITS} Click a word for its path.")
    left, right = panel_columns(2, _NARROWEST)
    with left:
        _table(ranked)
    with right:
        shown, figure = _figure(step, columns_for(2, _NARROWEST)[1])
        chart(
            "change",
            figure,
            f"How far each word moved between {' and '.join(step.labels)}, against its frequency",
            on_pick=lambda at: focus.go_to(step.words[shown[at]], ranked.number),
        )
    small(
        f"Words seen {step.floor} times in both slices are compared. “Moved” is the cosine "
        "distance between a word's two vectors, once one slice is rotated onto the other "
        f"(Hamilton, Leskovec and Jurafsky 2016). “By chance” is the same for {DEALS} random deals "
        "of these texts. The band holds 95% of those for all words, but each word is judged "
        "against its own, so a steady word may count as changed inside the band. Of those that "
        f"count, about {FALSE_DISCOVERIES:.0%} may be chance."
    )


def _rank(found: Change, number: int) -> _Ranked:
    step = found.steps[number]
    words = step.words[: min(max(step.changed_count, _FEWEST_LISTED), _MOST_LISTED)]
    near = (telling_neighbors(found, number, number + 1, word, _NEIGHBORS) for word in words)
    return _Ranked(number, step, [list(map(", ".join, both)) for both in near])


def _other_steps(found: Change, shown: Step) -> str:
    if len(found.steps) == 1 or shown not in found.steps:
        return ""
    counts = [f"{step.changed_count:,}" for step in found.steps if step is not shown]
    return f"In the other step{'s' * bool(counts[1:])}, {in_words(counts)} did. "


def _table(ranked: _Ranked) -> None:
    step = ranked.step
    rows = [
        [step.words[at], float(step.distance[at]), float(step.expected[at]), *near]
        for at, near in enumerate(ranked.neighbors)
    ]
    columns = ["Word", "Moved", "By chance", *(f"Near in {label[:16]}" for label in step.labels)]
    if step.changed_count < len(rows):
        columns.insert(1, "Changed")
        for row, is_changed in zip(rows, step.changed, strict=False):
            row.insert(1, "yes" if is_changed else "no")
    table(
        "changed",
        columns,
        rows,
        {"Moved": "%.2f", "By chance": "%.2f"},
        on_pick=lambda row: focus.go_to(step.words[row], ranked.number),
        in_view=12 if visit().width > _NARROWEST else 8,
    )


@lru_cache(maxsize=8)
def _figure(step: Step, width: int) -> tuple[list[int], go.Figure]:
    """The numbers of the words that are drawn, and the figure."""
    count, rarer = len(step.words), step.counts.min(axis=0)
    labelled = min(_LABELLED, step.changed_count)
    leading = min(step.changed_count, _MOST_LISTED)
    shown = np.union1d(np.arange(leading), np.arange(0, count, -(-count // _MOST_DOTS))).astype(int)
    points = np.column_stack([np.log10(rarer[shown]), step.distance[shown]])
    band = band_of_chance(step)
    across = np.log10([rarer.min(), rarer.max()]) + np.array([-0.15, 0.1])
    frame = {"automargin": False, "showgrid": False, "showline": True, "linecolor": FAINT}
    figure = new_figure(
        _HEIGHT,
        margin={"l": _LEFT, "r": 0, "t": _TOP, "b": _BOTTOM},
        xaxis={
            **frame,
            "type": "log",
            "range": across.tolist(),
            "title": {"text": "Times seen, in the slice where it is rarer", "standoff": 6},
            "tickformat": "~s",
            "dtick": "D2" if np.ptp(across) > 0.9 else "D1",
        },
        yaxis={
            **frame,
            "range": [0, 1.1 * max(step.distance.max(), band.high.max(), 1e-3)],
            "title": {"text": "Cosine distance moved", "standoff": 8},
            "zeroline": False,
        },
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
    )
    edge = {"x": band.counts.tolist(), "mode": "lines", "hoverinfo": "skip", "line": {"width": 0}}
    figure.add_scatter(name="chance, low", y=band.low.tolist(), showlegend=False, **edge)
    figure.add_scatter(
        name="95% of random deals",
        y=band.high.tolist(),
        fill="tonexty",
        fillcolor="rgba(138, 143, 152, 0.25)",
        **edge,
    )
    for name, color, is_changed in (
        ("within chance", MUTED, False),
        ("changed", PANEL_COLORS[1], True),
    ):
        own = np.flatnonzero(step.changed[shown] == is_changed)
        figure.add_scatter(
            name=name,
            x=rarer[shown[own]].tolist(),
            y=step.distance[shown[own]].round(4).tolist(),
            text=[for_chart(step.words[index]) for index in shown[own]],
            customdata=own.tolist(),
            mode="markers",
            marker={
                "color": color,
                "size": 6 if is_changed else 4,
                "symbol": "diamond" if is_changed else "circle",
                "opacity": 0.75 if is_changed else 0.5,
            },
            hoverinfo="text",
        )
    if labelled:
        half_size = np.array([width - _LEFT, _HEIGHT - _TOP - _BOTTOM]) / 2
        add_labels(figure, points, dict(enumerate(step.words[:labelled])), half_size, points)
        for trace in figure.data[-2:]:  # They were placed by the logarithms.
            trace.update(x=[None if x is None else 10**x for x in trace.x], showlegend=False)
    return shown.tolist(), figure
