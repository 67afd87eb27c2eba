"""A corpus in memory: its distinct words, and the text as an array of their ids."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType

import numpy as np

from engine.text.options import ReadingOptions


@dataclass(frozen=True, kw_only=True)
class Source:
    """One file, or one part of a sample, and how it was read."""

    name: str
    first_document: int
    format: str = "text"
    encoding: str | None = None
    """`None` for samples, and for formats that leave no choice, such as PDF."""
    encoding_guessed: bool = False
    column: str | None = None
    column_guessed: bool = False
    columns: tuple[str, ...] = ()
    """The columns on offer, if the file is a table."""
    excerpt: str = ""
    """A little of the text as decoded, from a place where a wrong encoding would show."""


@dataclass(frozen=True)
class Skipped:
    """A file that was left out."""

    name: str
    reason: str
    """The rest of a sentence that starts with the name, such as "is empty."."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Corpus:
    name: str
    options: ReadingOptions
    fingerprint: str
    """Equal for equal tokens, documents and normalisation, wherever the text came from."""
    types: list[str]
    """Every distinct token, most frequent first, so that any vocabulary is a prefix."""
    frequencies: np.ndarray
    tokens: np.ndarray
    """The whole text, as int32 indices into `types`."""
    bounds: np.ndarray
    """Document `i` is `tokens[bounds[i]:bounds[i + 1]]`; none is empty."""
    sources: tuple[Source, ...] = ()
    notes: tuple[str, ...] = field(default=())
    """What the user should know about the reading, such as a guessed encoding."""
    skipped: tuple[Skipped, ...] = ()
    sample: str | None = None
    """The sample's name, if the corpus is one built-in sample and nothing else."""

    @cached_property
    def counts(self) -> Mapping[str, int]:
        """Every token's frequency, before any threshold."""
        return MappingProxyType(dict(zip(self.types, self.frequencies.tolist(), strict=True)))

    def rows_of_first(self, vocabulary: int) -> dict[str, int]:
        """The index of each of those types. Models of one vocabulary share it."""
        rows = vars(self).get("_rows", {})
        if len(rows) != vocabulary:
            rows = vars(self)["_rows"] = dict(zip(self.types, range(vocabulary), strict=False))
        return rows

    @property
    def document_count(self) -> int:
        return len(self.bounds) - 1

    def __getstate__(self) -> dict[str, object]:
        # These are rebuilt on demand, and a mapping proxy cannot be pickled.
        return {n: value for n, value in vars(self).items() if n not in ("counts", "_rows")}

    def __repr__(self) -> str:
        return (
            f"<Corpus {self.name!r}: {len(self.tokens):,} tokens, "
            f"{self.document_count:,} documents, {len(self.types):,} distinct words>"
        )


def ranked(types: list[str], tokens: np.ndarray) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Renumber `tokens` by falling frequency, ties in code-point order, dropping unused types.

    Returns the types, their frequencies and the tokens, which are renumbered in place.
    """
    step = 1 << 22  # NumPy widens indices to 64 bits, so large texts go in slices.
    slices = [tokens[start : start + step] for start in range(0, len(tokens), step)]
    frequencies = np.zeros(len(types), np.int64)
    for part in slices:
        frequencies += np.bincount(part, minlength=len(types))
    used = np.flatnonzero(frequencies).tolist()
    alphabetical = np.array(sorted(used, key=types.__getitem__), np.int64)
    order = alphabetical[np.argsort(-frequencies[alphabetical], kind="stable")]
    rank = np.zeros(len(types), np.int32)
    rank[order] = np.arange(len(order))
    for part in slices:
        part[:] = rank[part]
    return [types[index] for index in order.tolist()], frequencies[order], tokens
