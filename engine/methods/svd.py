"""Truncated singular value decomposition of the PPMI matrix M.

    M ≈ U S V'        W = U S^p        C = V S^p

Keeping the d largest singular values gives the matrix of rank d that is nearest to M. M is neither
centred nor row-normalised. The three factors are kept apart, and postprocess.py applies the
eigenvalue weight p, which is why p retrains nothing.

This is the plain version. fast/svd.py finds the same factors without ever making M dense.
"""

import numpy as np

from engine.methods.fit import Fit
from engine.settings import Settings

RANK_TOLERANCE = 1e-5
"""Singular values below this share of the largest are rounding error. They are dropped, since
p = 0 would promote their directions to full weight."""


def train(ppmi: np.ndarray, settings: Settings) -> Fit:
    u, s, v_transposed = np.linalg.svd(ppmi)
    d = min(settings.dim, np.count_nonzero(s > RANK_TOLERANCE * s[0]))
    return Fit(words=u[:, :d], contexts=v_transposed[:d].T, singular_values=s[:d])
