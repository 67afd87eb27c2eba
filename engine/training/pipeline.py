"""From a corpus and settings to a model, through cached stages.

token stream -+-> counts -+-> PPMI -+-------------+
              |           |         +-> U, S, V --+-> p, w+c, normalisation -> Model
              |           +-> GloVe W, C ---------+
              +-> SGNS or CBOW W, C --------------+

A method's row in settings/methods.py says which way it takes. What it then does is written out
plainly in methods/NAME.py: SGNS's update rule is `update` in methods/sgns.py.
"""

import dataclasses
import os
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from engine.errors import Error
from engine.files.paths import as_path
from engine.methods.counting import window_weights
from engine.methods.fast.blocks import copied, from_arrays
from engine.methods.fast.counting import count_pairs
from engine.methods.fast.stream import token_stream
from engine.methods.fit import Fit
from engine.methods.lookup import trainer
from engine.methods.postprocess import Matrix, combine, lengths, normalized
from engine.model import Inputs, Model, Origin
from engine.runtime.progress import Progress
from engine.runtime.threads import Workers, working
from engine.settings import METHODS, Settings, in_effect, resolved
from engine.text.corpus import Corpus
from engine.text.sampling import share_of
from engine.text.vocabulary import vocabulary_size
from engine.training.cache import Arrays, Cache
from engine.training.costs import check_memory
from engine.training.stages import stage_keys
from engine.training.stopwatch import Stopwatch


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
    store = checked_cache("train", corpus, settings, cache)
    with working(threads, progress) as workers:
        return Pipeline(corpus, settings or Settings(), store, workers).model()


def checked_cache(caller: str, corpus: object, settings: object, cache: object) -> Cache:
    """Checks the arguments of a public function, and gives the cache that they name."""
    if not isinstance(corpus, Corpus):
        raise Error(f"{caller} needs a corpus, not a name or text. Call load_corpus first.")
    if not isinstance(settings, Settings | None):
        raise Error(f"settings must be engine.Settings(...), not {type(settings).__name__}.")
    if not isinstance(cache, str | os.PathLike | None):
        raise Error(f"cache must be the path of a folder, not {cache!r}.")
    if cache is not None and as_path(cache).is_file():
        raise Error(f"cache must be a folder, but {Path(cache).name} is a file.")
    return Cache(memory_limit=0) if cache is None else cache_in(as_path(cache).resolve())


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
        self._stopwatch = Stopwatch(corpus, self.settings, self._cache, self._workers.count)

    @cached_property
    def corpus(self) -> Corpus:
        """The text that is trained on."""
        return share_of(self._whole_corpus, self.settings.corpus_share, self.settings.seed)

    @cached_property
    def vocabulary(self) -> int:
        return vocabulary_size(self.corpus, self.settings.min_count, self.settings.max_vocab)

    def counts(self) -> sparse.csr_array:
        def compute() -> sparse.csr_array:
            counts = self._count()
            if counts.nnz == 0:
                raise self._no_pairs()
            return counts

        return self._cached_matrix("counts", compute)

    def ppmi(self) -> sparse.csr_array:
        return self._sparse("ppmi")

    def source(self, method: str) -> Any:
        """What `method` learns from: the text, or a sparse matrix."""
        before = METHODS[method].learns_from
        return self.corpus if before == "text" else self._sparse(before)

    def fit(self) -> Fit:
        def compute() -> Arrays:
            fit = self._train(self.settings.method)
            if not np.any(fit.losses) and not fit.contexts.any():
                raise self._no_pairs()
            parts = {name: np.asarray(part) for name, part in vars(fit).items() if part is not None}
            return {name: array for name, array in parts.items() if array.size}

        stored: dict[str, Any] = dict(self._cached(self.settings.method, compute))
        return Fit(notes=tuple(map(str, stored.pop("notes", ()))), **stored)

    def model(self) -> Model:
        settings, words = self.settings, self.corpus.types[: self.vocabulary]
        if self.keys[settings.method] not in self._cache:
            check_memory(self.corpus, dataclasses.replace(settings, corpus_share=1))
        effective = in_effect(settings)
        if METHODS[settings.method].has_context_vectors:
            fit = self.fit()
            raw = combine(fit, effective.get("eig", 0), settings.add_context)
            settings = dataclasses.replace(settings, dim=raw.shape[1])  # The rank may be lower.
        else:
            fit, raw = None, self._sparse(settings.method)
        vectors = normalized(raw, settings.normalize)
        if vectors is raw:  # Users may change them in place, which must not reach the cache.
            vectors = raw.copy() if fit else copied(raw)
        whole = self._whole_corpus
        self._workers.progress("Finishing", 1.0)
        return Model(
            words=words,
            vectors=vectors,
            contexts=None if fit else words,
            settings=settings,
            frequencies=self.corpus.frequencies[: self.vocabulary],
            reading=whole.options,
            origin=Origin(name=whole.name, fingerprint=whole.fingerprint, tokens=len(whole.tokens)),
            notes=(*_empty_rows_note(vectors, settings), *(fit.notes if fit else ())),
            method_version=METHODS[settings.method].version,
            fit=fit,
            corpus=self.corpus,
            inputs=Inputs(whole, self.settings, self._cache.folder),
            recipe=None if effective.get("hogwild") else self.keys["model"].digest,
        )

    def _count(self) -> sparse.csr_array:
        return count_pairs(*self._to_count(), self._workers)

    def _to_count(self) -> tuple[np.ndarray, int, np.ndarray]:
        stream = token_stream(self.corpus, self.vocabulary, self.settings)
        return (
            stream,
            self.vocabulary,
            window_weights(self.settings.window, self.settings.weighting),
        )

    def _train(self, method: str) -> Any:
        return trainer(method).train(self.source(method), self.settings, self._workers)

    def _sparse(self, stage: str) -> sparse.csr_array:
        if stage == "counts":
            return self.counts()
        if stage == self.settings.method:
            return self._cached_matrix(stage, lambda: self._train(stage))
        return self._train(stage)  # On the way to another, it is quicker to compute than to store.

    def _cached(self, stage: str, compute: Callable[[], Arrays]) -> Arrays:
        with self._stopwatch.timing(stage, compute) as timed:
            return self._cache.get(self.keys[stage], timed, self._workers.progress)

    def _cached_matrix(
        self, stage: str, compute: Callable[[], sparse.csr_array]
    ) -> sparse.csr_array:
        def as_arrays() -> Arrays:
            matrix = compute()
            return {"values": matrix.data, "columns": matrix.indices, "rows": matrix.indptr}

        arrays = self._cached(stage, as_arrays)
        return from_arrays(arrays["values"], arrays["columns"], arrays["rows"], self.vocabulary)

    def _no_pairs(self) -> Error:
        remedy = "Set subsample to 0, lower" if self.settings.subsample else "Lower"
        return Error(
            "No two words of the vocabulary share a window, so there is nothing to learn. "
            f"{remedy} min_count, or use longer documents."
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
