"""What is kept of a finished model: its outcome on each test item, and the scores they add up to.

A record is a few kilobytes, so it is what the cache keeps for resuming and what a cluster's
workers send back. With its records at hand, a point needs no model at all.
"""

from collections.abc import Sequence

import numpy as np

from engine.evaluation.matching import match
from engine.evaluation.scores import OUTCOMES_VERSION, Score, item_outcomes, score_titles, summarize
from engine.evaluation.test_sets import AnalogySet, SimilaritySet, TestSet
from engine.model import Model
from engine.runtime.fingerprints import fingerprint
from engine.runtime.threads import Workers
from engine.training.cache import Arrays, Cache, Key

_NOT_COVERED = -1


def record(model: Model, test_set: TestSet, workers: Workers) -> Arrays:
    outcomes = item_outcomes(model, test_set, workers)
    scores = [summarize(test_set, items, "") for items in outcomes]
    if isinstance(test_set, AnalogySet):
        outcomes = np.nan_to_num(outcomes, nan=_NOT_COVERED).astype(np.int8)
    return {
        "outcomes": outcomes,
        "figures": np.array([(score.value, score.low, score.high) for score in scores], float),
        "remark": np.array(match(model, test_set).remark),
        "notes": np.array(model.notes, str),
    }


def scores_in(records: Sequence[Arrays], test_sets: Sequence[TestSet]) -> dict[str, Score]:
    scores = {}
    for kept, test_set in zip(records, test_sets, strict=True):
        outcomes = kept["outcomes"].astype(np.float32)
        if isinstance(test_set, AnalogySet):
            outcomes[outcomes == _NOT_COVERED] = np.nan
        titles = score_titles(test_set)
        for name, items, figures in zip(titles, outcomes, kept["figures"], strict=True):
            value, low, high = (None if np.isnan(figure) else float(figure) for figure in figures)
            scores[name] = Score(
                value=value,
                low=low,
                high=high,
                covered=int(np.count_nonzero(~np.isnan(items))),
                total=len(items),
                title=titles[name],
                test_set=test_set,
                items=items,
                remark=str(kept["remark"]),
            )
    return scores


class Records:
    """The records in `cache` for these test sets, by the key of their model."""

    def __init__(self, cache: Cache, test_sets: Sequence[TestSet]) -> None:
        self._cache = cache
        self._contents = [
            fingerprint(each.fingerprint, each.ratings if isinstance(each, SimilaritySet) else ())
            for each in test_sets
        ]

    def __contains__(self, model: Key) -> bool:
        return all(key in self._cache for key in self._keys(model))

    def find(self, model: Key) -> list[Arrays] | None:
        def missing() -> Arrays:
            raise LookupError

        try:
            return [self._cache.get(key, missing) for key in self._keys(model)]
        except LookupError:
            return None

    def keep(self, model: Key, records: Sequence[Arrays]) -> None:
        for key, kept in zip(self._keys(model), records, strict=True):
            self._cache.get(key, kept.copy)

    def _keys(self, model: Key) -> list[Key]:
        return [model.then("outcomes", content, OUTCOMES_VERSION) for content in self._contents]
