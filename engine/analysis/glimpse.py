"""What a panel draws of one model: a word's nearest neighbours, and a map."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.analysis.atlas import Atlas, Host, hosts
from engine.analysis.neighborhoods import NEAREST, median_count
from engine.analysis.projection import PROJECTIONS, aligned, compass, project
from engine.errors import UnknownWordError
from engine.model import Model
from engine.runtime.progress import Progress, silent

LAYOUTS = {"rings": "Rings", **PROJECTIONS}
RINGS = {10: 0.6, 100: 0.8, 1000: 0.95}
"""The radius at which a word of that rank stands. The ten nearest get most of the room."""

_RADII = {1: 0.24, **RINGS, 10_000: 1.0}


@dataclass(frozen=True)
class Framing:
    """What all the models are asked for, so that their glimpses can be compared."""

    word: str
    words: tuple[str, ...]
    """On the map."""
    layout: str
    adds_neighbors: bool = False
    """Whether a model's own neighbours of `word` join its map."""
    atlas: Atlas | None = None
    """The map of all words, if that is shown instead."""


@dataclass(frozen=True, eq=False)
class Glimpse:
    neighbors: tuple[str, ...] = ()
    typical_count: int | None = None
    """The median frequency of `neighbors`."""
    problem: str = ""
    """Why there are no neighbours."""
    points: Mapping[str, np.ndarray] = field(default_factory=dict)
    counts: Mapping[str, int] = field(default_factory=dict)
    """The frequency of each word that is listed or drawn."""
    layout: str = ""
    """The one that was used, which may not be the one asked for."""
    preserved: float | None = None
    hosts: Mapping[str, Host] = field(default_factory=dict)
    """Where the word and its neighbours are in the atlas."""


def glimpse(model: Model, framing: Framing, progress: Progress = silent) -> Glimpse:
    try:
        row = model.row(framing.word)
        neighbors = tuple(word for word, cosine in model.neighbors(framing.word, NEAREST) if cosine)
        problem = "" if neighbors else f"“{framing.word}” shares no context with any word here."
    except UnknownWordError as error:
        row, neighbors, problem = -1, (), str(error)
    extra = [word for word in neighbors if framing.adds_neighbors and word not in framing.words]
    words = [word for word in (*framing.words, *extra) if model.find(word) >= 0]

    points, layout, preserved = {}, "", None
    if framing.layout == "rings" and row >= 0:
        points, layout = _rings(model, row, framing.words, extra), "rings"
    elif len(words) >= 2:
        word_map = project(model, words, framing.layout.replace("rings", "pca"), progress)
        points = dict(zip(words, word_map.points, strict=True))
        layout, preserved = word_map.projection, word_map.preserved
    counts = {}
    if model.frequencies is not None:
        counts = {word: int(model.frequencies[model.row(word)]) for word in (*points, *neighbors)}
    typical = median_count(model, np.array([model.row(word) for word in neighbors], int))
    lit = (
        hosts(model, framing.atlas, (framing.word, *neighbors))
        if framing.atlas and row >= 0
        else {}
    )
    return Glimpse(neighbors, typical, problem, points, counts, layout, preserved, lit)


def turned(seen: Glimpse, reference: Mapping[str, np.ndarray]) -> Mapping[str, np.ndarray]:
    """The glimpse's points, turned to match `reference` on the words that both have.

    Without any, they are mirrored by a rule that depends on no model. Rings need no turning.
    """
    if seen.layout not in PROJECTIONS:
        return seen.points
    points = np.array(list(seen.points.values()))
    # A word that the reference lacks pulls nowhere.
    target = np.array([reference.get(word, (0, 0)) for word in seen.points], float)
    if target.any():
        best = aligned(points, target)
    else:  # It is widest from left to right already, as screens are, so it is only mirrored.
        best = points * np.where((points * compass(len(points))).sum(axis=0) < 0, -1, 1)
    return dict(zip(seen.points, best, strict=True))


def _rings(
    model: Model, centre: int, words: Sequence[str], extra: Sequence[str]
) -> dict[str, np.ndarray]:
    """Each word keeps its direction in every model, and stands further out the lower it ranks."""
    others = [word for word in words if model.find(word) != centre]
    slots = max(len(others), len(extra), 1)
    turns = {word: slot + 0.5 for slot, word in enumerate(others) if model.find(word) >= 0}
    # A newcomer takes a gap by its row, and so mostly the same one from stop to stop.
    gaps = list(range(slots))
    for word in sorted(extra, key=model.row):
        gap = min(gaps, key=lambda gap: (gap - model.row(word)) % slots)
        gaps.remove(gap)
        turns[word] = gap

    cosines = model.cosines_to([centre])[0]
    cosines[centre] = -np.inf
    points = {model.words[centre]: np.zeros(2)}
    for word, turn in turns.items():
        row = model.row(word)
        # As in the list, a tie goes to the more frequent word.
        rank = 1 + (cosines[:row] >= cosines[row]).sum() + (cosines[row:] > cosines[row]).sum()
        if cosines[row] == 0:  # Tied with all else that shares no context.
            rank = (cosines >= 0).sum()
        angle = 2 * np.pi * (0.25 + turn / slots)
        points[word] = _radius(rank) * np.array([np.cos(angle), np.sin(angle)])
    return points


def _radius(rank: int) -> float:
    """Even steps out to the tenth, and even ratios beyond."""
    ranks, radii = np.array(list(_RADII.items())).T
    scale = np.log if rank > ranks[1] else np.asarray
    return float(np.interp(scale(rank), scale(ranks), radii))
