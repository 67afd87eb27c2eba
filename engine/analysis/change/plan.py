"""What to study when the user has chosen little or nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.analysis.change.slices import by_breaks, by_values, equal_breaks, read_breaks
from engine.analysis.change.study import Study
from engine.errors import Error
from engine.settings import Settings
from engine.text.corpus import Corpus
from engine.text.fields import Field
from engine.training.cache import Cache

EXAMPLE = "sotu"
MOST_SLICES = 12

_TOKENS_PER_PERIOD = 250_000
_TEXTS_PER_PERIOD = 20
_MOST_SUGGESTED = 4


@dataclass(frozen=True, eq=False)
class Plan:
    study: Study
    breaks: Sequence[str]
    """Empty for groups."""
    suggested: Mapping[str, Any]


def fields_to_slice_by(fields: Iterable[Field]) -> list[Field]:
    """Those with several values: times first, and identifiers last."""

    def rank(field: Field) -> tuple[bool, bool]:
        first = field.positions[0]
        is_time = field.kind == "date" or (field.kind == "number" and 1000 <= first <= 2100)
        return not is_time, not is_time and len(field.labels) > len(field.codes) / 2

    return sorted((field for field in fields if len(field.labels) > 1), key=rank)


def usual_groups(field: Field) -> list[str]:
    """The two with the most text."""
    return [field.labels[code] for code in np.sort(np.argsort(-field.tokens, kind="stable")[:2])]


def plan(
    corpus: Corpus,
    field: Field,
    cache: Cache,
    *,
    periods: int | None = None,
    breaks: str = "",
    groups: Sequence[str] | None = None,
    chosen: Mapping[str, Any] | None = None,
) -> Plan:
    """Settings that are not `chosen` are those that suit the smallest slice."""
    starts: Sequence[str] = ()
    if field.kind == "category":
        groups = usual_groups(field) if groups is None else groups
        _check_count(len(groups))
        slicing = by_values(corpus, field.name, groups)
    else:
        starts = read_breaks(breaks) or equal_breaks(field, periods or _usual_periods(field))
        _check_count(len(starts) + 1)
        slicing = by_breaks(corpus, field.name, starts)
    suggested = slicing.suggested_values()
    return Plan(
        Study(slicing, Settings(**{**suggested, **(chosen or {})}), cache), starts, suggested
    )


def opening_plan(corpus: Corpus, cache: Cache) -> Plan | None:
    fields = fields_to_slice_by(map(corpus.field, corpus.fields))
    return plan(corpus, fields[0], cache) if fields else None


def _usual_periods(field: Field) -> int:
    enough = int(field.tokens.sum()) // _TOKENS_PER_PERIOD, len(field.codes) // _TEXTS_PER_PERIOD
    values = len(np.unique(field.positions[~np.isnan(field.positions)]))
    return max(2, min(*enough, values, _MOST_SUGGESTED))


def _check_count(slices: int) -> None:
    if slices > MOST_SLICES:
        raise Error(
            f"The page shows at most {MOST_SLICES} slices. Take fewer, or use embedlab change."
        )
