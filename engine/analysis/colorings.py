"""Ways to sort an atlas's words into a few classes, each of which gets a colour."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from engine.analysis.atlas import Atlas, Layout
from engine.analysis.neighborhoods import is_kept
from engine.methods.postprocess import Matrix, normalized
from engine.model import Model

COLORINGS = {"cluster": "Cluster", "frequency": "Frequency", "difference": "Difference"}
CLUSTERS = 9
BANDS = 5

_WORDS_PER_CLUSTER = 8
_ROUNDS = 15
_NAMING_WORDS, _FEWEST_CANDIDATES = 2, 10
_STEM = 5
_ROUND_NUMBERS = np.outer(10 ** np.arange(12), [1, 2, 5]).ravel()
_MOST_CHANGED = (2, 4, 6, 8, 10)


@dataclass(frozen=True, eq=False)
class Coloring:
    title: str
    names: tuple[str, ...]
    classes: np.ndarray
    """For each word, an index into `names`."""


def by_frequency(model: Model, atlas: Atlas) -> Coloring:
    """In bands of like ratio, from rare to common. Without counts, by the order in the file."""
    rows = atlas.rows_in(model)
    values = rows + 1 if model.frequencies is None else model.frequencies[rows]
    # The few extreme words would otherwise have bands to themselves.
    low, high = np.percentile(values, (2, 100) if model.frequencies is None else (0, 98))
    ideal = np.geomspace(low, high, BANDS + 1)[1:-1]
    nearest = _ROUND_NUMBERS[np.abs(np.log(ideal[:, None] / _ROUND_NUMBERS)).argmin(axis=1)]
    edges = np.unique(nearest[(nearest > values.min()) & (nearest <= values.max())])
    bounds = pairwise([values.min(), *edges, values.max() + 1])
    names = tuple(f"{a:,} to {b - 1:,}" if b - a > 1 else f"{a:,}" for a, b in bounds)
    classes = np.digitize(values, edges)
    if model.frequencies is None:
        return Coloring("Place in the file", names[::-1], len(edges) - classes)
    return Coloring("Times seen", names, classes)


def by_cluster(model: Model, atlas: Atlas, before: Coloring | None = None) -> Coloring:
    """k-means on the cosines. The map has no say in it.

    It starts from the clusters `before`, if there were any, so that they keep their colours.
    """
    vectors = atlas.vectors_in(model)
    if before is None:
        count = min(CLUSTERS, max(1, len(atlas.words) // _WORDS_PER_CLUSTER))
        classes = (vectors @ _first_centres(vectors, count).T).argmax(axis=1)
    else:
        classes = before.classes
    everyone = np.arange(len(classes))
    for _ in range(_ROUNDS):
        members = sparse.csr_array((np.ones(len(classes), np.float32), (classes, everyone)))
        cosines = vectors @ _dense(normalized(members @ vectors, "row")).T
        classes = cosines.argmax(axis=1)
    found, classes = np.unique(classes, return_inverse=True)
    names = []
    for number, cluster in enumerate(found):
        inside = np.flatnonzero(classes == number)
        # The most central of all tend to be too rare for a reader to know.
        known = inside[: max(len(inside) // 3, _FEWEST_CANDIDATES)]
        central = known[np.argsort(-cosines[known, cluster], kind="stable")]
        # By their first letters, or "fruit" would only repeat "fruits".
        distinct: dict[str, str] = {}
        for place in central:
            distinct.setdefault(atlas.words[place][:_STEM], atlas.words[place])
        names.append(", ".join(list(distinct.values())[:_NAMING_WORDS]))
    return Coloring("Clusters", tuple(names), classes)


def by_difference(first: Layout, second: Layout) -> Coloring:
    """By how many of each word's nearest, among the atlas's words, only one of the two has."""
    assert first.nearest is not None and second.nearest is not None
    most = np.maximum((first.nearest >= 0).sum(axis=1), (second.nearest >= 0).sum(axis=1))
    changed = most - is_kept(first.nearest, second.nearest).sum(axis=1)
    names = tuple(f"{low + 1} to {high}" for low, high in pairwise((-1, *_MOST_CHANGED)))
    return Coloring("Neighbours that differ", names, np.searchsorted(_MOST_CHANGED, changed))


def _first_centres(vectors: Matrix, count: int) -> np.ndarray:
    """k-means++, with the best of a few draws for each."""
    random, words = np.random.default_rng(0), vectors.shape[0]
    distances, chosen = np.full(words, 2.0), []
    for _ in range(count):
        chances = np.square(distances) + 1e-12
        drawn = random.choice(words, 8, p=chances / chances.sum())
        after = np.minimum(distances[:, None], 1 - vectors @ _dense(vectors[drawn]).T)
        best = after.sum(axis=0).argmin()
        distances = after[:, best]
        chosen.append(drawn[best])
    return _dense(vectors[chosen])


def _dense(matrix: Matrix) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
