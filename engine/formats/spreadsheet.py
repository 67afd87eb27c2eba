"""Vectors as CSV: ours, and what a spreadsheet, pandas or R makes of it."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

import numpy as np

from engine.errors import Error
from engine.formats.imported import imported_model, no_words
from engine.formats.numerals import is_numeral, spelled_rows, usual_count
from engine.formats.rows import TextRows
from engine.formats.sources import Source, not_vectors, shown
from engine.formats.tables import LINE_END, csv_bytes, csv_field, from_text
from engine.model import Model

# The comma comes last, because it may be a decimal mark.
DELIMITERS = "\t;|,"
WORD_LABELS = ("word", "words", "token", "term", "label")
_NOT_DIMENSIONS = ("count", "counts", "frequency", "freq", "rank", "id", "index")

# Says that every other heading is a context, even one that looks like a number.
_CONTEXT_CORNER = "word/context"
OUR_HEADERS = (f"{_CONTEXT_CORNER},", "word,dim_1")
_NUMBERED = re.compile(r"(\D*)(\d{1,9})")


@dataclass(frozen=True, kw_only=True)
class _Layout:
    rows_above: int
    word_column: int | None
    number_columns: list[int]
    width: int
    ignored: list[str]


def write(model: Model, file: IO[bytes]) -> None:
    if model.contexts:
        labels = [_CONTEXT_CORNER, *model.contexts]
    else:
        labels = ["word", *(f"dim_{n + 1}" for n in range(model.vectors.shape[1]))]
    file.write(csv_bytes(labels, []))
    for word, numbers in spelled_rows(model, ","):
        file.write(f"{csv_field(word)},{numbers}{LINE_END}".encode())


def sample_rows(sample: Sequence[str], delimiter: str) -> list[list[str]]:
    try:
        return [cells for _, cells in _rows(sample, delimiter, strict=False)]
    except csv.Error:
        return []


def usual_dim(rows: Sequence[list[str]]) -> int:
    return usual_count(map(_count_numbers, rows))


def has_header(rows: Sequence[list[str]]) -> bool:
    return _layout(rows).rows_above > 0


def read(source: Source, delimiter: str, sample: Sequence[list[str]]) -> Model:
    if len(sample) < 2 and not usual_dim(sample):
        raise source.damaged("it has no row after its header")
    layout = _layout(sample)
    has_text = not all(is_numeral(cells[0]) for cells in sample[layout.rows_above :])
    if not layout.number_columns or (layout.word_column is None and has_text):
        raise not_vectors(source.name)
    if layout.word_column is None:
        raise no_words(source)
    words, rows = [], TextRows(source, len(layout.number_columns))
    last_line, line_number = "", 0

    def lines() -> Iterator[str]:
        nonlocal last_line
        for line in source.lines():
            last_line = line
            yield line

    try:
        for index, (line_number, cells) in enumerate(_rows(lines(), delimiter, strict=True)):
            if index < layout.rows_above:
                continue
            if len(cells) > layout.width:
                raise rows.wrong_count(line_number, len(cells) - 1 - len(layout.ignored))
            cells += [""] * (layout.width - len(cells))
            word = cells[layout.word_column]
            # Spaces around a word are padding, unless quotation marks keep them.
            words.append(from_text(word if '"' in last_line else word.strip(" ")))
            rows.add(line_number, " ".join([cells[column] for column in layout.number_columns]))
    except csv.Error as error:
        raise Error(
            f"{source.name} is truncated or altered: the quotation marks do not match after line "
            f'{line_number:,}. A word that holds " must be quoted, with that mark doubled.'
        ) from error
    named = [shown(label) for label in layout.ignored if label]
    notes = [f"Columns that are not dimensions were left out: {', '.join(named)}."] if named else []
    vectors = rows.finish(last_line)
    if layout.rows_above and words == [str(number) for number in range(len(words))]:
        notes.append("The words are 0, 1, 2 and so on. If each column is a word, transpose it.")
    if _ends_in_totals(words, vectors):
        notes.append(f"The last row, {shown(words.pop())}, sums the others and was left out.")
    return imported_model(source, words, vectors[: len(words)], notes=notes)


def _ends_in_totals(words: list[str], vectors: np.ndarray) -> bool:
    if len(words) < 3 or words[-1] not in ("Total", "TOTAL", "Grand Total", "Sum"):
        return False
    with np.errstate(invalid="ignore"):
        sums = vectors[:-1].sum(axis=0, dtype=np.float64)
    return bool(sums.any()) and np.allclose(vectors[-1], sums, rtol=1e-3, atol=1e-4)


def _rows(lines: Iterable[str], delimiter: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """The line number and cells of each row that has any, without the empty ones at its end."""
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    for cells in reader:
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield reader.line_num, cells


def _count_numbers(cells: list[str]) -> int:
    return sum(map(is_numeral, cells[1:]))


def _layout(rows: Sequence[list[str]]) -> _Layout:
    """Which rows and columns hold what, going by the first rows."""
    width = usual_count(len(cells) for cells in rows if _count_numbers(cells))
    # Anything narrower than the table and above its header is a title.
    top = next((row for row, cells in enumerate(rows) if len(cells) >= width), 0)
    labels, body = [cell.strip() for cell in rows[top]], rows[top + 1 :]
    if not _is_header(labels, body):
        columns = list(range(1, width))
        return _Layout(rows_above=0, word_column=0, number_columns=columns, width=width, ignored=[])

    width = len(labels)
    numbered = [] if labels[0] == _CONTEXT_CORNER else _numbered_columns(labels)
    others = sorted(set(range(width)) - set(numbered))
    word_column = _word_column(labels, body, others)
    # A column with no heading is a spacer, or the row numbers that pandas and R put first.
    unwanted = () if labels[0] == _CONTEXT_CORNER else _NOT_DIMENSIONS
    headed = [c for c in others if rows[top][c] and labels[c].lower() not in unwanted]
    candidates = numbered or headed
    columns = [column for column in candidates if column != word_column]
    used = {word_column, *columns}
    return _Layout(
        rows_above=top + 1,
        word_column=word_column,
        number_columns=columns,
        width=width,
        ignored=[label for column, label in enumerate(labels) if column not in used],
    )


def _word_column(labels: list[str], body: Sequence[list[str]], columns: list[int]) -> int | None:
    if labels[0] == _CONTEXT_CORNER:
        return 0
    cells = {c: [row[c] for row in body if c < len(row) and row[c].strip()] for c in columns}
    named = [column for column in columns if labels[column].lower() in WORD_LABELS]
    textual = [column for column in columns if not all(map(is_numeral, cells[column]))]
    identifiers = [c for c in columns[:1] if all(cell.isdecimal() for cell in cells[c])]
    return next(iter(named + textual + identifiers), None)


def _is_header(cells: list[str], body: Sequence[list[str]]) -> bool:
    if cells[0] == _CONTEXT_CORNER or not _count_numbers(cells):
        return True
    # pandas heads columns 0, 1, 2 and so on, which a vector could be in a typed example.
    counted = _numbered_columns(cells)
    if not counted or not all(c.isdecimal() or not is_numeral(c) for c in cells):
        return False
    is_computed = any(re.search(r"[.,]\d{4}", cell) for row in body for cell in row)
    return (is_computed and len(counted) > 2) or any(c.lower() in ("", *WORD_LABELS) for c in cells)


def _numbered_columns(labels: list[str]) -> list[int]:
    """The columns headed like dim_1, dim_2, ..., in that order, if they are most of the table."""
    series: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for column, label in enumerate(labels):
        if match := _NUMBERED.fullmatch(label):
            series[match[1].lower()].append((int(match[2]), column))
    longest = max(series.values(), key=len, default=[])
    longest.sort()
    numbers = [number for number, _ in longest]
    counts_up = numbers in (list(range(len(numbers))), list(range(1, len(numbers) + 1)))
    return (
        [column for _, column in longest] if counts_up and 2 * len(numbers) >= len(labels) else []
    )
