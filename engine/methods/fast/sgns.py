"""SGNS at full speed, with the steps of `engine.methods.sgns`.

Where this departs from word2vec's code:

- The pairs of one position share one draw of negatives, which keeps the expected gradient.
- Negatives follow the frequencies left after subsampling, or the optimum would not be PMI.
- Each epoch reads the text's passages in a new order, or its end would count more than its start.
- Where a few words make up most of the text, the learning rate is lowered: see `damping`.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from engine.methods.counting import window_weights
from engine.methods.fast import sgns_kernels
from engine.methods.fast.pausing import Pause, Training, finish, stretches
from engine.methods.fast.sgns_draws import (
    alias_table,
    draw_order,
    draw_targets,
    draw_windows,
    positions_read,
)
from engine.methods.fast.simd import LANES, padded_zeros
from engine.methods.fast.stream import token_stream
from engine.methods.fit import Fit, check_converging
from engine.methods.lookup import Cost, Workload
from engine.methods.ppmi import context_distribution
from engine.runtime.compiled import random_key
from engine.runtime.threads import Span, Workers, spans
from engine.settings import METHOD_NAMES, Settings
from engine.text.corpus import Corpus
from engine.text.vocabulary import keep_probabilities, vocabulary_size

_PRODUCTS_PER_TASK = 600_000
_POSITIONS_MEASURED = 100_000
_MEASURED_BETWEEN_PAUSES = 5000
_FINAL_RATE = 1e-4
_MOST_CROWDING = 1.25 * sgns_kernels.BATCH * sgns_kernels.BLOCK

Kernel = Callable[..., tuple[float, int]]


@dataclass(frozen=True)
class _Draw:
    """A run of positions with every random choice made."""

    windows: tuple[np.ndarray, np.ndarray]
    targets: np.ndarray
    elapsed: np.ndarray
    """At each position, the share of all training that lies behind."""


def noise_distribution(frequencies: np.ndarray, subsample: float, alpha: float) -> np.ndarray:
    """P_α over the tokens that subsampling is expected to leave."""
    return context_distribution(frequencies * keep_probabilities(frequencies, subsample), alpha)


def damping(noise: np.ndarray, window: int, negatives: int) -> float:
    """The share of the learning rate that skip-gram can bear. It is 1 for ordinary text.

    A step takes a block of targets at once. Where those are mostly one and the same word, that
    word moves several times over, overshoots, and grows without bound.
    """
    inputs, targets = min(2 * window, sgns_kernels.BATCH), min(negatives + 1, sgns_kernels.BLOCK)
    copies_of_each = 1 + (targets - 1) * float(np.square(noise).sum())
    return min(1, _MOST_CROWDING / (inputs * targets * copies_of_each))


def train(corpus: Corpus, settings: Settings, workers: Workers) -> Fit:
    return finish(training(corpus, settings, workers))


def training(
    corpus: Corpus,
    settings: Settings,
    workers: Workers,
    moments: Sequence[float] = (),
    kernel: Kernel = sgns_kernels.skip_gram,
    is_damped: bool = True,
) -> Training:
    vocabulary = vocabulary_size(corpus, settings.min_count, settings.max_vocab)
    dim, epochs = settings.dim, settings.value("epochs")
    words, contexts = padded_zeros(vocabulary, dim), padded_zeros(vocabulary, dim)
    uniform = np.random.default_rng(settings.seed).random((vocabulary, dim), np.float32)
    words[:, :dim] = (2 * uniform - 1) / dim
    yield (now := Pause(words, contexts, np.arange(vocabulary)))

    losses = []
    for epoch in range(epochs):
        loss, pairs = 0.0, 0
        parts = _epoch(
            words, contexts, corpus, settings, epoch, workers, moments, kernel, is_damped
        )
        for part_loss, part_pairs, elapsed, pauses in parts:
            loss, pairs = loss + part_loss, pairs + part_pairs
            now = now._replace(loss=now.loss + part_loss, pairs=now.pairs + part_pairs)
            workers.progress(f"Training {METHOD_NAMES[settings.method]}", elapsed)
            yield from repeat(now, pauses)
        losses.append(loss / max(pairs, 1))
        check_converging(words, settings.value("learning_rate"))
    return Fit(
        words=words[:, :dim].copy(), contexts=contexts[:, :dim].copy(), losses=np.array(losses)
    )


def cost(size: Workload, settings: Settings) -> Cost:
    steps = size.sampled_pairs * (settings.value("shift") // sgns_kernels.BLOCK + 1)
    work = steps * (35 + 8 * math.ceil(settings.dim / LANES))
    epoch = work / (size.speedup if settings.hogwild else 1) + 10 * size.tokens
    return Cost(settings.value("epochs") * epoch, 24 * size.vocabulary * (settings.dim + LANES))


def _epoch(
    words: np.ndarray,
    contexts: np.ndarray,
    corpus: Corpus,
    settings: Settings,
    epoch: int,
    workers: Workers,
    moments: Sequence[float],
    kernel: Kernel,
    is_damped: bool,
) -> Iterator[tuple[float, int, float, int]]:
    """One pass over the text. Yields each part's loss and pairs, the share done, and its pauses."""
    negatives = int(settings.value("shift"))
    stream = token_stream(corpus, len(words), settings, epoch)
    weights = window_weights(settings.window, settings.weighting)
    frequencies = corpus.frequencies[: len(words)]
    noise = noise_distribution(frequencies, settings.subsample, settings.alpha)
    noise_table = alias_table(noise)
    rate = settings.value("learning_rate")
    if is_damped:
        rate *= damping(noise, settings.window, negatives)
    order = draw_order(len(stream), random_key(settings.seed, "order", epoch))
    window_key = random_key(settings.seed, "windows", epoch)
    noise_key = random_key(settings.seed, "negatives", epoch)

    def draw(span: Span) -> _Draw:
        centres = positions_read(order, *span)
        return _Draw(
            draw_windows(stream, centres, weights, window_key),
            draw_targets(stream, centres, noise_table, negatives, noise_key),
            (epoch + np.arange(*span) / len(stream)) / settings.value("epochs"),
        )

    def learn(drawn: _Draw, loss_every: int) -> tuple[float, int, float]:
        rates = rate * np.maximum(1 - drawn.elapsed, _FINAL_RATE)
        scratch = sgns_kernels.new_scratch(negatives, settings.dim)
        loss, pairs = kernel(
            words, contexts, drawn.windows, drawn.targets, rates, loss_every, scratch
        )
        return loss, pairs, float(drawn.elapsed[-1])

    def run(start: int, end: int) -> Iterator[tuple[float, int, float]]:
        size = max(1, _PRODUCTS_PER_TASK // (settings.window * (negatives + 1)))
        tasks = [(start + first, start + last) for first, last in spans(end - start, size)]
        every = min(len(stream) // _POSITIONS_MEASURED, (end - start) // _MEASURED_BETWEEN_PAUSES)
        if settings.hogwild:
            return workers.stream(lambda span: learn(draw(span), every or 1), tasks)
        # Updates in a fixed order are repeatable; the other threads make the random choices ahead.
        return (learn(drawn, every or 1) for drawn in workers.stream(draw, tasks))

    for span, pauses in stretches(len(stream), epoch, settings.value("epochs"), moments):
        for loss, pairs, elapsed in run(*span):
            yield loss, pairs, elapsed, 0
        if pauses:
            yield 0, 0, elapsed, pauses
