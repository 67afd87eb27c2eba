"""Every training setting, declared once.

Validation, sliders, command-line flags, cache keys, sweeps and the reference page all read the
table below.
"""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any, Literal

import numpy as np

from engine.errors import Error

METHOD_NAMES = {"ppmi": "PPMI", "svd": "SVD", "sgns": "SGNS", "glove": "GloVe", "cbow": "CBOW"}
METHODS = tuple(METHOD_NAMES)
WORD2VEC = ("sgns", "cbow")
_ITERATIVE = (*WORD2VEC, "glove")
_DENSE = ("svd", *_ITERATIVE)
_SHIFTED = ("ppmi", "svd", *WORD2VEC)

Stage = Literal["vocabulary", "pairs", "association", "fit", "finish"]


@dataclass(frozen=True, kw_only=True)
class Spec:
    """One row of the settings table."""

    name: str = ""
    label: str
    help: str
    kind: type
    default: Any
    stage: Stage
    """The first stage that reads the setting; it and every later stage have it in their key."""
    symbol: str = ""
    paper: str = ""
    methods: tuple[str, ...] = METHODS
    method_defaults: Mapping[str, Any] = field(default_factory=dict)
    choices: tuple[str, ...] = ()
    low: float = 0
    high: float = math.inf
    above_low: bool = False
    slider: tuple[float, float, float] | None = None
    """Lowest value, highest value and step, for the settings that have a slider."""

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


def _setting(default: Any, label: str, help: str, *, kind: type | None = None, **rest: Any) -> Any:
    spec = Spec(default=default, label=label, help=help, kind=kind or type(default), **rest)
    return field(default=None if spec.method_defaults else default, metadata={"spec": spec})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How to train a model. `None` stands for the method's own default."""

    # fmt: off
    method: str = _setting(
        "svd", "Method", "The algorithm: PPMI and SVD count; SGNS, GloVe and CBOW predict.",
        choices=METHODS, stage="fit")
    window: int = _setting(
        5, "Window", "How many words on each side of a word count as its context.",
        paper="win", low=1, high=10_000, slider=(1, 15, 1), stage="pairs")
    shift: float | None = _setting(
        1.0, "Shift", "Negative samples for each pair; counting subtracts ln k from PMI instead.",
        symbol="k", paper="neg", low=1, high=1_000_000, slider=(1, 20, 1), methods=_SHIFTED,
        method_defaults=dict.fromkeys(WORD2VEC, 5.0), stage="association")
    alpha: float = _setting(
        0.75, "Smoothing", "The power on context counts; below 1, rare contexts lose weight.",
        symbol="α", paper="cds", high=1, slider=(0, 1, 0.05), methods=_SHIFTED,
        stage="association")
    eig: float = _setting(
        0.5, "Eigenvalue weight", "The power on the singular values: 1 is textbook SVD, 0 "
        "weighs all dimensions alike.",
        symbol="p", paper="eig", high=1, slider=(0, 1, 0.05), methods=("svd",), stage="finish")
    weighting: str = _setting(
        "linear", "Window weighting", "How a context's weight falls with distance: not at all, "
        "as in word2vec, or as in GloVe.",
        paper="dyn", choices=("flat", "linear", "harmonic"), stage="pairs")
    subsample: float = _setting(
        1e-3, "Subsampling", "Words with a larger share of the text than this are thinned out at "
        "random; 0 keeps them all.",
        symbol="t", paper="sub", high=1, stage="pairs")
    subsample_mode: str = _setting(
        "dirty", "Subsampling mode", "Dirty closes the gap that a dropped word leaves, which "
        "widens windows; clean leaves a hole.",
        paper="sub", choices=("dirty", "clean"), stage="pairs")
    min_count: int = _setting(
        5, "Minimum count", "Words seen fewer times than this get no vector.",
        low=1, stage="vocabulary")
    max_vocab: int = _setting(
        200_000, "Largest vocabulary", "At most this many words, the most frequent, get a vector.",
        low=1, stage="vocabulary")
    corpus_share: float = _setting(
        1.0, "Share of the corpus", "Train on this share of the text, drawn at random.",
        above_low=True, high=1, stage="vocabulary")
    delete_rare: bool = _setting(
        True, "Delete rare words", "Close the gap where a word without a vector stood, instead "
        "of leaving a hole.",
        paper="del", stage="pairs")
    add_context: bool = _setting(
        False, "Add context vectors", "Represent a word by the sum of its word and context "
        "vectors.",
        symbol="w+c", paper="w+c", methods=_DENSE, stage="finish")
    normalize: str = _setting(
        "row", "Normalisation", "Scale to unit length each word (row), each dimension (column), "
        "both or neither.",
        paper="nrm", choices=("row", "none", "column", "both"), stage="finish")
    dim: int = _setting(
        100, "Dimensions", "How many numbers make up a word's vector.",
        symbol="d", paper="d", low=1, high=100_000, methods=_DENSE, stage="fit")
    epochs: int | None = _setting(
        None, "Epochs", "How many passes training makes over the data.",
        kind=int, low=1, high=100_000, methods=_ITERATIVE,
        method_defaults={**dict.fromkeys(WORD2VEC, 5), "glove": 15}, stage="fit")
    learning_rate: float | None = _setting(
        None, "Learning rate", "The size of the first gradient steps.",
        kind=float, above_low=True, methods=_ITERATIVE,
        method_defaults={**dict.fromkeys(WORD2VEC, 0.075), "glove": 0.05}, stage="fit")
    x_max: float = _setting(
        10.0, "Full-weight count", "Pairs seen at least this often get full weight in GloVe's "
        "loss.",
        symbol="x_max", above_low=True, methods=("glove",), stage="fit")
    seed: int = _setting(
        0, "Seed", "Fixes every random choice, so that a run can be repeated.",
        stage="pairs")
    hogwild: bool = _setting(
        False, "Lock-free threads", "Train on all cores at once without locks: faster, but not "
        "repeatable.",
        methods=WORD2VEC, stage="fit")
    # fmt: on

    def __post_init__(self) -> None:
        for name, spec in SPECS.items():
            object.__setattr__(self, name, spec.checked(getattr(self, name)))
        if self.method in WORD2VEC and self.shift is not None and not self.shift.is_integer():
            raise Error(
                f"shift must be a whole number for {METHOD_NAMES[self.method]}, which draws that "
                f"many negative samples, not {self.shift:g}."
            )

    def value(self, name: str) -> Any:
        """The setting called `name`, with the method's default in place of `None`."""
        own = getattr(self, name)
        return SPECS[name].default_for(self.method) if own is None else own


