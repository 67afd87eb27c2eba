"""The rows of an Excel workbook, as text."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from typing import Any

from engine.files.streams import Stream, Unreadable, parsing
from engine.files.tables import Row

Sheets = dict[str, Callable[[], Iterator[Row]]]

WORKBOOK_PART = "xl/workbook.xml"
_KIND = "an Excel workbook"
_STRICT = b"purl.oclc.org/ooxml/spreadsheetml"  # In which openpyxl finds no sheets.
_ROWS_AT_ONCE = 100
_MOST_ROWS = 1 << 20  # Excel's own limit. A forged row number could stand for billions of blanks.


@contextmanager
def opened_workbook(stream: Stream) -> Iterator[Sheets]:
    """For each visible sheet, by title, what reads its rows. Empty rows are kept."""
    import openpyxl

    assert stream.archive
    name, file = stream.name, stream.archive.fp
    with parsing(name, _KIND), warnings.catch_warnings(action="ignore"):
        if _STRICT in stream.archive.open(WORKBOOK_PART).read(4096):
            reason = "is a Strict Open XML workbook. Save it as an ordinary Excel Workbook (.xlsx)."
            raise Unreadable(name, reason)
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        yield {sheet.title: partial(_rows, name, sheet) for sheet in visible}


def _rows(name: str, sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the table short.
    sheet._get_row = _row  # Its own pads a row out to a formatted empty cell, however far off.
    rows = islice(sheet.iter_rows(values_only=True), _MOST_ROWS)
    while True:
        with parsing(name, _KIND), warnings.catch_warnings(action="ignore"):
            batch = list(islice(rows, _ROWS_AT_ONCE))
        if not batch:
            return
        yield from batch


def _row(cells: list[dict[str, Any]], *_: object) -> Row:
    texts = {cell["column"]: text for cell in cells if (text := _as_text(cell["value"]))}
    row = [""] * max(texts, default=0)
    for column, text in texts.items():
        row[column - 1] = text
    return row


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()  # Excel makes a truth value of the word "true".
    # Excel spells a carriage return in a cell this way.
    return "" if value is None else str(value).replace("_x000D_", " ")
