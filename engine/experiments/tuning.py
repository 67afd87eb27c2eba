"""The best settings, and what they are honestly worth: two-fold cross-validation.

The best of many models on a test set is partly lucky, so its score there is too high. Choosing on
one half of the items and scoring on the other, both ways round, leaves the luck out.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.evaluation.scores import FEWEST_ITEMS
from engine.evaluation.test_sets import AnalogySet, TestSet, TwinSet
from engine.experiments.grid import Point, effective_choices
from engine.experiments.presets import Choices
from engine.experiments.results import Candidate, candidates, common_items
from engine.settings import Settings

Folds = tuple[np.ndarray, np.ndarray]

_SPLIT_SEED = 0


@dataclass(frozen=True)
class Best:
    choices: Choices
    """The varied settings that do best on all the items, without those that are ignored."""
    settings: Settings
    on_test: float
    """Their score on the items that chose them, which is optimistic."""
    cross_validated: float | None
    """What choosing this way scores on unseen items; `None` if a half would be too small."""
    items: int


def best_settings(points: Iterable[Point], score: str) -> dict[str, Best]:
    """Each method's best, on the items that all models cover. Seeds are averaged, never picked."""
    compared = candidates(points, score)
    if (chosen := common_items(compared)) is None:
        return {}
    halves = folds(compared[0].runs[0].test_set, chosen)
    methods = dict.fromkeys(candidate.settings.method for candidate in compared)
    return {
        method: _best([c for c in compared if c.settings.method == method], chosen, halves)
        for method in methods
    }


def folds(test_set: TestSet, chosen: np.ndarray) -> Folds:
    """Two halves of the `chosen` items that have no word pair in common.

    It is the word pairs that are dealt out, section by section, since analogy questions recombine
    a few of them. A question with a pair in each half belongs to neither.
    """
    if isinstance(test_set, AnalogySet):
        pairs, sections = test_set.pairs[chosen], np.array(test_set.sections)[chosen]
    elif isinstance(test_set, TwinSet):
        pairs, sections = np.flatnonzero(chosen)[:, None], np.zeros(chosen.sum())
    else:
        words, items = test_set.indexed
        pairs = (np.sort(items[chosen], axis=1) @ [len(words), 1])[:, None]
        sections = np.zeros(len(pairs))
    _, first_use, numbers = np.unique(pairs.ravel(), return_index=True, return_inverse=True)
    shuffle = np.random.default_rng(_SPLIT_SEED).permutation(len(first_use))
    order = np.lexsort((shuffle, sections[first_use // pairs.shape[1]]))
    half_of_pair = np.argsort(order) % 2
    halves = half_of_pair[numbers].reshape(pairs.shape)
    first, second = np.zeros((2, len(chosen)), bool)
    first[chosen], second[chosen] = (halves == 0).all(axis=1), (halves == 1).all(axis=1)
    return first, second


def _best(compared: Sequence[Candidate], chosen: np.ndarray, halves: Folds) -> Best:
    def winner(items: np.ndarray) -> Candidate:
        return max(compared, key=lambda candidate: candidate.mean(items))

    first, second = halves
    cross_validated = None
    if min(first.sum(), second.sum()) >= FEWEST_ITEMS // 2:
        cross_validated = (winner(first).mean(second) + winner(second).mean(first)) / 2
    best = winner(chosen)
    choices = effective_choices(Point(best.choices, best.settings))
    choices.pop("method", None)
    return Best(choices, best.settings, best.mean(chosen), cross_validated, int(chosen.sum()))
