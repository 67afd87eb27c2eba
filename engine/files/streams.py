"""A file's bytes, wherever the file lies: on disk, in an archive or under compression."""

import io
import lzma
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, Any

from engine.errors import Error

BLOCK_BYTES = 1 << 20
_HEAD_BYTES = 1 << 16
_SPOOLED_IN_MEMORY = 16 << 20

DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError)
DAMAGED = "is damaged or cut short. Get a fresh copy."


class Unreadable(Error):
    """One file cannot be read. Among several, it is skipped and listed."""

    def __init__(self, name: str, reason: str) -> None:
        """`reason` continues a sentence that starts with the name."""
        super().__init__(name, reason)
        self.name, self.reason = name, reason

    def __str__(self) -> str:
        return f"{self.name} {self.reason}"


def inaccessible(name: str, error: OSError) -> Unreadable:
    # The error's own text would show the whole path.
    return Unreadable(name, f"cannot be opened: {(error.strerror or 'access failed').lower()}.")


@contextmanager
def parsing(name: str, kind: str) -> Iterator[None]:
    """Report a library's failure on a malformed file, which may be any exception at all."""
    try:
        yield
    except (Error, MemoryError):
        raise
    except Exception as error:
        reason = f"cannot be read as {kind}: it is damaged. Open it and save it again."
        raise Unreadable(name, reason) from error


class Stream(io.RawIOBase):
    """Read once from start to end, with the first bytes on view beforehand."""

    archive: zipfile.ZipFile | None = None
    """Its members, once it has been opened as a ZIP."""

    def __init__(
        self,
        name: str,
        file: Any,
        *,
        size: int | None = None,
        can_seek: bool = False,
        count: Callable[[int], None] | None = None,
    ) -> None:
        self.name, self.size, self.suffix = name, size, PurePosixPath(name).suffix.lower()
        self._file, self._can_seek, self._count = file, can_seek, count
        self.head = self._pull(_HEAD_BYTES)
        self._unread = io.BytesIO(self.head)

    @property
    def parts(self) -> list[str]:
        return self.archive.namelist() if self.archive else []

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def read(self, size: int = BLOCK_BYTES, /) -> bytes:
        data = self._unread.read(size)
        return data + self._pull(size - len(data)) if len(data) < size else data

    def blocks(self) -> Iterator[bytes]:
        while block := self.read(BLOCK_BYTES):
            yield block

    @contextmanager
    def random_access(self) -> Iterator[IO[bytes]]:
        """The bytes as a file that can seek; if need be, a temporary copy without a name."""
        if self._can_seek and self._file.seekable():
            self._file.seek(0)
            yield self._file
            return
        with tempfile.SpooledTemporaryFile(_SPOOLED_IN_MEMORY) as copy:
            for block in self.blocks():
                copy.write(block)
            copy.seek(0)
            yield copy

    def _pull(self, size: int) -> bytes:
        try:
            data = self._file.read(size)
        except DAMAGE as error:
            raise Unreadable(self.name, DAMAGED) from error
        if self._count:
            self._count(len(data))
        return data
