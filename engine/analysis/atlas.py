"""The atlas: a map of thousands of words, which all the panels share."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy import sparse

from engine.analysis.grid_tsne import Phase, descend, nearest_points, rehomed, spread
from engine.analysis.neighbor_graph import neighbor_graph
from engine.analysis.neighborhoods import is_kept
from engine.methods.postprocess import Matrix
from engine.model import Model
from engine.runtime.fingerprints import fingerprint
from engine.runtime.threads import Workers

USUAL_WORDS = 5000
MOST_WORDS = 20_000

_CANDIDATES = 100_000
_FEWEST_FOR_TSNE = 20
_FEWEST_PLACED = 0.6
"""The share of the words that an earlier map must have, to be worth starting from."""
_FROM_SCRATCH = Phase(50, exaggeration=6), Phase(170)
_FROM_ANOTHER = (Phase(70, tether=0.015),)
_WHILE_LEARNING = Phase(25, exaggeration=3), Phase(45)
_MARGIN, _LEAST_MARGIN = 1.06, 1.02


@dataclass(frozen=True)
class Atlas:
    words: tuple[str, ...] = field(compare=False, repr=False)
    """The most frequent first."""
    key: str

    def rows_in(self, model: Model) -> np.ndarray:
        """-1 for a word that the model lacks."""
        return np.fromiter(map(model.find, self.words), np.int64, len(self.words))

    def vectors_in(self, model: Model) -> Matrix:
        """At unit length, and zero for a word that the model lacks."""
        rows = self.rows_in(model)
        vectors = model.unit_rows(np.maximum(rows, 0))
        return vectors if rows.min() >= 0 else sparse.diags_array(rows >= 0, dtype="f4") @ vectors


@dataclass(frozen=True, eq=False)
class Layout:
    atlas: Atlas
    points: np.ndarray
    """Complex numbers around 0."""
    reach: float
    """Half the width of the picture: where it will do, that of the layout before."""
    nearest: np.ndarray | None = None
    """The `neighbor_graph` of the atlas's words. A sketch has none."""
    preserved: float | None = None
    """The share of those neighbours that are as near on the map."""
    is_tsne: bool = False

    @cached_property
    def key(self) -> str:
        return fingerprint(self.atlas.key, self.points, self.nearest)


class Host(NamedTuple):
    place: int
    is_other: bool
    """Whether the word is not in the atlas, and this is the place of its nearest there."""


def shared_atlas(models: Sequence[Model], count: int) -> Atlas:
    """The `count` most frequent words that all know. Imported vectors list those first too."""
    first = next((model for model in models if model.frequencies is not None), models[0])
    candidates = islice(first.words, _CANDIDATES)
    shared = (word for word in candidates if all(model.find(word) >= 0 for model in models))
    words = tuple(islice(shared, min(count, MOST_WORDS)))
    return Atlas(words, fingerprint(words))


def sketch(model: Model, atlas: Atlas, like: Layout | None = None) -> Layout:
    """The first two principal components, to look at until the layout is ready."""
    points = _principal_plane(atlas.vectors_in(model))
    if like and like.atlas == atlas:
        points = _aligned(points, like.points)
    return Layout(atlas, points, _reach(points))


