"""From a method's name to its code."""

from importlib import import_module
from importlib.resources import files
from typing import Any, NamedTuple, Protocol, cast

from engine.runtime.threads import Workers
from engine.settings import METHODS, Settings


class Workload(NamedTuple):
    """The sizes that decide what a model costs."""

    tokens: int
    vocabulary: int
    kept_tokens: float
    pairs: float
    """(word, context) pairs in one pass, at full window width."""
    sampled_pairs: float
    """The same for SGNS, which samples the width."""
    cells: float
    """Distinct pairs: the non-zero cells of the count matrix."""
    speedup: float
    """What all the cores together gain over one."""


class Cost(NamedTuple):
    nanoseconds: float
    """For the method's own stage."""
    peak_bytes: float
    """With what it learns from, unless that is the text."""


class Trainer(Protocol):
    """What the module that a method's row names must have.

    One that also has `training`, as in `fast/pausing.py`, can be watched while it learns.
    """

    def train(self, source: Any, settings: Settings, workers: Workers) -> Any:
        """From a `Corpus` or a CSR matrix to a `Fit` or, for sparse vectors, a CSR matrix."""

    def cost(self, size: Workload, settings: Settings) -> Cost: ...


def trainer(method: str) -> Trainer:
    return cast(Trainer, import_module(f"engine.methods.{METHODS[method].trainer}"))


def plain_source(name: str) -> str:
    """The text of a method's plain module, or of "counting", which comes before most of them."""
    return (files("engine.methods") / f"{name}.py").read_text("utf-8")
