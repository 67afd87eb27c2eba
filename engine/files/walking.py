"""Finding the files in folders and archives, in a fixed order."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from engine.files.archives import NOT_A_FILE, Member, Unpacker, is_tar, zip_members
from engine.files.paths import printable
from engine.files.streams import Stream, Unreadable, inaccessible

HIDDEN = "is a hidden or system file."
VECTOR_SUFFIXES = (".vec", ".bin", ".npz", ".embedlab")

_SYSTEM_FILES = ("__macosx", "thumbs.db", "desktop.ini", "$recycle.bin", "your archive.html")
_PAGE_PARTS = (".css", ".js", ".svg", ".dtd", ".xsd", ".xsl", ".rng")
_TWEETS = re.compile(r"\b(tweets?(-part\d+)?|\d{4}_\d\d)\.js$")  # JSON, in Twitter's archives.
_CHAPTERS = (".xhtml", ".html", ".htm")


@dataclass(frozen=True)
class DiskFile:
    name: str
    path: Path
    size: int
    is_sample: bool = False


def files_in(folder: Path, prefix: str = "") -> Iterator[DiskFile | Unreadable]:
    """Everything under `folder`, named relative to it so that its own place is never shown."""
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        name = prefix + printable(path.name)
        try:
            if reason := _why_unwanted(path.name):
                yield Unreadable(name, reason)
            elif path.is_file():
                yield DiskFile(name, path, path.stat().st_size)
            elif path.is_dir() and not path.is_symlink():  # A link could lead in a circle.
                yield from files_in(path, f"{name}/")
            else:
                yield Unreadable(name, NOT_A_FILE)
        except OSError as error:
            yield inaccessible(name, error)


def is_package(stream: Stream) -> bool:
    """Whether a ZIP is one office document, and not a collection of files."""
    parts = set(stream.parts)
    return "[Content_Types].xml" in parts or {"mimetype", "content.xml"} <= parts


class Walker:
    """Unpacks files, and hands each innermost one to `read`, or to `skip` if that fails."""

    def __init__(
        self,
        unpacker: Unpacker,
        read: Callable[[Stream], None],
        skip: Callable[[Unreadable], None],
    ) -> None:
        self._unpacker, self._read, self._skip = unpacker, read, skip
        self._finished_bytes = 0
        self._current: tuple[_CountingFile, int] | None = None

    @property
    def bytes_done(self) -> int:
        """How much of the files on disk has been read."""
        if self._current is None:
            return self._finished_bytes
        file, size = self._current
        return self._finished_bytes + min(file.bytes_read, size)

    def walk(self, file: DiskFile) -> None:
        """Raises `Unreadable` for the file as a whole; its members' faults go to `skip`."""
        try:
            try:
                counting = _CountingFile(file.path)
            except OSError as error:
                raise inaccessible(file.name, error) from error
            self._current = counting, file.size
            with io.BufferedReader(counting) as buffered:
                self._unwrap(Stream(file.name, buffered, can_seek=True), layers=0)
        finally:
            self._finished_bytes += file.size
            self._current = None

    def _unwrap(self, packed: Stream, layers: int) -> None:
        with self._unpacker.unwrapped(packed, layers) as (stream, layers):
            if stream.archive and not is_package(stream):
                members = zip_members(stream.name, stream.archive)
                if stream.suffix == ".epub":
                    members = [member for member in members if member[0].endswith(_CHAPTERS)]
                self._visit(stream.name, members, layers + 1)
            elif not stream.archive and is_tar(stream):
                self._visit(stream.name, self._unpacker.tar_members(stream), layers + 1)
            else:
                self._read(stream)

    def _visit(self, archive: str, members: Iterable[Member], layers: int) -> None:
        is_empty = True
        for path, opened in members:
            is_empty = False
            try:
                if reason := _why_unwanted(path):
                    raise Unreadable(f"{archive}/{path}", reason)
                self._unwrap(opened(), layers)
            except Unreadable as problem:
                if problem.name == archive:  # The damage is to the archive, not to one member.
                    raise
                self._skip(problem)
        if is_empty:
            raise Unreadable(archive, "is an archive with no files in it.")


def _why_unwanted(path: str) -> str | None:
    parts = [part.lower() for part in path.split("/") if part not in (".", "..")]
    if any(part.startswith((".", "~$")) or part in _SYSTEM_FILES for part in parts):
        return HIDDEN
    if PurePosixPath(path).suffix.lower() in _PAGE_PARTS and not _TWEETS.search(path):
        return "is a style sheet, script, drawing or schema, not running text."
    if PurePosixPath(path).suffix.lower() in VECTOR_SUFFIXES:
        return "holds vectors or other numbers, not running text."
    return None


class _CountingFile(io.FileIO):
    """Progress by position would mislead: an archive's members are not read in stored order."""

    bytes_read = 0

    def readinto(self, buffer: Any) -> int:
        count = super().readinto(buffer) or 0
        self.bytes_read += count
        return count
