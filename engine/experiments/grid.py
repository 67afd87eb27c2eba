"""The configurations of a sweep, and the point that each becomes once it has run."""

import dataclasses
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from engine.errors import Error
from engine.evaluation.scores import Score
from engine.experiments.presets import Choices
from engine.settings import SPECS, Settings, in_effect, why_ignored

MOST_CONFIGURATIONS = 100_000


@dataclass(frozen=True, eq=False)
class Point:
    """One configuration. Once it has run, it has either `scores` or an `error`."""

    choices: Choices
    """The values of the varied settings, also of those that the method ignores."""
    settings: Settings | None
    """`None` if the choices contradict each other, which `error` then explains."""
    scores: Mapping[str, Score] = field(default_factory=dict)
    error: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        """The varied settings that have an effect."""
        return describe(effective_choices(self))


def grid(base: Settings, varied: Mapping[str, Sequence[Any]]) -> list[Point]:
    """Every combination of the `varied` values on top of `base`; the last name varies fastest."""
    axes = {name: _checked(name, values) for name, values in varied.items()}
    size_of(axes)
    return [
        configured(base, dict(zip(axes, values, strict=True))) for values in product(*axes.values())
    ]


def size_of(varied: Mapping[str, Sequence[Any]]) -> int:
    """How many combinations there are; an error if there are too many."""
    if (size := math.prod(len(set(values)) for values in varied.values())) > MOST_CONFIGURATIONS:
        raise Error(
            f"That makes {size:,} configurations, and the limit is {MOST_CONFIGURATIONS:,}. "
            "Vary fewer settings, or give fewer values."
        )
    return size


def configured(base: Settings, choices: Choices) -> Point:
    try:
        return Point(choices, dataclasses.replace(base, **choices))
    except Error as error:
        return Point(choices, None, error=str(error))


def parse_varied(texts: Iterable[str]) -> dict[str, list[Any]]:
    """The settings and values that texts such as `window=2,5,10` name."""
    varied: dict[str, list[Any]] = {}
    for text in texts:
        name, _, listed = text.partition("=")
        name = name.strip().lower().replace("-", "_")
        values = [value for value in listed.split(",") if value.strip()]
        if not values:
            raise Error(f"“{text}” lists no values. Write it like window=2,5,10.")
        if name in varied:
            raise Error(f"{name} is varied twice. List all of its values in one place.")
        _check_name(name)
        varied[name] = [SPECS[name].parse(value) for value in values]
    return varied


def distinct(points: Iterable[Point]) -> list[Point]:
    """One point for each model: points that differ only in ignored settings are the same one."""
    models: dict[object, Point] = {}
    for point in points:
        identity = in_effect(point.settings) if point.settings else effective_choices(point)
        models.setdefault(tuple(identity.items()), point)
    return list(models.values())


def effective_choices(point: Point) -> dict[str, Any]:
    def has_effect(name: str) -> bool:
        if point.settings:
            return not why_ignored(point.settings, name)
        return "method" not in point.choices or point.choices["method"] in SPECS[name].methods

    return {name: value for name, value in point.choices.items() if has_effect(name)}


def describe(choices: Choices) -> str:
    """Choices as `--vary` spells them."""
    return " ".join(f"{name}={SPECS[name].show(value)}" for name, value in choices.items())


def _checked(name: str, values: Sequence[Any]) -> list[Any]:
    _check_name(name)
    if len(values) == 0:
        raise Error(f"There are no values to try for {name}. Give at least one.")
    return list(dict.fromkeys(map(SPECS[name].checked, values)))


def _check_name(name: str) -> None:
    if name in SPECS:
        return
    for spec in SPECS.values():
        if name and name in (spec.symbol, spec.paper):
            raise Error(f"There is no setting called “{name}”. Did you mean {spec.name}?")
    raise Error(f"There is no setting called “{name}”. Choose from {', '.join(SPECS)}.")
