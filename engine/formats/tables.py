"""CSV that a spreadsheet opens properly, for every table that a user downloads."""

import math
import re
from collections.abc import Iterable

import numpy as np

BYTE_ORDER_MARK = "\ufeff"
LINE_END = "\r\n"

# Apostrophes before a formula count as part of it, so that adding one can always be undone.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[-=+@－＝＋＠])")
# Spreadsheets in other locales also split at semicolons and tabs.
_NEEDS_QUOTES = re.compile(r'[\s",;|]')


def as_text(cell: str) -> str:
    """`cell`, behind an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def from_text(cell: str) -> str:
    """The inverse of `as_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def csv_field(cell: object) -> str:
    """One cell as CSV: a number stays a number, and `None` and NaN are empty."""
    if cell is None or (isinstance(cell, float | np.floating) and math.isnan(cell)):
        return ""
    if isinstance(cell, int | float | np.number):
        return str(cell)
    text = as_text(str(cell))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def csv_bytes(columns: Iterable[object], rows: Iterable[Iterable[object]]) -> bytes:
    """A whole table. Without the byte-order mark, Excel would not read it as UTF-8."""
    # A row of one empty cell is quoted, as readers skip blank lines.
    lines = (",".join(map(csv_field, row)) or '""' for row in (columns, *rows))
    return (BYTE_ORDER_MARK + LINE_END.join(lines) + LINE_END).encode(errors="replace")
