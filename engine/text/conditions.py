"""What a slice asks of each field, in the one form that flags, links and saved runs all hold."""

import datetime
from collections.abc import Iterable, Mapping

import numpy as np

from engine.errors import Error

Condition = tuple[str, tuple[str, ...]]
"""A field, and choices of which any may hold: "Whig", "1840..1855", "..1900", or "" for none."""
Where = tuple[Condition, ...]
"""All must hold."""

RANGE = ".."


def from_keywords(keywords: Mapping[str, object]) -> Where:
    return tuple((name, _choices(name, wanted)) for name, wanted in keywords.items())


def from_flags(flags: Iterable[str]) -> Where:
    """From texts such as "party=Whig". A field that is named twice may have either value."""
    choices: dict[str, tuple[str, ...]] = {}
    for flag in flags:
        name, equals, choice = (part.strip() for part in flag.partition("="))
        if not (name and equals) or name[-1] in "<>!" or choice.startswith("="):
            raise Error(
                f"--where takes a field and a value, not “{flag[:60]}”. Write party=Whig, "
                "party=Whig,Democratic, year=1840..1855 or year=1900.. for 1900 and later."
            )
        choices[name] = (*choices.get(name, ()), choice)
    return tuple(choices.items())


def from_stored(stored: object) -> Where:
    """JSON has turned the tuples into lists."""
    try:
        where = tuple((name, tuple(choices)) for name, choices in stored)  # type: ignore[attr-defined]
        if all(isinstance(text, str) for name, choices in where for text in (name, *choices)):
            return where
    except (TypeError, ValueError):
        pass
    raise Error(f"where must pair fields with their values, not {stored!r:.60}.")


def described(where: Where, most: int | None = 4, quotes: bool = False) -> str:
    """As in "party Whig or Democratic, year 1840 to 1855"."""
    parts = []
    for name, choices in where:
        more = [f"{len(choices) - most:,} more"] if most and len(choices) > most else []
        listed = [_in_words(choice, quotes) for choice in choices[:most]]
        parts.append(f"{name} {' or '.join([*listed, *more])}")
    return ", ".join(parts)


def sliced_name(name: str, where: Where) -> str:
    return f"{name} ({described(where)})" if where else name


def whole_name(name: str, where: Where) -> str:
    """What `sliced_name` was given."""
    return name.removesuffix(sliced_name("", where))


def _in_words(choice: str, quotes: bool) -> str:
    low, is_range, high = choice.partition(RANGE)
    if not is_range or not any(map(str.isdigit, choice)):
        return f"“{choice}”" if quotes and choice else choice or "not given"
    return f"{low} to {high}" if low and high else f"from {low}" if low else f"up to {high}"


def _choices(name: str, wanted: object) -> tuple[str, ...]:
    if isinstance(wanted, str | bytes | Mapping) or not isinstance(wanted, Iterable):
        return (_text(name, wanted),)
    if isinstance(wanted, tuple) and len(wanted) == 2:
        return (f"{_text(name, wanted[0])}{RANGE}{_text(name, wanted[1])}",)
    if isinstance(wanted, range) and wanted and wanted.step == 1:
        return (f"{wanted[0]}{RANGE}{wanted[-1]}",)
    choices = [choice for one in wanted for choice in _choices(name, one)]
    if not choices:
        raise Error(f"The list for {name} is empty. Give at least one value.")
    return tuple(sorted(choices) if isinstance(wanted, set | frozenset) else choices)


def _text(name: str, value: object) -> str:
    if isinstance(value, str):
        return value
    if callable(value) or isinstance(value, Iterable):
        raise Error(
            f"{name} must be a value, a pair for a range or a list of values, not {value!r:.60}."
        )
    text = str(value)
    if text in ("None", "nan", "NaT", "<NA>"):  # What a data frame has for no value.
        return ""
    if isinstance(value, datetime.date | np.datetime64):
        return text[:10]
    return text.lower() if isinstance(value, bool | np.bool_) else text.removesuffix(".0")
