"""A scatter of words with readable labels."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import zip_longest

import numpy as np
import plotly.graph_objects as go

from dashboard.ui.labels import add_labels
from dashboard.ui.style import GROUP_COLORS, GROUP_GLYPHS, GROUP_SYMBOLS
from dashboard.ui.text import for_chart
from dashboard.ui.widgets import new_figure

_LONGEST_NAME = 22
_PIXELS_PER_LABEL = 2800
_MOST_LABELS = 70
_PADDING = np.array([34, 22])


def word_map_figure(
    groups: Mapping[str, Sequence[str]], points: np.ndarray, width: int, height: int
) -> go.Figure:
    """`points` follow the words of `groups` in order. Each point's `customdata` is its number."""
    words = [word for group in groups.values() for word in group]
    half_size = np.array([width, height]) / 2
    centred = points - (points.max(axis=0) + points.min(axis=0)) / 2
    # One scale for both axes, since distances are what a map is about.
    pixels = centred * ((half_size - _PADDING) / np.maximum(centred.max(axis=0), 1e-9)).min()

    members = np.split(np.arange(len(words)), np.cumsum([len(g) for g in groups.values()])[:-1])
    group_of = [number % len(GROUP_COLORS) for number, group in enumerate(members) for _ in group]
    # Groups take turns, so that where labels run out every group has some.
    order = [int(index) for turn in zip_longest(*members) for index in turn if index is not None]
    most = min(_MOST_LABELS, width * height // _PIXELS_PER_LABEL)

    # The ranges are the box in pixels. Plotly's own `scaleanchor` would spoil them on each resize.
    hidden_axis = {"visible": False, "zeroline": False}
    figure = new_figure(
        height,
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        showlegend=False,
        xaxis={**hidden_axis, "range": [-half_size[0], half_size[0]]},
        yaxis={**hidden_axis, "range": [-half_size[1], half_size[1]]},
        dragmode="zoom",
    )
    figure.add_scatter(
        name="words",
        x=pixels[:, 0].round(1).tolist(),
        y=pixels[:, 1].round(1).tolist(),
        mode="markers",
        marker={
            "size": 8,
            "color": [GROUP_COLORS[number] for number in group_of],
            "symbol": [GROUP_SYMBOLS[number] for number in group_of],
        },
        text=[for_chart(word) for word in words],
        customdata=list(range(len(words))),
        hoverinfo="text",
    )
    labels = {index: words[index] for index in order[:most]}
    add_labels(figure, pixels, labels, half_size, obstacles=pixels[order[most:]])
    return figure


def legend_html(groups: Mapping[str, Sequence[str]]) -> str:
    entries = (
        f'<span><b style="color:{GROUP_COLORS[number % len(GROUP_COLORS)]}">'
        f"{GROUP_GLYPHS[number % len(GROUP_GLYPHS)]}</b> {escape(name[:_LONGEST_NAME])}</span>"
        for number, name in enumerate(groups)
    )
    return f'<div class="lab-legend">{"".join(entries)}</div>'
