"""The text in CSV and its relatives, whichever separator they use."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from engine.files import tables
from engine.files.tables import Row
from engine.text.readers.columns import SAMPLE_ROWS, column_text, is_column_name
from engine.text.readers.reading import Reading

_SAMPLE_LINES = 1000
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')
_ONE_COLUMN = "\0"


def read(file: Reading) -> Iterator[str]:
    return column_text(file, _rows(file))


def read_plain(file: Reading) -> Iterator[str]:
    """Plain text, unless it is a table: spreadsheets save tab-separated text as .txt."""
    lines = [line for line in file.sample.split("\n")[:-1] if line.strip()]
    tabs = {line.count("\t") for line in lines}
    if lines[1:] and len(tabs) == 1 and tabs != {0} and any(line[0] != "\t" for line in lines):
        if file.options.column:
            file.format = "TSV"
            return read(file)
        file.notes.append("looks like a table, but was read whole. Choose a column.")
    return file.texts()


def _rows(file: Reading) -> Iterator[Row]:
    lines = file.lines()
    sample = list(islice(lines, _SAMPLE_LINES))
    if sample and (hint := _EXCEL_HINT.fullmatch(sample[0])):
        separator, sample[0] = hint[1], "\n"
    else:
        separator = _separator(sample, "," if file.format == "CSV" else "\t", file.options.column)
    lines = chain(sample, lines)
    is_quoted = tables.is_well_quoted(sample, separator, len(sample) < _SAMPLE_LINES)
    if separator == _ONE_COLUMN and not is_quoted:
        return ([line.rstrip("\n")] for line in lines)
    # Many TSV files have a row a line and no quoting, so a quotation mark is only text.
    if separator == "\t" and any('"' in line for line in sample):
        tabs = {line.count("\t") for line in sample if line.strip()}
        if len(tabs) == 1 or not is_quoted:
            return ([*map(tables.unquoted, line.rstrip("\n").split("\t"))] for line in lines)
    return (cells for _, cells in tables.read_rows(file.name, lines, separator))


def _separator(sample: list[str], usual: str, column: str | None) -> str:
    """The separator that cuts the most rows alike. `usual` is the one that the suffix names."""

    def score(separator: str) -> tuple[int, ...]:
        rows = list(islice(tables.filled(tables.sample_rows(sample, separator)), SAMPLE_ROWS))
        if not (split := [row for row in rows if len(row) > 1]):
            return ()
        has_header = any(is_column_name(cell, column) for row in split[:5] for cell in row)
        width, alike = Counter(map(len, split)).most_common(1)[0]
        start = next(index for index, row in enumerate(rows) if len(row) == width)
        share = alike / (len(rows) - start)
        # A comma in a sentence is followed by a space; a separator rarely is.
        spaced = all(line.count(separator) == line.count(f"{separator} ") for line in sample)
        is_regular = share >= 0.8 and alike > start / 4 and alike >= min(2, len(rows))
        if has_header or (is_regular and (not spaced or separator == "\t" or width > 2)):
            return has_header, alike, separator == "\t", separator == usual, separator != "|"
        return ()

    first = next((line for line in sample if line.strip()), "")
    if is_column_name(first.strip().strip('"'), column):
        return _ONE_COLUMN
    best = tables.best_separator(score)
    return best if score(best) else _ONE_COLUMN
