"""The two kinds of test set."""

from dataclasses import dataclass
from functools import cached_property

from engine.fingerprints import fingerprint


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TestSet:
    """Words are spelled as in the file; each model normalises them as it does its queries."""

    __test__ = False  # Despite its name, this is nothing for pytest to collect.

    name: str
    title: str
    items: tuple[tuple[str, ...], ...]
    unreadable: tuple[tuple[int, str], ...] = ()
    """The number of each line that could not be read, and why."""

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.items)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SimilaritySet(TestSet):
    """Each item is two words, with a rating."""

    ratings: tuple[float, ...]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class AnalogySet(TestSet):
    """Each item is four words, a : a* :: b : b*, with its section's name or an empty string."""

    sections: tuple[str, ...]
