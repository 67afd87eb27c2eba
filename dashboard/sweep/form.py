"""What to vary. The choices live in the view, so a link restores them."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from dashboard.state.panels import with_suggestions
from dashboard.state.view import LETTERS
from dashboard.state.visit import visit
from dashboard.ui.text import small
from dashboard.ui.widgets import bound, select
from engine.analysis.comparison import describe
from engine.analysis.map_words import split_words
from engine.errors import Error
from engine.settings import METHOD_NAMES, SPECS, Settings, changed
from engine.text.corpus import Corpus

_MOST_CONFIGURATIONS = 500
_SEEDS = ("1", "2", "3", "5", "10")
_VARIABLE = {n: spec.title for n, spec in SPECS.items() if n not in ("method", "seed", "hogwild")}
_USUAL_VALUES = {
    "window": "1, 2, 5, 10",
    "shift": "1, 2, 5, 15",
    "alpha": "0.25, 0.5, 0.75, 1",
    "eig": "0, 0.25, 0.5, 0.75, 1",
    "subsample": "0, 1e-3, 1e-4, 1e-5",
    "min_count": "2, 5, 10, 20",
    "max_vocab": "5000, 10000, 20000",
    "corpus_share": "0.125, 0.25, 0.5, 1",
    "dim": "25, 50, 100, 200",
    "epochs": "1, 2, 5, 10",
    "learning_rate": "0.025, 0.05, 0.1",
    "x_max": "1, 10, 100",
}


@dataclass(frozen=True)
class Request:
    base: Settings
    axes: tuple[str, ...]
    """The one or two settings that the picture is about."""
    values: tuple[tuple[str, tuple[Any, ...]], ...]
    """Everything that varies, with the method and the seed."""


def show(corpus: Corpus) -> Request:
    """Draw every control, and only then raise an error about what was typed into one."""
    first = visit().chosen("vary", _VARIABLE, "window")
    select("Vary", "vary", _VARIABLE, first, partial(_vary, "vary"), help=SPECS[first].help)
    typed = {first: _values_input("vary", first)}
    others = {"": "Nothing: draw curves"} | {n: t for n, t in _VARIABLE.items() if n != first}
    second = visit().chosen("and", others, "")
    select("And, for a heat map", "and", others, second, partial(_vary, "and"))
    if second:
        typed[second] = _values_input("and", second)
    methods = _methods_input(first)
    seeds = visit().chosen("seeds", _SEEDS, "1")
    select(
        "Seeds",
        "seeds",
        {count: count for count in _SEEDS},
        seeds,
        partial(visit().choose, "seeds"),
        help="With several, each point is their mean and its interval includes their spread.",
    )
    base = _base_input(corpus)

    values = {
        n: tuple(dict.fromkeys(map(SPECS[n].parse, split_words(t)))) for n, t in typed.items()
    }
    values |= {"method": methods, "seed": tuple(range(base.seed, base.seed + int(seeds)))}
    size = 1
    for name, listed in values.items():
        if not listed:
            raise Error(f"Choose at least one value for {SPECS[name].label.lower()}.")
        size *= len(listed)
    if size > _MOST_CONFIGURATIONS:
        raise Error(
            f"That makes {size:,} models, and this page draws up to {_MOST_CONFIGURATIONS}. Give "
            "fewer values, or use embedlab sweep."
        )
    return Request(base, tuple(typed), tuple(values.items()))


def _vary(axis: str, name: str) -> None:
    """Another setting starts from its own usual values, and the first axis from its methods."""
    stale = (f"{axis}.values", "methods" if axis == "vary" else "")
    kept = {key: value for key, value in visit().view.choices.items() if key not in stale}
    visit().change(choices=kept | {axis: name})


def _values_input(axis: str, name: str) -> str:
    spec, key = SPECS[name], f"{axis}.values"
    usual = _USUAL_VALUES.get(name) or ", ".join(spec.choices or ("no", "yes"))
    text = visit().view.choices.get(key, usual)
    binding = bound(f"{axis}-values", text, partial(visit().choose, key))
    st.text_input(f"Values of {spec.title[0].lower()}{spec.title[1:]}", text, **binding)
    return text


def _methods_input(varied: str) -> tuple[str, ...]:
    typed = visit().view.choices.get("methods")
    listed = SPECS[varied].methods[:2] if typed is None else typed.split("-")
    methods = [method for method in METHOD_NAMES if method in listed]
    st.pills(
        "Methods",
        list(METHOD_NAMES),
        selection_mode="multi",
        default=methods,
        format_func=METHOD_NAMES.__getitem__,
        wrap=True,
        **bound("methods", methods, lambda chosen: visit().choose("methods", "-".join(chosen))),
    )
    return tuple(methods)


def _base_input(corpus: Corpus) -> Settings:
    bases = {"": with_suggestions(Settings(), corpus)}
    for letter, panel in zip(LETTERS, visit().view.panels, strict=False):
        if not panel.is_read_only:
            settings = panel.settings
            bases[letter] = (
                with_suggestions(settings, corpus) if panel.awaits_suggestions else settings
            )
    titles = {key: f"As in panel {key}" if key else "The corpus's defaults" for key in bases}
    chosen = visit().chosen("base", bases, "")
    select("Other settings", "base", titles, chosen, partial(visit().choose, "base"))
    if changed(bases[chosen]):
        small(describe(bases[chosen]).partition(", ")[2])
    return bases[chosen]
