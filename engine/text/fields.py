"""A corpus's whole texts, which are its rows, records or files, and what is known about each.

Cells are kept as they were written, many to a string, and are only made sense of when a field is
first used. That keeps reading quick, and a column of identifiers small.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from unicodedata import normalize

import numpy as np

from engine.errors import Error
from engine.text.field_values import Kind, Notation, is_no_value, lacks_century, notation_of

LONGEST_VALUE = 200
"""Longer cells are cut, so that a second column of prose costs no more than a title."""
BETWEEN_CELLS = "\0"
MISSING = -1

_LISTED = 20
_STARTS_WITH_DAY = re.compile(r"\d{4}-\d\d-\d\d[T ]\d")

Block = tuple[int, int, str]
"""The first text, the number of texts, and their cells; a lone cell stands for them all."""


@dataclass(frozen=True, eq=False)
class Values:
    notation: Notation
    labels: list[str]
    """The distinct values in order: numbers and dates rising, then any others alphabetically."""
    positions: np.ndarray
    """For each label, its number or yyyymmdd; NaN if it has none."""
    codes: np.ndarray
    """For each text, an index into `labels`, or `MISSING`."""
    merged: Mapping[str, str]
    """The label of each rarer spelling, as "Whig" for "WHIG"."""

    @property
    def kind(self) -> Kind:
        return self.notation.kind


@dataclass(frozen=True, eq=False)
class Field(Values):
    """One field over the texts of one corpus. Every label is the value of some text."""

    name: str
    tokens: np.ndarray
    """For each label, the tokens of its texts."""

    def doubt(self) -> str:
        """What the user should know about how its values were read."""
        if self.kind == "category":
            if self.labels and all(map(lacks_century, self.labels[:_LISTED])):
                return (
                    f"“{self.labels[0]}” does not say its century, so these are not read as dates. "
                    "Write years with four digits."
                )
            in_use = set(self.labels)
            pair = next((pair for pair in self.merged.items() if pair[1] in in_use), None)
            return "Spellings such as “{}” and “{}” count as one.".format(*pair) if pair else ""
        if example := next(filter(self.notation.is_ambiguous, self.labels), None):
            return (
                f"“{example}” may have the day or the month first, and no other date settles it, "
                "so only the years are used. To use more, write dates like 1850-03-04."
            )
        odd = [self.labels[at] for at in np.flatnonzero(np.isnan(self.positions))]
        return f"Not read as {self.kind}s, and so in no range: {some_of(odd, 5)}." if odd else ""

    def summary(self, most: int = _LISTED) -> str:
        """What there is to choose from: a range, or the values with the most text."""
        ordered = int(np.count_nonzero(~np.isnan(self.positions)))
        if ordered > most // 2:
            others = f", and {some_of(self.labels[ordered:], 3)}" if self.labels[ordered:] else ""
            return f"{self.labels[0]} to {self.labels[ordered - 1]}{others}"
        if len(self.labels) <= most:
            return some_of(self.labels, most) or "no values"
        return some_of([self.labels[at] for at in np.argsort(-self.tokens, kind="stable")], most)


@dataclass(frozen=True, eq=False)
class Column:
    """One field's cells, for all the texts that were read. Slices share it."""

    name: str
    length: int
    blocks: Sequence[Block]
    holds: str = ""
    """If "files", "folders" or "people", a value can also be asked for by a part of it."""
    order: Sequence[str] = ()
    """Of its values, if they have one of their own, as an ordered categorical's do."""

    def cell(self, text: int) -> str:
        """One text's value as it was written, without making sense of all the others."""
        before = bisect_right(self.blocks, text, key=lambda block: block[0])
        first, texts, joined = self.blocks[max(before - 1, 0)]
        cells = joined.split(BETWEEN_CELLS)
        return tidied(cells[(text - first) % len(cells)]) if first <= text < first + texts else ""

    @cached_property
    def values(self) -> Values:
        ids: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
        codes = np.zeros(self.length, np.int32)
        for first, texts, cells in self.blocks:
            codes[first : first + texts] = [*map(ids.__getitem__, cells.split(BETWEEN_CELLS))]
        written = [*map(tidied, ids)]
        times = np.bincount(codes, minlength=len(ids))
        notation = Notation("category")
        if self.holds != "files":
            notation = notation_of(self.name, written, times.tolist())
        merged: dict[str, str] = {}
        if notation.kind == "category" and self.holds not in ("files", "folders"):
            merged = _respelled(written, times)
        if notation.kind == "date":  # A million moments fall on a few thousand days.
            written = [value[:10] if _STARTS_WITH_DAY.match(value) else value for value in written]
        key_of = {one: _sort_key(merged.get(one, one), notation) for one in dict.fromkeys(written)}
        keys = [key_of[value] for value in written]
        # Not through a set, which would shuffle what is often nearly sorted already.
        ordered = sorted(dict.fromkeys(filter(None, key_of.values())))
        if places := dict(zip(map(tidied, self.order), count())):
            ordered.sort(key=lambda key: (key[0], places.get(key[2], 0)))
        rank = dict(zip(ordered, count()))
        return Values(
            notation,
            labels=[label for _, _, label in ordered],
            positions=np.array([np.nan if key[0] == np.inf else key[0] for key in ordered]),
            codes=np.array([rank[key] if key else MISSING for key in keys], np.int32)[codes],
            merged=merged,
        )


