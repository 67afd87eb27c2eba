"""Content hashes that name corpora, models and cache entries."""

import hashlib
import json

import numpy as np

from engine.runtime.spool import pieces


def fingerprint(*parts: object) -> str:
    """A hash of arrays and JSON-like values, the same in every process."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            digest.update(f"{part.dtype.str}{part.shape}".encode())
            for _, piece in pieces(np.ascontiguousarray(part).reshape(-1)):
                digest.update(piece.view(np.uint8).data)
        else:
            digest.update(json.dumps(part, sort_keys=True).encode() + b"\n")
    return digest.hexdigest()[:32]
