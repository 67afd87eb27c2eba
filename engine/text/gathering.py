"""Collecting fields while files are read: their rows' cells, and their own names and folders."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile
from pathlib import PurePosixPath

from engine.text.chunks import TEXT_END
from engine.text.fields import BETWEEN_CELLS, LONGEST_VALUE, Block, Column, tidied

MOST_FIELDS = 200
"""Records whose keys are words or identifiers would otherwise have no end of fields."""

_YEAR_IN_NAME = re.compile(r"(?<!\d)(1\d{3}|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")


class Cells:
    """The fields of one file's rows or records."""

    def __init__(self) -> None:
        self.rows = 0
        self.blocks: dict[str, list[Block]] = {}
        self.orders: dict[str, Sequence[str]] = {}
        self.is_overfull = False

    def has_room_for(self, name: str) -> bool:
        has_room = name in self.blocks or len(self.blocks) < MOST_FIELDS
        self.is_overfull |= not has_room
        return has_room

    def keep(self, texts: Sequence[str], fields: Iterable[tuple[str, Sequence[str]]]) -> str:
        """Keep each field's cells for these rows, and return their `texts` with the ends marked."""
        for name, cells in fields:
            if self.has_room_for(name):
                self.blocks.setdefault(name, []).append((self.rows, len(texts), _joined(cells)))
        self.rows += len(texts)
        marked = TEXT_END.join([*texts, ""])
        if marked.count(TEXT_END) > len(texts):
            marked = "".join(text.replace(TEXT_END, "\x1f") + TEXT_END for text in texts)
        return marked


class Gathering:
    """The fields of a whole corpus, a file at a time."""

    def __init__(self) -> None:
        self.length = 0
        self._blocks: dict[str, list[Block]] = {}
        self._orders: dict[str, Sequence[str]] = {}
        self._files: list[tuple[int, int, PurePosixPath]] = []
        self._has_folders = False

    def add(self, cells: Cells, shared: Mapping[str, str]) -> None:
        """One file or part of a sample, all of whose texts have the `shared` values."""
        for name, blocks in cells.blocks.items():
            moved = [(self.length + first, texts, joined) for first, texts, joined in blocks]
            self._blocks.setdefault(tidied(name), []).extend(moved)
        self._orders |= cells.orders
        for name, value in shared.items():
            self._blocks.setdefault(name, []).append((self.length, cells.rows or 1, value))
        self.length += cells.rows or 1

    def add_file(self, cells: Cells, name: str, folder: str) -> None:
        """`name` is as messages show it, and starts in `folder`."""
        self._files.append((self.length, cells.rows or 1, PurePosixPath(folder, name)))
        self._has_folders |= "/" in name
        self.add(cells, {})

    def columns(self, people: Sequence[str] = ()) -> tuple[Column, ...]:
        columns = [
            Column(
                name, self.length, blocks, "people" * (name in people), self._orders.get(name, ())
            )
            for name, blocks in self._blocks.items()
            if name and any(cells.strip(BETWEEN_CELLS + " ") for _, _, cells in blocks)
        ]
        taken = {column.name.casefold() for column in columns}
        for name, holds, values in self._file_fields():
            if any(values) and not (name == "year" and name in taken):
                blocks = [(*file[:2], one) for file, one in zip(self._files, values, strict=True)]
                name = f"source {name}" if name in taken else name
                columns.append(Column(name, self.length, blocks, holds))
        return tuple(columns)

    def _file_fields(self) -> Iterable[tuple[str, str, list[str]]]:
        paths = [path for _, _, path in self._files]
        years = [_YEAR_IN_NAME.search(path.name) for path in paths]
        if len(paths) > 1 and sum(map(bool, years)) >= 0.9 * len(paths):
            yield "year", "", [year[1] if year else "" for year in years]
        yield "file", "files", [path.name for path in paths]
        # Only what tells the folders apart, so that it is the same wherever the corpus lies.
        folders = [path.parent.parts for path in paths]
        shared = len([*takewhile(lambda parts: len(set(parts)) == 1, zip(*folders, strict=False))])
        if len(set(folders)) == 1 and self._has_folders:
            shared -= 1
        yield "folder", "folders", ["/".join(parts[shared:]) for parts in folders]


def _joined(cells: Sequence[str]) -> str:
    joined = BETWEEN_CELLS.join(cells)
    if len(joined) > LONGEST_VALUE * len(cells) or joined.count(BETWEEN_CELLS) >= len(cells):
        shortened = (cell[:LONGEST_VALUE].replace(BETWEEN_CELLS, " ") for cell in cells)
        joined = BETWEEN_CELLS.join(shortened)
    return joined
