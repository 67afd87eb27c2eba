"""Changes to the panels that several pages offer. Each suits a widget's callback."""

import dataclasses
from collections.abc import Sequence
from typing import Any

from dashboard.state.choices import ChangeChoice, WordsChoice, choose, forget
from dashboard.state.panels import corpus_of
from dashboard.state.view import LETTERS, Panel, question_panels
from dashboard.state.visit import visit
from engine.experiments.questions import question_asked
from engine.settings import Settings, with_method
from engine.text.options import ReadingOptions
from engine.text.suggestions import suggested_values


def set_setting(index: int, name: str, value: Any) -> None:
    panel = visit().view.panels[index]
    changes = {name: value}
    if name == "method":  # Another method may need a setting rounded.
        suited = vars(with_method(panel.settings, value))
        changes |= {n: new for n, new in suited.items() if new != getattr(panel.settings, n)}
    put_panel(index, panel.choosing(**changes))


def put_panel(index: int, panel: Panel) -> None:
    visit().show(visit().view.with_panel(index, panel))


def remove_panel(index: int) -> None:
    panels = visit().view.panels
    kept = [place for place in range(len(panels)) if place != index] or [index]
    letters = LETTERS.lower()
    play = "".join(
        letters[new] for new, old in enumerate(kept) if letters[old] in visit().view.play
    )
    visit().change(panels=tuple(panels[place] for place in kept), play=play)


def open_beside(panel: Panel) -> None:
    """Show `panel` on Compare: as a new panel, or in place of the last if all four are in use."""
    view = visit().view
    is_new, is_full = panel not in view.panels, len(view.panels) == len(LETTERS)
    if is_new:
        view = view.with_panel(len(view.panels) - is_full, panel)
    visit().show(view, "compare")
    if is_new and is_full:
        visit().messages.append(
            f"Four panels are the most, so this took the place of panel {LETTERS[-1]}. "
            "The browser's Back undoes that."
        )


def open_on_compare(source: str, settings: Sequence[Settings], **fields: Any) -> None:
    """Replace the panels, and any other `fields` of the view, and go to Compare."""
    panels = tuple(Panel(source, each) for each in settings[: len(LETTERS)])
    fields.setdefault("play", "")
    visit().show(dataclasses.replace(visit().view, panels=panels, **fields), "compare")


def look_up(word: str) -> None:
    """Open the Words page on the neighbours of `word`, whatever it showed before."""
    forget(WordsChoice.PART, WordsChoice.OTHER, WordsChoice.CONTEXT)
    visit().show(dataclasses.replace(visit().view, word=word), "words")


def study_change_in(source: str) -> None:
    """Open the Change page on `source`, sliced as it suggests."""
    choose({**dict.fromkeys(ChangeChoice), ChangeChoice.TEXT: source})
    visit().destination = "change"


def ask(question: str) -> None:
    visit().show(visit().view.asking(question))


def current_question(exactly: bool = False) -> str | None:
    panels, corpus = visit().view.panels, corpus_of(0)
    if len({panel.source for panel in panels}) > 1 or panels[0].is_read_only:
        return None
    advice = suggested_values(corpus) if corpus else {}
    return question_asked([panel.suited_to(advice).settings for panel in panels], advice, exactly)


def use_source(index: int, source: str) -> None:
    put_panel(index, visit().view.panels[index].moved_to(source))


def use_corpus(source: str) -> None:
    """Train every panel on `source`, with the settings that it suggests."""
    panels = visit().view.panels
    if question := current_question(exactly=True):
        visit().change(panels=question_panels(question, source))
    else:
        keep_vectors = not all(panel.is_read_only for panel in panels)
        moved = (
            panel if panel.is_read_only and keep_vectors else panel.moved_to(source)
            for panel in panels
        )
        visit().change(panels=tuple(moved))


def set_reading(item_id: str, options: ReadingOptions) -> None:
    """Read an upload in another way. What it suggested to its panels before no longer holds."""
    visit().workspace.set_reading(item_id, options)
    panels = visit().view.panels
    visit().change(
        panels=tuple(p.moved_to(p.source) if p.item_id == item_id else p for p in panels)
    )
