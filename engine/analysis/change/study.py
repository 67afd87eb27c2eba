"""Train each slice, align them, and judge each word's movement from one to the next."""

import dataclasses
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice, pairwise, product
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from engine.analysis.change.alignment import Sample, in_common_columns, movement, sample_of
from engine.analysis.change.chance import judge
from engine.analysis.change.deals import DEALS, Dealer, common_width
from engine.analysis.change.slices import (
    LOWEST_FLOOR,
    Slice,
    Slicing,
    by_breaks,
    by_values,
    read_breaks,
)
from engine.errors import Error
from engine.model import Model
from engine.runtime.progress import Progress
from engine.runtime.threads import Workers, working
from engine.settings import Settings
from engine.text.corpus import Corpus
from engine.training.cache import Cache
from engine.training.costs import bytes_needed, check_memory, seconds_needed
from engine.training.pipeline import Pipeline, checked_cache

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("word", "from", "to", "count_from", "count_to", "distance", "expected", "p", "changed")

_USUAL_FLOOR = 30
_ENOUGH_WORDS = 500
_FEWEST_WORDS = 4
_WORDS_PER_DIMENSION = 3
_SLICING_SECONDS_PER_TOKEN = 2e-8
_SMALL_SECONDS = 1.5
_SMALL_BYTES = 500_000_000

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Step:
    """From one slice to the next. Every array follows `words`."""

    labels: tuple[str, str]
    floor: int
    words: list[str]
    """Seen `floor` times in both. The changed come first, the furthest beyond chance first."""
    counts: np.ndarray
    distance: np.ndarray
    expected: np.ndarray
    p: np.ndarray
    changed: np.ndarray
    dealt: np.ndarray
    """The distances by deal and word."""

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words)}

    @property
    def changed_count(self) -> int:
        return int(np.count_nonzero(self.changed))


@dataclass(frozen=True, eq=False)
class Change:
    slicing: Slicing
    settings: Settings
    models: list[Model]
    """One for each slice, all rotated into the space of the first."""
    steps: list[Step]

    @property
    def notes(self) -> list[str]:
        fewest, dim = min(len(step.words) for step in self.steps), self.models[0].vectors.shape[1]
        if self.models[0].is_sparse or fewest >= _WORDS_PER_DIMENSION * dim:
            return []
        return [
            f"With {fewest:,} words in {dim:,} dimensions, the rotation can hide a change. Lower "
            f"dim to {max(fewest // _WORDS_PER_DIMENSION, 2)} or less."
        ]

    @property
    def models_by_label(self) -> dict[str, Model]:
        return dict(zip(self.slicing.labels, self.models, strict=True))

    def rows(self) -> Iterator[tuple[object, ...]]:
        """Under `COLUMNS`."""
        for step in self.steps:
            arrays = *step.counts, step.distance, step.expected, step.p, step.changed
            for word, *values in zip(step.words, *(each.tolist() for each in arrays), strict=True):
                yield word, *step.labels, *values

    def csv_rows(self) -> Iterator[tuple[object, ...]]:
        return ((*row[:-1], str(row[-1]).lower()) for row in self.rows())

    def floor_in(self, slice_number: int) -> int:
        """The count from which that slice's words are compared with a neighbouring slice's."""
        return min(step.floor for step in self.steps[max(slice_number - 1, 0) : slice_number + 1])

    def spelled(self, word: str) -> str:
        """`word` as the slices have it; an error if none has a vector for it."""
        for model in self.models:
            if (row := model.find(word)) >= 0:
                return model.words[row]
        largest = max(self.models, key=lambda model: (model.times_seen(word), len(model.words)))
        if seen := largest.times_seen(word):
            raise Error(f"“{word}” is too rare: no slice has it more than {seen:,} times.")
        similar = largest.spellings(word, 3)
        offer = f" Did you mean {' or '.join(similar)}?" if similar else ""
        raise Error(f"“{word}” is {largest.why_unknown(word)}.{offer}")


