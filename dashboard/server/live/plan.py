"""The order in which a scene's stops are filled: the slider in use first, coarse before fine."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from dashboard.server.jobs import LONG_SECONDS
from dashboard.server.live.scene import Scene, Spot, Subject
from engine.evaluation.test_sets import TWINS
from engine.experiments.tracks import coarse_stops, fine_stops, movable, stops

_SECONDS_FOR_A_WHIM = 3
"""The most that a fine stop may cost on a slider that nobody has touched."""


class Focus(NamedTuple):
    """The slider under the pointer or the keyboard."""

    panel: int
    slider: str
    thumb: float | None = None
    """Where its thumb is being held."""


class Stop(NamedTuple):
    subject: Subject
    spot: Spot
    in_use: bool = False
    """Whether it is on the slider in use, and so needs its comparison with the other panels."""
    is_held: bool = False
    """Whether the thumb is on it."""
    is_reseeded: bool = False
    """Whether it is the panel's own model under another seed."""
    with_twins: bool = False
    """Whether it is the second visit to the stop, which adds that score."""
    most_seconds: float = LONG_SECONDS


def read_focus(text: str) -> Focus | None:
    """From what a browser sent, which may be anything."""
    with suppress(ValueError, RecursionError):
        match json.loads(text):
            case [int(panel), str(slider), None | int() | float() as thumb] if panel >= 0:
                return Focus(panel, slider, thumb)
    return None


def plan(scene: Scene, focus: Focus | None) -> list[Stop]:
    """What comes before the `untouched` sliders."""
    seeds = [Stop(each, each.spot, is_reseeded=True) for each in _ready(scene)]
    before = [Stop(scene.before, scene.before.spot)] if scene.before else []
    guess = Focus(len(scene.panels) - 1, scene.slider) if scene.slider else None
    held, coarse, fine = _in_use(scene, focus or guess)
    first = [*held, *coarse, *seeds] if focus else [*seeds, *coarse]
    return [*before, *(visit for stop in (*first, *fine) for visit in _visits(stop))]


def untouched(scene: Scene) -> list[Stop]:
    """Every track of every panel."""
    return [visit for stop in _others(_ready(scene)) for visit in _visits(stop)]


def _ready(scene: Scene) -> list[Subject]:
    return [each for each in scene.panels if each.corpus and each.portrait]


def _visits(stop: Stop) -> list[Stop]:
    """Twins take a second training, which the stop's map must not wait for. Its comparison must."""
    portrait = stop.subject.portrait
    if stop.is_reseeded or not (portrait and TWINS.name in portrait.scores):
        return [stop]
    return [stop._replace(in_use=False), stop._replace(with_twins=True)]


def _in_use(scene: Scene, focus: Focus | None) -> tuple[list[Stop], list[Stop], list[Stop]]:
    """The stop under the thumb, the coarse ones and the fine ones."""
    if focus is None or focus.panel >= len(scene.panels):
        return [], [], []
    subject, slider = scene.panels[focus.panel], focus.slider
    if not (subject.corpus and subject.portrait and slider in movable(subject.settings)):
        return [], [], []
    held = [focus.thumb] if focus.thumb in stops(subject.settings, slider) else []
    fine = fine_stops(slider, subject.spot.value(slider))

    def along(values: Sequence) -> list[Stop]:
        return [Stop(subject, subject.spot.moved(slider, value), True) for value in values]

    return (
        [stop._replace(is_held=True) for stop in along(held)],
        along(coarse_stops(slider)),
        along(fine),
    )


def _others(panels: list[Subject]) -> Iterator[Stop]:
    tracks = [(each, name) for each in reversed(panels) for name in movable(each.settings)]
    for subject, name in tracks:
        yield from (Stop(subject, subject.spot.moved(name, stop)) for stop in coarse_stops(name))
    for subject, name in tracks:
        for stop in fine_stops(name, subject.spot.value(name)):
            yield Stop(subject, subject.spot.moved(name, stop), most_seconds=_SECONDS_FOR_A_WHIM)
