"""The pairs of a similarity set on which a model and people disagree most.

Spearman's correlation falls with the squared difference between a pair's two ranks, so the pairs
with the widest gap in rank are the ones that cost the score most.
"""

from dataclasses import dataclass

import numpy as np

from engine.evaluation.intervals import ranks
from engine.evaluation.scores import Score
from engine.evaluation.test_sets import SimilaritySet


@dataclass(frozen=True, eq=False)
class Judgements:
    """The covered pairs, the worst first."""

    score: Score
    pairs: list[tuple[str, ...]]
    ratings: np.ndarray
    cosines: np.ndarray
    gaps: np.ndarray
    """Rank by cosine minus rank by rating. Above 0, the model puts the words too close."""


def judge_pairs(score: Score) -> Judgements:
    assert isinstance(score.test_set, SimilaritySet)
    covered = np.flatnonzero(~np.isnan(score.items))
    ratings = np.array(score.test_set.ratings)[covered]
    cosines = score.items[covered].astype(np.float64)
    gaps = ranks(cosines) - ranks(ratings) if len(covered) else np.zeros(0)
    order = np.argsort(-np.abs(gaps), kind="stable")
    pairs = [score.test_set.items[item] for item in covered[order]]
    return Judgements(score, pairs, ratings[order], cosines[order], gaps[order])
