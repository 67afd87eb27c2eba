"""Every training setting, declared once.

Validation, sliders, command-line flags, cache keys, sweeps and the reference page all read the
table below.
"""

import dataclasses
from dataclasses import dataclass, field
from typing import Any

from engine.errors import Error
from engine.settings.methods import METHODS
from engine.settings.spec import Spec

METHOD_NAMES = {name: method.label for name, method in METHODS.items()}


def _setting(default: Any, label: str, help: str, *, kind: type | None = None, **rest: Any) -> Any:
    spec = Spec(default=default, label=label, help=help, kind=kind or type(default), **rest)
    return field(default=default, metadata={"spec": spec})


def _per_method(*row: Any, **rest: Any) -> Any:
    """A setting for which a method's row may have a default of its own."""
    return field(default=None, metadata=_setting(*row, **rest).metadata)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How to train a model. `None` stands for the method's own default."""

    # fmt: off
    method: str = _setting(
        "svd", "Method", "The algorithm that makes the vectors, by counting or by predicting.",
        choices=tuple(METHODS), stage="fit")
    window: int = _setting(
        5, "Window", "How many words on each side of a word count as its context.",
        paper="win", low=1, high=10_000, slider=(1, 15, 1), stage="pairs")
    shift: float | None = _per_method(
        1.0, "Shift", "Negative samples for each pair; counting subtracts ln k from PMI instead.",
        symbol="k", paper="neg", low=1, high=1_000_000, slider=(1, 20, 1), group="pmi",
        stage="fit")
    alpha: float = _setting(
        0.75, "Smoothing", "The power on context counts; below 1, rare contexts lose weight.",
        symbol="α", paper="cds", high=1, slider=(0, 1, 0.05), group="smoothing",
        stage="fit")
    eig: float = _setting(
        0.5, "Eigenvalue weight", "The power on the singular values: 1 is textbook SVD, 0 "
        "weighs all dimensions alike.",
        symbol="p", paper="eig", high=1, slider=(0, 1, 0.05), group="spectrum", stage="finish")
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
        symbol="w+c", paper="w+c", group="dense", stage="finish")
    normalize: str = _setting(
        "row", "Normalisation", "Scale to unit length each word (row), each dimension (column), "
        "both or neither.",
        paper="nrm", choices=("row", "none", "column", "both"), stage="finish")
    dim: int = _setting(
        100, "Dimensions", "How many numbers make up a word's vector.",
        symbol="d", paper="d", low=1, high=100_000, group="dense", stage="fit")
    epochs: int | None = _per_method(
        None, "Epochs", "How many passes training makes over the data.",
        kind=int, low=1, high=100_000, group="descent", stage="fit")
    learning_rate: float | None = _per_method(
        None, "Learning rate", "The size of the first gradient steps.",
        kind=float, above_low=True, group="descent", stage="fit")
    x_max: float = _setting(
        10.0, "Full-weight count", "Pairs seen at least this often get full weight in GloVe's "
        "loss.",
        symbol="x_max", above_low=True, group="log counts", stage="fit")
    unseen: int = _setting(
        0, "Unseen pairs", "Pairs drawn at random for each seen one, and kept apart if they never "
        "met: negative samples for GloVe. 0 is plain GloVe.",
        high=100, slider=(0, 10, 1), group="log counts", stage="fit")
    seed: int = _setting(
        0, "Seed", "Fixes every random choice, so that a run can be repeated.",
        stage="pairs")
    hogwild: bool = _setting(
        False, "Lock-free threads", "Let threads update the same vectors at once: faster, but "
        "not repeatable.",
        group="negatives", stage="fit")
    # fmt: on

    def __post_init__(self) -> None:
        for name, spec in SPECS.items():
            if (value := getattr(self, name)) is not spec.default or spec.method_defaults:
                object.__setattr__(self, name, spec.checked(value))
        if "negatives" in METHODS[self.method].reads and self.value("shift") % 1:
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


def with_method(settings: Settings, method: str) -> Settings:
    """`settings` for another method. The shift is rounded if it becomes a number of negatives."""
    shift = settings.shift
    if shift is not None and "negatives" in METHODS[method].reads:
        shift = float(round(shift))
    # Not `replace`, which would check every value again, several times for each cache key.
    other = object.__new__(Settings)
    vars(other).update(vars(settings), method=SPECS["method"].checked(method), shift=shift)
    return other


def why_ignored(settings: Settings, name: str) -> str | None:
    """Why the setting called `name` changes nothing here, or `None` if it has an effect."""
    if settings.method not in SPECS[name].methods:
        *others, last = (METHOD_NAMES[method] for method in SPECS[name].methods)
        users = f"{', '.join(others)} and {last} use" if others else f"{last} uses"
        return f"{METHOD_NAMES[settings.method]} ignores this; only {users} it."
    if name == "alpha" and settings.method in SPECS["unseen"].methods and not settings.unseen:
        return "GloVe uses this only to draw unseen pairs, and here it draws none."
    if name == "subsample_mode" and settings.subsample == 0:
        return "Subsampling is off, so its mode changes nothing."
    if name == "weighting" and settings.window == 1:
        return "In a window of 1 every context is equally near, so weighting changes nothing."
    if name == "eig" and settings.normalize in ("column", "both"):
        return "Normalising columns undoes the eigenvalue weight."
    is_text_random = settings.subsample or settings.corpus_share < 1
    if name == "seed" and not (is_text_random or "descent" in METHODS[settings.method].reads):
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
