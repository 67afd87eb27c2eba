"""A sweep as a tidy table: a row for each model and score."""

from collections.abc import Iterable, Iterator

from engine.experiments.grid import Point, distinct
from engine.formats.tables import csv_field
from engine.settings import SPECS, in_effect

_FIGURES = ("value", "low", "high", "covered", "total")
COLUMNS = (*SPECS, "test_set", *_FIGURES)


def tidy_rows(points: Iterable[Point]) -> Iterator[list[object]]:
    """A setting that the model ignores is `None`, as is a score with too few items."""
    for point in distinct(points):
        settings = in_effect(point.settings) if point.settings else {}
        for name, score in point.scores.items():
            yield [*map(settings.get, SPECS), name, *(getattr(score, each) for each in _FIGURES)]


def tidy_csv(points: Iterable[Point]) -> bytes:
    """Without a byte-order mark, which Python's csv module would take for part of a name."""
    lines = (",".join(map(csv_field, row)) + "\n" for row in (COLUMNS, *tidy_rows(points)))
    return "".join(lines).encode(errors="replace")
