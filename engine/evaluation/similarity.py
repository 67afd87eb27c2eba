"""A model's cosine for each pair of a similarity set."""

import numpy as np

from engine.methods.postprocess import lengths
from engine.model import Model

_PAIRS_AT_ONCE = 5000


def pair_cosines(model: Model, pairs: np.ndarray) -> np.ndarray:
    """The cosine of each pair of rows in `pairs`."""
    blocks = np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1)
    return np.concatenate([_cosines(model, block) for block in blocks])


def _cosines(model: Model, pairs: np.ndarray) -> np.ndarray:
    first, second = (model.unit[rows].astype(np.float64) for rows in pairs.T)
    # Measured again in float64 and rounded, so that cosines which differ only by noise are ties.
    scale = np.maximum(lengths(first) * lengths(second), 1e-30)
    return np.round((first * second).sum(axis=1) / scale, 7)
