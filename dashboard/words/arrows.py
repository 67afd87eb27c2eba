"""An analogy's offsets, drawn as arrows."""

from functools import lru_cache

import numpy as np
import plotly.graph_objects as go

from dashboard.ui.labels import add_labels
from dashboard.ui.style import GROUP_COLORS, MUTED
from dashboard.ui.text import for_chart
from dashboard.ui.widgets import new_figure
from engine.analysis.analogy_answers import Offsets

_HEIGHT = 205
_PADDING = np.array([44, 26])
_STEPS_ALONG_ARROW = 40
_INPUT, _ANSWER, _RIVAL = GROUP_COLORS[:3]


@lru_cache(maxsize=64)
def arrows_figure(offsets: Offsets, width: int) -> go.Figure:
    names = [*offsets.words, "target"]
    points = np.vstack([offsets.points, offsets.target])
    half_size = np.array([width, _HEIGHT]) / 2
    centred = points - (points.max(axis=0) + points.min(axis=0)) / 2
    # One scale for both axes, or the angles would be false.
    pixels = centred * ((half_size - _PADDING) / np.maximum(centred.max(axis=0), 1e-9)).min()
    x_axis, y_axis = ({"visible": False, "range": [-half, half]} for half in half_size)
    margin = dict.fromkeys("lrtb", 0)
    figure = new_figure(_HEIGHT, margin=margin, showlegend=False, xaxis=x_axis, yaxis=y_axis)
    rivals = len(offsets.words) - 4
    figure.add_scatter(
        name="points",
        x=pixels[:, 0].tolist(),
        y=pixels[:, 1].tolist(),
        text=[for_chart(name) for name in names],
        mode="markers",
        marker={
            "size": 9,
            "color": [_INPUT] * 3 + [_ANSWER] + [_RIVAL] * rivals + [MUTED],
            "symbol": ["circle"] * 3 + ["square"] + ["diamond"] * rivals + ["circle-open"],
        },
        hoverinfo="text",
    )
    arrows = {MUTED: pixels[[2, -1]], _INPUT: pixels[[0, 1]], _ANSWER: pixels[[2, 3]]}
    for color, (start, end) in arrows.items():
        if not np.allclose(start, end, atol=1):
            figure.add_annotation(
                {"ax": start[0], "ay": start[1], "x": end[0], "y": end[1], "text": ""},
                axref="x",
                ayref="y",
                arrowcolor=color,
                arrowhead=2,
                arrowwidth=1.8,
                standoff=5,
            )
    shafts = [np.linspace(start, end, _STEPS_ALONG_ARROW) for start, end in arrows.values()]
    # A word that stands twice in the question is labelled once.
    labels = {offsets.words.index(word): word for word in offsets.words}
    add_labels(figure, pixels, labels | {len(names) - 1: names[-1]}, half_size, np.vstack(shafts))
    return figure
