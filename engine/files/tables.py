"""The rows of CSV and its relatives, for corpora, test sets and vectors alike.

Python's csv module parses. Its Sniffer, which pandas also uses, is misled by titles, decimal commas
and one column of prose, so each reader scores the separators by the cells that it expects.
"""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from engine.files.streams import Unreadable
from engine.runtime.limits import RECORD_CHARACTERS, LimitError

Row = Sequence[str]

# The comma comes last, because it may be a decimal mark.
SEPARATORS = "\t;|,"

_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')

csv.field_size_limit(2**31 - 1)  # Its own limit could not be told from a stray quotation mark.


def read_rows(
    name: str, lines: Iterable[str], separator: str, *, strict: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """Each row's last line and its cells. Stray quotation marks are text unless `strict`."""
    last_line, held, ran_out = 0, 0, False

    def watched() -> Iterator[str]:
        nonlocal held, ran_out
        rest = iter(lines)
        for line in rest:
            if (held := held + len(line)) > RECORD_CHARACTERS:
                is_open = held > len(line) and not any('"' in more for more in chain([line], rest))
                check_record(name, 0 if is_open else held)
                break
            yield line
        ran_out = True

    reader = csv.reader(watched(), delimiter=separator, skipinitialspace=True, strict=strict)
    try:
        for cells in reader:
            if ran_out:  # A quotation mark has swallowed the rows after it.
                raise csv.Error
            last_line, held = reader.line_num, 0
            yield last_line, cells
    except csv.Error as error:
        fault = "is never closed. Remove it" if ran_out else "is inside a cell. Double it"
        reason = f"has a quotation mark in line {last_line + 1:,} that {fault}."
        raise Unreadable(name, reason) from error


def sample_rows(lines: Iterable[str], separator: str) -> list[list[str]]:
    """The rows in a file's first lines, which may stop within a cell."""
    with suppress(csv.Error):
        return list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    return []


def best_separator(score: Callable[[str], Any]) -> str:
    return max(SEPARATORS, key=score)


def is_well_quoted(sample: Sequence[str], separator: str, is_whole: bool) -> bool:
    reader = csv.reader(sample, delimiter=separator, strict=True)
    try:
        list(reader)
    except csv.Error:
        return not is_whole and reader.line_num == len(sample)  # It stopped within a cell.
    return True


def unquoted(cell: str) -> str:
    quoted = cell.startswith('"') and _QUOTED_CELL.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells with which spreadsheets pad a row."""
    while cells and not cells[-1]:
        cells.pop()
    return cells


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(map(str.strip, row)))


def split_lines(name: str, texts: Iterable[str]) -> Iterator[str]:
    """Whole lines, each with its newline."""
    unfinished: list[str] = []
    for text in texts:
        *lines, last = text.split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished.clear()
            yield from (line + "\n" for line in lines)
        unfinished.append(last)
        check_record(name, sum(map(len, unfinished)))
    if rest := "".join(unfinished):
        yield rest + "\n"


def check_record(name: str, characters: int) -> None:
    if characters > RECORD_CHARACTERS:
        raise LimitError(
            f"{name} has a row or record of more than {RECORD_CHARACTERS:,} characters. "
            "Save the text as a plain text file, which has no such limit."
        )
