"""A track is one slider's stops, with the other settings held still."""

import dataclasses
from functools import cache

import numpy as np

from engine.settings import SPECS, Settings, why_ignored

_IN_PLACE_OF = {"unseen": "shift"}
"""Sliders that do for some methods what another does for the rest, and share its place."""
_PLACES = {name: list(SPECS).index(_IN_PLACE_OF.get(name, name)) for name in SPECS}

SLIDERS = tuple(sorted((name for name in SPECS if SPECS[name].slider), key=_PLACES.__getitem__))

_COARSE = 5


def on_panel(settings: Settings) -> list[str]:
    """The sliders that a panel shows, one for each place."""
    left_out = [
        usual if settings.method in SPECS[name].methods else name
        for name, usual in _IN_PLACE_OF.items()
    ]
    return [name for name in SLIDERS if name not in left_out]


def movable(settings: Settings) -> list[str]:
    """The sliders that have an effect."""
    return [name for name in SLIDERS if not why_ignored(settings, name)]


def stops(settings: Settings, name: str) -> list[float]:
    """In rising order. A link may bring a value from beyond the usual ones, or between them."""
    return sorted({*_usual(name), float(settings.value(name))})


@cache
def coarse_stops(name: str) -> tuple[float, ...]:
    """Few, but enough for the shape of a curve. The ends come first, as they differ most."""
    usual = _usual(name)
    # From 1 to 2 is a larger step than from 14 to 15.
    spacing = np.geomspace if usual[0] > 0 else np.linspace
    low, *middle, high = (
        min(usual, key=lambda stop: abs(stop - ideal))
        for ideal in spacing(usual[0], usual[-1], _COARSE)
    )
    return low, high, *middle


def fine_stops(name: str, near: float) -> list[float]:
    """The rest of the usual ones, the nearest first."""
    return sorted(set(_usual(name)) - set(coarse_stops(name)), key=lambda stop: abs(stop - near))


def at_stop(settings: Settings, name: str, value: float) -> Settings:
    return dataclasses.replace(settings, **{name: value})  # type: ignore[arg-type]


def reseeded(settings: Settings) -> Settings:
    """What a change must be held against: the same settings, with other luck."""
    return dataclasses.replace(settings, seed=settings.seed + 1)


@cache
def _usual(name: str) -> tuple[float, ...]:
    slider = SPECS[name].slider
    assert slider
    low, high, step = slider
    steps = round((high - low) / step)
    return tuple(round(float(low + n * step), 10) for n in range(steps + 1))
