"""Placing labels so that none covers another."""

import unicodedata
from collections.abc import Mapping

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from dashboard.ui.style import MUTED
from dashboard.ui.text import for_chart

FONT_SIZE = 13

_LONGEST_LABEL = 26
_HEIGHT = FONT_SIZE + 1
_MARKER = 4
_DISTANCES = (6, 11, 18, 26, 36, 48, 62, 78)
_LONGEST_LEADER = 0.26
"""As a share of half the picture's width."""
_CLEARANCE = np.array([5, 1])
_DETOUR = 10
_LEADER_STEPS = 10
_ANGLES = np.radians([0, 180, 90, 270, 30, 150, 210, 330, 60, 120, 240, 300])


def text_width(text: str) -> float:
    """An estimate for a proportional font, a little on the wide side."""

    def advance(letter: str) -> float:
        if unicodedata.combining(letter):
            return 0
        if unicodedata.east_asian_width(letter) in "WF":
            return 1.0
        return 0.3 if letter in "ijlt'fr" else 0.8 if letter in "mw" or letter.isupper() else 0.56

    return FONT_SIZE * sum(map(advance, text)) + 4


def place_labels(
    points: np.ndarray, texts: list[str], half_size: np.ndarray, order: list[int]
) -> dict[int, tuple[np.ndarray, np.ndarray | None]]:
    """For the points in `order`, the centre of the label, and the end of its leader line if it
    had to move away. All is in pixels, in a box of `half_size` around the origin.
    A label with no room is left out.
    """
    distances = [d for d in _DISTANCES if d <= max(half_size[0] * _LONGEST_LEADER, _DISTANCES[0])]
    reach = np.repeat(distances, len(_ANGLES))
    directions = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(distances), 1))
    # The boxes that are taken: first the points, then each label and the steps along its leader.
    centres, halves = points.copy(), np.full_like(points, _MARKER)
    placed = {}
    for index in order:
        half = np.array([text_width(texts[index]), _HEIGHT]) / 2
        anchors = points[index] + reach[:, None] * directions
        candidates = anchors + half * np.clip(2 * directions, -1, 1)
        is_inside = (np.abs(candidates) + half <= half_size).all(axis=1)
        free = np.flatnonzero(is_inside & ~_meets(candidates, half, centres, halves))
        leaders = np.linspace(points[index], anchors[free], _LEADER_STEPS)
        labels = halves[:, 0] > _MARKER
        steps_in_labels = _meets(leaders.reshape(-1, 2), -2, centres[labels], halves[labels])
        is_clear = ~steps_in_labels.reshape(_LEADER_STEPS, -1).any(axis=0)
        if not is_clear.any():
            continue
        # A short leader is better than a label that seems to belong to another point.
        others = points[(points != points[index]).any(axis=1)]
        misleads = _meets(candidates[free], half + _CLEARANCE, others, _MARKER)
        best = np.argmin(np.where(is_clear, reach[free] + _DETOUR * misleads, np.inf))
        centre, has_leader = candidates[free[best]], reach[free[best]] > _DISTANCES[0]
        placed[index] = centre, anchors[free[best]] if has_leader else None
        steps = leaders[:, best] if has_leader else np.zeros((0, 2))
        centres = np.vstack([centres, centre, steps])
        halves = np.vstack([halves, half, np.zeros_like(steps)])
    return placed


def _meets(
    centres: np.ndarray, half: ArrayLike, others: np.ndarray, halves: ArrayLike
) -> np.ndarray:
    """For each box, whether it overlaps any of the others."""
    return (np.abs(centres[:, None] - others) < np.add(half, halves)).all(axis=2).any(axis=1)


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
