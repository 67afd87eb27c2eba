"""The text in an Excel workbook."""

from collections.abc import Iterator
from itertools import chain, islice

from engine.files.streams import Unreadable
from engine.files.tables import filled
from engine.files.workbooks import opened_workbook
from engine.text.readers import columns
from engine.text.readers.reading import Reading


def read(file: Reading) -> Iterator[str]:
    """The text column of the sheet with the most text, and of any sheet with the same header."""
    name, column = file.name, file.options.column
    with opened_workbook(file.stream) as sheets:
        layouts, amounts, problems, used = {}, {}, [], []
        for title, rows in sheets.items():
            if not (sample := list(islice(filled(rows()), columns.SAMPLE_ROWS))):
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
        alike = [
            title
            for title, other in layouts.items()
            if other.names[other.column] == main.names[main.column]
        ]
        for title in alike:
            yield from columns.column_text(file, sheets[title](), title if alike[1:] else None)
        left_out = [f"“{title}”" for title in used if title not in alike]
        if left_out:
            file.notes.append(f"sheets without that column were left out: {', '.join(left_out)}.")
