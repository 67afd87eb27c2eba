"""Changes to the panels that several pages offer. Each suits a widget's callback."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from dashboard.state.choices import WordsChoice, forget
from dashboard.state.panels import corpus_of, with_suggestions, without_suggestions
from dashboard.state.view import LETTERS, Panel, preset_panels
from dashboard.state.visit import visit
from engine.experiments.presets import PRESETS
from engine.settings import Settings, in_effect, with_method


def set_setting(index: int, name: str, value: Any) -> None:
    panel = visit().view.panels[index]
    if name == "method":
        settings = with_method(panel.settings, value)
    else:
        settings = dataclasses.replace(panel.settings, **{name: value})
    put_panel(index, dataclasses.replace(panel, settings=settings))


def put_panel(index: int, panel: Panel) -> None:
    visit().show(visit().view.with_panel(index, panel))


def remove_panel(index: int) -> None:
    panels = visit().view.panels
    visit().change(panels=(*panels[:index], *panels[index + 1 :]) or panels)


def open_beside(panel: Panel) -> None:
    """Show `panel` on Compare: as a new panel, or in place of the last if all four are in use."""
    view = visit().view
    if panel not in view.panels:
        view = view.with_panel(min(len(view.panels), len(LETTERS) - 1), panel)
    visit().show(view, "compare")


def open_on_compare(source: str, settings: Sequence[Settings]) -> None:
    """Replace the panels, and go to Compare."""
    panels = tuple(Panel(source, each) for each in settings[: len(LETTERS)])
    visit().show(dataclasses.replace(visit().view, panels=panels), "compare")


def look_up(word: str) -> None:
    """Open the Words page on the neighbours of `word`, whatever it showed before."""
    forget(WordsChoice.PART, WordsChoice.OTHER, WordsChoice.CONTEXT)
    visit().show(dataclasses.replace(visit().view, word=word), "words")


def apply_preset(name: str) -> None:
    visit().change(panels=preset_panels(name, visit().view.corpus))


def current_preset() -> str | None:
    """The preset that the panels amount to, if any."""
    panels, corpus = visit().view.panels, corpus_of(0)
    if len({panel.source for panel in panels}) > 1 or panels[0].is_read_only:
        return None

    def effect(settings: Settings) -> dict[str, Any]:
        return in_effect(with_suggestions(settings, corpus) if corpus else settings)

    shown = [effect(p.settings) if p.awaits_suggestions else in_effect(p.settings) for p in panels]
    for name, preset in PRESETS.items():
        if len(preset.panels) == len(shown) and list(map(effect, preset.settings({}))) == shown:
            return name
    return None


def use_source(index: int, source: str) -> None:
    put_panel(index, _moved(index, source))


def use_corpus(source: str) -> None:
    """Train every panel on `source`, with the settings that it suggests."""
    panels = visit().view.panels
    if preset := current_preset():
        visit().change(panels=preset_panels(preset, source))
    else:
        keep_vectors = not all(panel.is_read_only for panel in panels)
        moved = (
            panel if panel.is_read_only and keep_vectors else _moved(index, source)
            for index, panel in enumerate(panels)
        )
        visit().change(panels=tuple(moved))


def _moved(index: int, source: str) -> Panel:
    settings = visit().view.panels[index].settings
    if Panel(source).is_read_only:
        return Panel(source)
    if corpus := corpus_of(index):
        settings = without_suggestions(settings, corpus)
    return Panel(source, settings, awaits_suggestions=True)
