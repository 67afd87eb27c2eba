"""CBOW: the draws of fast SGNS, with a kernel of its own."""

from collections.abc import Sequence

from engine.methods.fast import sgns
from engine.methods.fast.pausing import Training, finish
from engine.methods.fit import Fit
from engine.methods.lookup import Cost, Workload
from engine.runtime.threads import Workers
from engine.settings import Settings
from engine.text.corpus import Corpus


def train(corpus: Corpus, settings: Settings, workers: Workers) -> Fit:
    return finish(training(corpus, settings, workers))


def training(
    corpus: Corpus, settings: Settings, workers: Workers, moments: Sequence[float] = ()
) -> Training:
    return sgns.training(corpus, settings, workers, moments, is_cbow=True)


def cost(size: Workload, settings: Settings) -> Cost:
    return sgns.cost(size, settings, is_cbow=True)
