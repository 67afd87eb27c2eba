"""Numbering the chunks of text between gaps, in a hash table over UTF-8 bytes.

This is the only step of reading that meets every token, so it is compiled. It makes no Python
strings and releases the GIL, which keeps a server answering while it reads a large upload.
"""

import numpy as np

from engine.runtime.compiled import inlined, kernel

END_OF_DOCUMENT = 0
"""The number that stands for a newline. Chunks are numbered from 1, in order of appearance."""
TEXT_END = "\x1e"
"""Follows each row or record. To all else it is white space, so it changes no token."""
END_OF_TEXT = -1
"""The number that stands for it."""

_NEWLINE, _TEXT_END = ord("\n"), ord(TEXT_END)
_WHITE_SPACE = "\0\t\n\v\f\r\x1c\x1d\x1e\x1f "

Table = tuple[np.ndarray, np.ndarray, np.ndarray]


class ChunkTable:
    def __init__(self, separators: str = "") -> None:
        """Chunks end at white space, and at any of the ASCII `separators`."""
        self._is_gap = np.isin(np.arange(256), list((_WHITE_SPACE + separators).encode()))
        self.count = 0
        # Chunk n, followed by a newline, is _bytes[_ends[n - 1]:_ends[n]].
        self._bytes = np.zeros(0, np.uint8)
        self._ends = np.zeros(1, np.int64)
        self._slots = np.zeros(1024, np.int32)

    @property
    def size(self) -> int:
        """The bytes that the distinct chunks take."""
        return int(self._ends[self.count])

    @property
    def _table(self) -> Table:
        return self._slots, self._bytes, self._ends

    def numbers(self, text: str) -> np.ndarray:
        """The number of each chunk, newline and `TEXT_END` of `text`."""
        data = np.frombuffer(text.encode(errors="surrogatepass") + b" ", np.uint8)
        numbers = np.empty(len(data), np.int32)
        self._bytes = with_room(self._bytes, self.size + len(data))
        position = found = 0
        while position < len(data):
            if 2 * self.count >= len(self._slots):
                self._slots = _rehashed(self._is_gap, self._table, self.count)
            self._ends = with_room(self._ends, len(self._slots) // 2 + 1)
            position, found, self.count = _scan(
                data, position, numbers, found, self._is_gap, self._table, self.count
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
    is_gap: np.ndarray,
    table: Table,
    count: int,
) -> tuple[int, int, int]:
    """Go on from `position` until `data` ends or the table is half full."""
    slots, stored, ends = table
    while position < len(data) and 2 * count < len(slots):
        if is_gap[data[position]]:
            ends_text = data[position] == _TEXT_END
            numbers[found] = END_OF_TEXT if ends_text else END_OF_DOCUMENT
            found += ends_text | (data[position] == _NEWLINE)
            position += 1
            continue
        slot, length = _home(is_gap, data, position, len(slots))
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
def _rehashed(is_gap: np.ndarray, table: Table, count: int) -> np.ndarray:
    old_slots, stored, ends = table
    capacity = 4 * len(old_slots)
    slots = np.zeros(capacity, np.int32)
    for number in range(1, count + 1):
        slot, _ = _home(is_gap, stored, ends[number - 1], capacity)
        while slots[slot]:
            slot = (slot + 1) & (capacity - 1)
        slots[slot] = number
    return slots


@inlined
def _home(is_gap: np.ndarray, data: np.ndarray, start: int, capacity: int) -> tuple[int, int]:
    """The first slot to try for the chunk at `start`, by FNV-1a, and the chunk's length."""
    code, stop = np.uint64(0xCBF29CE484222325), np.uint64(start)
    while not is_gap[data[stop]]:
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
