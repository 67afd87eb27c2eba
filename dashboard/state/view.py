"""What a tab is looking at. All pages work on the same panels, and the link holds all of this."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from dashboard.state.addresses import base_of
from engine.experiments.questions import OPENING_QUESTION, QUESTIONS
from engine.settings import Settings

LETTERS = "ABCD"
DEFAULT_CORPUS = "wordnet"
UPLOAD = "upload."
RUN = "run."
MAP_MODES = {"around": "Neighbours", "groups": "Groups", "list": "My list", "all": "All words"}
MAP_SIZES = ("1000", "2000", "5000", "10000", "20000")
LONGEST_WORD = 100


@dataclass(frozen=True)
class Panel:
    source: str = DEFAULT_CORPUS
    """A sample's name, or `UPLOAD` or `RUN` followed by the id of an item in the workspace; then
    any phrases and slice, as `Address` spells them."""
    settings: Settings = field(default_factory=Settings)
    awaits_suggestions: bool = False
    """Whether the corpus's suggested settings are still to be applied, once it has been read."""
    chosen: frozenset[str] | None = field(default=None, compare=False)
    """The settings that the user chose, and that go with the panel to another corpus. `None` for
    settings that came ready-made, as from a link or a sweep, until their corpus has been read."""

    @property
    def own_values(self) -> dict[str, Any]:
        """The chosen settings. Without a record, all that are not at their defaults."""
        names = not_default(self.settings) if self.chosen is None else self.chosen
        return {name: getattr(self.settings, name) for name in names}

    def choosing(self, **values: Any) -> "Panel":
        settings = dataclasses.replace(self.settings, **values)
        chosen = frozenset({*self.own_values, *values})
        return dataclasses.replace(self, settings=settings, chosen=chosen)

    def moved_to(self, source: str) -> "Panel":
        """On `source`, with the user's own settings and, once it is read, its suggestions."""
        if Panel(source).is_read_only:
            return Panel(source)
        return panel_with(source, self.own_values)

    def suited_to(self, advice: Mapping[str, Any]) -> "Panel":
        """Once its corpus has been read, and has given this `advice`."""
        own = self.own_values
        if self.awaits_suggestions:
            return Panel(self.source, Settings(**{**advice, **own}), chosen=frozenset(own))
        if self.chosen is None:
            chosen = frozenset(name for name in own if own[name] != advice.get(name))
            return dataclasses.replace(self, chosen=chosen)
        return self

    @property
    def is_read_only(self) -> bool:
        """Saved or imported vectors, which cannot be trained."""
        return self.source.startswith(RUN)

    @property
    def item_id(self) -> str | None:
        base = base_of(self.source)
        return base.partition(".")[2] if base.startswith((UPLOAD, RUN)) else None


def not_default(settings: Settings) -> list[str]:
    defaults = vars(Settings())
    return [name for name, value in vars(settings).items() if value != defaults[name]]


def panel_with(source: str, chosen: Mapping[str, Any]) -> Panel:
    """The `chosen` settings, and for the rest what the corpus suggests."""
    return Panel(source, Settings(**chosen), awaits_suggestions=True, chosen=frozenset(chosen))


def question_panels(name: str, source: str) -> tuple[Panel, ...]:
    return tuple(panel_with(source, chosen) for chosen in QUESTIONS[name].panels)


@dataclass(frozen=True)
class View:
    panels: tuple[Panel, ...] = question_panels(OPENING_QUESTION, DEFAULT_CORPUS)
    projection: str = "pca"
    map_mode: str = "groups"
    map_size: str = "5000"
    """The most words on the map of all words."""
    coloring: str = "cluster"
    play: str = ""
    """The letters of the panels that show their training, in lower case."""
    word: str = ""
    """The word that is being looked at, on the map and on the Words page."""
    word_list: str = ""
    score: str = ""
    """The one on the sliders' curves."""
    present: str = ""
    """While presenting, the controls that stay on show."""
    choices: Mapping[str, str] = field(default_factory=dict)
    """Whatever else a page wants a link to restore, such as the lesson that is open."""

    @property
    def corpus(self) -> str:
        """The corpus of the first panel that has one: what sweeps and questions work on."""
        return next((p.source for p in self.panels if not p.is_read_only), DEFAULT_CORPUS)

    def asking(self, question: str) -> "View":
        """With that question's panels. The word and the score are measured on them later."""
        return dataclasses.replace(
            self,
            panels=question_panels(question, self.corpus),
            projection="rings",
            map_mode="all" if self.map_mode == "all" else "around",
            play="",
            word="",
            score="",
        )

    def with_panel(self, index: int, panel: Panel) -> "View":
        """With `panel` in place of the one at `index`, or after the last."""
        panels = (*self.panels[:index], panel, *self.panels[index + 1 :])
        return dataclasses.replace(self, panels=panels)
