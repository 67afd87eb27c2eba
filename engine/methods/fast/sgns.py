"""SGNS at full speed, with the steps of `engine.methods.sgns`.

Where this departs from word2vec's code:

- The pairs of one position share one draw of negatives, which keeps the expected gradient.
- In a long text, eight positions far apart share it too, and its rows stay in the cache.
- A long text is trained in shards, on all threads: see `shards`.
- Negatives follow the frequencies left after subsampling, or the optimum would not be PMI.
- Each epoch reads the text's passages in a new order, or its end would count more than its start.
- Where a few words make up most of the text, the learning rate is lowered: see `damping`.
"""

import math
from collections.abc import Sequence
from itertools import repeat

import numpy as np

from engine.methods.counting import window_weights
from engine.methods.fast import sgns_kernels, shards
from engine.methods.fast.pausing import Pause, Training, finish
from engine.methods.fast.sgns_draws import alias_table, draw_order
from engine.methods.fast.sgns_pass import Pass, most_rows, new_sides, shard_size
from engine.methods.fast.sgns_steps import Epoch
from engine.methods.fast.simd import LANES
from engine.methods.fast.stream import token_stream
from engine.methods.fit import Fit, check_converging
from engine.methods.lookup import Cost, Workload
from engine.methods.ppmi import context_distribution
from engine.runtime.compiled import random_key
from engine.runtime.threads import Workers
from engine.settings import METHOD_NAMES, Settings
from engine.text.corpus import Corpus
from engine.text.vocabulary import keep_probabilities, vocabulary_size

_MOST_CROWDING = 1.25 * sgns_kernels.BATCH * sgns_kernels.BLOCK
_MOST_COPIES = 3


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


def cbow_damping(in_windows: np.ndarray, window: int) -> float:
    """Likewise for CBOW, where a word takes the mean's step once for each copy in the window."""
    copies_of_each = 1 + (2 * window - 1) * float(np.square(in_windows).sum())
    return min(1, _MOST_COPIES / copies_of_each)


def train(corpus: Corpus, settings: Settings, workers: Workers) -> Fit:
    return finish(training(corpus, settings, workers))


def training(
    corpus: Corpus,
    settings: Settings,
    workers: Workers,
    moments: Sequence[float] = (),
    is_cbow: bool = False,
) -> Training:
    vocabulary = vocabulary_size(corpus, settings.min_count, settings.max_vocab)
    dim, epochs = settings.dim, settings.value("epochs")
    sides = new_sides(vocabulary, len(corpus.tokens) + len(corpus.bounds), settings)
    words, contexts = (side.matrix for side in sides)
    uniform = np.random.default_rng(settings.seed).random((vocabulary, dim), np.float32)
    words[:, :dim] = (2 * uniform - 1) / dim
    yield (now := Pause(words, contexts, np.arange(vocabulary)))

    losses = []
    for epoch in range(epochs):
        loss, pairs = 0.0, 0
        plan = _plan_epoch(corpus, vocabulary, settings, epoch, is_cbow)
        parts = Pass(sides, *plan, settings, workers, is_cbow).run(moments)
        del plan  # Or two epochs' streams would be held at once.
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


def cost(size: Workload, settings: Settings, is_cbow: bool = False) -> Cost:
    length, parts = shard_size(settings), math.ceil(settings.dim / LANES)
    negatives = settings.value("shift")
    inputs = 2 * size.kept_tokens if is_cbow else size.sampled_pairs
    work = inputs * (negatives // sgns_kernels.BLOCK + 1) * (25 + 10 * parts)
    work += 10 * size.sampled_pairs
    count = shards.shard_count(round(size.kept_tokens), length)
    copied = 0
    if settings.hogwild:
        work /= size.speedup
    elif count > 1:
        work += size.kept_tokens * (5 + negatives) * (1 + 0.6 * parts)
        work /= min(size.speedup, count)
        copied = count * sum(min(rows, size.vocabulary) for rows in most_rows(settings))
    return Cost(
        settings.value("epochs") * (work + 10 * size.tokens),
        (24 * size.vocabulary + 4 * copied) * (settings.dim + LANES),
    )


def _plan_epoch(
    corpus: Corpus, vocabulary: int, settings: Settings, number: int, is_cbow: bool
) -> tuple[Epoch, tuple[np.ndarray, np.ndarray]]:
    """With it, a sample of the words in its windows and one of its negatives."""
    frequencies, negatives = corpus.frequencies[:vocabulary], int(settings.value("shift"))
    stream = token_stream(corpus, vocabulary, settings, number)
    noise = noise_distribution(frequencies, settings.subsample, settings.alpha)
    in_windows = noise_distribution(frequencies, settings.subsample, 1)
    window = settings.window
    share = cbow_damping(in_windows, window) if is_cbow else damping(noise, window, negatives)
    epoch = Epoch(
        stream=stream,
        order=draw_order(len(stream), random_key(settings.seed, "order", number)),
        weights=window_weights(settings.window, settings.weighting),
        window_key=random_key(settings.seed, "windows", number),
        noise=alias_table(noise),
        negatives=negatives,
        noise_key=random_key(settings.seed, "negatives", number),
        reuses_noise=shards.shard_count(len(stream), shard_size(settings)) > 1,
        rate=share * settings.value("learning_rate"),
        number=number,
        epochs=settings.value("epochs"),
    )
    return epoch, (shards.typical_rows(in_windows), shards.typical_rows(noise))
