"""Arrays that may outgrow memory. A large one lies in a nameless file, mapped like any array.

Its pages count as the process's own once they are touched, so whoever walks through one calls
`release` as they go. The file is gone with the array, or with the process.
"""

import mmap
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO

import numpy as np
from numpy.typing import DTypeLike

from engine.errors import Error
from engine.runtime.folders import cache_folder
from engine.runtime.trimming import trim

LARGE_BYTES = 32_000_000
PIECE = 1 << 21
"""Items to handle at once. NumPy widens indices to 64 bits, so a whole text would be too many."""


class Spool:
    """Builds a flat array from pieces. They must not change until `array` is called."""

    def __init__(self, dtype: DTypeLike) -> None:
        self.length = 0
        self._dtype = np.dtype(dtype)
        self._pieces: list[np.ndarray] = []
        self._file: IO[bytes] | None = None

    def append(self, piece: np.ndarray) -> None:
        self._pieces.append(np.ascontiguousarray(piece, self._dtype).reshape(-1))
        self.length += piece.size
        if self._file or self.length * self._dtype.itemsize > LARGE_BYTES:
            self._write()

    def cut_back_to(self, length: int) -> None:
        """Undo appends, as far as an earlier `length`."""
        while self._pieces and self.length > length:
            self.length -= len(self._pieces.pop())
        if self._file:
            self.length = length
            self._file.seek(length * self._dtype.itemsize)

    def array(self) -> np.ndarray:
        """All that was appended. This ends the spool."""
        pieces, self._pieces = self._pieces, []
        if self._file and self.length:
            trim()  # Its pieces are all freed by now.
            with self._file as file:
                return np.ndarray(self.length, self._dtype, mmap.mmap(file.fileno(), 0))
        return (
            pieces[0] if len(pieces) == 1 else np.concatenate([np.zeros(0, self._dtype), *pieces])
        )

    def _write(self) -> None:
        folder = _folder()
        try:
            self._file = self._file or tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
            self._file.writelines(piece.data for piece in self._pieces)
            self._file.flush()
        except OSError as error:
            raise Error(
                f"Work this large is kept on disk, but writing to {folder} failed: "
                f"{error.strerror}. Make room there, or set EMBEDLAB_HOME to another folder."
            ) from error
        self._pieces.clear()


def spooled(parts: Iterable[np.ndarray], dtype: DTypeLike) -> np.ndarray:
    """`parts`, one after another."""
    spool = Spool(dtype)
    for part in parts:
        spool.append(part)
    return spool.array()


def pieces(array: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """A flat array a piece at a time, each with where it starts, and released after its turn."""
    for start in range(0, len(array), PIECE):
        yield start, array[start : start + PIECE]
        release(array)


def is_on_disk(array: np.ndarray) -> bool:
    return _mapping(array) is not None


def release(*arrays: np.ndarray) -> None:
    """Give back the memory of those that are on disk. They stay whole, and can be read again."""
    if hasattr(mmap, "MADV_DONTNEED"):  # Windows takes it back by itself.
        for mapping in filter(None, map(_mapping, arrays)):
            mapping.madvise(mmap.MADV_DONTNEED)


def _mapping(array: np.ndarray) -> mmap.mmap | None:
    owner: object = array
    # A user's own np.memmap may be copy-on-write, and would lose its changes to `release`.
    while isinstance(owner, np.ndarray) and not isinstance(owner, np.memmap):
        owner = owner.base
    return owner if isinstance(owner, mmap.mmap) else None


def _folder() -> str:
    """The cache's if it can be, since the system's temporary folder often lies in memory."""
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
    return str(cache_folder()) if os.access(cache_folder(), os.W_OK) else tempfile.gettempdir()
