"""Numbering the chunks of text between white space, in a hash table over UTF-8 bytes.

This is the only step of reading that meets every token, so it is compiled. It makes no Python
strings and releases the GIL, which keeps a server answering while it reads a large upload.
"""

import numpy as np

from engine.methods.compiled import inlined, kernel

END_OF_DOCUMENT = 0
"""The number that stands for a newline. Chunks are numbered from 1, in order of appearance."""

_NEWLINE = ord("\n")
_IS_SPACE = np.array([code == 0 or (code < 128 and chr(code).isspace()) for code in range(256)])


class ChunkTable:
    def __init__(self) -> None:
        self.count = 0
        # Chunk n, followed by a newline, is _bytes[_ends[n - 1]:_ends[n]].
        self._bytes = np.zeros(0, np.uint8)
        self._ends = np.zeros(1, np.int64)
        self._slots = np.zeros(1024, np.int32)

    @property
    def size(self) -> int:
        """The bytes that the distinct chunks take."""
        return int(self._ends[self.count])

    def numbers(self, text: str) -> np.ndarray:
        """The number of each chunk and newline of `text`."""
        data = np.frombuffer(text.encode(errors="surrogatepass") + b" ", np.uint8)
        numbers = np.empty(len(data), np.int32)
        self._bytes = with_room(self._bytes, self.size + len(data))
        position = found = 0
        while position < len(data):
            if 2 * self.count >= len(self._slots):
                self._slots = _rehashed(self._bytes, self._ends, self.count, 4 * len(self._slots))
            self._ends = with_room(self._ends, len(self._slots) // 2 + 1)
            position, found, self.count = _scan(
                data, position, numbers, found, self._slots, self._bytes, self._ends, self.count
            )
        return numbers[:found]

    def lines_after(self, count: int) -> str:
        """The chunks that came after the first `count`, a line each."""
        return self._bytes[self._ends[count] : self.size].tobytes().decode(errors="surrogatepass")


def with_room(array: np.ndarray, length: int) -> np.ndarray:
    """`array`, or a copy of it that holds at least `length`. Doubling keeps growth linear."""
    if length <= len(array):
        return array
    larger = np.zeros(max(length, 2 * len(array)), array.dtype)
    larger[: len(array)] = array
    return larger


@kernel
def _scan(
    data: np.ndarray,
    position: int,
    numbers: np.ndarray,
    found: int,
    slots: np.ndarray,
    stored: np.ndarray,
    ends: np.ndarray,
    count: int,
) -> tuple[int, int, int]:
    """Go on from `position` until `data` ends or the table is half full."""
    while position < len(data) and 2 * count < len(slots):
        if _IS_SPACE[data[position]]:
            numbers[found] = END_OF_DOCUMENT
            found += data[position] == _NEWLINE
            position += 1
            continue
        slot, length = _home(data, position, len(slots))
        while slots[slot] and not _holds(stored, ends, slots[slot], data, position, length):
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            for offset in range(length):
                stored[ends[count] + offset] = data[position + offset]
            stored[ends[count] + length] = _NEWLINE
            ends[count + 1] = ends[count] + length + 1
            count += 1
            slots[slot] = count
        numbers[found] = slots[slot]
        found += 1
        position += length
    return position, found, count


@kernel
def _rehashed(stored: np.ndarray, ends: np.ndarray, count: int, capacity: int) -> np.ndarray:
    slots = np.zeros(capacity, np.int32)
    for number in range(1, count + 1):
        slot, _ = _home(stored, ends[number - 1], capacity)
        while slots[slot]:
            slot = (slot + 1) & (capacity - 1)
        slots[slot] = number
    return slots


@inlined
def _home(data: np.ndarray, start: int, capacity: int) -> tuple[int, int]:
    """The first slot to try for the chunk at `start`, by FNV-1a, and the chunk's length."""
    code, stop = np.uint64(0xCBF29CE484222325), np.uint64(start)
    while not _IS_SPACE[data[stop]]:
        code = (code ^ np.uint64(data[stop])) * np.uint64(0x100000001B3)
        stop += np.uint64(1)
    return int(np.int64(code ^ (code >> np.uint64(29))) & (capacity - 1)), int(
        np.int64(stop) - start
    )


@inlined
def _holds(
    stored: np.ndarray, ends: np.ndarray, number: int, data: np.ndarray, start: int, length: int
) -> bool:
    first = ends[number - 1]
    same = ends[number] - first == length + 1
    offset = 0
    while same and offset < length:
        same = stored[np.uint64(first + offset)] == data[np.uint64(start + offset)]
        offset += 1
    return same
