"""Twins, a score that needs only the corpus.

Some words are renamed in half of their documents, and the model is trained again. A word and its
twin mean the same, so a good model ranks the twin first among the word's neighbours. With r that
rank and V the size of the vocabulary:

    twins = 1 - mean(ln r) / ln V
"""

from collections.abc import Iterable

import numpy as np

from engine.evaluation.analogy import cosines_with
from engine.evaluation.matching import FEWEST_ITEMS
from engine.evaluation.similarity import pair_cosines
from engine.evaluation.test_sets import TestSet, TwinSet
from engine.model import Model
from engine.runtime.progress import under
from engine.runtime.threads import Span, Workers, spans
from engine.settings import Settings
from engine.text import twins
from engine.text.corpus import Corpus
from engine.training.cache import Arrays, Cache, Key
from engine.training.costs import seconds_needed
from engine.training.pipeline import Pipeline
from engine.training.stages import stage_keys

WHAT_IT_IS = (
    "some words are renamed in half of their documents, and the model is trained again; 1 means "
    "that each finds its twin nearest"
)
WHAT_IT_FAVOURS = "A rough guide: twins favour PPMI, p = 1 and short windows more than people do."
NO_CORPUS = (
    "twins take a second training, and saved or imported vectors come without their text, so "
    "train from the corpus to get this score"
)

TWINS_VERSION = twins.VERSION, 1
"""Raise the second when ranks are computed differently, to retire what is cached."""

_CANDIDATES_PER_TASK = 2048
_TIE = 1e-6
"""A rival this close counts as a tie, and a twin wins nothing through a tie."""


def twin_outcomes(corpus: Corpus, settings: Settings, workers: Workers, cache: Cache) -> Arrays:
    """`items` has 1 - ln r / ln V for each chosen word, or NaN if it or its twin has no vector."""
    words = [corpus.types[each] for each in twins.chosen_types(corpus)]
    items = np.full(len(words), np.nan, np.float32)

    def compute() -> Arrays:
        training = Workers(workers.count, under("Training twins", workers.progress), workers.pool)
        model = Pipeline(twins.twinned(corpus), settings, cache, training).model()
        # Not `find`, which would tidy a missing twin's name into the word's own.
        rows = {word: row for row, word in enumerate(model.words)}
        pairs = np.array(
            [(rows.get(each, -1), rows.get(twins.twin_of(each), -1)) for each in words]
        )
        if (covered := pairs.min(axis=1) >= 0).any():
            ranks = twin_ranks(model, pairs[covered], workers)
            items[covered] = 1 - np.log(ranks) / np.log(len(model.words))
        return {"items": items, "notes": np.array(model.notes, str)}

    if not has_twins(corpus):
        return {"items": items, "notes": np.array([], str)}
    return cache.get(twins_key(corpus, settings), compute, workers.progress)


def twin_ranks(model: Model, pairs: np.ndarray, workers: Workers) -> np.ndarray:
    """For each pair of rows, the second's place among the first's neighbours, from 1."""
    cosines, bars = cosines_with(model, pairs[:, 0]), pair_cosines(model, pairs) - _TIE

    def rivals(span: Span) -> np.ndarray:
        is_rival = cosines(slice(*span)) >= bars.astype(np.float32)[:, None]
        pair, side = np.nonzero((span[0] <= pairs) & (pairs < span[1]))
        is_rival[pair, pairs[pair, side] - span[0]] = False
        return np.count_nonzero(is_rival, axis=1)

    tasks = spans(len(model.words), _CANDIDATES_PER_TASK)
    return 1 + np.sum(workers.map(rivals, tasks, "Ranking twins"), axis=0)


def has_twins(corpus: Corpus) -> bool:
    """Whether it has enough words of the right frequency for a score."""
    return len(twins.eligible_types(corpus)) >= FEWEST_ITEMS


def why_too_few(corpus: Corpus, items: np.ndarray) -> str:
    """The cause and the remedy, if `items` are too few for a score."""
    if np.count_nonzero(~np.isnan(items)) >= FEWEST_ITEMS:
        return ""
    low, high = twins.frequency_range(corpus)
    if not has_twins(corpus):
        return (
            f"twins need {FEWEST_ITEMS} words that are seen {low} to {high} times, and this "
            f"corpus has {len(items)}"
        )
    return (
        f"twins are halves of words seen {low} to {high} times, so lower min_count or raise "
        "max_vocab to give them vectors"
    )


def twins_key(corpus: Corpus, settings: Settings) -> Key:
    return stage_keys(twins.stand_in(corpus), settings)["model"].then("twins", TWINS_VERSION)


def twins_seconds(corpus: Corpus, settings: Settings, cache: Cache) -> float:
    """Roughly how long `twin_outcomes` takes."""
    if not has_twins(corpus) or twins_key(corpus, settings) in cache:
        return 0
    return seconds_needed([(twins.stand_in(corpus), settings)], cache)


def texts_trained(corpus: Corpus, test_sets: Iterable[TestSet]) -> list[Corpus]:
    """For keys and costs: what a model is trained on, to be scored on all these sets."""
    kinds = dict.fromkeys(isinstance(each, TwinSet) for each in test_sets)
    return [twins.stand_in(corpus) if is_twins else corpus for is_twins in kinds]
