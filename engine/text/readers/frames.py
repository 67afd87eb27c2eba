"""The text in a pandas DataFrame. pandas is imported only by whoever made one."""

import datetime
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from engine.files.streams import Unreadable
from engine.text.readers import columns
from engine.text.readers.reading import Findings

NAME = "DataFrame"

_ROWS_AT_ONCE = 5000


def is_frame(source: object) -> bool:
    """A Series of paths is a list of files, as it always was, so only a DataFrame counts."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(source, pandas.DataFrame)


def column_name(label: object) -> str:
    """A label may be a number, or a tuple under a MultiIndex."""
    parts = label if isinstance(label, tuple) else (label,)
    return " ".join(" ".join(map(str, parts)).split())


def read(frame: Any, column: str | None, findings: Findings) -> Iterator[str]:
    """The chosen or guessed column's cells. The other columns and a named index are fields."""
    series = [frame.iloc[:, at] for at in range(frame.shape[1])]
    names = [*map(column_name, frame.columns)]
    if frame.empty:
        raise Unreadable(NAME, "has no rows. Check any filter that made it.")
    # Spread over the frame, since one that was sorted or merged may start with its gaps.
    step = len(frame) // columns.SAMPLE_ROWS + 1
    samples = [_cells(one.iloc[::step], " ") for one in series]
    samples = [
        cells if any(cells) else _cells(one.dropna().iloc[: len(cells)], " ") + cells
        for one, cells in zip(series, samples, strict=True)
    ]
    chosen = columns.choose_column(NAME, names, [*zip(*samples, strict=False)], column)
    columns.record(findings, names, chosen, guessed=column is None)
    for level, name in enumerate(frame.index.names):
        labels = frame.index.get_level_values(level)
        if (name is not None or labels.dtype.kind == "M") and column_name(name) not in names:
            series.append(labels.to_series())
            names.append("date" if name is None else column_name(name))

    fields = dict(zip(columns.distinct(names), series, strict=True))
    texts = fields.pop(list(fields)[chosen])
    for name, one in fields.items():
        if getattr(one.dtype, "ordered", False):
            findings.cells.orders[name] = _cells(one.dtype.categories.to_series(), ", ")
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        cells = ((name, _cells(one.iloc[rows], ", ")) for name, one in fields.items())
        yield findings.cells.keep(
            [*map(columns.as_paragraph, _cells(texts.iloc[rows], " "))], cells
        )


def _cells(series: Any, between: str) -> list[str]:
    """As a CSV would hold them. `between` stands between the items of a list."""
    if series.dtype.kind == "M":
        # On the clock of the place, which is the day that people there would name.
        days = series.dt.tz_localize(None).to_numpy("datetime64[D]", na_value=np.datetime64("NaT"))
        return [day if day != "NaT" else "" for day in days.astype(str).tolist()]
    present = zip(series.tolist(), series.notna().tolist(), strict=True)
    return [
        "" if not is_there else value if type(value) is str else _text(value, between)
        for value, is_there in present
    ]


def _text(value: object, between: str) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")  # One gap turns a column of years into floats.
    if isinstance(value, datetime.date):
        return value.isoformat()[:10]
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, list | tuple | np.ndarray):
        return between.join(_text(item, between) for item in value if item is not None)
    return str(value)
