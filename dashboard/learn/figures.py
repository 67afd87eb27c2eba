"""The pictures that several lessons draw."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product, zip_longest
from typing import Any

import numpy as np
import plotly.graph_objects as go

from dashboard.state.visit import visit
from dashboard.ui.style import GROUP_SYMBOLS, MUTED, PANEL_COLORS
from dashboard.ui.text import for_chart
from dashboard.ui.widgets import new_figure, table
from engine.lessons.pair_fit import PairFit
from engine.lessons.questions import figure as spelled

BLUE, ORANGE, GREEN, PINK = PANEL_COLORS

# Translucent, so that one scale and the page's own text colour suit both themes.
_SHADES = [[0, "rgba(138, 143, 152, 0.08)"], [1, "rgba(31, 131, 198, 0.75)"]]
_BAND_COLORS = (MUTED, GREEN, BLUE, PINK)
_LONGEST_LABEL = 14
_ROOMY = 1300
_ROUNDING = 1e-4


def is_narrow() -> bool:
    return visit().width < _ROOMY


def label(word: str) -> str:
    return for_chart(word if len(word) <= _LONGEST_LABEL else word[: _LONGEST_LABEL - 1] + "…")


def axis(title: str, **rest: Any) -> dict[str, Any]:
    return {"title": {"text": title, "standoff": 12}, "fixedrange": True} | rest


def log_axis(title: str, values: Sequence[float]) -> dict[str, Any]:
    """Ticks at powers of ten, and also at 2 and 5 where `values` span few of those."""
    ticks = 1 if max(values) > 100 * min(values) else "D2"
    return axis(title, type="log", dtick=ticks, tickformat=",~g" if min(values) < 2 else "~s")


def heat_map(
    values: np.ndarray,
    words: Sequence[str],
    contexts: Sequence[str],
    height: int,
    marked: Iterable[tuple[int, int]] = (),
    top: float | None = None,
    is_half_width: bool = True,
) -> go.Figure:
    """A matrix with its numbers. A cell's `customdata` is its place, counted row by row."""
    is_tight = is_half_width and is_narrow()

    def ticks(names: Sequence[str]) -> dict[str, Any]:
        places = {"tickvals": list(range(len(names))), "ticktext": [label(n) for n in names]}
        return places | {"showgrid": False, "zeroline": False, "fixedrange": True}

    def text(value: float) -> str:
        decimals = 0 if abs(value) >= 10 else 1 if is_half_width else 2
        number = spelled(value, decimals)
        if is_half_width and abs(value) < 1:
            number = number.replace("0.", ".")
        return "" if abs(value) < _ROUNDING else number

    figure = new_figure(
        height,
        showlegend=False,
        xaxis=ticks(contexts) | {"side": "top", "range": [-0.5, len(contexts) - 0.5]},
        yaxis=ticks(words) | {"range": [len(words) - 0.5, -0.5]},
        shapes=[
            {"x0": x - 0.5, "x1": x + 0.5, "y0": y - 0.5, "y1": y + 0.5}
            | {"type": "rect", "line": {"color": ORANGE, "width": 2.5}}
            for y, x in marked
        ],
    )
    if is_half_width:
        figure.update_xaxes(tickangle=-90 if is_tight else -65, ticklabeloverflow="allow")
        figure.update_layout(margin={"r": 0 if is_tight else 15})
    figure.add_heatmap(
        z=values.tolist(),
        zmin=0,
        zmax=top or float(values.max()) or 1,
        colorscale=_SHADES,
        showscale=False,
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    cells = list(product(range(len(words)), range(len(contexts))))
    figure.add_scatter(
        name="cells",
        x=[x for _, x in cells],
        y=[y for y, _ in cells],
        mode="markers+text",
        marker={"size": 22, "opacity": 0, "symbol": "square"},  # A heat map takes no clicks.
        text=[text(values[cell]) for cell in cells],
        textfont={"size": 10 if is_tight else 13},
        hovertext=[
            f"{label(words[y])}, {label(contexts[x])}: {spelled(values[y, x])}" for y, x in cells
        ],
        hoverinfo="text",
        customdata=list(range(len(cells))),
    )
    return figure


def loss_curve(losses: np.ndarray, height: int, start: float | None = None) -> go.Figure:
    """`start` is the loss before any training, where that is known."""
    epochs = list(range(1, len(losses) + 1))
    figure = new_figure(
        height,
        showlegend=False,
        xaxis=axis("Passes over the data (epochs)", dtick=1 if len(epochs) < 8 else None),
        yaxis=axis("Mean loss of a pair", rangemode="tozero"),
    )
    figure.add_scatter(
        name="loss", x=epochs, y=losses.tolist(), mode="lines+markers", line={"color": BLUE}
    )
    if start is not None:
        line = {"color": MUTED, "dash": "dot"}
        figure.add_hline(start, line=line, annotation_text="before training")
        figure.update_yaxes(range=[0, 1.12 * max(start, *losses)])
    return figure


def fit_scatter(fit: PairFit, chosen: int, x_title: str, y_title: str, height: int) -> go.Figure:
    """Each point's `customdata` is its place in `fit.pairs`."""
    pairs = fit.pairs
    ends = [pick(pair.target for pair in pairs) for pick in (min, max)]
    figure = new_figure(height, xaxis=axis(x_title, zeroline=False), yaxis=axis(y_title))
    figure.update_layout(legend={"title": {"text": "Count", "side": "left"}})
    figure.add_scatter(
        x=ends, y=ends, mode="lines", line={"color": MUTED}, showlegend=False, hoverinfo="skip"
    )
    first = 0
    for band, color, symbol in zip(fit.bands, _BAND_COLORS, GROUP_SYMBOLS, strict=False):
        figure.add_scatter(
            name=band.title,
            x=[round(pair.target, 3) for pair in band.drawn],
            y=[round(pair.fitted, 3) for pair in band.drawn],
            mode="markers",
            marker={"color": color, "size": 6, "opacity": 0.7, "symbol": symbol},
            text=[f"{label(pair.word)}, {label(pair.context)}" for pair in band.drawn],
            hoverinfo="text",
            customdata=list(range(first, first + len(band.drawn))),
        )
        first += len(band.drawn)
    figure.add_scatter(
        x=[pairs[chosen].target],
        y=[pairs[chosen].fitted],
        mode="markers",
        marker={"color": ORANGE, "size": 15, "symbol": "circle-open", "line": {"width": 3}},
        showlegend=False,
        hoverinfo="skip",
    )
    return figure


def word_lists(name: str, lists: Mapping[str, Sequence[str]]) -> None:
    """Ranked lists side by side, each under its title."""
    table(name, list(lists), list(zip_longest(*lists.values(), fillvalue="")))
