"""The rows of an Excel workbook, as text."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain, islice
from typing import IO, Any

from engine.text import columns
from engine.text.columns import Row
from engine.text.findings import Findings
from engine.text.streams import Unreadable, parsing

Sheets = dict[str, Callable[[], Iterator[Row]]]

WORKBOOK_PART = "xl/workbook.xml"
_KIND = "an Excel workbook"
_ROWS_AT_ONCE = 1000
_MOST_ROWS = 1 << 20  # Excel's own limit. A forged row number could stand for billions of blanks.


@contextmanager
def opened_workbook(name: str, file: IO[bytes]) -> Iterator[Sheets]:
    """For each visible sheet, by title, what reads its rows. Empty rows are kept."""
    import openpyxl

    with parsing(name, _KIND), warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        yield {sheet.title: partial(_rows, name, sheet) for sheet in visible}


def workbook_text(
    name: str, file: IO[bytes], column: str | None, findings: Findings
) -> Iterator[str]:
    """The text column of the sheet with the most text, and of any sheet with the same header."""
    with opened_workbook(name, file) as sheets:
        layouts, amounts, problems, used = {}, {}, [], []
        for title, rows in sheets.items():
            if not (sample := list(islice(columns.filled(rows()), columns.SAMPLE_ROWS))):
                continue
            used.append(title)
            try:
                layouts[title] = layout = columns.find_layout(name, sample, column)
            except Unreadable as problem:
                problems.append(problem)
                continue
            # A sheet of notes can be wordier than a small table, but has no header.
            is_labelled = columns.is_column_name(layout.names[layout.column], column)
            amounts[title] = is_labelled, columns.text_amount(sample, layout.column)
        if not layouts:
            raise next(chain(problems, [Unreadable(name, "is a workbook with nothing in it.")]))
        main = layouts[max(amounts, key=amounts.__getitem__)]
        left_out = []
        for title in used:
            other = layouts.get(title)
            if other and other.names[other.column] == main.names[main.column]:
                yield from columns.column_text(name, sheets[title](), column, findings)
            else:
                left_out.append(f"“{title}”")
        if left_out:
            findings.notes.append(
                f"sheets without that column were left out: {', '.join(left_out)}."
            )


def _rows(name: str, sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would cut the table short.
    rows = islice(sheet.iter_rows(values_only=True), _MOST_ROWS)
    while True:
        with parsing(name, _KIND), warnings.catch_warnings(action="ignore"):
            batch = [[*map(_as_text, row)] for row in islice(rows, _ROWS_AT_ONCE)]
        if not batch:
            return
        yield from batch


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()  # Excel makes a truth value of the word "true".
    # Excel spells a carriage return in a cell this way.
    return "" if value is None else str(value).replace("_x000D_", " ")
