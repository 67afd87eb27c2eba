"""Cutting a corpus's texts into periods or groups, by one field."""

import dataclasses
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from engine.errors import Error
from engine.text.corpus import Corpus
from engine.text.field_values import YEAR
from engine.text.fields import Field, some_of
from engine.text.suggestions import suggested_values
from engine.text.word_lists import split_cells

LOWEST_FLOOR = 10
"""No word is compared that is seen less often than this in either slice."""
FEWEST_TEXTS = 5
"""With fewer in a slice, there are too few ways to deal whole texts."""

_MOST_SLICES = 300
_FEWEST_WORDS = 5
_ENOUGH_TOKENS = 100_000
_ENOUGH_TEXTS = 20
_MODEST_DIM, _TOKENS_FOR_MORE = 50, 1_000_000
_UNEVEN = 1.5
_NAMED = 6
_NO_WORDS = re.compile(r"[\d\s./-]+")


@dataclass(frozen=True, eq=False)
class Slice:
    label: str
    texts: np.ndarray
    """Indices into the corpus's texts, rising."""
    tokens: int


@dataclass(frozen=True, eq=False)
class Slicing:
    corpus: Corpus
    field: str
    is_ordered: bool
    """Whether the slices are periods, and not groups."""
    slices: tuple[Slice, ...]
    notes: tuple[str, ...] = ()
    """What was left out."""

    @property
    def labels(self) -> list[str]:
        return [each.label for each in self.slices]

    @property
    def warnings(self) -> list[str]:
        """About slices that are too small for the test to work well."""
        remedy = (
            "Take fewer periods" if self.is_ordered and self.slices[2:] else "More text would help"
        )
        troubles = {
            f"Under {_ENOUGH_TOKENS:,} tokens in %s: only large changes in common words can be "
            f"found. {remedy}.": lambda each: each.tokens < _ENOUGH_TOKENS,
            f"Under {_ENOUGH_TEXTS} texts in %s: random deals then resemble the real slices, so "
            "changes will be missed.": lambda each: FEWEST_TEXTS <= len(each.texts) < _ENOUGH_TEXTS,
            f"Under {FEWEST_TEXTS} texts in %s: stretches of text are dealt instead of whole "
            "texts, so a single text's habits count as change.": (
                lambda each: len(each.texts) < FEWEST_TEXTS
            ),
        }
        return [
            text.replace("%s", "every slice" if labels == self.labels else some_of(labels, _NAMED))
            for text, has_it in troubles.items()
            if (labels := [each.label for each in self.slices if has_it(each)])
        ]

    def suggested_values(self) -> dict[str, Any]:
        """The settings that suit a corpus the size of the smallest slice."""
        corpus, tokens = self.corpus, min(each.tokens for each in self.slices)
        scaled = np.maximum(corpus.frequencies * tokens // len(corpus.tokens), 1)
        values = suggested_values(
            dataclasses.replace(corpus, tokens=corpus.tokens[:tokens], frequencies=scaled)
        )
        # A study trains dozens of models, and more dimensions would only add to a path's noise.
        return {"dim": _MODEST_DIM} | values if tokens < _TOKENS_FOR_MORE else values


def by_values(corpus: Corpus, by: str, values: Sequence[str] | None = None) -> Slicing:
    """A slice for each of `values`, in that order; by default, for each that the field has."""
    field = corpus.field(by)
    labels = field.labels if values is None else values
    if len(labels) > _MOST_SLICES:
        remedy = "Choose another field" if field.kind == "category" else "Give breaks or periods"
        raise Error(
            f"{field.name} has {len(labels):,} values, and the most slices is {_MOST_SLICES}. "
            f"{remedy}."
        )
    codes = {label: code for code, label in enumerate(field.labels)}
    if values is None and field.kind != "category":  # "spring" has no place among years.
        labels = labels[: len(_positions(field))]
    members = {label: field.codes == codes[label] for label in labels}
    return _slicing(corpus, field, members, explains_rest=values is None)


def by_breaks(corpus: Corpus, by: str, breaks: Iterable[object]) -> Slicing:
    """Each break is the first value of a new slice."""
    field = _ordered(corpus.field(by))
    positions = _positions(field)
    starts = sorted({_start_of(field, each) for each in breaks})
    if not starts:
        raise Error(f"Give at least one break. The corpus has {field.name} {field.summary()}.")
    edges = [0, *np.searchsorted(positions, starts).tolist(), len(positions)]
    in_years = field.kind == "date" and not any(start % YEAR for start in starts)
    members = {}
    for number, (first, stop) in enumerate(pairwise(edges)):
        if first == stop:
            ends = [
                field.notation.label(start) for start in starts[max(number - 1, 0) : number + 1]
            ]
            place = "between " if ends[1:] else "from " if number else "before "
            raise Error(
                f"No text has its {field.name} {place}{' and '.join(ends)}. A break is the first "
                f"value of a new slice, and the corpus has {field.name} {field.summary()}."
            )
        label = _period_label(field, positions[first], positions[stop - 1], in_years)
        members[label] = (field.codes >= first) & (field.codes < stop)
    return _slicing(corpus, field, members, explains_rest=True)


def equal_breaks(field: Field, periods: int) -> list[str]:
    """Breaks for that many periods of about equal size. Dates break at years, if that is even."""
    positions = _positions(_ordered(field))
    for unit in (YEAR, 100, 1) if field.kind == "date" else (0,):
        starts, group = np.unique(
            positions // unit * unit if unit else positions, return_inverse=True
        )
        if len(starts) < periods:
            continue
        before = np.append(0, np.cumsum(np.bincount(group, field.tokens[: len(positions)])))
        edges = [0]
        for left in range(periods, 1, -1):
            wanted = before[edges[-1]] + (before[-1] - before[edges[-1]]) / left
            options = np.arange(edges[-1] + 1, len(starts) - left + 2)
            edges.append(options[np.abs(before[options] - wanted).argmin()])
        sizes = np.diff(before[[*edges, -1]])
        # Finer units help only where the dates have them.
        if sizes.max() <= _UNEVEN * sizes.min() or len(starts) == len(np.unique(positions)):
            return [field.notation.label(start) for start in starts[edges[1:]]]
    raise Error(f"{field.name} has too few values for {periods:,} periods: {field.summary()}.")


def read_breaks(text: str) -> list[str]:
    """Spaces separate too, except in a date such as 4 March 1850."""
    cells = (cell.split() if _NO_WORDS.fullmatch(cell) else [cell] for cell in split_cells(text))
    return [each for cell in cells for each in cell]


def _positions(field: Field) -> np.ndarray:
    """Of the labels that have one, which come first."""
    return field.positions[~np.isnan(field.positions)]


def _ordered(field: Field) -> Field:
    if field.kind == "category":
        raise Error(
            f"{field.name} holds neither numbers nor dates, so it has no periods. Without breaks "
            f"or periods, each value is a slice: {field.summary()}."
        )
    return field


def _start_of(field: Field, given: object) -> float:
    text = (
        str(given)[:10]
        if hasattr(given, "isoformat") or isinstance(given, np.datetime64)
        else str(given)
    )
    if not (span := field.notation.span(text)):
        raise Error(
            f"The break “{text[:40]}” is not a {field.kind}. The corpus has {field.name} "
            f"{field.summary()}."
        )
    start = span[0]
    if field.kind == "date":
        # A date that has only its year or month counts as their first day.
        start -= 101 if start % YEAR == 101 else start % 100 == 1
        if start % YEAR and (
            unclear := next(filter(field.notation.is_ambiguous, field.labels), "")
        ):
            raise Error(
                f"In {field.name}, “{unclear}” may have the day or the month first. Break at whole "
                "years, or write dates like 1850-03-04."
            )
    return start


def _period_label(field: Field, first: float, last: float, in_years: bool) -> str:
    ends = (position // YEAR * YEAR if in_years else position for position in (first, last))
    labels = list(dict.fromkeys(map(field.notation.label, ends)))
    return (" to " if "-" in "".join(labels) else "–").join(labels)


def _slicing(
    corpus: Corpus, field: Field, members: dict[str, np.ndarray], explains_rest: bool
) -> Slicing:
    sizes, slices, too_small, notes = corpus.texts.sizes, [], [], []
    for label, is_member in members.items():
        counts = np.bincount(corpus.tokens[np.repeat(is_member, sizes)])
        if np.count_nonzero(counts >= LOWEST_FLOOR) < _FEWEST_WORDS:
            too_small.append(label)
        else:
            slices.append(Slice(label, np.flatnonzero(is_member), int(counts.sum())))
    why = f"hardly a word is seen {LOWEST_FLOOR} times in {some_of(too_small, _NAMED)}"
    if len(members) < 2:
        raise Error(
            f"Change needs two slices, and {field.name} gives "
            f"{f'only {next(iter(members))}' if members else 'none'}. Choose more of its values, "
            "or another field."
        )
    if len(slices) < 2:
        raise Error(f"The slices are too small to compare: {why}. Take fewer, or add text.")
    if too_small:
        notes.append(f"Left out as too small: {why}.")
    if doubt := field.doubt():
        notes.append(doubt)
    if explains_rest and (rest := len(sizes) - sum(map(np.count_nonzero, members.values()))):
        notes.append(f"Left out: {rest:,} of {len(sizes):,} texts have no usable {field.name}.")
    return Slicing(corpus, field.name, field.kind != "category", tuple(slices), tuple(notes))
