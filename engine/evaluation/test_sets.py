"""The three kinds of test set."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.runtime.fingerprints import fingerprint


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TestSet:
    """Words are spelled as in the file; each model normalises them as it does its queries."""

    __test__ = False  # Despite its name, this is nothing for pytest to collect.

    name: str
    title: str
    items: tuple[tuple[str, ...], ...]
    unreadable: tuple[tuple[int, str], ...] = ()
    """The number of each line that could not be read, and why."""
    note: str | None = None
    """A choice that reading had to make, and that the user should see."""

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.items)

    @cached_property
    def indexed(self) -> tuple[list[str], np.ndarray]:
        """The distinct words, and each item as a row of indices into them."""
        index: dict[str, int] = {}
        rows = [[index.setdefault(word, len(index)) for word in item] for item in self.items]
        return list(index), np.array(rows, np.int64)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SimilaritySet(TestSet):
    """Each item is two words, with a rating."""

    ratings: tuple[float, ...]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class AnalogySet(TestSet):
    """Each item is four words, a : a* :: b : b*, with its section's name or an empty string."""

    sections: tuple[str, ...]
    other_answers: tuple[tuple[str, ...], ...] = ()
    """For each question, the words that are as right as its b*; empty if there are none at all."""

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.items, *filter(None, [self.other_answers]))

    @cached_property
    def pairs(self) -> np.ndarray:
        """For each question, the numbers of its two word pairs. Order within a pair is ignored."""
        words, items = self.indexed
        pairs = np.sort(items.reshape(-1, 2), axis=1)
        return np.unique(pairs[:, 0] * len(words) + pairs[:, 1], return_inverse=True)[1].reshape(
            -1, 2
        )


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TwinSet(TestSet):
    """It lists no items: they are words of whichever corpus is scored. See `twins.py`."""


TWINS = TwinSet(name="twins", title="Twins", items=())
