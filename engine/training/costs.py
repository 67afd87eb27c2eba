"""How much time and memory a model will need, estimated before any work is done."""

import math
from collections.abc import Container, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from engine.errors import Error
from engine.methods.lanczos import basis_size
from engine.methods.sgns_kernels import BLOCK
from engine.methods.simd import LANES
from engine.methods.stream import window_weights
from engine.runtime.threads import usable_cores
from engine.settings import WORD2VEC, Settings
from engine.text.corpus import Corpus
from engine.text.vocabulary import keep_probabilities, vocabulary_size
from engine.training.cache import Key
from engine.training.stages import stage_keys

_SHARE_OF_MEMORY = 0.8
_MOST_TOKENS = 2**31
_NANOSECOND = 1e-9


@dataclass(frozen=True)
class Workload:
    """The sizes that decide what a model costs."""

    tokens: int
    vocabulary: int
    kept_tokens: float
    pairs: float
    """(word, context) pairs in one pass, at full window width."""
    sampled_pairs: float
    """The same for SGNS, which samples the width."""
    cells: float
    """Distinct pairs: the non-zero cells of the count matrix."""


def workload(corpus: Corpus, settings: Settings) -> Workload:
    share, window = settings.corpus_share, settings.window
    vocabulary = vocabulary_size(corpus, settings.min_count, settings.max_vocab)
    frequencies = corpus.frequencies[:vocabulary] * share
    frequencies = frequencies[: max(2, np.count_nonzero(frequencies >= settings.min_count))]
    kept = frequencies * keep_probabilities(frequencies, settings.subsample)
    tokens = kept.sum()
    # Pairs at each distance, taking the lengths of documents to be geometric.
    stays_inside = max(1 - corpus.document_count * share / tokens, 0.1)
    pairs = 2 * tokens * stays_inside ** np.arange(1, window + 1)
    # If words met independently, pair (w, c) would be seen with chance 1 - exp(-pairs·P(w)·P(c)).
    words, edges = np.histogram(np.log(kept / tokens), bins=64)
    shares = np.exp((edges[1:] + edges[:-1]) / 2)
    return Workload(
        tokens=round(len(corpus.tokens) * share),
        vocabulary=len(frequencies),
        kept_tokens=tokens,
        pairs=pairs.sum(),
        sampled_pairs=pairs @ window_weights(window, settings.weighting),
        cells=words @ -np.expm1(-pairs.sum() * np.outer(shares, shares)) @ words,
    )


def stage_seconds(corpus: Corpus, settings: Settings) -> dict[str, float]:
    """Rough seconds for each stage. The rates are one core's, as `benchmarks.scale` finds them."""
    size, cores = workload(corpus, settings), usable_cores() ** 0.8
    vectors = math.ceil(settings.dim / LANES)
    nanoseconds = {
        "counts": 15 * size.tokens + (12 * size.pairs + 30 * size.cells) / cores,
        "ppmi": 15 * size.cells / cores,
        "model": 8 * (size.cells if settings.method == "ppmi" else size.vocabulary * settings.dim),
    }
    if settings.method == "svd":
        basis = min(basis_size(settings.dim), size.vocabulary)
        work = 0.5 * basis * size.cells + 0.3 * size.vocabulary * basis**2
        nanoseconds["svd"] = 12 * size.cells + work / cores + 3 * basis**3
    elif settings.method == "glove":
        passes = settings.value("epochs") * (25 + 5 * vectors)
        nanoseconds["glove"] = (30 + passes) * size.cells / cores
    elif settings.method in WORD2VEC:
        blocks = settings.value("shift") // BLOCK + 1
        steps = size.sampled_pairs if settings.method == "sgns" else 3 * size.kept_tokens
        work = steps * blocks * (35 + 8 * vectors) / (cores if settings.hogwild else 1)
        nanoseconds[settings.method] = settings.value("epochs") * (work + 10 * size.tokens)
    return {stage: time * _NANOSECOND for stage, time in nanoseconds.items()}


def seconds_needed(
    models: Iterable[tuple[Corpus, Settings]], cached: Container[Key] = frozenset()
) -> float:
    """Rough seconds to train all `models`, each shared stage once and cached ones not at all."""
    needed: dict[Key, float] = {}
    for corpus, settings in models:
        seconds = stage_seconds(corpus, settings)
        for stage, key in reversed(stage_keys(corpus, settings).items()):
            if key in cached or key in needed:
                break
            needed[key] = seconds[stage]
    return sum(needed.values())


def bytes_needed(corpus: Corpus, settings: Settings) -> float:
    """Roughly the peak memory of training, the corpus included."""
    size = workload(corpus, settings)
    matrix = 4 * size.vocabulary * (settings.dim + LANES)
    if settings.method in WORD2VEC:
        method = 6.0 * matrix
    elif settings.method == "glove":
        method = 20 * size.cells + 6 * matrix
    elif settings.method == "svd":
        dim = min(settings.dim, size.vocabulary)
        is_dense = size.vocabulary <= 2 * basis_size(dim)
        columns = 16 * size.vocabulary if is_dense else basis_size(dim) + 5 * dim
        method = 24 * size.cells + 4 * size.vocabulary * columns
    else:
        method = 32 * size.cells
    return 13 * size.tokens + method


@cache
def memory_limit() -> float:
    """What one run may use: most of the machine's memory, or of its container's."""
    import psutil

    total = psutil.virtual_memory().total
    with suppress(OSError, ValueError):  # No container, or one without a limit.
        total = min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return float(_SHARE_OF_MEMORY * total)


def check_memory(corpus: Corpus, settings: Settings, limit: float | None = None) -> None:
    if len(corpus.tokens) > _MOST_TOKENS:
        raise Error(f"The limit is {_MOST_TOKENS:,} tokens. Lower corpus_share, or use less text.")
    needed, limit = bytes_needed(corpus, settings), limit or memory_limit()
    if needed > limit:
        raise Error(
            f"This run would need about {needed / 1e9:,.1f} GB of memory, and the limit here is "
            f"{limit / 1e9:,.1f} GB. Lower dim, window, max_vocab or corpus_share, or raise "
            "min_count."
        )


def duration(seconds: float) -> str:
    """A rough time in words, to follow "about"."""
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    if seconds < 5400:
        return f"{round(seconds / 60)} min"
    return f"{seconds / 3600:,.1f} h"