SPECS: dict[str, Spec] = {
    declared.name: dataclasses.replace(declared.metadata["spec"], name=declared.name)
    for declared in dataclasses.fields(Settings)
}


def resolved(settings: Settings) -> Settings:
    """`settings` with the method's default in place of each `None`."""
    return Settings(**{name: settings.value(name) for name in SPECS})


def why_ignored(settings: Settings, name: str) -> str | None:
    """Why the setting called `name` changes nothing here, or `None` if it has an effect."""
    if settings.method not in SPECS[name].methods:
        *others, last = (METHOD_NAMES[method] for method in SPECS[name].methods)
        users = f"{', '.join(others)} and {last} use" if others else f"{last} uses"
        return f"{METHOD_NAMES[settings.method]} ignores this; only {users} it."
    if name == "subsample_mode" and settings.subsample == 0:
        return "Subsampling is off, so its mode changes nothing."
    if name == "weighting" and settings.window == 1:
        return "In a window of 1 every context is equally near, so weighting changes nothing."
    if name == "eig" and settings.normalize in ("column", "both"):
        return "Normalising columns undoes the eigenvalue weight."
    is_random = settings.method in _ITERATIVE or settings.subsample or settings.corpus_share < 1
    if name == "seed" and not is_random:
        return "Without subsampling, counting involves no chance."
    return None


def in_effect(settings: Settings) -> dict[str, Any]:
    """The resolved values of the settings that have an effect. Equal dicts make equal models."""
    return {name: settings.value(name) for name in SPECS if not why_ignored(settings, name)}


def changed(settings: Settings) -> dict[str, Any]:
    """The settings that have an effect and are not at the method's default, without `method`."""
    return {
        name: value
        for name, value in in_effect(settings).items()
        if name != "method" and value != SPECS[name].default_for(settings.method)
    }


def differing(first: Settings, second: Settings) -> list[str]:
    """The names of the settings that have an effect on both sides and differ."""
    ours, theirs = in_effect(first), in_effect(second)
    return [name for name, value in ours.items() if theirs.get(name, value) != value]
