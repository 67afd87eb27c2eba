"""From a corpus and settings to a model, through cached stages.

token stream -+-> counts -+-> PPMI -+-------------+
              |           |         +-> U, S, V --+-> p, w+c, normalisation -> Model
              |           +-> GloVe W, C ---------+
              +-> SGNS or CBOW W, C --------------+
"""

import dataclasses
import os
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from scipy import sparse

from engine.errors import Error
from engine.methods.cooccurrence import count_pairs
from engine.methods.fit import Fit
from engine.methods.glove import train_glove
from engine.methods.postprocess import Matrix, combine, lengths, normalized
from engine.methods.ppmi import ppmi_matrix
from engine.methods.sgns import train_sgns
from engine.methods.stream import token_stream, window_weights
from engine.methods.svd import factorize
from engine.model import Model, Origin
from engine.runtime.progress import Progress
from engine.runtime.threads import Workers, working
from engine.settings import WORD2VEC, Settings, in_effect, resolved
from engine.text.corpus import Corpus
from engine.text.sampling import share_of
from engine.text.vocabulary import vocabulary_size
from engine.training.cache import Arrays, Cache
from engine.training.costs import check_memory
from engine.training.stages import stage_keys


def train(
    corpus: Corpus,
    settings: Settings | None = None,
    *,
    threads: int | None = None,
    cache: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Model:
    """Train word vectors on `corpus`.

    `threads` defaults to all usable cores; without `hogwild` the result does not depend on it.
    `cache` is a folder in which stages are kept for later calls. `progress(stage, fraction)` is
    called between chunks of work, and cancels by raising.
    """
    if not isinstance(corpus, Corpus):
        raise Error("train needs a corpus, not a name or text. Call load_corpus first.")
    if not isinstance(settings, Settings | None):
        raise Error(f"settings must be engine.Settings(...), not {type(settings).__name__}.")
    if not isinstance(cache, str | os.PathLike | None):
        raise Error(f"cache must be the path of a folder, not {cache!r}.")
    if cache is not None and Path(cache).expanduser().is_file():
        raise Error(f"cache must be a folder, but {Path(cache).name} is a file.")
    store = Cache(memory_limit=0) if cache is None else cache_in(Path(cache).expanduser().resolve())
    with working(threads, progress) as workers:
        return Pipeline(corpus, settings or Settings(), store, workers).model()


@lru_cache(maxsize=2)
def cache_in(folder: Path) -> Cache:
    """One cache for a folder, so that calls also share what is in memory."""
    return Cache(folder)


class Pipeline:
    """The stages of one model. Each is computed only if it is asked for and not in the cache."""

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        cache: Cache | None = None,
        workers: Workers | None = None,
    ) -> None:
        self.settings = resolved(settings)
        self.keys = stage_keys(corpus, settings)
        self._whole_corpus = corpus
        self._cache = cache or Cache(memory_limit=0)
        self._workers = workers or Workers()

    @cached_property
    def corpus(self) -> Corpus:
        """The text that is trained on."""
        return share_of(self._whole_corpus, self.settings.corpus_share, self.settings.seed)

    @cached_property
    def vocabulary(self) -> int:
        return vocabulary_size(self.corpus, self.settings.min_count, self.settings.max_vocab)

    def counts(self) -> sparse.csr_array:
        def compute() -> sparse.csr_array:
            stream = token_stream(self.corpus, self.vocabulary, self.settings)
            weights = window_weights(self.settings.window, self.settings.weighting)
            counts = count_pairs(stream, self.vocabulary, weights, self._workers)
            if counts.nnz == 0:
                raise self._no_pairs()
            return counts

        return self._cached_matrix("counts", compute)

    def ppmi(self) -> sparse.csr_array:
        def compute() -> sparse.csr_array:
            shift = self.settings.value("shift")
            matrix = ppmi_matrix(self.counts(), self.settings.alpha, shift, self._workers)
            if matrix.nnz == 0:
                raise _empty_ppmi(shift)
            return matrix

        # On the way to SVD it is quicker to compute again than to store.
        return self._cached_matrix("ppmi", compute) if self.settings.method == "ppmi" else compute()

    def fit(self) -> Fit:
        def compute() -> Arrays:
            if self.settings.method in WORD2VEC:
                fit = train_sgns(self.corpus, self.vocabulary, self.settings, self._workers)
                if not np.any(fit.losses) and not fit.contexts.any():
                    raise self._no_pairs()
            elif self.settings.method == "glove":
                fit = train_glove(self.counts(), self.settings, self._workers)
            else:
                fit = factorize(self.ppmi(), self.settings.dim, self._workers)
            return {name: array for name, array in vars(fit).items() if array is not None}

        return Fit(**self._cached(self.settings.method, compute))

    def model(self) -> Model:
        settings, words = self.settings, self.corpus.types[: self.vocabulary]
        if self.keys[settings.method] not in self._cache:
            check_memory(self.corpus, dataclasses.replace(settings, corpus_share=1))
        effective = in_effect(settings)
        fit = None if settings.method == "ppmi" else self.fit()
        raw = combine(fit, effective.get("eig", 0), settings.add_context) if fit else self.ppmi()
        vectors = normalized(raw, settings.normalize)
        notes = _empty_rows_note(vectors, settings)
        if fit and vectors.shape[1] < settings.dim:
            rank = vectors.shape[1]
            notes.append(
                f"The PPMI matrix has rank {rank}, so there are {rank} dimensions, not "
                f"{settings.dim}."
            )
            settings = dataclasses.replace(settings, dim=rank)
        whole = self._whole_corpus
        self._workers.progress("Finishing", 1.0)
        return Model(
            words=words,
            # Users may change these in place, which must not reach the cache.
            vectors=vectors.copy() if vectors is raw or not fit else vectors,
            contexts=None if fit else words,
            settings=settings,
            frequencies=self.corpus.frequencies[: self.vocabulary],
            reading=whole.options,
            origin=Origin(name=whole.name, fingerprint=whole.fingerprint, tokens=len(whole.tokens)),
            notes=tuple(notes),
            fit=fit,
            corpus=self.corpus,
            recipe=None if effective.get("hogwild") else self.keys["model"].digest,
        )

    def _cached(self, stage: str, compute: Callable[[], Arrays]) -> Arrays:
        return self._cache.get(self.keys[stage], compute, self._workers.progress)

    def _cached_matrix(
        self, stage: str, compute: Callable[[], sparse.csr_array]
    ) -> sparse.csr_array:
        def as_arrays() -> Arrays:
            matrix = compute()
            return {"values": matrix.data, "columns": matrix.indices, "rows": matrix.indptr}

        arrays = self._cached(stage, as_arrays)
        parts = arrays["values"], arrays["columns"], arrays["rows"]
        return sparse.csr_array(parts, shape=(self.vocabulary, self.vocabulary))

    def _no_pairs(self) -> Error:
        remedy = "Set subsample to 0, lower" if self.settings.subsample else "Lower"
        return Error(
            "No two words of the vocabulary share a window, so there is nothing to learn. "
            f"{remedy} min_count, or use longer documents."
        )


def _empty_ppmi(shift: float) -> Error:
    if shift == 1:
        excess, remedy = "more often than", "Lower the window"
    else:
        excess, remedy = f"more than k = {shift:g} times as often as", "Lower the shift k"
    return Error(
        f"No pair of words occurs {excess} by chance, so the PPMI matrix is empty. {remedy}, or "
        "add text."
    )


def _empty_rows_note(vectors: Matrix, settings: Settings) -> list[str]:
    empty = np.count_nonzero(lengths(vectors) == 0)
    if empty * 100 < vectors.shape[0]:  # A few words without neighbours are normal.
        return []
    remedy = "A smaller shift k" if settings.value("shift") > 1 else "More text"
    return [
        f"{empty:,} of {vectors.shape[0]:,} words are left with a zero vector, whose cosine with "
        f"anything is 0. {remedy} keeps more."
    ]
