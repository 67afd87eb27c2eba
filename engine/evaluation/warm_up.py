"""Compiles the kernels of SVD and of the scores, by running them on a little noise.

numba compiles on one thread. On a first start the dashboard runs this in a process of its own,
while it compiles reading and counting itself, and then finds the machine code on disk.
"""

import numpy as np
from scipy import sparse

from engine.evaluation.scores import score_all
from engine.evaluation.test_sets import AnalogySet, SimilaritySet
from engine.methods.lookup import trainer
from engine.model import Model
from engine.runtime.threads import working
from engine.settings import Settings

_WORDS = 400  # Too many for the dense SVD that small matrices get.


def warm_up() -> None:
    random, words = np.random.default_rng(0), [f"w{number}" for number in range(_WORDS)]
    noise = sparse.csr_array(random.random((_WORDS, _WORDS), np.float32))
    items = [tuple(words[start : start + 4]) for start in range(0, _WORDS, 4)]
    pairs = SimilaritySet(
        name="pairs",
        title="",
        items=tuple(item[:2] for item in items),
        ratings=tuple(random.random(len(items))),
    )
    questions = AnalogySet(name="sums", title="", items=tuple(items), sections=("",) * len(items))
    with working(1) as workers:
        fit = trainer("svd").train(noise, Settings(dim=4), workers)
        score_all(Model(words=words, vectors=fit.words), [pairs, questions], workers)


if __name__ == "__main__":
    warm_up()
