"""A model's cosine for each pair of a similarity set."""

import numpy as np

from engine.model import Model


def pair_cosines(model: Model, pairs: np.ndarray) -> np.ndarray:
    """The cosine of each pair of rows in `pairs`."""
    first, second = (model.unit[rows].astype(np.float64) for rows in pairs.T)
    # Rounded, so that cosines which differ only by arithmetic noise rank as ties.
    return np.round((first * second).sum(axis=1), 7)
