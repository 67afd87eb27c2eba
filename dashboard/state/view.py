"""What a tab is looking at. All pages work on the same panels, and the link holds all of this."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.experiments.presets import OPENING_PRESET, PRESETS
from engine.settings import Settings

LETTERS = "ABCD"
DEFAULT_CORPUS = "wordnet"
UPLOAD = "upload."
RUN = "run."
MAP_MODES = {"groups": "Groups", "around": "Around a word", "list": "My list"}


@dataclass(frozen=True)
class Panel:
    source: str = DEFAULT_CORPUS
    """A sample's name, or `UPLOAD` or `RUN` followed by the id of an item in the workspace."""
    settings: Settings = field(default_factory=Settings)
    awaits_suggestions: bool = False
    """Whether the corpus's suggested settings are still to be applied, once it has been read."""

    @property
    def is_read_only(self) -> bool:
        """Saved or imported vectors, which cannot be trained."""
        return self.source.startswith(RUN)

    @property
    def item_id(self) -> str | None:
        return self.source.partition(".")[2] if self.source.startswith((UPLOAD, RUN)) else None


def preset_panels(name: str, source: str) -> tuple[Panel, ...]:
    return tuple(Panel(source, settings, True) for settings in PRESETS[name].settings({}))


@dataclass(frozen=True)
class View:
    panels: tuple[Panel, ...] = preset_panels(OPENING_PRESET, DEFAULT_CORPUS)
    projection: str = "pca"
    map_mode: str = "groups"
    word: str = ""
    """The word that is being looked at, on the map and on the Words page."""
    word_list: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)
    """Whatever else a page wants a link to restore, such as the lesson that is open."""

    @property
    def corpus(self) -> str:
        """The corpus of the first panel that has one: what sweeps and presets work on."""
        return next((p.source for p in self.panels if not p.is_read_only), DEFAULT_CORPUS)

    def with_panel(self, index: int, panel: Panel) -> "View":
        """With `panel` in place of the one at `index`, or after the last."""
        panels = (*self.panels[:index], panel, *self.panels[index + 1 :])
        return dataclasses.replace(self, panels=panels)
