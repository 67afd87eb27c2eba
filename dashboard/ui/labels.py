"""Labels on a chart, with a leader line where one had to move away from its point."""

import unicodedata
from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go

from dashboard.ui.style import MUTED
from dashboard.ui.text import for_chart
from engine.analysis.label_placement import place_labels

FONT_SIZE = 13

_LONGEST_LABEL = 26
_HEIGHT = FONT_SIZE + 1


def text_width(text: str) -> float:
    """An estimate for a proportional font, a little on the wide side."""

    def advance(letter: str) -> float:
        if unicodedata.combining(letter):
            return 0
        if unicodedata.east_asian_width(letter) in "WF":
            return 1.0
        return 0.3 if letter in "ijlt'fr" else 0.8 if letter in "mw" or letter.isupper() else 0.56

    return FONT_SIZE * sum(map(advance, text)) + 4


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
    sizes = np.array([(text_width(text), _HEIGHT) for text in texts])
    placed = place_labels((taken - centre) / scale, sizes, half_size)
    leaders = [
        end
        for index, (_, anchor) in placed.items()
        if anchor is not None
        for end in (points[numbers[index]], centre + anchor * scale, (None, None))
    ]
    figure.add_scatter(
        name="leaders",
        x=[x for x, _ in leaders],
        y=[y for _, y in leaders],
        mode="lines",
        line={"color": MUTED, "width": 0.7},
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
