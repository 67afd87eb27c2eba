"""The changes that a search may make: for each setting, a ladder of values to step along."""

import dataclasses
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

from engine.settings import SPECS, Settings, why_ignored

_LADDERS: dict[str, tuple[Any, ...]] = {
    "eig": (0, 0.25, 0.5, 0.75, 1),
    "add_context": (False, True),
    "window": (1, 2, 5, 10, 15),
    "alpha": (0.25, 0.5, 0.75, 1),
    "shift": (1, 2, 5, 15),
    "subsample": (0, 1e-3, 1e-4, 1e-5),
    "weighting": ("harmonic", "linear", "flat"),
    "unseen": (0, 2, 5, 10),
    "dim": (8, 16, 32, 50, 100, 200, 300),
    "epochs": (5, 15, 30, 60),
    "learning_rate": (0.025, 0.05, 0.075, 0.1, 0.15),
    "x_max": (3, 10, 30, 100),
    "delete_rare": (False, True),
}
"""Left out are the seed, which is luck, and all that decides which words get a vector: that is
the user's choice, and dropping hard words would raise any score."""

SEARCHED = tuple(_LADDERS)
VOCABULARY = tuple(name for name, spec in SPECS.items() if spec.stage == "vocabulary")


class Move(NamedTuple):
    name: str
    steps: int
    """Up the ladder, or down it if negative."""

    @property
    def is_free(self) -> bool:
        """Whether it retrains nothing."""
        return SPECS[self.name].stage == "finish"

    @property
    def way(self) -> tuple[str, bool]:
        return self.name, self.steps > 0


def moves_from(settings: Settings, fixed: Collection[str] = ()) -> Iterator[tuple[Move, Settings]]:
    """Every change of one setting that has an effect, to another value of its ladder."""
    for name, ladder in _LADDERS.items():
        if name in fixed or why_ignored(settings, name):
            continue
        own = settings.value(name)
        rungs = list(ladder) if own in ladder else sorted([*ladder, own])
        for place, value in enumerate(rungs):
            if value != own:
                changed = dataclasses.replace(settings, **{name: value})
                yield Move(name, place - rungs.index(own)), changed
