"""The runs that this visitor has seen. They are kept in the workspace, so a refresh loses none."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

from dashboard.server.lab import lab
from dashboard.state.addresses import base_of
from dashboard.state.links import decode_panel, encode_panel
from dashboard.state.view import Panel
from dashboard.state.visit import visit
from engine.errors import Error

_MOST_ENTRIES = 100


@dataclass(frozen=True)
class Entry:
    panel: Panel
    time: datetime
    scores: dict[str, float]


@dataclass
class _Seen:
    stored: list[Any] = field(default_factory=list)
    """What the workspace held when it was last read."""
    entries: list[Entry] = field(default_factory=list)


def entries() -> list[Entry]:
    """Newest first, with whatever other tabs have added or removed."""
    seen, stored = visit().kept(_Seen), visit().workspace.read_history()
    if stored != seen.stored:
        seen.stored, seen.entries = stored, _decoded(stored)
    return seen.entries


def record(panel: Panel, scores: dict[str, float]) -> None:
    known = entries()
    if not any(entry.panel == panel and entry.scores == scores for entry in known):
        others = [entry for entry in known if entry.panel != panel]
        _write([Entry(panel, datetime.now(UTC), scores), *others])


def clear(source: str | None = None) -> None:
    """Forget every run, or those on `source` and its slices."""
    _write([entry for entry in entries() if source not in (None, base_of(entry.panel.source))])


def retitle(titles: Mapping[str, str | None]) -> None:
    """Give scores new titles. Those that get `None` are forgotten."""

    def retitled(scores: dict[str, float]) -> dict[str, float]:
        return {new: value for old, value in scores.items() if (new := titles.get(old, old))}

    _write([replace(entry, scores=retitled(entry.scores)) for entry in entries()])


def _decoded(oldest_first: list[Any]) -> list[Entry]:
    found = []
    for stored in reversed(oldest_first):
        with suppress(KeyError, TypeError, ValueError, AttributeError):
            panel, _ = decode_panel(stored["panel"])
            found.append(
                Entry(panel, datetime.fromisoformat(stored["time"]), dict(stored["scores"]))
            )
    return found


def _write(newest_first: list[Entry]) -> None:
    if newest_first == entries():
        return
    seen = visit().kept(_Seen)
    seen.entries = newest_first[:_MOST_ENTRIES]
    stored = [
        {"panel": encode_panel(entry.panel), "time": entry.time.isoformat(), "scores": entry.scores}
        for entry in reversed(seen.entries)
    ]
    # On a full disk it still lasts as long as the tab.
    with lab().turns.standing_aside(), suppress(Error):
        visit().workspace.write_history(stored)
        seen.stored = stored
