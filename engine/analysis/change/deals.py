"""Two slices' texts, shuffled together and dealt into two slices of the same sizes."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from engine.analysis.change.alignment import Sample, sample_of
from engine.analysis.change.slices import FEWEST_TEXTS, Slice
from engine.errors import Error
from engine.runtime.threads import Workers
from engine.settings import METHODS, Settings
from engine.text.corpus import Corpus
from engine.text.fields import Texts
from engine.training.cache import Arrays, Cache, Key
from engine.training.pipeline import Pipeline
from engine.training.stages import stage_keys

DEALS = 6

_VERSION = 1
_STRETCHES = 20


@dataclass(frozen=True, eq=False)
class Dealer:
    """Whole texts are dealt, because the words of one text come together: dealing its lines
    would share out its topics too evenly, and make every real difference look like change."""

    corpus: Corpus
    pair: tuple[Slice, Slice]
    settings: Settings
    cache: Cache

    def is_cached(self, deal: int, side: int) -> bool:
        return self._key.then("deal", deal, side) in self.cache

    def sample(self, deal: int, side: int, ids: Mapping[str, int], workers: Workers) -> Sample:
        """One side of a deal. Only its vectors are kept, dense ones at half precision."""
        width = common_width(self.corpus, self.settings)

        def compute() -> Arrays:
            corpus = self._pieces[0].subset(self.hands(deal)[side])
            try:
                sample = sample_of(
                    Pipeline(corpus, self.settings, None, workers).model(), ids, width
                )
            except Error:  # A deal of a tiny text may leave nothing to learn.
                sample = Sample(
                    np.zeros(1, int), np.zeros(1, int), _no_vector(self.settings, width)
                )
            unit, arrays = sample.unit, {"ids": sample.ids, "counts": sample.counts}
            if isinstance(unit, np.ndarray):
                return arrays | {"unit": unit.astype(np.float16)}
            return arrays | {"values": unit.data, "columns": unit.indices, "rows": unit.indptr}

        arrays = self.cache.get(self._key.then("deal", deal, side), compute, workers.progress)
        if (unit := arrays.get("unit")) is None:
            parts = arrays["values"], arrays["columns"], arrays["rows"]
            unit = sparse.csr_array(parts, shape=(len(arrays["ids"]), width))
        return Sample(arrays["ids"], arrays["counts"], unit)

    def hands(self, deal: int) -> list[np.ndarray]:
        """The texts, or stretches, that each side gets."""
        corpus, pool = self._pieces
        order = np.random.default_rng([self.settings.seed, deal]).permutation(pool)
        so_far = np.cumsum(corpus.texts.sizes[order])[:-1]
        return np.split(order, [1 + np.abs(so_far - self.pair[0].tokens).argmin()])

    @cached_property
    def _pool(self) -> np.ndarray:
        return np.union1d(*(each.texts for each in self.pair))

    @property
    def _longest(self) -> int | None:
        """The length of a stretch, if there are too few texts to deal whole."""
        if min(len(each.texts) for each in self.pair) >= FEWEST_TEXTS:
            return None
        return max(1, min(each.tokens for each in self.pair) // _STRETCHES)

    @cached_property
    def _pieces(self) -> tuple[Corpus, np.ndarray]:
        """A corpus whose texts are what is dealt, and which of them take part."""
        if self._longest is None:
            return self.corpus, self._pool
        texts = self.corpus.texts
        ends = zip(texts.bounds[self._pool], texts.bounds[self._pool + 1], strict=True)
        cuts = (np.arange(start, stop, self._longest) for start, stop in ends)
        bounds = np.union1d(texts.bounds, np.concatenate(list(cuts)))
        within = texts.at(bounds[:-1])
        corpus = dataclasses.replace(
            self.corpus,
            texts=Texts(bounds, texts.numbers[within]),
            bounds=np.union1d(self.corpus.bounds, bounds),  # No window joins two stretches.
            sources=(),
        )
        return corpus, np.flatnonzero(np.isin(within, self._pool))

    @cached_property
    def _key(self) -> Key:
        dealt = self.corpus.texts.bounds, self._pool, self.pair[0].tokens, self._longest
        model = stage_keys(self.corpus, self.settings)["model"]
        return model.then("deals", *dealt, self.settings.seed, _VERSION)


def common_width(corpus: Corpus, settings: Settings) -> int:
    """The columns that the vectors of any slice fit in."""
    is_dense = METHODS[settings.method].has_context_vectors
    is_bound_by_rank = "spectrum" in METHODS[settings.method].reads
    if not is_dense:
        return len(corpus.types)
    return min(settings.dim, len(corpus.types)) if is_bound_by_rank else settings.dim


def _no_vector(settings: Settings, width: int) -> np.ndarray | sparse.csr_array:
    zeros = np.zeros((1, width), np.float32)
    return zeros if METHODS[settings.method].has_context_vectors else sparse.csr_array(zeros)
