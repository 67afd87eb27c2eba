"""Every word's nearest neighbours, a block of words at a time so that memory stays linear."""

import numpy as np

from engine.methods.postprocess import Matrix
from engine.model import Model
from engine.runtime.threads import Span, Workers, spans

_CELLS_PER_BLOCK = 2_000_000


def nearest_among(unit: Matrix, depth: int, workers: Workers) -> tuple[np.ndarray, np.ndarray]:
    """For each row of `unit`, the numbers and cosines of its `depth` nearest, nearest first."""

    def search(span: Span) -> tuple[np.ndarray, np.ndarray]:
        block = unit[slice(*span)]
        if isinstance(block, np.ndarray):
            distances = -block @ unit.T
        else:
            distances = np.ascontiguousarray((unit @ -block.toarray().T).T)
        distances[np.arange(len(distances)), np.arange(*span)] = np.inf
        chosen = np.argpartition(distances, depth - 1, axis=1)[:, :depth]
        order = np.argsort(np.take_along_axis(distances, chosen, axis=1), axis=1, kind="stable")
        chosen = np.take_along_axis(chosen, order, axis=1)
        return chosen.astype(np.int32), -np.take_along_axis(distances, chosen, axis=1)

    size = max(1, _CELLS_PER_BLOCK // max(unit.shape))
    blocks = workers.map(search, spans(unit.shape[0], size), "Finding neighbours")
    rows, cosines = map(np.vstack, zip(*blocks, strict=True))
    return rows, cosines


def seconds_to_search(model: Model, words: int) -> float:
    """Roughly what `nearest_among` takes for the model's first `words`."""
    words = min(words, len(model.words))
    if isinstance(model.vectors, np.ndarray):
        numbers = words * model.vectors.shape[1] / 15
    else:
        numbers = int(model.vectors.indptr[words])
    return words * (5e-9 * words + 2.5e-10 * numbers)