@dataclass(frozen=True, eq=False)
class Texts:
    bounds: np.ndarray = field(default_factory=lambda: np.zeros(1, np.int64))
    """Text `i` is `tokens[bounds[i]:bounds[i + 1]]`; none is empty."""
    numbers: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int32))
    """Each one's place among all that were read, which a slice leaves as it is."""
    columns: tuple[Column, ...] = ()

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.bounds)

    def at(self, places: np.ndarray) -> np.ndarray:
        """The texts in which the tokens at `places` lie."""
        return np.searchsorted(self.bounds, places, side="right") - 1

    def among(self, kept: np.ndarray) -> "Texts":
        """Those for which `kept` is true, closed up."""
        return Texts(np.append(0, np.cumsum(self.sizes[kept])), self.numbers[kept], self.columns)

    def column(self, name: str) -> Column:
        for spelled in (str, _loosely):
            for column in self.columns:
                if spelled(column.name) == spelled(str(name)):
                    return column
        missing = f"There is no field “{str(name)[:60]}”."
        if not self.columns:
            raise Error(
                f"{missing} This corpus has none. Fields come from a table's other columns, a "
                "record's other keys, and the names of files and folders."
            )
        raise Error(f"{missing} The fields are {some_of([one.name for one in self.columns], 50)}.")

    def field(self, name: str) -> Field:
        column = self.column(name)
        values = column.values
        codes = values.codes[self.numbers]
        tokens = np.bincount(codes + 1, self.sizes, len(values.labels) + 1)[1:].astype(np.int64)
        used = np.flatnonzero(tokens)
        renumbered = np.append(np.cumsum(tokens > 0) - 1, MISSING).astype(np.int32)
        labels = [values.labels[code] for code in used.tolist()]
        positions = values.positions[used]
        return Field(
            values.notation,
            labels,
            positions,
            renumbered[codes],
            values.merged,
            column.name,
            tokens[used],
        )


def tidied(cell: str) -> str:
    text = " ".join(cell[:LONGEST_VALUE].split())
    # JSON can hold half a character, which nothing can print.
    return text if text.isascii() else normalize("NFC", text.encode(errors="replace").decode())


def folded(value: str) -> str:
    """Equal for one value typed in several ways, as Whig, WHIG and Whig. are."""
    return (value if value.isascii() else normalize("NFKC", value)).casefold().rstrip(".") or value


def some_of(names: Sequence[str], most: int = _LISTED) -> str:
    shown = ", ".join(name if len(name) <= 40 else f"{name[:39]}…" for name in names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def _loosely(name: str) -> str:
    """A keyword cannot hold the space of "Pub. Year", and need not hold its capitals."""
    return re.sub(r"[\W_]+", "_", tidied(name).casefold()).strip("_") or name


def _respelled(written: list[str], times: np.ndarray) -> dict[str, str]:
    commonest: dict[str, str] = {}
    ranked = [written[at] for at in np.argsort(-times, kind="stable").tolist()]
    pairs = ((value, commonest.setdefault(folded(value), value)) for value in ranked)
    return {value: label for value, label in pairs if value != label}


def _sort_key(value: str, notation: Notation) -> tuple[float, str, str] | None:
    if not value or (notation.kind != "category" and is_no_value(value)):
        return None
    if span := notation.span(value):
        return span[0], "", value if notation.is_ambiguous(value) else notation.label(span[0])
    return np.inf, value.casefold(), value
