"""One pass of SGNS or CBOW over the text, dealt out to threads."""

import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, repeat
from typing import Any

import numpy as np

from engine.methods.fast import sgns_kernels, shards
from engine.methods.fast.pausing import stretches
from engine.methods.fast.sgns_draws import NOISE_SETS, NOISE_SPAN, PASSAGE
from engine.methods.fast.sgns_steps import Draw, Epoch, Steps, count_uses, draw_steps, spell_out
from engine.runtime.spool import release
from engine.runtime.threads import Span, Workers, spans
from engine.settings import Settings

_LARGEST_SHARD = 4096
_PRODUCTS_PER_SHARD = 300_000
_SHARDS_PER_TASK = 4
_POSITIONS_MEASURED = 100_000
_MEASURED_BETWEEN_PAUSES = 5000
_CBOW_SLOPE = 0.7
"""A whole window guesses better than one word does, and σ is flatter at better guesses."""

Part = tuple[float, int, int]
"""The loss, the pairs that it was measured on, and how many positions have now been read."""


def shard_size(settings: Settings) -> int:
    """In positions. Wider windows and more negatives change more, and take more memory."""
    products = max(settings.window, 5) * (int(settings.value("shift")) + 1)
    return min(max(1, _PRODUCTS_PER_SHARD // products), _LARGEST_SHARD)


def most_rows(settings: Settings) -> tuple[int, int]:
    """The most words, and the most contexts, that a shard can use."""
    size = shard_size(settings)
    margins = (size // PASSAGE + 2) * 2 * settings.window
    sets = min(size, (size // NOISE_SPAN + 2) * NOISE_SETS)
    return size + margins, size + sets * int(settings.value("shift"))


def new_sides(vocabulary: int, longest_stream: int, settings: Settings) -> list[shards.Copies]:
    """Words and contexts, at zero, with room for their shards."""
    most = 0 if settings.hogwild else shards.shard_count(longest_stream, shard_size(settings))
    return [shards.new_copies(vocabulary, settings.dim, most, rows) for rows in most_rows(settings)]


class Pass:
    """It trains in place up to its first round of shards, or to the end if it has none."""

    def __init__(
        self,
        copies: Sequence[shards.Copies],
        epoch: Epoch,
        typical_rows: tuple[np.ndarray, np.ndarray],
        settings: Settings,
        workers: Workers,
        is_cbow: bool,
    ) -> None:
        self._copies, self._matrices = copies, [side.matrix for side in copies]
        self._epoch, self._typical_rows = epoch, typical_rows
        self._settings, self._workers, self._is_cbow = settings, workers, is_cbow
        self._this_thread = threading.local()
        length, size = len(epoch.stream), shard_size(settings)
        done = epoch.number * length
        self._rounds = [] if settings.hogwild else shards.plan_rounds(length, size, done)
        self._breaks = [first for (first, _), *_ in self._rounds] + [length]

    def run(self, moments: Sequence[float]) -> Iterator[tuple[float, int, float, int]]:
        """Yields each part's loss and pairs, the share of training done, and its pauses."""
        epoch, length = self._epoch, len(self._epoch.stream)
        runs = stretches(length, epoch.number, epoch.epochs, moments, self._nearest_break)
        for (start, end), pauses in runs:
            every = min(length // _POSITIONS_MEASURED, (end - start) // _MEASURED_BETWEEN_PAUSES)
            rounds = self._rounds[slice(*np.searchsorted(self._breaks, [start, end]))]
            for loss, pairs, done in chain(
                self._in_place(start, min(end, self._breaks[0]), every or 1),
                (self._round(cuts, every or 1) for cuts in rounds),
            ):
                release(epoch.stream)
                yield loss, pairs, self._elapsed(done), pauses if done == end else 0

    def _elapsed(self, position: int) -> float:
        return (self._epoch.number + position / len(self._epoch.stream)) / self._epoch.epochs

    def _nearest_break(self, position: int) -> int:
        if position <= self._breaks[0]:
            return position
        return min(self._breaks, key=lambda each: abs(each - position))

    def _learn(self, matrices: Sequence[np.ndarray], steps: Steps, every: int) -> tuple[float, int]:
        kernel = sgns_kernels.cbow if self._is_cbow else sgns_kernels.skip_gram
        if not hasattr(own := self._this_thread, "scratch"):
            own.scratch = sgns_kernels.new_scratch(self._epoch.negatives, self._settings.dim)
        words, contexts = matrices
        return kernel(words, contexts, *steps, every, own.scratch)

    def _in_place(self, start: int, end: int, every: int) -> Iterator[Part]:
        size = _SHARDS_PER_TASK * shard_size(self._settings)
        tasks = [(start + first, start + last) for first, last in spans(end - start, size)]

        def draw(span: Span) -> tuple[Steps, int]:
            return spell_out(draw_steps(self._epoch, *span)), span[1]

        def learn(steps: Steps, done: int) -> Part:
            return *self._learn(self._matrices, steps, every), done

        if self._settings.hogwild:
            return self._workers.stream(lambda span: learn(*draw(span)), tasks)
        # Updates in a fixed order are repeatable; the other threads make the random choices ahead.
        return (learn(*drawn) for drawn in self._workers.stream(draw, tasks))

    def _round(self, cuts: list[Span], every: int) -> Part:
        def draw(shard: int) -> tuple[Draw, tuple[np.ndarray, np.ndarray]]:
            drawn = draw_steps(self._epoch, *cuts[shard])
            uses = count_uses(drawn)
            for side, ids in enumerate((drawn.words, drawn.contexts)):
                shards.mark(ids, uses[side], self._copies[side], shard)
            return drawn, uses

        def learn(shard: int) -> tuple[float, int, int, int]:
            drawn, uses = draws[shard]
            for side, ids in enumerate((drawn.words, drawn.contexts)):
                shards.borrow(ids, uses[side], self._copies[side], shard, len(cuts))
            (_, members), targets, _ = steps = spell_out(drawn)
            borrowed = [copies.vectors for copies in self._copies]
            return *self._learn(borrowed, steps, every), len(members), len(targets)

        def merge(task: tuple[int, Span]) -> None:
            side, span = task
            shards.merge(self._copies[side], len(cuts), span, curves[side])

        jobs: list[Callable[[], Any]] = [
            *map(partial, repeat(shards.spread_of), self._matrices, self._typical_rows),
            *(partial(draw, shard) for shard in range(len(cuts))),
        ]
        words, contexts, *draws = self._workers.share(lambda job: job(), jobs)
        learned = self._workers.share(learn, range(len(cuts)))
        loss, pairs, members, windows = map(sum, zip(*learned, strict=True))
        curves = self._curvatures(words, contexts, cuts[0][0], members / windows if windows else 1)
        ranges = [shards.even_ranges(copies, self._workers.count) for copies in self._copies]
        self._workers.share(merge, [(side, span) for side in (1, 0) for span in ranges[side]])
        return loss, pairs, cuts[-1][1]

    def _curvatures(
        self, words: shards.Spread, contexts: shards.Spread, position: int, width: float
    ) -> tuple[shards.Curvature, shards.Curvature]:
        """For words and for contexts, where windows hold `width` words on average."""
        targets = self._epoch.negatives + 1
        slope = (1 - 1 / targets) / targets  # That of σ at a blind guess.
        gain = slope * self._epoch.rate * (1 - self._elapsed(position))
        if self._is_cbow:
            return (
                contexts.curvature(_CBOW_SLOPE * gain * targets / width),
                words.curvature(_CBOW_SLOPE * gain, width),
            )
        return contexts.curvature(gain * targets), words.curvature(gain * width)