def change(
    corpus: Corpus,
    by: str,
    breaks: Iterable[object] | None = None,
    settings: Settings | None = None,
    *,
    threads: int | None = None,
    cache: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> "pd.DataFrame":
    """Which words change between the slices of `corpus` that the field `by` gives.

    A break is the first value of a new slice. Without any, each value of the field is a slice.
    There is a row for each word and each two successive slices; `changed` says whether the word
    moved further than it does when the same texts are dealt at random. Slices that are left out
    or too small are named in warnings. The other arguments are as in `train`.
    """
    import pandas as pd

    store = checked_cache("change", corpus, settings, cache)
    if isinstance(breaks, str):
        breaks = read_breaks(breaks)
    elif not isinstance(breaks, Iterable | None):
        breaks = [breaks]
    slicing = by_values(corpus, by) if breaks is None else by_breaks(corpus, by, breaks)
    for note in (*slicing.notes, *slicing.warnings):
        warnings.warn(note, stacklevel=2)
    with working(threads, progress) as workers:
        found = Study(slicing, settings or Settings(), store).run(workers)
    for note in found.notes:
        warnings.warn(note, stacklevel=2)
    return pd.DataFrame(found.rows(), columns=list(COLUMNS))


@dataclass(frozen=True, eq=False)
class Study:
    """Every model is cached once it is trained, so a study that was stopped resumes."""

    slicing: Slicing
    settings: Settings
    cache: Cache

    @cached_property
    def dealers(self) -> list[Dealer]:
        pairs = pairwise(self.slicing.slices)
        return [Dealer(self.slicing.corpus, pair, self.settings, self.cache) for pair in pairs]

    @cached_property
    def ids(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.slicing.corpus.types)}

    def seconds(self) -> float:
        """Roughly, for what is not in the cache. A slice is trained before any of its deals."""
        corpus, total = self.slicing.corpus, 0.0
        for number, each in enumerate(self.slicing.slices):
            sides = [
                (number - side, side) for side in (0, 1) if 0 <= number - side < len(self.dealers)
            ]
            cached = [
                self.dealers[at].is_cached(n, side) for at, side in sides for n in range(DEALS)
            ]
            slicing = _SLICING_SECONDS_PER_TOKEN * len(corpus.tokens)
            training = seconds_needed([(corpus, self._sized(each))]) + slicing
            total += (cached.count(False) + (not any(cached))) * training + slicing
        return total

    def check_memory(self, limit: float | None = None) -> None:
        check_memory(self.slicing.corpus, self._sized(self._largest), limit)

    def run(self, workers: Workers) -> Change:
        corpus, slices = self.slicing.corpus, self.slicing.slices
        self.check_memory()
        trainings = [(each, partial(self._train, each)) for each in slices]
        models = list(self._in_turn("Training the slices", trainings, workers))
        width = common_width(corpus, self.settings)
        pairs = list(pairwise(sample_of(model, self.ids, width) for model in models))
        for dealer, pair in zip(self.dealers, pairs, strict=True):
            floor, ids = compared_words(*pair)
            _require_words(len(ids), dealer.pair, floor)

        dealing = [
            (dealer.pair[side], partial(dealer.sample, deal, side, self.ids))
            for dealer, deal, side in product(self.dealers, range(DEALS), (0, 1))
        ]
        hands = self._in_turn("Dealing at random", dealing, workers)
        steps: list[Step] = []
        rotations: list[np.ndarray | None] = [None]
        for dealer, pair in zip(self.dealers, pairs, strict=True):
            step, rotation = self._step(dealer.pair, pair, islice(hands, 2 * DEALS))
            steps.append(step)
            so_far = rotations[-1]
            rotations.append(rotation if so_far is None or rotation is None else rotation @ so_far)
        aligned = [self._aligned(*each, width) for each in zip(models, rotations, strict=True)]
        return Change(self.slicing, self.settings, aligned, steps)

    def _in_turn(
        self,
        title: str,
        trainings: Sequence[tuple[Slice, Callable[[Workers], Result]]],
        workers: Workers,
    ) -> Iterator[Result]:
        """Under one progress bar. Small trainings get a thread each, which keeps the cores busiest.
        Large ones take turns with all threads, which bounds memory and the wait to cancel."""
        largest = self.slicing.corpus, self._sized(self._largest)
        is_small = (
            seconds_needed([largest]) < _SMALL_SECONDS
            and bytes_needed(*largest) * workers.count < _SMALL_BYTES
        )
        total, done = sum(each.tokens for each, _ in trainings), 0

        def report(*_: object) -> None:
            workers.progress(title, done / total)

        report()
        if is_small:
            results = workers.stream(lambda each: each[1](Workers()), trainings)
        else:
            results = (
                train(dataclasses.replace(workers, progress=report)) for _, train in trainings
            )
        for (each, _), result in zip(trainings, results, strict=True):
            done += each.tokens
            report()
            yield result

    @property
    def _largest(self) -> Slice:
        return max(self.slicing.slices, key=lambda each: each.tokens)

    def _sized(self, one: Slice) -> Settings:
        """The settings under which the whole corpus costs what that slice does."""
        share = self.settings.corpus_share * one.tokens / len(self.slicing.corpus.tokens)
        return dataclasses.replace(self.settings, corpus_share=share)

    def _train(self, one: Slice, workers: Workers) -> Model:
        corpus = self.slicing.corpus.subset(one.texts)
        try:
            return Pipeline(corpus, self.settings, self.cache, workers).model()
        except Error as error:
            raise Error(f"In the slice {one.label}: {error}") from error

    def _step(
        self, pair: tuple[Slice, Slice], samples: tuple[Sample, Sample], hands: Iterator[Sample]
    ) -> tuple[Step, np.ndarray | None]:
        floor, ids = compared_words(*samples)
        real, rotation = movement(*samples, ids)
        verdicts = judge(real, [movement(*two, ids)[0] for two in zip(hands, hands, strict=True)])
        order = np.lexsort((verdicts.expected - real.distance, ~verdicts.changed))
        order = order[~np.isnan(verdicts.p[order])]
        _require_words(len(order), pair, floor)
        step = Step(
            labels=(pair[0].label, pair[1].label),
            floor=floor,
            words=[self.slicing.corpus.types[number] for number in ids[order]],
            counts=real.counts[:, order],
            distance=real.distance[order],
            expected=verdicts.expected[order],
            p=verdicts.p[order],
            changed=verdicts.changed[order],
            dealt=verdicts.dealt[:, order],
        )
        return step, rotation

    def _aligned(self, model: Model, rotation: np.ndarray | None, width: int) -> Model:
        ids = np.array([self.ids[word] for word in model.words])
        vectors = in_common_columns(model.vectors, ids, width)
        return dataclasses.replace(
            model,
            vectors=vectors if rotation is None else vectors @ rotation,
            contexts=self.slicing.corpus.types if model.is_sparse else None,
            fit=None,
            inputs=None,
            recipe=None,
        )


def compared_words(before: Sample, after: Sample) -> tuple[int, np.ndarray]:
    """The floor, and the words seen that often in both. Little text gets a lower floor."""
    ids, ours, theirs = np.intersect1d(before.ids, after.ids, return_indices=True)
    rarer = np.minimum(before.counts[ours], after.counts[theirs])
    enough = np.sort(rarer)[::-1][:_ENOUGH_WORDS].min(initial=_USUAL_FLOOR)
    floor = int(max(enough, LOWEST_FLOOR))
    return floor, ids[rarer >= floor]


def _require_words(count: int, pair: tuple[Slice, Slice], floor: int) -> None:
    if count < _FEWEST_WORDS:
        raise Error(
            f"{pair[0].label} and {pair[1].label} share hardly a word that is seen {floor} times "
            "in both, over several texts. Take larger slices, or lower min_count."
        )
