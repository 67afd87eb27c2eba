"""The pictures of sweeps. A point's `customdata` is its number among the averages."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import plotly.graph_objects as go

from dashboard.sweep.form import Request
from dashboard.ui.style import GROUP_SYMBOLS, MUTED, PANEL_COLORS
from dashboard.ui.text import for_chart
from dashboard.ui.widgets import new_figure
from engine.experiments.grid import grid
from engine.experiments.results import Average
from engine.experiments.variance import Shares
from engine.settings import METHOD_NAMES, SPECS, why_ignored

_HEIGHT = 370
_CELL_WIDTH, _CELL_HEIGHT = 40, 30
"""The pixels that a cell of a heat map needs for its number."""
_AXES_WIDTH = 130
_AXES_HEIGHT = 80
# The same colours as when Compare shows the four methods.
METHOD_COLORS = dict(zip(METHOD_NAMES, cycle((*PANEL_COLORS, MUTED)), strict=False))
METHOD_SYMBOLS = dict(zip(METHOD_NAMES, cycle(GROUP_SYMBOLS), strict=False))
_SHADES = [[0, "#f7fbff"], [1, "#5aa5d8"]]  # All light enough for dark figures on top.


def sweep_figure(asked: Request, averages: Sequence[Average], score: str, width: int) -> go.Figure:
    if len(asked.axes) == 1:
        return _curves(asked, averages, for_chart(score))
    return _heat_maps(asked, averages, for_chart(score), width)


def _levels(asked: Request, name: str) -> list[Any]:
    values = dict(asked.values)[name]
    return list(values) if SPECS[name].choices else sorted(values)


def _axis(asked: Request, name: str, margin: float) -> dict[str, Any]:
    """Values stand evenly spaced, since some are words and others span powers of ten."""
    levels = _levels(asked, name)
    return {
        "title": SPECS[name].title,
        "tickvals": list(range(len(levels))),
        "ticktext": [SPECS[name].show(level) for level in levels],
        "range": [-margin, len(levels) - 1 + margin],
        "showgrid": False,
        "zeroline": False,
    }


def _ignores(asked: Request, method: str, name: str) -> bool:
    """Whether it does so throughout the sweep. GloVe reads α only where it draws unseen pairs."""
    points = grid(asked.base, dict(asked.values) | {"method": [method], "seed": [0]})
    return all(why_ignored(point.settings, name) for point in points if point.settings)


def _tooltip(average: Average) -> str:
    seeds = f", mean of {average.seeds} seeds" if average.seeds > 1 else ""
    return (
        f"{average.value:.3f} ({average.low:.3f} to {average.high:.3f})<br>"
        f"{average.covered:,} of {average.total:,} items{seeds}"
    )


def _curves(asked: Request, averages: Sequence[Average], score: str) -> go.Figure:
    (name,), methods = asked.axes, _levels(asked, "method")
    levels = _levels(asked, name)
    figure = new_figure(
        _HEIGHT,
        xaxis=_axis(asked, name, 0.3),
        yaxis={
            "title": f"{score}, with its 95% interval",
            **({} if averages else {"range": [0, 1]}),
        },
        showlegend=True,
    )
    for order, method in enumerate(methods):
        own = sorted(
            (levels.index(average.choices[name]), index, average)
            for index, average in enumerate(averages)
            if average.settings.method == method
        )
        ignores = " (ignores this setting)" if _ignores(asked, method, name) else ""
        figure.add_scatter(
            name=METHOD_NAMES[method] + ignores,
            # Each method a little aside, so that intervals do not hide each other.
            x=[place + 0.03 * (order - (len(methods) - 1) / 2) for place, _, _ in own],
            y=[average.value for _, _, average in own],
            error_y={
                "array": [average.high - average.value for _, _, average in own],
                "arrayminus": [average.value - average.low for _, _, average in own],
                "width": 0,
                "thickness": 1.5,
            },
            customdata=[index for _, index, _ in own],
            text=[_tooltip(average) for _, _, average in own],
            hoverinfo="text+name",
            mode="lines+markers",
            line={"color": METHOD_COLORS[method], "dash": "dot" if ignores else "solid"},
            marker={"size": 10, "symbol": METHOD_SYMBOLS[method]},
        )
    return figure


def _heat_maps(asked: Request, averages: Sequence[Average], score: str, width: int) -> go.Figure:
    """One for each method: side by side, or one below the other if their numbers need the room."""
    (across, up), methods = asked.axes, _levels(asked, "method")
    columns, rows = _levels(asked, across), _levels(asked, up)
    fitting = (width - _AXES_WIDTH) // (_CELL_WIDTH * len(columns))
    is_stacked = fitting < len(methods)
    each_height = _CELL_HEIGHT * len(rows) + _AXES_HEIGHT
    height = max(_HEIGHT, each_height * (len(methods) if is_stacked else 1))
    figure = new_figure(
        height,
        margin={"l": 0, "r": 0, "t": 30, "b": 0},
        showlegend=False,
        dragmode=False,
        coloraxis={
            "colorscale": _SHADES,
            "colorbar": {"title": {"text": score[:30], "side": "right"}, "thickness": 12},
        },
    )
    for order, method in enumerate(methods):
        axis, start, share = order + 1, order / len(methods), 1 / len(methods)
        x_domain, y_domain = [start, start + 0.96 * share], [0.0, 1.0]
        if is_stacked:
            gap = _AXES_HEIGHT / height
            step = (1 + gap) * share
            x_domain, y_domain = [0, 1], [max(0, 1 + gap - axis * step), 1 - order * step]
        y_axis = f"y{axis if is_stacked else 1}"
        figure.layout[f"xaxis{axis}"] = _axis(asked, across, 0.5) | {
            "domain": x_domain,
            "anchor": y_axis,
        }
        if is_stacked and axis < len(methods):  # The next map's name stands there.
            figure.layout[f"xaxis{axis}"].title = None
        if is_stacked or not order:
            figure.layout[f"yaxis{axis}"] = _axis(asked, up, 0.5) | {
                "domain": y_domain,
                "anchor": f"x{axis}",
            }
        idle = [SPECS[name] for name in asked.axes if _ignores(asked, method, name)]
        ignores = " and ".join(spec.symbol or spec.label.lower() for spec in idle)
        figure.add_annotation(
            text=f"<b>{METHOD_NAMES[method]}</b>" + (ignores and f" (ignores {ignores})"),
            x=sum(x_domain) / 2,
            y=y_domain[1],
            xref="paper",
            yref="paper",
            xanchor="center",
            yanchor="bottom",
            showarrow=False,
        )
        cells = {
            (columns.index(each.choices[across]), rows.index(each.choices[up])): index
            for index, each in enumerate(averages)
            if each.settings.method == method
        }
        values = {place: averages[index].value for place, index in cells.items()}
        figure.add_heatmap(
            z=[[values.get((x, y)) for x in range(len(columns))] for y in range(len(rows))],
            texttemplate="%{z:.3f}" if fitting else None,
            textfont={"color": "#1b1b1f", "size": 13},
            coloraxis="coloraxis",
            hoverinfo="skip",
            xgap=2,
            ygap=2,
            xaxis=f"x{axis}",
            yaxis=y_axis,
        )
        figure.add_scatter(  # A heat map's cells cannot be clicked, but unseen points on them can.
            x=[x for x, _ in cells],
            y=[y for _, y in cells],
            mode="markers",
            marker={"size": _CELL_WIDTH, "opacity": 0, "symbol": "square"},
            customdata=list(cells.values()),
            text=[_tooltip(averages[index]) for index in cells.values()],
            hoverinfo="text",
            xaxis=f"x{axis}",
            yaxis=y_axis,
        )
    return figure


def shares_figure(shares: Shares) -> go.Figure:
    parts = {SPECS[name].title: share for name, share in shares.settings.items()}
    parts = dict(sorted(parts.items(), key=lambda part: -part[1]))
    if len(parts) > 2 or shares.interactions > 0.005:
        parts["Interactions"] = shares.interactions
    figure = new_figure(
        20 + 32 * len(parts),
        xaxis={"visible": False, "range": [0, 1.18]},
        yaxis={"autorange": "reversed"},
        dragmode=False,
    )
    figure.add_bar(
        x=list(parts.values()),
        y=list(parts),
        orientation="h",
        text=[f"{share:.0%}" for share in parts.values()],
        textposition="outside",
        marker_color="#6f82d6",
        hoverinfo="skip",
    )
    return figure
