"""Training one model with a cluster's help."""

from contextlib import closing
from typing import Any

from scipy import sparse

from engine.experiments.cluster import Cluster
from engine.experiments.cluster_matrix import SpreadMatrix
from engine.methods.fast import svd
from engine.methods.fast.ppmi import nothing_positive
from engine.methods.lookup import trainer
from engine.runtime.threads import Workers
from engine.settings import Settings
from engine.text.corpus import Corpus
from engine.training.cache import Cache
from engine.training.pipeline import Pipeline


class SpreadPipeline(Pipeline):
    """The workers count. For SVD they keep the matrix and multiply by it; else it is fetched."""

    def __init__(
        self, corpus: Corpus, settings: Settings, cache: Cache, workers: Workers, cluster: Cluster
    ) -> None:
        super().__init__(corpus, settings, cache, workers)
        self._cluster = cluster

    def _count(self) -> sparse.csr_array:
        with self._spread_counts() as matrix:
            return matrix.gathered()

    def _train(self, method: str) -> Any:
        settings = self.settings
        if trainer(method) is not svd or svd.is_small(self.vocabulary, settings.dim):
            return super()._train(method)
        with self._spread_counts() as matrix:
            if not (totals := matrix.totals()).any():
                raise self._no_pairs()
            matrix.weigh(totals, settings.alpha, settings.value("shift"))
            if not matrix.cells():
                raise nothing_positive(settings)
            return svd.factorise(matrix, settings, self._workers)

    def _spread_counts(self) -> "closing[SpreadMatrix]":
        return closing(SpreadMatrix(self._cluster, *self._to_count(), self._workers.progress))
