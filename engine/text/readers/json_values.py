"""JSON values from a stream of text, with long lists kept on disk.

Python's json module parses. ijson would stream by itself, but refuses the NaN and the raw tabs
that collected posts often hold.
"""

import json
import pickle
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from engine.files.streams import Unreadable
from engine.files.tables import check_record

WHOLE_CHARACTERS = 1 << 22
"""A longer list or object is read a member at a time."""
MOST_KEYS = 1000
"""A long object with more keys than this holds records under their ids."""

_BETWEEN_RECORDS = re.compile(r"[\s,\ufeff\x1e]*")
_BETWEEN_ELEMENTS = re.compile(r"[\s,\]]*")
_BETWEEN_MEMBERS = re.compile(r"[\s,:]*")
# Twitter's archives are JSON with an assignment in front.
SCRIPT = r"(window\.YTD|Grailbird\.data)\.[\w.]+\s*="
_START = re.compile(rf"(\s*{SCRIPT})?(?P<array>\s*\[(?=\s*\{{))?")
_BATCH = 500
# Numbers are never the text, and Python refuses to convert very long ones.
_decode = json.JSONDecoder(strict=False, parse_int=str, parse_float=str).raw_decode


class LongList:
    """Its items wait in `spool`, a temporary file that only this process writes."""

    characters = 0

    def __init__(self, items: Iterator[object], spool: IO[bytes]) -> None:
        self._spool, self._starts, self._length = spool, [], 0
        while batch := list(islice(items, _BATCH)):
            self._starts.append(spool.seek(0, 2))
            self._length += len(batch)
            pickle.dump(batch, spool)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Any]:
        for start in self._starts:
            self._spool.seek(start)
            yield from pickle.load(self._spool)


class Values:
    """Iterate for each value in turn, whether or not it has a line to itself."""

    def __init__(self, name: str, texts: Iterator[str], spool: IO[bytes]) -> None:
        self._name, self._texts, self._spool = name, texts, spool
        self._buffer, self._position = next(texts, ""), 0
        self._lines_before = self._before = self._spooled = 0

    def __iter__(self) -> Iterator[object]:
        start = _START.match(self._buffer)
        assert start
        self._position = start.end()
        while self._next_character(_BETWEEN_ELEMENTS if start["array"] else _BETWEEN_RECORDS):
            yield self._value(may_be_long=True)

    @property
    def _offset(self) -> int:
        return self._before + self._position

    def _next_character(self, between: re.Pattern[str]) -> str:
        while True:
            self._position = between.match(self._buffer, self._position).end()  # type: ignore[union-attr]
            if self._position < len(self._buffer) or not self._read_on():
                return self._buffer[self._position : self._position + 1]

    def _value(self, may_be_long: bool = False) -> Any:
        while True:
            try:
                value, end = _decode(self._buffer, self._position)
            except json.JSONDecodeError as error:
                held = len(self._buffer) - self._position
                opening = self._buffer[self._position : self._position + 1]
                if may_be_long and held > WHOLE_CHARACTERS and opening in "[{":
                    return self._long(opening)
                check_record(self._name, held)
                # A fault that lies well before the end will not be cured by reading on.
                is_cut = error.pos > len(self._buffer) - 16 or error.msg.startswith("Unterminated")
                if not (is_cut and self._read_on()):
                    line = self._lines_before + error.lineno
                    reason = f"is not valid JSON at line {line:,}. Mend or remove it."
                    raise Unreadable(self._name, reason) from error
            else:
                # A number may go on in the next piece of text.
                if end < len(self._buffer) - 2 or not self._read_on():
                    self._position = end
                    return value

    def _long(self, opening: str) -> object:
        start, spooled = self._offset, self._spooled
        self._position += 1
        items = self._items("]" if opening == "[" else "}")
        if opening == "{":
            members: dict[str, object] = {}
            for key in items:
                self._next_character(_BETWEEN_MEMBERS)
                members[str(key)] = self._value(may_be_long=len(members) < MOST_KEYS)
                check_record(self._name, self._offset - start - (self._spooled - spooled))
                if len(members) > MOST_KEYS and self._spooled == spooled:
                    break
            else:
                return members
            items = _every_other(members, items)
        long_list = LongList(items, self._spool)
        long_list.characters = self._offset - start
        self._spooled += long_list.characters
        return long_list

    def _items(self, closing: str) -> Iterator[object]:
        while self._next_character(_BETWEEN_MEMBERS) != closing:
            yield self._value()
        self._position += 1

    def _read_on(self) -> bool:
        """Doubling what is held keeps a long record from being parsed over and over."""
        more = ""
        for text in self._texts:
            more += text
            if len(more) > len(self._buffer) - self._position:
                break
        if more:
            self._lines_before += self._buffer.count("\n", 0, self._position)
            self._before += self._position
            self._buffer, self._position = self._buffer[self._position :] + more, 0
        return bool(more)


def _every_other(members: dict[str, Any], keys_and_values: Iterator[object]) -> Iterator[object]:
    yield from members.values()
    yield from islice(keys_and_values, 1, None, 2)
