"""Whether a test set covers enough of a vocabulary to steer by. Twins lead where none does."""

from collections.abc import Iterable
from itertools import starmap

import numpy as np

import sample_corpora
from engine.errors import Error
from engine.evaluation.matching import FEWEST_ITEMS, match
from engine.evaluation.test_sets import TestSet
from engine.evaluation.twins import has_twins
from engine.model import Model
from engine.settings import Settings
from engine.text.corpus import Corpus
from engine.text.vocabulary import vocabulary_size

UNCOVERED = "No test set covers enough of this vocabulary."

# Names and loan words give a text in another language some dozens of English pairs.
_ENOUGH_SHARE = 0.2
_ENOUGH_ITEMS = 100


def is_enough(test_set: TestSet, covered: int) -> bool:
    """A user's own set was made for the text, so it counts as soon as it gives a score."""
    if test_set.name not in sample_corpora.TEST_SETS:
        return covered >= FEWEST_ITEMS
    total = len(test_set.items)
    return covered >= max(_ENOUGH_SHARE * total, min(_ENOUGH_ITEMS, total / 2))


def needs_twins(corpus: Corpus, settings: Settings, test_sets: Iterable[TestSet]) -> bool:
    """Whether none of the sets covers enough, and twins could stand in. It trains nothing."""
    try:
        size = vocabulary_size(corpus, settings.min_count, settings.max_vocab)
    except Error:  # Training will say why.
        return False
    no_vectors = np.empty((size, 0), np.float32)
    words = corpus.types[:size]
    known = Model(words=words, vectors=no_vectors, reading=corpus.options, corpus=corpus)
    counts = ((each, int(match(known, each).covered.sum())) for each in test_sets)
    return not any(starmap(is_enough, counts)) and has_twins(corpus)
