"""Which texts a slice takes."""

import re
from contextlib import suppress
from itertools import compress
from pathlib import PurePosixPath

import numpy as np

from engine.errors import Error
from engine.text.conditions import RANGE, Where, described
from engine.text.field_values import YEAR, Span
from engine.text.fields import MISSING, Column, Texts, Values, folded, tidied

_ANY = (-(10**30), 10**30 + 1231)
_YEARS = re.compile(r"(\d{3,4})[-–](\d{2,4})")
_BETWEEN_ENDS = re.compile(r" ?\.{2,3} ?| to | - | ?[–—…] ?")


def select(texts: Texts, before: Where, where: Where) -> tuple[np.ndarray, Where]:
    """Which of `texts` meet `where`, and the conditions that then hold, with those from `before`.

    They come back in the corpus's own spelling, and with one for each field.
    """
    kept, held = np.ones(len(texts), bool), dict(before)
    for name, asked in where:
        column = texts.column(name)
        takes, choices = _labels_taken(texts, column, asked)
        meets = takes[column.values.codes[texts.numbers]]
        if not (kept & meets).any():
            raise _empty(texts, kept, tuple(held.items()), column.name, choices)
        if column.name in held:
            both = takes & _labels_taken(texts, column, held[column.name])[0]
            choices = choices if (both == takes).all() else _as_choices(texts, column, both)
        kept &= meets
        held[column.name] = choices
    return kept, tuple(held.items())


def _labels_taken(
    texts: Texts, column: Column, asked: tuple[str, ...]
) -> tuple[np.ndarray, tuple[str, ...]]:
    """For each label and lastly for no value, whether a choice takes it; and the tidied choices."""
    labels = column.values.labels
    codes = {label: code for code, label in enumerate(labels)} | {"": MISSING}
    takes, choices = np.zeros(len(labels) + 1, bool), []
    waiting = [*map(tidied, reversed(asked))]
    while waiting:
        choice = waiting.pop()
        if (found := _matches(column, codes, choice)) is not None:
            takes[found[0]] = True
            choices.append(found[1])
        elif "," in choice.strip(","):
            waiting += filter(None, map(str.strip, reversed(choice.split(","))))
        else:
            raise _no_such_value(texts, column, choice)
    return takes, tuple(dict.fromkeys(choices))


def _matches(column: Column, codes: dict[str, int], choice: str) -> tuple[list[int], str] | None:
    values = column.values
    is_exact = choice in codes and column.holds != "folders"
    is_odd = is_exact and choice and np.isnan(values.positions[codes[choice]])
    if not choice or is_odd or (is_exact and values.notation.is_ambiguous(choice)):
        return [codes[choice]], choice
    if ranged := _range(values, choice):
        (low, high), choice = ranged
        if values.kind == "date":
            # A date that has only its year or month counts as their first day.
            low -= 101 if low % YEAR == 101 and high > low else low % 100 == 1 and high > low
            if low % YEAR or high % YEAR != 1231:
                _require_known_months(column)
        is_within = (values.positions >= low) & (values.positions <= high)
        return np.flatnonzero(is_within).tolist(), choice
    wanted = folded(choice)
    found = [code for code, label in enumerate(values.labels) if folded(label) == wanted]
    if column.holds == "folders" or not found:
        found = [c for c, label in enumerate(values.labels) if _names(wanted, label, column.holds)]
    return (found, choice if found[1:] else values.labels[found[0]]) if found else None


def _range(values: Values, choice: str) -> tuple[Span, str] | None:
    if values.kind == "category":
        return None
    ends = _ends(choice, values)
    spans = [values.notation.span(end) if end else _ANY for end in ends]
    if len(ends) > 2 or not (spans[0] and spans[-1]):
        return None
    if doubtful := next(filter(values.notation.is_ambiguous, ends), None):
        raise Error(f"“{doubtful}” may have the day or the month first. Write it like 1850-03-04.")
    if spans[0][0] > spans[-1][1]:
        raise Error(f"The range {ends[0]} to {ends[-1]} runs backwards. Put the lower end first.")
    return (spans[0][0], spans[-1][1]), RANGE.join(ends)


def _ends(choice: str, values: Values) -> list[str]:
    years = _YEARS.fullmatch(choice)
    if years and not (values.kind == "date" and int(years[2]) <= 12):
        first, last = years[1], years[1][: -len(years[2])] + years[2]
        if int(last) == int(first) + 1:
            raise Error(
                f"“{choice}” may be two years or one season. Write {first}..{last}, or {first}."
            )
        return [first, last]
    return _BETWEEN_ENDS.split(choice)


def _names(wanted: str, label: str, holds: str) -> bool:
    """A file answers without its suffix, a folder for what lies below it, a person to a name."""
    label = folded(label)
    if holds == "folders":
        return f"{label}/".startswith(wanted.replace("\\", "/").strip("/") + "/")
    if holds == "files":
        return PurePosixPath(label).stem == wanted
    return holds == "people" and f" {wanted} " in f" {label} "


def _require_known_months(column: Column) -> None:
    values = column.values
    if example := next(filter(values.notation.is_ambiguous, values.labels), None):
        raise Error(
            f"In {column.name}, “{example}” may have the day or the month first, and the other "
            "dates do not settle it. Slice by whole years, or write dates like 1850-03-04."
        )


def _as_choices(texts: Texts, column: Column, takes: np.ndarray) -> tuple[str, ...]:
    """A range if one takes just these labels, and otherwise the labels themselves."""
    labels = tuple(compress((*column.values.labels, ""), takes))
    ranged = (f"{labels[0]}{RANGE}{labels[-1]}",)
    with suppress(Error):
        if labels[1:] and (_labels_taken(texts, column, ranged)[0] == takes).all():
            return ranged
    return labels


def _no_such_value(texts: Texts, column: Column, choice: str) -> Error:
    field = texts.field(column.name)
    problem = f"No text has the {field.name} “{choice[:60]}”."
    if RANGE in choice and field.kind == "category":
        problem = (
            f"{field.name} has no range, since it holds neither numbers nor dates. For several "
            "values, give a list."
        )
    return Error(
        f"{problem} The corpus has {field.name} {field.summary()}. {field.doubt()}".strip()
    )


def _empty(
    texts: Texts, kept: np.ndarray, held: Where, name: str, choices: tuple[str, ...]
) -> Error:
    field = texts.among(kept).field(name)
    those = f"Those with {described(held)} have" if held else "The corpus has"
    wanted = described((*held, (name, choices)))
    return Error(f"No text has {wanted}. {those} {name} {field.summary()}.")
