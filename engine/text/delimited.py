"""Rows of CSV and its relatives, whichever separator they use."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from engine.runtime.limits import RECORD_CHARACTERS, LimitError
from engine.text.columns import SAMPLE_ROWS, Row, filled, is_column_name
from engine.text.streams import Unreadable

_SEPARATORS = "\t;,|"
_SAMPLE_LINES = 1000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')


def delimited_rows(
    name: str, texts: Iterator[str], usual: str, column: str | None
) -> Iterator[Row]:
    """`usual` is the separator that the file's suffix stands for."""
    csv.field_size_limit(RECORD_CHARACTERS)
    lines = split_lines(name, texts)
    sample = list(islice(lines, _SAMPLE_LINES))
    if sample and (hint := _EXCEL_HINT.fullmatch(sample[0])):
        separator: str | None = hint[1]
        sample[0] = "\n"
    else:
        separator = _separator(sample, usual, column)
    lines = chain(sample, lines)
    if separator is None:
        # Only a quotation mark at the start of a line can open a cell that spans lines.
        if _is_well_quoted(sample, "\0"):
            yield from _parsed(name, lines, "\0")
        else:
            yield from ([line.rstrip("\n")] for line in lines)
    elif separator == "\t" and _is_plain_tsv(sample):
        yield from ([*map(_unquoted, line.rstrip("\n").split("\t"))] for line in lines)
    else:
        yield from _parsed(name, lines, separator)


def split_lines(name: str, texts: Iterator[str]) -> Iterator[str]:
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


def _parsed(name: str, lines: Iterator[str], separator: str) -> Iterator[Row]:
    last_line, ran_out = 0, False

    def watched() -> Iterator[str]:
        nonlocal ran_out
        yield from lines
        ran_out = True

    # Lenient, since stray quotation marks are common and mostly harmless. One that swallows the
    # rows after it is not.
    reader = csv.reader(watched(), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if ran_out:
                raise csv.Error
            last_line = reader.line_num
            yield row
    except csv.Error as error:
        reason = f"has a quotation mark in line {last_line + 1:,} that is never closed. Remove it."
        raise Unreadable(name, reason) from error


def _separator(sample: list[str], usual: str, column: str | None) -> str | None:
    """The separator that cuts the most rows alike; `None` for a single column."""
    first = next((line for line in sample if line.strip()), "")
    if is_column_name(first.strip().strip('"'), column):
        return None
    scores = {}
    for separator in _SEPARATORS:
        reader = csv.reader(sample, delimiter=separator, skipinitialspace=True)
        rows = list(islice(filled(reader), SAMPLE_ROWS))
        split = [row for row in rows if len(row) > 1]
        if not split:
            continue
        has_header = any(is_column_name(cell, column) for row in split[:5] for cell in row)
        width, alike = Counter(map(len, split)).most_common(1)[0]
        start = next(index for index, row in enumerate(rows) if len(row) == width)
        share = alike / (len(rows) - start)
        # A comma in a sentence is followed by a space; a separator rarely is.
        spaced = all(line.count(separator) == line.count(f"{separator} ") for line in sample)
        is_regular = share >= 0.8 and alike > start / 4 and alike >= min(2, len(rows))
        if has_header or (is_regular and (not spaced or separator == "\t" or width > 2)):
            scores[separator] = has_header, alike, separator == "\t", separator == usual
    return max(scores, key=scores.__getitem__, default=None)


def _is_plain_tsv(sample: list[str]) -> bool:
    """Many TSV files have a row a line and no quoting, so a quotation mark is only text."""
    if not any('"' in line for line in sample):
        return False
    tabs = {line.count("\t") for line in sample if line.strip()}
    return len(tabs) == 1 or not _is_well_quoted(sample, "\t")


def _is_well_quoted(sample: list[str], separator: str) -> bool:
    reader = csv.reader(sample, delimiter=separator, strict=True)
    try:
        list(reader)
    except csv.Error:
        return reader.line_num == _SAMPLE_LINES  # The sample stopped within a cell.
    return True


def _unquoted(cell: str) -> str:
    quoted = cell.startswith('"') and _QUOTED_CELL.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell
