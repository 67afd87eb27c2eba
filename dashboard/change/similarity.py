"""A word's similarity to others from slice to slice, with the band of chance."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dashboard.change import focus
from dashboard.change.setup import Done
from dashboard.state.choices import ChangeChoice, choose
from dashboard.state.links import LONGEST_TEXT
from dashboard.state.visit import visit
from dashboard.ui.results import answer, latest, on_show
from dashboard.ui.style import FAINT, PAGE_MARGIN, PANEL_COLORS
from dashboard.ui.text import for_chart, notice, small
from dashboard.ui.widgets import chart, new_figure, text_field
from engine.analysis.change import wording
from engine.analysis.change.path import telling_neighbors, word_path
from engine.analysis.change.similarity import Course, similarities
from engine.errors import Error
from engine.runtime.threads import Workers
from engine.text.word_lists import read_entries

_MOST_WORDS = 8
_NARROWEST = 280
_ROW_HEIGHT = {1: 400, 2: 225}
_BETWEEN_ROWS = 80


@dataclass(frozen=True, eq=False)
class _Compared:
    done: Done
    word: str
    courses: list[Course]
    notes: list[str]


def show(done: Done, top: DeltaGenerator) -> None:
    word, typed = focus.current_word(done.change), ChangeChoice.OTHERS.text().strip()
    slot = focus.ask("similarity", done, (word, typed), lambda w: _compare(done, word, typed, w))
    shown = on_show(slot)

    def keep(choice: ChangeChoice, text: str) -> None:
        choose({ChangeChoice.WORD: word, choice: text.strip()[:LONGEST_TEXT] or None})

    with top:
        focus.word_input(word, lambda text: keep(ChangeChoice.WORD, text))
        text_field(
            "Compare it with",
            "change-others",
            typed,
            lambda text: keep(ChangeChoice.OTHERS, text),
            placeholder="Compare it with: type some words",
            autocomplete="off",
            label_visibility="collapsed",
            width=340,
        )
    if not (latest(slot, "Run") and shown):
        return
    if shown.notes:
        notice(" ".join(shown.notes))
    if not shown.courses:
        return
    with st.container(gap=None):
        answer(wording.drift(shown.word, shown.courses, shown.done.change.slicing.labels))
        small(
            "If only chance made a similarity vary, each point would lie in the grey band 95 times "
            "in 100. Those outside it are filled."
            + " These words were picked for differing, so name your own for a fair test."
            * (not typed)
        )
    chart(
        "similarity",
        _figure(shown, visit().width - 2 * PAGE_MARGIN),
        f"The cosine of “{shown.word}” with other words in each slice, and the band of chance",
    )
    small(
        "A cosine is taken within one slice, so it needs no alignment. The band lies round the "
        "mean of all slices, and is as wide as random deals of the texts make the cosine vary. It "
        "is not corrected for the number of points."
    )


def _compare(done: Done, word: str, typed: str, workers: Workers) -> _Compared:
    found, notes = done.change, []
    word = found.spelled(word)
    others: dict[str, None] = {}
    for entry in read_entries(typed, lambda each: each in done.plan.study.ids):
        try:
            others[found.spelled(entry)] = None
        except Error as error:
            notes.append(str(error))
    if not typed and (present := list(word_path(found, word).places)):
        ends = telling_neighbors(found, present[0], present[-1], word, 2)
        others = dict.fromkeys([*ends[0], *ends[1]])
    others.pop(word, None)
    if len(others) > _MOST_WORDS:
        notes.append(f"Only the first {_MOST_WORDS} words are drawn.")
    if not others:
        return _Compared(
            done, word, [], [*notes[:_MOST_WORDS], f"Type words to compare “{word}” with."]
        )
    courses = similarities(done.plan.study, found, word, list(others)[:_MOST_WORDS], workers)
    return _Compared(done, word, courses, notes[:_MOST_WORDS])


@lru_cache(maxsize=8)
def _figure(shown: _Compared, width: int) -> go.Figure:
    """A small chart for each word, since bands that overlap cannot be read."""
    slicing, count = shown.done.change.slicing, len(shown.courses)
    rows = -(-count // max(1, width // _NARROWEST))
    across = -(-count // rows)
    height = rows * _ROW_HEIGHT[min(rows, 2)]
    values = np.array([[each.cosines, each.low, each.high] for each in shown.courses])
    known = np.append(values[~np.isnan(values)], 0)
    extent = [max(known.min(), -1) - 0.05, min(known.max(), 1) + 0.05]
    figure = new_figure(
        height, showlegend=False, dragmode=False, margin={"l": 0, "r": 0, "t": 30, "b": 0}
    )
    places = list(range(len(slicing.slices)))
    for number, course in enumerate(shown.courses):
        row, column = divmod(number, across)
        own = str(number + 1) if number else ""
        x_domain = [(column + 0.03) / across, (column + 0.97) / across]
        gap = _BETWEEN_ROWS / height
        y_domain = [
            (rows - 1 - row) * (1 + gap) / rows,
            min((rows - row) * (1 + gap) / rows - gap, 1),
        ]
        figure.layout[f"xaxis{own}"] = {
            "domain": x_domain,
            "anchor": f"y{own}",
            "tickvals": places,
            "ticktext": [for_chart(label[:24]) for label in slicing.labels],
            "range": [-0.5, len(places) - 0.5],
            "showgrid": False,
            "zeroline": False,
        }
        figure.layout[f"yaxis{own}"] = {
            "domain": y_domain,
            "anchor": f"x{own}",
            "range": extent,
            "showticklabels": not column,
            "title": None if column else for_chart(f"Cosine with “{shown.word[:20]}”"),
            "gridcolor": FAINT,
            "zeroline": False,
        }
        figure.add_annotation(
            text=f"<b>{for_chart(course.other[:30])}</b>", x=sum(x_domain) / 2, y=y_domain[1],
            xref="paper", yref="paper", xanchor="center", yanchor="bottom", showarrow=False,
            font={"size": 15},
        )  # fmt: skip
        _add_course(
            figure, course, slicing.is_ordered, xaxis=f"x{own}", yaxis=f"y{own}", showlegend=False
        )
    return figure


def _add_course(figure: go.Figure, course: Course, is_ordered: bool, **common: object) -> None:
    name, tested = for_chart(course.other), np.flatnonzero(~np.isnan(course.low))
    # The band runs on a little past its ends, so that the outer points lie within it.
    band = np.r_[tested[:1], tested, tested[-1:]]
    x = np.r_[tested[:1] - 0.3, tested, tested[-1:] + 0.3].tolist()
    edge = {"x": x, "mode": "lines", "line": {"width": 0}, "hoverinfo": "skip", **common}
    figure.add_scatter(name=f"{name}, chance low", y=course.low[band].tolist(), **edge)
    figure.add_scatter(
        name=f"{name}, chance high",
        y=course.high[band].tolist(),
        fill="tonexty",
        fillcolor="rgba(138, 143, 152, 0.25)",
        **edge,
    )
    figure.add_scatter(
        name=name,
        x=list(range(len(course.cosines))),
        y=[None if np.isnan(value) else value for value in course.cosines.tolist()],
        mode="lines+markers" if is_ordered else "markers",
        line={"color": PANEL_COLORS[0]},
        marker={
            "size": 11,
            "color": PANEL_COLORS[0],
            "line": {"width": 2, "color": PANEL_COLORS[0]},
            "symbol": np.where(course.is_outside, "circle", "circle-open").tolist(),
        },
        hovertemplate="%{y:.2f}<extra></extra>",
        **common,
    )
