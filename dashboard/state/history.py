"""The runs that this visitor has seen. They are kept in the workspace, so a refresh loses none."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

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
    entries: list[Entry] = field(default_factory=lambda: _read())


def entries() -> list[Entry]:
    """Newest first."""
    return visit().kept(_Seen).entries


def record(panel: Panel, scores: dict[str, float]) -> None:
    if not any(entry.panel == panel and entry.scores == scores for entry in entries()):
        # Read again, since another tab may have added its own.
        others = [entry for entry in _read() or entries() if entry.panel != panel]
        _write([Entry(panel, datetime.now(UTC), scores), *others])


def clear(source: str | None = None) -> None:
    """Forget every run, or those on `source`."""
    _write([entry for entry in _read() if source not in (None, entry.panel.source)])


def _read() -> list[Entry]:
    found = []
    for stored in reversed(visit().workspace.read_history()):
        with suppress(KeyError, TypeError, ValueError, AttributeError):
            panel, _ = decode_panel(stored["panel"])
            found.append(
                Entry(panel, datetime.fromisoformat(stored["time"]), dict(stored["scores"]))
            )
    return found


def _write(newest_first: list[Entry]) -> None:
    kept = visit().kept(_Seen).entries = newest_first[:_MOST_ENTRIES]
    stored = [
        {"panel": encode_panel(entry.panel), "time": entry.time.isoformat(), "scores": entry.scores}
        for entry in reversed(kept)
    ]
    with suppress(Error):  # On a full disk it still lasts as long as the tab.
        visit().workspace.write_history(stored)
