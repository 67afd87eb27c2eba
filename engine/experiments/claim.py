"""The form of a claim: which models are compared, on which test sets, and by which rule."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.experiments.presets import Choices
from engine.experiments.verdicts import Rule
from engine.settings import Settings

Kind = Literal["similarity", "analogy", "test"]
KINDS: tuple[Kind, ...] = ("test", "similarity", "analogy")
Identity = frozenset[tuple[str, object]]


def best(scores: np.ndarray) -> np.ndarray:
    return scores.max(axis=0)


def mean_gap(scores: np.ndarray) -> np.ndarray:
    """The mean distance between the first and the second row, the third and the fourth, ..."""
    return np.abs(scores[::2] - scores[1::2]).mean(axis=0)


@dataclass(frozen=True)
class Side:
    label: str
    configurations: tuple[Choices, ...]
    """Each on top of the base settings."""
    combine: Callable[[np.ndarray], np.ndarray] = best
    """From a row for each configuration to the side's own figure, on one test set."""


@dataclass(frozen=True)
class Comparison:
    """`favoured` minus `other`. Analogies are scored by 3CosMul."""

    favoured: Side
    other: Side
    kind: Kind = "test"
    """Which of the test sets count; "test" is all of them."""
    each_set: bool = False
    """Whether each test set is a comparison of its own, or their mean is the only one."""
    verb: str = "scores"

    @property
    def label(self) -> str:
        return f"{self.favoured.label} minus {self.other.label}"

    @property
    def scope(self) -> str:
        return f"on each {self.kind} set" if self.each_set else f"mean of the {self.kind} sets"


@dataclass(frozen=True, kw_only=True)
class Claim:
    statement: str
    meaning: str
    """The statement in a student's words."""
    paper: str
    """What Levy, Goldberg and Dagan (2015) found."""
    design: str
    comparisons: tuple[Comparison, ...]
    rule: Rule
    bar: float = 0.0
    """The difference that a comparison must exceed to be won."""
    key_pair: tuple[Choices, Choices] | None = None

    @property
    def rule_text(self) -> str:
        bar = f"{100 * self.bar:g}"
        return (
            f"{self.rule.text} Won means a difference above {bar} points beyond chance, lost "
            f"one below {bar}."
        )

    @property
    def configurations(self) -> list[Choices]:
        """Every model of the experiment, once."""
        sides = [side for each in self.comparisons for side in (each.favoured, each.other)]
        listed = [choices for side in sides for choices in side.configurations]
        return list({identity(choices): choices for choices in listed}.values())

    def varied(self, change: Callable[[Choices], Choices]) -> "Claim":
        """The same experiment and rule, with each model changed."""

        def side(own: Side) -> Side:
            return dataclasses.replace(own, configurations=tuple(map(change, own.configurations)))

        comparisons = tuple(
            dataclasses.replace(each, favoured=side(each.favoured), other=side(each.other))
            for each in self.comparisons
        )
        return dataclasses.replace(self, comparisons=comparisons)

    def key_settings(self, base: Settings) -> tuple[Settings, Settings]:
        """The two models that show the claim best; the one that it favours is second."""
        first = self.comparisons[0]
        one, two = self.key_pair or (
            first.other.configurations[0],
            first.favoured.configurations[0],
        )
        return dataclasses.replace(base, **one), dataclasses.replace(base, **two)


def identity(choices: Choices) -> Identity:
    return frozenset(choices.items())
