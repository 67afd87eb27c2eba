"""Renaming and deleting a saved item, with what follows for the panels and the history."""

import dataclasses
from contextlib import suppress

from dashboard.server.lab import lab
from dashboard.state import history
from dashboard.state.addresses import base_of
from dashboard.state.choices import ChangeChoice, DataChoice, forget
from dashboard.state.slots import drop_slots
from dashboard.state.sources import sample_behind, title_of
from dashboard.state.view import DEFAULT_CORPUS, LETTERS, RUN, UPLOAD, Panel
from dashboard.state.visit import visit
from engine.errors import Error
from engine.model import RULES
from engine.settings import Settings, changed
from engine.workspace import Item


def rename_item(item: Item, name: str) -> None:
    renamed = visit().workspace.rename(item.id, name)
    history.retitle(dict(zip(_score_titles(item), _score_titles(renamed), strict=True)))


def delete_item(item_id: str) -> None:
    """Delete an item, even a damaged one, and everything that was computed from it."""
    current, item = visit(), None
    with suppress(Error):
        item = current.workspace.get(item_id)
    # First stop its jobs, or one could write to the cache after the cache was cleared.
    lab().forget(item_id)
    for owner in current.workspace.delete(item_id):
        lab().cache.clear(owner)
    for prefix in (UPLOAD, RUN):
        history.clear(prefix + item_id)
    if item:
        history.retitle(dict.fromkeys(_score_titles(item)))
    drop_slots(lambda slot: item_id in slot.owners)
    if base_of(DataChoice.TEXT.text()) == UPLOAD + item_id:
        DataChoice.TEXT.keep(None)
    if base_of(ChangeChoice.TEXT.text()) == UPLOAD + item_id:
        forget(*ChangeChoice)
    _move_panels_off(item_id, item)


def _score_titles(item: Item) -> list[str]:
    """What a test set's scores may be called, whichever kind it is."""
    endings = ("", *(f" {rule}" for rule in RULES.values())) if item.kind == "test_set" else ()
    return [item.name + ending for ending in endings]


def _move_panels_off(item_id: str, item: Item | None) -> None:
    panels = list(visit().view.panels)
    others = (p.source for p in panels if p.item_id != item_id and not p.is_read_only)
    corpus = next(others, DEFAULT_CORPUS)
    if not (affected := [i for i, panel in enumerate(panels) if panel.item_id == item_id]):
        return
    was_saved, run = panels[affected[0]].is_read_only, item.run if item else None
    for index in affected:
        if run and run.settings and run.origin:
            settings = Settings(method=run.settings.method, **changed(run.settings))
            panels[index] = Panel(sample_behind(run.origin, run.reading) or corpus, settings)
        else:
            panels[index] = panels[index].moved_to(corpus)
    kept = "with the same method and the settings that you chose"
    if was_saved:
        kept = "with the run's settings" if run and run.settings else "with the default settings"
    letters = ", ".join(LETTERS[index] for index in affected)
    subject = f"Panels {letters} now train" if affected[1:] else f"Panel {letters} now trains"
    visit().show(dataclasses.replace(visit().view, panels=tuple(panels)))
    visit().messages.append(
        f"{f'“{item.name}”' if item else 'The item'} is deleted. "
        f"{subject} on {title_of(panels[affected[0]].source)}, {kept}."
    )
