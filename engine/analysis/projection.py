"""Two-dimensional maps of a few words.

Every map starts from the cosines between the words shown, so sparse and dense models are treated
alike. t-SNE and UMAP start from one seeded layout that depends on no model: equal models give
equal maps, and one panel's map never depends on another's.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.analysis import umap_process
from engine.errors import Error
from engine.model import Model
from engine.runtime.progress import Progress, silent

PROJECTIONS = {"pca": "PCA", "tsne": "t-SNE", "umap": "UMAP"}
MOST_WORDS = 300
NEIGHBORS = 5

_FEWEST_FOR_NEIGHBOR_METHODS = 5
_SEED = 0


@dataclass(frozen=True, eq=False)
class WordMap:
    words: tuple[str, ...]
    points: np.ndarray
    """Centred, at a mean squared distance of 1 from the centre, and widest from left to right."""
    preserved: float | None
    """The share of each word's five nearest, among these words, that are so on the map too."""
    projection: str
    """PCA, whatever was asked for, where the words are too few or too alike for the others."""


def project(
    model: Model, words: Sequence[str], projection: str, progress: Progress = silent
) -> WordMap:
    if projection not in PROJECTIONS:
        raise Error(f"projection must be one of {', '.join(PROJECTIONS)}, not {projection!r}.")
    if not 2 <= len(words) <= MOST_WORDS:
        raise Error(f"A map needs from 2 to {MOST_WORDS} words that every panel knows.")
    cosines = model.cosines_among([model.row(word) for word in words])
    distances = np.sqrt(
        np.maximum(cosines.diagonal()[:, None] + cosines.diagonal() - 2 * cosines, 0)
    )
    if projection == "pca" or len(words) < _FEWEST_FOR_NEIGHBOR_METHODS or distances.max() < 1e-6:
        points, projection = _pca(cosines), "pca"
    else:
        start = np.random.default_rng(_SEED).standard_normal((len(words), 2)).astype(np.float32)
        if projection == "tsne":
            points = _tsne(distances, start)
        else:
            points = umap_process.layout(distances, start, progress)
    points = _standardized(points.astype(np.float64))
    return WordMap(tuple(words), points, preserved_neighbors(cosines, points), projection)


def aligned(points: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """`points`, turned or mirrored to lie as close to `reference` as they can (Procrustes)."""
    if np.array_equal(points, reference):
        return points
    left, _, right = np.linalg.svd(points.T @ reference)
    return points @ left @ right


def compass(words: int) -> np.ndarray:
    """The words in order round an ellipse: something to align to that depends on no model.

    A map's own axes flip at the slightest change, so a link would not show what its sender saw.
    """
    angles = np.linspace(0, 2 * np.pi, words, endpoint=False)
    return np.column_stack([2 * np.cos(angles), np.sin(angles)])


def preserved_neighbors(cosines: np.ndarray, points: np.ndarray) -> float | None:
    """`None` with so few words that all the others are among anyone's five nearest."""
    if len(points) <= NEIGHBORS + 1:
        return None
    true = _nearest(-cosines)
    shown = _nearest(np.linalg.norm(points[:, None] - points, axis=2))
    return float((true[:, :, None] == shown[:, None, :]).any(axis=2).mean())


def _nearest(distances: np.ndarray) -> np.ndarray:
    others = np.where(np.eye(len(distances), dtype=bool), np.inf, distances)
    return np.argsort(others, axis=1, kind="stable")[:, :NEIGHBORS]


def _pca(cosines: np.ndarray) -> np.ndarray:
    """The cosines are the unit vectors' Gram matrix, so centring it centres the vectors."""
    centred = cosines - cosines.mean(axis=0) - cosines.mean(axis=1)[:, None] + cosines.mean()
    variances, axes = np.linalg.eigh(centred)
    return axes[:, :-3:-1] * np.sqrt(np.maximum(variances[:-3:-1], 0))


def _tsne(distances: np.ndarray, start: np.ndarray) -> np.ndarray:
    from sklearn.manifold import TSNE

    return TSNE(
        metric="precomputed",
        method="exact",
        init=start * 1e-4,
        perplexity=min(30, max(2, (len(distances) - 1) / 5)),
        # The usual rate is meant for thousands of points, and scatters a few dozen.
        learning_rate=max(len(distances) / 12, 5),
        max_iter=600,
        random_state=_SEED,
    ).fit_transform(distances)


def _standardized(points: np.ndarray) -> np.ndarray:
    centred = points - points.mean(axis=0)
    turned = centred @ np.linalg.svd(centred, full_matrices=False)[2].T
    turned *= np.where(turned.max(axis=0) >= -turned.min(axis=0), 1, -1)
    spread = np.sqrt(np.square(turned).sum(axis=1).mean())
    return turned / spread if spread > 1e-6 else np.zeros_like(turned)
