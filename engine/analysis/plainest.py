"""The word and the score on which two models differ most plainly. Both are found by measuring."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from engine.analysis.neighborhoods import is_kept, nearest_rows
from engine.evaluation.differences import Difference
from engine.evaluation.intervals import ranks
from engine.evaluation.test_sets import SimilaritySet, TestSet
from engine.model import Model

_FUNCTION_WORDS = 150
_AMONG_MOST_FREQUENT = 3000
_CANDIDATES = 300
_SHORTEST = 4


def plainest_word(first: Model, second: Model, test_sets: Iterable[TestSet]) -> str:
    """A familiar word whose neighbours are close in both models, and yet are not the same.

    Where neighbours as a whole get rarer or commoner, its own should too.
    """
    words = _candidates(first, second, test_sets)
    if not words:
        return first.words[0]
    (before, near_before), (after, near_after) = (
        nearest_rows(model, np.array([model.row(word) for word in words]))
        for model in (first, second)
    )
    # In the first model's rows, where a word that it lacks is one more that has changed.
    after = np.array([[first.find(second.words[r]) if r >= 0 else -1 for r in e] for e in after])
    changed = 1 - is_kept(before, after).sum(axis=1) / np.maximum((before >= 0).sum(axis=1), 1)
    # Loose neighbours change with any seed, and mean nothing to a reader.
    closeness = np.minimum(*(ranks(near.mean(1, float)) for near in (near_before, near_after)))
    # Rows run from frequent to rare, so they serve for imported vectors too.
    rarer = np.median(np.log(after + 2), axis=1) - np.median(np.log(before + 2), axis=1)
    typical = 1 + np.clip(rarer * np.median(rarer), -0.5, 2) / 2
    return words[int(np.argmax((changed + 0.01) * np.sqrt(closeness) * typical))]


def plainest_score(differences: Mapping[str, Difference], among: Sequence[str]) -> str:
    """The one whose difference is largest for its interval."""

    def clarity(name: str) -> float:
        change = differences.get(name)
        return abs(change.value) / max(change.high - change.low, 1e-9) if change else -1

    return max(among, key=clarity, default="")


def _candidates(first: Model, second: Model, test_sets: Iterable[TestSet]) -> list[str]:
    """Frequent content words. Those that people were asked to rate are the most familiar."""
    skipped = min(_FUNCTION_WORDS, len(first.words) // 20)
    words = [word for word in first.words[skipped:_AMONG_MOST_FREQUENT] if second.find(word) >= 0]
    long_enough = min(_SHORTEST, np.median([len(word) for word in words] or [0]))
    words = [word for word in words if len(word) >= long_enough and not word[0].isdigit()] or words
    rated = Counter(
        word for each in test_sets if isinstance(each, SimilaritySet) for word in each.indexed[0]
    )
    return sorted(words, key=lambda word: -rated[word])[:_CANDIDATES]
