"""The owner's history: a bounded list of JSON entries, oldest first."""

import json
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from engine.errors import Error
from engine.workspace import disk
from engine.workspace.items import MALFORMED

VERSION = 2
"""In version 2 an entry may name a slice or phrases. Version 1 is read as it is."""
MAX_ENTRIES = 500
MAX_BYTES = 1_000_000

_FILE = "history.json"
_SUBJECT = "The history"


def read(folder: Path) -> list[Any]:
    try:
        entries = disk.read_document(folder / _FILE, VERSION, _SUBJECT)["entries"]
        if not isinstance(entries, list):
            raise TypeError("the entries are not a list")
    except FileNotFoundError:
        return []
    except MALFORMED as error:
        raise Error(f"{_SUBJECT} is damaged. It is set aside when a new one starts.") from error
    return entries


def write(folder: Path, entries: Sequence[Any]) -> None:
    """Keep as many of the last `entries` as the bounds allow."""
    kept = list(entries[-MAX_ENTRIES:])
    sizes = [len(json.dumps(entry)) for entry in kept]
    excess = sum(sizes) - MAX_BYTES
    while excess > 0:
        excess -= sizes.pop(0)
        del kept[0]
    with disk.changing(folder, _SUBJECT):
        try:
            read(folder)
        except Error:
            (folder / _FILE).rename(folder / f"history.unreadable-{secrets.token_hex(4)}.json")
        content = json.dumps({"version": VERSION, "entries": kept})
        disk.replace_file(folder / _FILE, content.encode() + b"\n")
