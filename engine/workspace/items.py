"""A saved item, and the record in its folder that describes it."""

import json
import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from engine.errors import Error
from engine.formats import run_file
from engine.text.options import ReadingOptions
from engine.workspace.disk import read_document

VERSION = 2
"""Version 2 added phrases. A record without them is still written as version 1."""
RECORD = "item.json"
FILES = "files"

Kind = Literal["corpus", "test_set", "run"]

MALFORMED = (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError)
"""What reading a record can raise when it is not what we wrote."""

_ID = re.compile(r"[0-9a-f]{32}")


@dataclass(frozen=True, kw_only=True)
class Item:
    id: str
    kind: Kind
    name: str
    created: datetime
    size: int
    paths: tuple[Path, ...]
    digest: str
    """Equal for items of one kind with the same content."""
    reading: ReadingOptions | None = None
    """For a corpus."""
    cache_owners: tuple[str, ...] = ()
    """For a corpus: the fingerprints under which results from it were cached."""
    run: run_file.Manifest | None = None
    """For a run."""

    @property
    def path(self) -> Path:
        """The item's file; for a corpus of several, the folder that holds just them."""
        return self.paths[0] if len(self.paths) == 1 else self.paths[0].parent


class Added(NamedTuple):
    item: Item
    is_new: bool
    """If not, the same content was there already, and `item` is the one that holds it."""


@dataclass(frozen=True, kw_only=True)
class Problem:
    """Saved work that cannot be opened. It stays on disk until it is deleted by its `id`."""

    id: str | None
    """`None` for the history."""
    message: str


def is_id(text: object) -> bool:
    """Only such text ever becomes part of a path."""
    return isinstance(text, str) and _ID.fullmatch(text) is not None


def read_item(folder: Path) -> Item:
    try:
        record = read_document(folder / RECORD, VERSION, subject(folder))
        if record["kind"] not in get_args(Kind):
            raise run_file.from_newer_release(subject(folder), "it is a new kind of item")
        sizes = record["files"]
        paths = tuple(folder / FILES / name for name in sizes)
        if not paths or not isinstance(record["name"], str):
            raise ValueError("the record is incomplete")
        if any(path.stat().st_size != sizes[path.name] for path in paths):
            raise ValueError("a file has changed")
        return Item(
            id=folder.name,
            kind=record["kind"],
            name=record["name"],
            created=datetime.fromisoformat(record["created"]).astimezone(),
            size=sum(sizes.values()),
            paths=paths,
            digest=record["digest"],
            reading=run_file.record_from(ReadingOptions, record.get("reading"), subject(folder)),
            cache_owners=tuple(record.get("cache_owners", ())),
            run=_read_manifest(folder, paths[0]) if record["kind"] == "run" else None,
        )
    except MALFORMED as error:
        raise Error(f"{subject(folder)} is damaged. Delete it, and add it again.") from error


def subject(folder: Path) -> str:
    """What to call an item in a message, even a damaged one."""
    name = salvaged(folder, "name")
    return f"“{name}”" if isinstance(name, str) else "A saved item"


def salvaged(folder: Path, field: str) -> object:
    """One field of a record that may be damaged or newer; `None` if it cannot be had."""
    try:
        return json.loads((folder / RECORD).read_bytes())[field]
    except MALFORMED:
        return None


def _read_manifest(folder: Path, path: Path) -> run_file.Manifest:
    try:
        return run_file.read_manifest(path)
    except Error as error:
        raise Error(f"{subject(folder)} cannot be opened. {error}") from error
