"""The figure of a word's path. It has to stand on its own in a paper, in grey as well."""

from functools import lru_cache

import numpy as np
import plotly.graph_objects as go

from dashboard.change.palette import slice_color, slice_symbol
from dashboard.ui.labels import add_labels, text_width
from dashboard.ui.style import MUTED
from dashboard.ui.text import for_chart
from dashboard.ui.widgets import new_figure
from engine.analysis.change.path import Move, WordPath

_HEIGHT = 470
_LEGEND_ROW, _LEGEND_KEY = 22, 36
_LONGEST_NAME = 24
_PIXELS_BETWEEN_OBSTACLES = 9
_LINES = {"beyond chance": "solid", "within chance": "dash", "too rare to test": "dot"}
_SEVERAL = "near in several"
_ROUND_A_STOP = 4 * np.array([(-1, -1), (-1, 1), (1, -1), (1, 1)])


@lru_cache(maxsize=16)
def path_figure(path: WordPath, is_ordered: bool, width: int) -> go.Figure:
    """A neighbour's `customdata` is its number."""
    names = {number: _short(path.stops[number].label) for number in path.places}
    homes = [near[0] if len(near) == 1 else None for near in path.neighbors.values()]
    keys = [*names.values(), *[_SEVERAL] * (None in homes), *set(map(_kind, path.moves))]
    across = max(1, int(width / (max(map(text_width, keys)) + _LEGEND_KEY)))
    legend = _LEGEND_ROW * -(-len(keys) // across) + 8
    height = min(_HEIGHT, width + legend)
    half_size = np.array([width, height - legend]) / 2
    padding = np.array([min(64, width / 10), 24])

    # The ranges are the box in pixels, with one scale for both axes.
    points = np.vstack([path.points, *path.places.values()])
    points = points - (points.max(axis=0) + points.min(axis=0)) / 2
    points *= ((half_size - padding) / np.maximum(points.max(axis=0), 1e-9)).min()
    words = [*path.neighbors]
    places = dict(zip(path.places, points[len(words) :], strict=True))
    hidden = {"visible": False, "zeroline": False}
    figure = new_figure(
        height,
        margin={"l": 0, "r": 0, "t": 0, "b": legend, "autoexpand": False},
        showlegend=True,
        legend={
            "orientation": "h",
            "x": 0,
            "y": 0,
            "yanchor": "top",
            "itemclick": False,
            "itemdoubleclick": False,
        },
        xaxis={**hidden, "range": [-half_size[0], half_size[0]]},
        yaxis={**hidden, "range": [-half_size[1], half_size[1]]},
    )

    for home in [*names, None]:
        own = [at for at, each in enumerate(homes) if each == home]
        style = {"color": MUTED, "symbol": "circle-open"} if home is None else _style(home)
        figure.add_scatter(
            name=_SEVERAL if home is None else for_chart(names[home]),
            x=points[own, 0].round(1).tolist(),
            y=points[own, 1].round(1).tolist(),
            text=[for_chart(words[at]) for at in own],
            customdata=own,
            mode="markers",
            marker={"size": 8, **style},
            hoverinfo="text",
            showlegend=home is None,
            legendrank=2,
        )
    for move in path.moves:
        _add_move(figure, move, places[move.start], places[move.end], is_ordered)
    for number, (x, y) in places.items():
        figure.add_scatter(
            name=for_chart(names[number]),
            x=[round(x, 1)],
            y=[round(y, 1)],
            text=[for_chart(f"{path.word} in {path.stops[number].label}")],
            mode="markers",
            marker={
                "size": 17,
                "opacity": 0.5 if path.stops[number].is_rare else 1,
                **_style(number),
            },
            hoverinfo="text",
            legendrank=1,
        )

    # The word's own labels choose first. The space makes room for bold type.
    titles = [f"{path.word}{' ' if is_ordered else ', '}{name}" for name in names.values()]
    if max(map(len, titles)) > _LONGEST_NAME:
        titles = list(names.values())
    own_labels = {len(words) + at: f"{title} " for at, title in enumerate(titles)}
    taken = [place + _ROUND_A_STOP for place in places.values()]
    taken += [_along(places[move.start], places[move.end]) for move in path.moves]
    add_labels(figure, points, own_labels | dict(enumerate(words)), half_size, np.vstack(taken))
    leaders, labels = figure.data[-2:]
    labels.text = [
        f"<b>{text.strip()}</b>" if at in own_labels else text
        for at, text in zip(labels.customdata, labels.text, strict=True)
    ]
    leaders.showlegend = labels.showlegend = False
    figure.data = leaders, *figure.data[:-2], labels
    return figure


def _add_move(
    figure: go.Figure, move: Move, start: np.ndarray, end: np.ndarray, is_ordered: bool
) -> None:
    kind = _kind(move)
    line = {"color": MUTED, "width": 2.5 if move.is_change else 1.5, "dash": _LINES[kind]}
    is_first = all(trace.name != kind for trace in figure.data)
    x, y = np.array([start, end]).round(1).T.tolist()
    figure.add_scatter(
        name=kind,
        x=x,
        y=y,
        mode="lines",
        line=line,
        hoverinfo="skip",
        showlegend=is_first,
        legendrank=3,
    )
    if is_ordered and np.linalg.norm(end - start) > 2 * _LEGEND_ROW:
        tail = end + (start - end) * _LEGEND_ROW / np.linalg.norm(end - start)
        figure.add_annotation(
            x=end[0], y=end[1], ax=tail[0], ay=tail[1], axref="x", ayref="y", text="",
            arrowhead=2, arrowsize=1.3, arrowwidth=2, arrowcolor=MUTED, standoff=9,
        )  # fmt: skip


def _kind(move: Move) -> str:
    beyond, within, untested = _LINES
    return untested if move.expected is None else beyond if move.is_change else within


def _style(number: int) -> dict[str, str]:
    return {"color": slice_color(number), "symbol": slice_symbol(number)}


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 1]}…"


def _along(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Points on a move's line, which no label may cover."""
    return np.linspace(start, end, 2 + int(np.linalg.norm(end - start) / _PIXELS_BETWEEN_OBSTACLES))
