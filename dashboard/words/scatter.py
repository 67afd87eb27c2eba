"""A scatter on two scales, with labels that do not overlap."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from dashboard.ui.labels import add_labels
from dashboard.ui.style import FAINT
from dashboard.ui.text import for_chart
from dashboard.ui.widgets import new_figure

_LEFT, _BOTTOM, _TOP = 62, 48, 6
_ROOM_AROUND = 1.16


Extent = tuple[tuple[float, ...], tuple[float, ...]]
"""The lowest and the highest value on each axis."""


def extent_of(*panels: np.ndarray) -> Extent:
    """Panels that stand side by side share their scales, so that higher looks higher."""
    points = np.vstack(panels)
    return tuple(points.min(axis=0).tolist()), tuple(points.max(axis=0).tolist())


def labelled_scatter(
    points: np.ndarray,
    labels: Mapping[int, str],
    titles: Sequence[str],
    size: tuple[int, int],
    extent: Extent,
    **marks: object,
) -> go.Figure:
    """`labels` are by point, the most wanted first. Each point's `customdata` is its number.

    `marks` go to the trace of the points, which is the first.
    """
    width, height = size
    half_size = np.array([width - _LEFT, height - _BOTTOM - _TOP]) / 2
    low, high = np.array(extent)
    centre = (low + high) / 2
    reach = np.maximum(high - centre, 0.01) * _ROOM_AROUND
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
