"""Putting claims to the test on a corpus: one sweep over all their models, which they share."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing

from engine.errors import Error
from engine.evaluation.test_sets import TestSet
from engine.experiments.claim import identity
from engine.experiments.claims import CLAIMS, PAPER_CORPUS, PAPER_TOKENS, PAPER_WORDS
from engine.experiments.grid import Point, configured
from engine.experiments.judging import Finding, judge
from engine.experiments.sweep import Sweep
from engine.runtime.threads import Workers
from engine.settings import Settings
from engine.text.corpus import Corpus
from engine.text.vocabulary import vocabulary_size
from engine.training.cache import Cache


class Trial:
    """Making one only plans; `sweep` has the number of models and the time that they need."""

    def __init__(
        self,
        corpus: Corpus,
        base: Settings,
        test_sets: Sequence[TestSet],
        cache: Cache | None = None,
        names: Iterable[str] = tuple(CLAIMS),
    ) -> None:
        names = list(names)
        if unknown := [name for name in names if name not in CLAIMS]:
            raise Error(f"There is no claim “{unknown[0]}”. Choose from {', '.join(CLAIMS)}.")
        self.claims = {name: CLAIMS[name] for name in names}
        words = vocabulary_size(corpus, base.min_count, base.max_vocab)
        self.sizes = (
            f"This corpus has {len(corpus.tokens):,} tokens and a vocabulary of {words:,} words. "
            f"The paper's {PAPER_CORPUS} had {PAPER_TOKENS / 1e9:g} billion tokens and "
            f"{PAPER_WORDS:,} words."
        )
        needed = {
            identity(choices): choices
            for claim in self.claims.values()
            for choices in claim.configurations
        }
        points = [configured(base, choices) for choices in needed.values()]
        self.sweep = Sweep(corpus, points, test_sets, cache)

    def run(self, workers: Workers) -> Generator[Finding]:
        """Each claim's finding as soon as its models are scored. Progress is as for a sweep."""
        with closing(self.sweep.run(workers)) as points:
            yield from self._findings(points)

    def cached_findings(self) -> Iterator[Finding]:
        """Of the claims whose models have all been scored before. It trains nothing."""
        return self._findings(self.sweep.cached_points())

    def _findings(self, points: Iterable[Point]) -> Iterator[Finding]:
        missing = {
            name: set(map(identity, claim.configurations)) for name, claim in self.claims.items()
        }
        for point in points:
            for name in list(missing):
                missing[name].discard(identity(point.choices))
                if not missing[name]:
                    del missing[name]
                    yield judge(name, self.claims[name], self.sweep.points)
