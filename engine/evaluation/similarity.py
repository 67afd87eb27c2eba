"""A model's cosine for each pair of a similarity set."""

import numpy as np

from engine.methods.postprocess import lengths
from engine.model import Model
from engine.runtime.threads import balanced_spans

_NUMBERS_AT_ONCE = 1_000_000


def pair_cosines(model: Model, pairs: np.ndarray) -> np.ndarray:
    """The cosine of each pair of rows in `pairs`."""
    unit = model.unit
    if isinstance(unit, np.ndarray):
        numbers = np.full(len(pairs), 2 * unit.shape[1])
    else:
        numbers = np.diff(unit.indptr)[pairs].sum(axis=1)
    blocks = balanced_spans(np.append(0, numbers.cumsum()), _NUMBERS_AT_ONCE) or [(0, 0)]
    return np.concatenate([_cosines(model, pairs[slice(*block)]) for block in blocks])


def _cosines(model: Model, pairs: np.ndarray) -> np.ndarray:
    first, second = (model.unit_rows(rows).astype(np.float64) for rows in pairs.T)
    # Measured again in float64 and rounded, so that cosines which differ only by noise are ties.
    scale = np.maximum(lengths(first) * lengths(second), 1e-30)
    return np.round((first * second).sum(axis=1) / scale, 7)
