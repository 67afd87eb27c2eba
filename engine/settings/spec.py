"""One row of the settings table: what a setting accepts, and how it is written."""

import math
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from engine.errors import Error
from engine.settings.methods import METHODS, Group

Stage = Literal["vocabulary", "pairs", "fit", "finish"]


@dataclass(frozen=True, kw_only=True)
class Spec:
    name: str = ""
    label: str
    help: str
    kind: type
    default: Any
    stage: Stage
    """The first stage that reads the setting; it and every later stage have it in their key."""
    symbol: str = ""
    paper: str = ""
    group: Group = "common"
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = math.inf
    above_low: bool = False
    slider: tuple[float, float, float] | None = None
    """Lowest value, highest value and step, for the settings that have a slider."""

    @cached_property
    def methods(self) -> tuple[str, ...]:
        """Those that read it, with methods of a kind side by side. Links rely on the first two."""
        readers = [method for method in METHODS.values() if self.group in method.reads]
        kinds = [method.reads for method in readers]
        return tuple(each.name for each in sorted(readers, key=lambda m: kinds.index(m.reads)))

    @cached_property
    def method_defaults(self) -> dict[str, Any]:
        own = {name: METHODS[name].defaults.get(self.name) for name in self.methods}
        return {name: value for name, value in own.items() if value is not None}

    @property
    def title(self) -> str:
        """Plain words first, the symbol second."""
        return f"{self.label} {self.symbol}".strip()

    @property
    def allowed(self) -> str:
        if self.choices:
            return "one of " + ", ".join(self.choices)
        if self.kind is bool:
            return "true or false"
        noun = "a whole number" if self.kind is int else "a number"
        if self.above_low:
            return f"{noun} above {self.low:g}" + (
                f", up to {self.high:g}" if self.high < math.inf else ""
            )
        if self.high < math.inf:
            return f"{noun} from {self.low:g} to {self.high:,}"
        return f"{noun}, {self.low:g} or more"

    def default_for(self, method: str) -> Any:
        return self.method_defaults.get(method, self.default)

    def checked(self, value: Any) -> Any:
        """`value` as the setting's own type, so that 5 and 5.0 make one cache key."""
        if value is None and self.method_defaults:
            return None
        if not self._accepts(value):
            raise Error(f"{self.name} must be {self.allowed}, not {value!r}.")
        return self.kind(value) + 0.0 if self.kind is float else self.kind(value)  # No -0.0.

    def parse(self, text: str) -> Any:
        """The value that `text` spells, as typed on a command line."""
        text = text.strip().lower()
        if self.kind is bool:
            return self.checked(_TRUTH.get(text, text))
        try:
            return self.checked(int(text) if text.isdecimal() else float(text))
        except ValueError:
            return self.checked(text)

    def show(self, value: Any) -> str:
        """The inverse of `parse`."""
        if self.kind is bool:
            return "yes" if value else "no"
        return f"{value:.12g}" if self.kind is float else str(value)

    def _accepts(self, value: Any) -> bool:
        if self.choices:
            return isinstance(value, str) and value in self.choices
        if isinstance(value, bool | np.bool_) or self.kind is bool:
            return isinstance(value, bool | np.bool_) and self.kind is bool
        try:
            number = float(value) if isinstance(value, Real) else math.nan
        except OverflowError:
            return False
        if not math.isfinite(number):
            return False
        if self.kind is int and not (isinstance(value, Integral) or number.is_integer()):
            return False
        return (number > self.low if self.above_low else number >= self.low) and number <= self.high


_TRUTH = dict.fromkeys(("yes", "true", "on", "1"), True) | dict.fromkeys(
    ("no", "false", "off", "0"), False
)
