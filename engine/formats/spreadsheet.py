"""Vectors as CSV: ours, and what a spreadsheet, pandas or R makes of it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import IO

import numpy as np

from engine.files.tables import best_separator, read_rows, sample_rows, trimmed
from engine.formats import word2vec_text
from engine.formats.imported import check_has_words, imported_model, no_words
from engine.formats.numerals import is_numeral, spelled_rows, usual_count
from engine.formats.rows import TextRows
from engine.formats.sources import Source, not_vectors, shown
from engine.formats.tables import LINE_END, csv_bytes, csv_field, from_text
from engine.model import Model

WORD_LABELS = ("word", "words", "token", "term", "label")
_NOT_DIMENSIONS = ("count", "counts", "frequency", "freq", "rank", "id", "index")

# Says that every other heading is a context, even one that looks like a number.
_CONTEXT_CORNER = "word/context"
_OUR_HEADERS = (f"{_CONTEXT_CORNER},", "word,dim_1")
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


def recognises(source: Source) -> bool:
    if source.sample[0].startswith(_OUR_HEADERS):
        return True
    separator, rows = _sample_table(source)
    if word2vec_text.parse_header(source.sample[0]) or not _usual_dim(rows):
        return False
    lead = _usual_dim(rows) - word2vec_text.usual_dim(source.sample)
    if _layout(rows).rows_above:
        return lead >= 0 or separator == "\t"
    # Tabs with no header above them are GloVe text, where a quotation mark is just a word.
    return lead > 0 and separator != "\t"


def read(source: Source) -> Model:
    separator, sample = _sample_table(source)
    return read_table(
        source, sample, lambda lines: read_rows(source.name, lines, separator, strict=True)
    )


def read_table(
    source: Source,
    sample: list[list[str]],
    rows_of: Callable[[Iterable[str]], Iterable[tuple[int, list[str]]]],
    notes: Sequence[str] = (),
) -> Model:
    """Read a table that starts like `sample`. `rows_of` cuts lines into numbered rows of cells."""
    if len(sample) < 2 and not _usual_dim(sample):
        raise source.damaged("it has no row after its header")
    layout = _layout(sample)
    if not layout.rows_above:
        check_has_words(source, [cells[0] for cells in sample])
    has_text = not all(is_numeral(cells[0]) for cells in sample[layout.rows_above :])
    if not layout.number_columns or (layout.word_column is None and has_text):
        raise not_vectors(source.name)
    if layout.word_column is None:
        raise no_words(source)
    words, rows = [], TextRows(source, len(layout.number_columns))
    last_line = ""

    def lines() -> Iterator[str]:
        nonlocal last_line
        for line in source.lines():
            last_line = line
            yield line

    table = rows_of(lines())
    for line_number, cells in islice((r for r in table if trimmed(r[1])), layout.rows_above, None):
        if len(cells) > layout.width:
            raise rows.wrong_count(line_number, len(cells) - 1 - len(layout.ignored))
        cells += [""] * (layout.width - len(cells))
        word = cells[layout.word_column]
        # Spaces around a word are padding, unless quotation marks keep them.
        words.append(from_text(word if '"' in last_line else word.strip(" ")))
        rows.add(line_number, " ".join([cells[column] for column in layout.number_columns]))
    notes = list(notes)
    if named := [shown(label) for label in layout.ignored if label]:
        notes.append(f"Columns that are not dimensions were left out: {', '.join(named[:20])}.")
    vectors = rows.finish(last_line)
    if layout.rows_above and words == [str(number) for number in range(len(words))]:
        notes.append("The words are 0, 1, 2 and so on. If each column is a word, transpose it.")
    if _ends_in_totals(words, vectors):
        notes.append(f"The last row, {shown(words.pop())}, sums the others and was left out.")
    return imported_model(source, words, vectors[: len(words)], notes=notes)


def are_labels(cells: list[str]) -> bool:
    """Whether `cells` plainly head a table of vectors, as V1, V2, ... do."""
    return len(_numbered_columns(cells)) > 1 or cells[0].lower() in WORD_LABELS


def _ends_in_totals(words: list[str], vectors: np.ndarray) -> bool:
    if len(words) < 3 or words[-1] not in ("Total", "TOTAL", "Grand Total", "Sum"):
        return False
    with np.errstate(invalid="ignore"):
        sums = vectors[:-1].sum(axis=0, dtype=np.float64)
    return bool(sums.any()) and np.allclose(vectors[-1], sums, rtol=1e-3, atol=1e-4)


def _sample_table(source: Source) -> tuple[str, list[list[str]]]:
    """The separator that finds the most numbers, and the first rows as it cuts them."""

    def rows(separator: str) -> list[list[str]]:
        return list(filter(trimmed, sample_rows(source.sample, separator)))

    is_ours = source.sample[0].startswith(_OUR_HEADERS)
    separator = "," if is_ours else best_separator(lambda mark: _usual_dim(rows(mark)))
    return separator, rows(separator)


def _usual_dim(rows: Sequence[list[str]]) -> int:
    return usual_count(map(_count_numbers, rows))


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
