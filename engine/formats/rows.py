"""Rows of numbers, gathered from a text file in blocks and without an object for each number."""

import numpy as np

from engine.errors import Error
from engine.formats.numerals import BLOCK_CELLS, is_numeral, looks_cut
from engine.formats.sources import Source, shown


class TextRows:
    def __init__(self, source: Source, dim: int) -> None:
        self._source = source
        self._dim = dim
        self._values = bytearray()
        self._texts: list[str] = []
        self._line_numbers: list[int] = []

    def add(self, line_number: int, numbers: str) -> None:
        """Take a row whose `numbers` are separated by white space."""
        if not numbers.strip():
            raise self.wrong_count(line_number, 0)
        if len(self._texts) * self._dim >= BLOCK_CELLS:
            self._parse_block()
        self._texts.append(numbers)
        self._line_numbers.append(line_number)

    def finish(self, last_line: str) -> np.ndarray:
        if self._texts and not last_line.endswith(("\n", "\r", " ", '"')):
            *others, last = " ".join(self._texts[-10:]).split()
            if looks_cut(last, others):
                raise Error(
                    f"{self._source.name} looks truncated: it stops inside the last number of line "
                    f"{self._line_numbers[-1]:,}. If it is whole, end it with a line break."
                )
        self._parse_block()
        return np.frombuffer(self._values, np.float32).reshape(-1, self._dim)

    def wrong_count(self, line_number: int, count: int) -> Error:
        numbers = "1 number" if count == 1 else f"{count:,} numbers"
        return self._source.damaged(f"line {line_number:,} has {numbers} instead of {self._dim:,}")

    def _parse_block(self) -> None:
        if not self._texts:
            return
        block = self._parsed(self._texts)
        if block is None:
            mark = "." if any("." in text for text in self._texts) else ","
            texts = [text.replace("−", "-").replace(mark, ".") for text in self._texts]
            if (block := self._parsed(texts)) is None:
                raise self._first_fault(texts)
        self._source.check_size(len(self._values) + block.nbytes)
        self._values += block.tobytes()
        self._texts, self._line_numbers = [], []

    def _parsed(self, texts: list[str]) -> np.ndarray | None:
        try:
            block = np.loadtxt(texts, np.float32, comments=None, ndmin=2)
        except ValueError:
            return None
        return block if block.shape == (len(texts), self._dim) else None

    def _first_fault(self, texts: list[str]) -> Error:
        row = next(row for row, text in enumerate(texts) if self._parsed([text]) is None)
        line_number, fields = self._line_numbers[row], texts[row].split()
        for field in fields:
            if "," in field or not is_numeral(field):
                sign = f"line {line_number:,} has {shown(field)} where a number belongs"
                return self._source.damaged(sign)
        return self.wrong_count(line_number, len(fields))
