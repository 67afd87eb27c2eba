"""How a workspace changes on disk: one writer at a time, each change whole or not at all."""

import json
import os
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from engine.errors import Error
from engine.formats.run_file import from_newer_release
from engine.runtime.atomic import PARTIAL_SUFFIX, move, replacing
from engine.runtime.writing import explaining_write_failures

_LOCK_SECONDS = 120


@contextmanager
def changing(folder: Path, subject: str) -> Iterator[None]:
    """Hold the folder's lock, which the system releases if the process dies. Readers need none."""
    with explaining_write_failures(subject):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            with FileLock(folder / "lock", timeout=_LOCK_SECONDS):
                _remove_partials(folder)
                yield
        except Timeout as error:
            raise Error(f"{subject} was not saved: another save is running. Try again.") from error


def sweep(folder: Path) -> None:
    """Remove what an interrupted writer left, unless a writer is at work now."""
    with suppress(OSError):
        if _partials(folder):
            with FileLock(folder / "lock", timeout=0):
                _remove_partials(folder)


def create_folder(target: Path, files: Mapping[str, bytes]) -> None:
    """Make `target` appear with all of `files` in it; their names may start with a subfolder."""
    staging = _partial_beside(target)
    try:
        for name, content in files.items():
            (staging / name).parent.mkdir(parents=True, exist_ok=True)
            with (staging / name).open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        move(staging, target)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def remove_folder(target: Path) -> None:
    """Rename first, so that an interruption cannot leave half an item in the list."""
    move(target, leftover := _partial_beside(target))
    shutil.rmtree(leftover, ignore_errors=True)  # What is held open goes with the next sweep.


def bytes_in(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += Path(parent, name).stat().st_size
    return total


def json_bytes(document: object) -> bytes:
    return json.dumps(document, indent=1).encode() + b"\n"


def replace_file(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def read_document(path: Path, newest_version: int, subject: str) -> dict[str, Any]:
    document = json.loads(path.read_bytes())
    if document["version"] > newest_version:
        raise from_newer_release(subject, f"format version {document['version']}")
    return document


def _partial_beside(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(8)}{PARTIAL_SUFFIX}")


def _partials(folder: Path) -> list[Path]:
    # No deeper than this, where a user's own file could have such a name.
    patterns = (f"{level}.*{PARTIAL_SUFFIX}" for level in ("", "items/", "items/*/"))
    return [path for pattern in patterns for path in folder.glob(pattern)]


def _remove_partials(folder: Path) -> None:
    for path in _partials(folder):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)
