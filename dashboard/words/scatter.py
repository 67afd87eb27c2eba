"""A scatter on two scales of its own, with labels that do not overlap."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from dashboard.ui.labels import FONT_SIZE, place_labels
from dashboard.ui.style import FAINT
from dashboard.ui.text import for_chart
from dashboard.ui.widgets import new_figure

_LONGEST_LABEL = 26
_LEFT, _BOTTOM, _TOP = 62, 48, 6
_ROOM_AROUND = 1.16


def labelled_scatter(
    points: np.ndarray,
    labels: Mapping[int, str],
    titles: Sequence[str],
    size: tuple[int, int],
    **marks: object,
) -> go.Figure:
    """`labels` are by point, the most wanted first. Each point's `customdata` is its number.

    `marks` go to the trace of the points, which is the first.
    """
    width, height = size
    half_size = np.array([width - _LEFT, height - _BOTTOM - _TOP]) / 2
    centre = (points.max(axis=0) + points.min(axis=0)) / 2
    reach = np.maximum(points.max(axis=0) - centre, 0.01) * _ROOM_AROUND
    # Margins are fixed, since labels are placed in pixels.
    x_axis, y_axis = (
        {
            "range": [middle - half, middle + half],
            "title": {"text": for_chart(title), "standoff": 10},
            "automargin": False,
            "showgrid": False,
            "showline": True,
            "linecolor": FAINT,
            "zeroline": False,
        }
        for middle, half, title in zip(centre, reach, titles, strict=True)
    )
    margin = {"l": _LEFT, "r": 0, "t": _TOP, "b": _BOTTOM}
    figure = new_figure(height, margin=margin, showlegend=False, xaxis=x_axis, yaxis=y_axis)
    figure.add_scatter(
        name="points",
        x=points[:, 0].round(4).tolist(),
        y=points[:, 1].round(4).tolist(),
        customdata=list(range(len(points))),
        mode="markers",
        hoverinfo="text",
        **marks,
    )
    add_labels(figure, points, labels, half_size)
    return figure


def add_labels(
    figure: go.Figure,
    points: np.ndarray,
    labels: Mapping[int, str],
    half_size: np.ndarray,
    obstacles: np.ndarray | None = None,
) -> None:
    """The figure's ranges are set, and span twice `half_size` pixels. No label covers another,
    a labelled point or one of the `obstacles`."""
    low, high = np.array([figure.layout.xaxis.range, figure.layout.yaxis.range]).T
    centre, scale = (low + high) / 2, (high - low) / 2 / half_size
    numbers, texts = list(labels), [_shortened(text) for text in labels.values()]
    taken = points[numbers] if obstacles is None else np.vstack([points[numbers], obstacles])
    placed = place_labels((taken - centre) / scale, texts, half_size, list(range(len(numbers))))
    leaders = [
        end
        for index, (_, anchor) in placed.items()
        if anchor is not None
        for end in (points[numbers[index]], centre + anchor * scale, (None, None))
    ]
    figure.add_scatter(
        x=[x for x, _ in leaders],
        y=[y for _, y in leaders],
        mode="lines",
        line={"color": FAINT, "width": 1},
        hoverinfo="skip",
    )
    middles = [centre + middle * scale for middle, _ in placed.values()]
    figure.add_scatter(
        name="labels",
        x=[x for x, _ in middles],
        y=[y for _, y in middles],
        mode="markers+text",
        marker={"size": 20, "opacity": 0},  # Unseen, and there to be clicked.
        text=[for_chart(texts[index]) for index in placed],
        textfont={"size": FONT_SIZE},
        customdata=[numbers[index] for index in placed],
        hoverinfo="none",
    )


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"
