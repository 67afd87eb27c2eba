"""What a tab's Compare page shows, in the form that the feed of its tracks reads."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dashboard.server.live.album import Album
from engine.analysis.atlas import Atlas
from engine.analysis.contrast import Portrait
from engine.analysis.glimpse import Framing
from engine.evaluation.test_sets import TestSet
from engine.experiments.tracks import SLIDERS
from engine.model import Model
from engine.settings import Settings
from engine.text.corpus import Corpus


class Spot(NamedTuple):
    """Names a model, on the server and in the browser, whichever panel or track leads to it."""

    base: str
    """A fingerprint of all but the sliders: the source, the other settings and the test sets."""
    values: tuple[float, ...]
    """In the order of `SLIDERS`."""

    def value(self, slider: str) -> float:
        return self.values[SLIDERS.index(slider)]

    def moved(self, slider: str, value: float) -> "Spot":
        place = SLIDERS.index(slider)
        return Spot(self.base, (*self.values[:place], value, *self.values[place + 1 :]))


@dataclass(frozen=True, eq=False)
class Subject:
    """One panel, with its sliders at rest."""

    label: str
    spot: Spot
    settings: Settings
    corpus: Corpus | None
    """`None` where there is nothing to train: for saved vectors, and while it is being read."""
    test_sets: tuple[TestSet, ...]
    owners: tuple[str, ...]
    still_exists: Callable[[], bool]
    portrait: Portrait | None
    """`None` until the panel's own model is trained and scored."""


def before_and_after(before: Subject, after: Subject) -> tuple[Subject, Subject]:
    """Two models of a lone panel, which its letter would not tell apart."""
    return replace(before, label="the model before"), replace(after, label="this one")


@dataclass(frozen=True, eq=False)
class Scene:
    panels: tuple[Subject, ...]
    before: Subject | None
    """What a lone panel showed last, and is compared with."""
    framing: Framing
    reference: Mapping[str, np.ndarray]
    """The map that all others are turned to match."""
    edition: int
    """Rises with each change of `framing` or `reference`, which outdates every glimpse."""
    score: str
    slider: str | None
    """The one that the page is about, whose track is filled first until another is touched."""
    models: tuple[Model | None, ...]
    """Each panel's own, if it is up to date."""
    coloring: str
    playing: tuple[int, ...]
    """The panels that show their training."""

    @cached_property
    def direction(self) -> tuple[tuple[str, bytes], ...]:
        """`reference` for a key."""
        return tuple((word, point.tobytes()) for word, point in self.reference.items())

    @property
    def trained(self) -> list[tuple[Subject, Model]]:
        pairs = zip(self.panels, self.models, strict=True)
        return [(subject, model) for subject, model in pairs if model]


@dataclass(eq=False)
class Channel:
    """Carries a tab's latest scene from the page to its feed."""

    person: str
    tab: str
    token: str = field(default_factory=lambda: secrets.token_hex(16))
    scene: Scene | None = None
    album: Album = field(default_factory=Album)
    on_news: Callable[[], object] = lambda: None

    def with_atlas(self) -> tuple[Scene | None, Atlas | None]:
        """The latest scene and its map of all words, if any, at which the album is opened."""
        scene = self.scene
        if atlas := scene.framing.atlas if scene else None:
            self.album.open(atlas)
        return scene, atlas

    def publish(self, scene: Scene | None) -> None:
        self.scene = scene
        self.on_news()
