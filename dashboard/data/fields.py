"""A corpus's fields, with the tokens for each value."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from dashboard.state.addresses import Address
from dashboard.state.slots import Area, Place
from dashboard.state.sources import fields_slot
from dashboard.state.visit import visit
from dashboard.ui.slice_picker import is_useful
from dashboard.ui.status import status
from dashboard.ui.style import PANEL_COLORS
from dashboard.ui.text import for_chart, notice, plain, small
from dashboard.ui.widgets import chart, new_figure, table
from engine.text.corpus import Corpus
from engine.text.field_values import YEAR
from engine.text.fields import MISSING, Field

_MOST_ROWS = 1000
_MOST_BARS = 300
_KINDS = {"number": "Number", "date": "Date", "category": "Category"}


@dataclass
class _Open:
    name: str = ""


def show(source: str, corpus: Corpus, use: Callable[[str], None]) -> None:
    if not corpus.fields:
        plain(
            "This corpus has no fields. They come from a table's other columns, a record's other "
            "keys, and the names of files and folders."
        )
        return
    slot = fields_slot(source, corpus, Place(Area.DATA, "fields"))
    if not (status(slot, "Read") and (fields := slot.result)):
        return
    opened = visit().kept(_Open)
    usual = min(fields, key=lambda one: (not is_useful(one), len(one.labels) > _MOST_BARS))
    chosen = next((one for one in fields if one.name == opened.name), usual)
    left, right = st.columns(2, gap="medium")
    with left:
        small("Click a field to see its values.")
        table(
            "fields",
            ["Field", "Kind", "Values"],
            [[one.name, _KINDS[one.kind], len(one.labels)] for one in fields],
            {"Values": "%,d"},
            on_pick=lambda row: setattr(opened, "name", fields[row].name),
            in_view=4 if chosen.kind != "category" else 8,
        )
        if chosen.kind != "category" and len(chosen.labels) > 2:
            chart("field-tokens", _bars(chosen), "The tokens for each value of the field")
    with right:
        _values(chosen, corpus, partial(_take, source, chosen.name, use))


def _take(source: str, name: str, use: Callable[[str], None], value: str) -> None:
    address = Address.of(source)
    use(address.changed(where=tuple({**dict(address.where), name: (value,)}.items())))


def _values(one: Field, corpus: Corpus, take: Callable[[str], None]) -> None:
    texts = np.bincount(one.codes + 1, minlength=len(one.labels) + 1)
    largest = np.argsort(-one.tokens, kind="stable")[:_MOST_ROWS]
    order = (largest if one.kind == "category" else np.sort(largest)).tolist()
    values = [(one.labels[at], int(texts[at + 1]), int(one.tokens[at])) for at in order]
    if texts[MISSING + 1]:
        values.append(("", int(texts[0]), len(corpus.tokens) - int(one.tokens.sum())))
    some = f", the {_MOST_ROWS:,} with the most text" * (len(one.labels) > _MOST_ROWS)
    small(f"Values of {one.name}{some}. Click one to take its slice.")
    table(
        "values",
        ["Value", "Texts", "Tokens", "Share"],
        [
            [value or "(not given)", count, tokens, 100 * tokens / len(corpus.tokens)]
            for value, count, tokens in values
        ],
        {"Texts": "%,d", "Tokens": "%,d", "Share": "%.1f%%"},
        on_pick=lambda row: take(values[row][0]),
        in_view=8,
    )
    if doubt := one.doubt():
        notice(doubt)


def _bars(one: Field) -> go.Figure:
    known = ~np.isnan(one.positions)
    positions, tokens = one.positions[known], one.tokens[known]
    if one.kind == "date":
        years, months = positions // YEAR, positions // 100 % 100
        is_brief = len(np.unique(years)) <= 3
        positions = years + is_brief * np.maximum(months - 1, 0) / 12
    places, bins = np.unique(positions, return_inverse=True)
    if len(places) > _MOST_BARS:
        edges = np.linspace(places[0], places[-1], _MOST_BARS // 3)
        places, bins = edges, np.searchsorted(edges, positions, side="right") - 1
    figure = new_figure(
        150, xaxis={"title": for_chart(one.name), "tickformat": "~f"}, yaxis={"title": "Tokens"}
    )
    figure.add_bar(
        name="Tokens",
        x=places.tolist(),
        y=np.bincount(bins, tokens, len(places)).tolist(),
        marker={"color": PANEL_COLORS[0], "line": {"width": 0}},
        hovertemplate="%{x}: %{y:,}<extra></extra>",
    )
    return figure
