"""Small models for the tests of saving, loading and saved work."""

import numpy as np
from scipy import sparse

from engine.model import Model, Origin
from engine.settings import Settings, resolved
from engine.text.options import ReadingOptions

WORDS = ["the", "cat", "café", "null", "1990", "=1+1", "@home", "猫"]


def imported(words=WORDS, dim=5, seed=0):
    vectors = np.random.default_rng(seed).standard_normal((len(words), dim), np.float32)
    return Model(words=list(words), vectors=vectors)


def trained(seed=0):
    return Model(
        vectors=imported(seed=seed).vectors,
        settings=resolved(Settings(method="sgns", window=2, dim=5, seed=seed)),
        **_provenance(),
    )


def ppmi():
    cells = np.maximum(imported(dim=len(WORDS)).vectors, 0)
    cells[3] = 0
    return Model(
        vectors=sparse.csr_array(cells),
        contexts=list(WORDS),
        settings=resolved(Settings(method="ppmi")),
        **_provenance(),
    )


def large_ppmi(size=10_000):
    words = [f"w{n}" for n in range(size)]
    vectors = sparse.eye_array(size, dtype=np.float32, format="csr")
    return Model(words=words, vectors=vectors, contexts=words)


def dense(vectors):
    return vectors.toarray() if sparse.issparse(vectors) else vectors


def assert_same_vectors(loaded, model):
    assert loaded.words == model.words
    assert loaded.vectors.dtype == np.float32
    np.testing.assert_array_equal(dense(loaded.vectors), dense(model.vectors))


def _provenance():
    return {
        "words": list(WORDS),
        "frequencies": np.arange(len(WORDS), 0, -1) * 10,
        "reading": ReadingOptions(language="fr", stop_words=("le", "la")),
        "origin": Origin(name="pets.txt", fingerprint="ab" * 16, tokens=400),
        "notes": ("A note.",),
    }
