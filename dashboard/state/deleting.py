"""Deleting an upload or a saved run, with everything that was computed from it."""

import dataclasses

from dashboard.server.lab import lab
from dashboard.state import history
from dashboard.state.slots import drop_slots
from dashboard.state.view import DEFAULT_CORPUS, RUN, UPLOAD, Panel
from dashboard.state.visit import visit


def delete_item(item_id: str) -> None:
    current = visit()
    # First stop its jobs, or one could write to the cache after the cache was cleared.
    lab().queue.forget(item_id)
    for owner in current.workspace.delete(item_id):
        lab().cache.clear(owner)
    for prefix in (UPLOAD, RUN):
        history.clear(prefix + item_id)
    drop_slots(lambda slot: item_id in slot.owners)
    panels = tuple(
        Panel(DEFAULT_CORPUS, awaits_suggestions=True) if panel.item_id == item_id else panel
        for panel in current.view.panels
    )
    current.show(dataclasses.replace(current.view, panels=panels))
