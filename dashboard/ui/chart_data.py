"""A chart's numbers as a table: a row for each point, under the names that the chart shows."""

import re
from collections.abc import Iterator, Mapping
from html import unescape
from itertools import product
from typing import Any

import numpy as np
import plotly.graph_objects as go

_COLUMNS = ("series", "x", "x low", "x high", "y", "y low", "y high", "value", "label")


def chart_table(figure: go.Figure) -> tuple[list[str], list[list[Any]]]:
    """Columns that no point fills are left out."""
    points = [point for trace in figure.data for point in _points(trace, figure.layout)]
    used = [name for name in _COLUMNS if any(p.get(name) not in (None, "") for p in points)]
    titles = {axis: _plain(figure.layout[f"{axis}axis"].title.text or "") for axis in "xy"}
    columns = [titles.get(name) or name for name in used]
    return columns, [[point.get(name) for name in used] for point in points]


def _points(trace: Any, layout: go.Layout) -> Iterator[Mapping[str, Any]]:
    x_axis, y_axis = (layout[f"{a}axis{(trace[f'{a}axis'] or a)[1:]}"] for a in "xy")
    series = _plain(trace.name or "")
    if trace.type == "heatmap":
        cells = trace.z
        for row, column in product(range(len(cells)), range(len(cells[0]) if len(cells) else 0)):
            x = _named(column if trace.x is None else trace.x[column], x_axis)
            y = _named(row if trace.y is None else trace.y[row], y_axis)
            yield {"series": series, "x": x, "y": y, "value": cells[row][column]}
        return
    if trace.x is None or trace.y is None or np.all(np.equal(trace.marker.opacity, 0)):
        return  # Unseen points are there only to be clicked.
    texts = trace.hovertext if trace.text is None else trace.text
    for index, (x, y) in enumerate(zip(trace.x, trace.y, strict=False)):
        if x is None or y is None:  # A gap in a line.
            continue
        text = texts if texts is None or isinstance(texts, str) else texts[index]
        point = {"series": series, "x": _named(x, x_axis), "y": _named(y, y_axis)}
        for axis, value in (("x", x), ("y", y)):
            if (bars := trace[f"error_{axis}"]).array is not None:
                below = bars.array if bars.arrayminus is None else bars.arrayminus
                point[f"{axis} low"] = value - below[index]
                point[f"{axis} high"] = value + bars.array[index]
        yield point | {"label": _plain(str(text or ""))}


def _named(value: Any, axis: Any) -> Any:
    """On an axis whose ticks 0, 1, 2… have names, a point belongs to the nearest."""
    if isinstance(value, str):
        return _plain(value)
    names = () if axis.ticktext is None else axis.ticktext
    if len(names) and list(axis.tickvals) == list(range(len(names))) and axis.type != "log":
        return _plain(str(names[min(max(round(value), 0), len(names) - 1)]))
    return value


def _plain(text: str) -> str:
    """The inverse of `for_chart`, less our own tags."""
    return unescape(re.sub(r"<[^>]*>", "", text.replace("<br>", " "))).strip()