def lay_out(
    model: Model,
    atlas: Atlas,
    workers: Workers,
    start: Layout | None = None,
    is_early: bool = False,
) -> Layout:
    """From `start` if there is one, so that a word moves only if its neighbours have changed.

    A `start` that `is_early` in training is left more freely, as its clusters are yet to form.
    """
    vectors = atlas.vectors_in(model)
    nearest = neighbor_graph(vectors, workers)
    if start and start.atlas == atlas and np.array_equal(nearest, start.nearest):  # type: ignore[arg-type]
        return start
    is_tsne = len(atlas.words) >= _FEWEST_FOR_TSNE and bool((nearest >= 0).any())
    before = _places(atlas, start) if start else None
    if not is_tsne:
        points = _principal_plane(vectors)
    elif before is None or not (is_early or (start and start.is_tsne)):
        points = descend(_principal_plane(vectors), nearest, _FROM_SCRATCH, workers.progress)
    else:
        points = np.nan_to_num(rehomed(rehomed(before, nearest), nearest))
        phases = _WHILE_LEARNING if is_early else _FROM_ANOTHER
        points = descend(points, nearest, phases, workers.progress)
    points = spread(points) if is_tsne else points
    if before is not None:
        points = _aligned(points, np.nan_to_num(before))
    reach = _reach(points)
    if start and start.atlas == atlas and start.is_tsne and is_tsne and not is_early:
        points = points * (start.points.std() / points.std())
        reach = max(start.reach, _reach(points, _LEAST_MARGIN))
    kept = is_kept(nearest, nearest_points(points, nearest.shape[1])).sum()
    preserved = float(kept / (nearest >= 0).sum()) if is_tsne else None
    return Layout(atlas, points.astype(np.complex64), reach, nearest, preserved, is_tsne)


def mean_move(first: Layout, second: Layout) -> float:
    """How far a word moves once the two are of one size, as a share of the picture's width."""
    after = second.points * (first.points.std() / (second.points.std() or 1))
    return float(np.abs(after - first.points).mean() / (2 * first.reach))


def hosts(model: Model, atlas: Atlas, words: Sequence[str]) -> dict[str, Host]:
    rows = atlas.rows_in(model)
    places = {}
    for word in words:
        if len(own := np.flatnonzero(rows == model.row(word))):
            places[word] = Host(int(own[0]), False)
    if guests := [word for word in words if word not in places]:
        cosines = np.where(rows < 0, -1, model.cosines_to(list(map(model.row, guests)))[:, rows])
        for word, each in zip(guests, cosines, strict=True):
            if len(each) and each.max() > 0:
                places[word] = Host(int(each.argmax()), True)
    return places


def seconds_for(model: Model, atlas: Atlas) -> float:
    """Roughly, for a layout: the descent, and a product for each two cells that share a column."""
    words, vectors = len(atlas.words), model.vectors
    if isinstance(vectors, np.ndarray):
        return 2e-4 * words + 5e-9 * words**2 + 3e-11 * vectors.shape[1] * words**2
    cells = float(vectors.indptr[min(words, vectors.shape[0])])
    # They crowd into about a fifth of the columns.
    return 2e-4 * words + 5e-9 * words**2 + 1e-9 * cells**2 / (vectors.shape[1] / 5)


def _places(atlas: Atlas, start: Layout) -> np.ndarray | None:
    """Where the words stood in `start`, with NaN for newcomers."""
    if start.atlas == atlas:
        return start.points
    earlier = dict(zip(start.atlas.words, start.points.tolist(), strict=True))
    places = np.array([earlier.get(word, np.nan) for word in atlas.words], np.complex64)
    return places if np.isfinite(places).mean() >= _FEWEST_PLACED else None


def _principal_plane(vectors: Matrix) -> np.ndarray:
    """By subspace iteration, which needs only products and so leaves a sparse matrix sparse."""
    block = np.random.default_rng(0).standard_normal((vectors.shape[0], 12), np.float32)
    for _ in range(6):
        block = np.linalg.qr(block - block.mean(axis=0))[0]
        block = vectors @ (vectors.T @ (block - block.mean(axis=0)))
    axes, variances, _ = np.linalg.svd(block - block.mean(axis=0), full_matrices=False)
    plane = axes[:, :2] * np.sqrt(variances[:2])
    plane *= np.where(np.power(plane, 3).sum(axis=0) < 0, -1, 1)  # An axis has no sign of its own.
    points = (plane[:, 0] + 1j * plane[:, 1]).astype(np.complex64)
    return points / (points.std() or 1)


def _aligned(points: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Turned or mirrored to lie as close to `reference` as they can."""
    best = max((points, points.conj()), key=lambda each: abs(np.vdot(each, reference)))
    return best * np.exp(1j * np.angle(np.vdot(best, reference)))


def _reach(points: np.ndarray, margin: float = _MARGIN) -> float:
    return margin * float(max(np.abs(points.real).max(), np.abs(points.imag).max())) or 1
