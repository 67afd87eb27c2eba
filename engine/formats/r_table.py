"""What R's `write.table` makes of vectors: words in quotes, and no heading above the row names.

    "V1" "V2"               "word" "V1" "V2"            "cat" 0.5 1
    "cat" 0.5 1             "1" "cat" 0.5 1             "dog" 2 0.25

These tables are cut into cells here, and then read as any other.
"""

import re
from collections.abc import Iterable, Iterator

from engine.files.tables import sample_rows
from engine.formats import spreadsheet, word2vec_text
from engine.formats.numerals import is_numeral, usual_count
from engine.formats.sources import BLANK, Source
from engine.model import Model

_QUOTED_WORD = re.compile(r'".*"[ \t][^"]++')
# R puts a backslash before a quotation mark inside a word, and leaves other backslashes alone.
_ESCAPED_QUOTE = re.compile(r'\\"(?![ \t,;]|\s*$)')


def recognises(source: Source) -> bool:
    return _separator(source) is not None


def read(source: Source) -> Model:
    separator = _separator(source)
    assert separator
    is_quoted = source.sample[0].startswith('"')
    sample = [cells for _, cells in _rows(source.sample, separator, is_quoted)]
    notes = []
    if len(sample[0]) < usual_count(map(len, sample[1:])):
        sample[0].insert(0, "")
    elif is_numeral(sample[0][-1]):
        notes = ["Every word is in quotation marks, as R writes them, so those were taken off."]
    return spreadsheet.read_table(
        source, sample, lambda lines: _rows(lines, separator, is_quoted), notes
    )


def _separator(source: Source) -> str | None:
    first, *body = source.sample
    if not body or word2vec_text.parse_header(first):
        return None
    if all(_QUOTED_WORD.fullmatch(line) for line in source.sample):
        separator = "\t" if "\t" in first else " "
        if all(is_numeral(cell) for cell in _cells(first, separator, True)[1:]):
            return separator
    for separator in "\t,; ":
        is_quoted = first.startswith('"')
        header, *rows = (_cells(line, separator, is_quoted) for line in source.sample[:6])
        numbers = rows[0][2:] or rows[0][1:]  # After the word, and perhaps a row number.
        if len(set(map(len, rows))) > 1 or not numbers or not all(map(is_numeral, numbers)):
            continue
        # A header as wide as the rows is an ordinary table's, unless spaces separate.
        missing = len(rows[0]) - len(header)
        is_labelled = is_quoted or (spreadsheet.are_labels(header) and not body[0].startswith('"'))
        if missing in ((0, 1) if separator == " " else (1,)) and is_labelled:
            return None if any(map(is_numeral, header)) else separator
    return None


def _rows(lines: Iterable[str], separator: str, is_quoted: bool) -> Iterator[tuple[int, list[str]]]:
    return ((n, _cells(line, separator, is_quoted)) for n, line in enumerate(lines, 1))


def _cells(line: str, separator: str, is_quoted: bool) -> list[str]:
    if not is_quoted:
        fields_of = word2vec_text.fields_of
        return fields_of(line) if separator == " " else line.rstrip("\r\n").split(separator)
    line = _ESCAPED_QUOTE.sub('""', line.strip(BLANK))
    return next(iter(sample_rows([line], separator)), [line])
