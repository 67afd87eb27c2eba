"""The text in JSON Lines, or in one JSON value that holds records."""

import json
import re
import tempfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from engine.files.streams import Unreadable
from engine.files.tables import Row, check_record
from engine.text.readers import columns
from engine.text.readers.json_values import MOST_KEYS, SCRIPT, WHOLE_CHARACTERS, LongList, Values
from engine.text.readers.reading import Reading

OPENING = rf'{SCRIPT}|(\[\s*)?\{{\s*"[^"\n]*"\s*:'

_BARE = "text"
"""The column of records that are only a string, or a list of tokens."""
_NEXT_TEXT = "\0"
"""Stands between the texts in one field's list."""
_LONGEST_TOKEN_BYTES = 24
_MOST_FIELDS = 30
_LONGEST_PATH = 200
_LIST = (list, LongList)


class _Truth(str):
    """Empty as text, and a word as a field."""

    word: str


_TRUE, _FALSE = _Truth(), _Truth()
_TRUE.word, _FALSE.word = "true", "false"


def read(file: Reading) -> Iterator[str]:
    """The chosen or guessed field of each record, as a paragraph. The others are kept."""
    try:
        with tempfile.SpooledTemporaryFile(WHOLE_CHARACTERS) as spool:
            values = _unwrapped(iter(Values(file.name, file.texts(), spool)))
            yield from _text(file, (_fields(file.name, value) for value in values))
    except RecursionError as error:
        raise Unreadable(file.name, "is JSON that is nested too deeply to read.") from error


def _text(file: Reading, records: Iterator[dict[str, str]]) -> Iterator[str]:
    column = file.options.column
    sample = list(islice(records, columns.SAMPLE_ROWS))
    amounts: Counter[str] = Counter()
    for fields in sample:
        amounts.update({key: len(text) for key, text in fields.items()})
    fullest = {key for key, _ in amounts.most_common(MOST_KEYS)}
    names = [key for key in amounts if key in fullest or key == column]
    body: list[Row] = [[fields.get(key, "") for key in names] for fields in sample]
    index = columns.choose_column(file.name, names, body, column)
    columns.record(file, names, index, guessed=column is None)
    chosen, missing, records = names[index], 0, chain(sample, records)
    while batch := list(islice(records, columns.SAMPLE_ROWS)):
        missing += sum(chosen not in fields for fields in batch)
        texts = [_paragraphs(fields.get(chosen, "")) for fields in batch]
        keys = [key for key in dict.fromkeys(chain.from_iterable(batch)) if key != chosen]
        others = ((key, _cells(batch, key)) for key in keys if file.cells.has_room_for(key))
        yield file.cells.keep(texts, others)
    if missing:
        file.notes.append(f"some records ({missing:,}) have no “{chosen}”.")


def _paragraphs(texts: str) -> str:
    if _NEXT_TEXT not in texts:
        return columns.as_paragraph(texts)
    return "".join(map(columns.as_paragraph, texts.split(_NEXT_TEXT)))


def _cells(batch: list[dict[str, str]], key: str) -> list[str]:
    cells = [fields.get(key, "") for fields in batch]
    return cells if all(cells) else [getattr(cell, "word", cell) for cell in cells]


def _unwrapped(values: Iterator[object]) -> Iterator[object]:
    """A file that is one value may be a whole table of records."""
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(first[0], _LIST):
        return iter(first[0])
    if len(first) == 1 and isinstance(first[0], dict):
        return iter(_listed_records(first[0]) or _keyed_records(first[0]) or first)
    return chain(first, values)


def _listed_records(table: dict[str, Any]) -> Iterable[object] | None:
    """As in {"train": [...], "test": [...]}, or pandas' {"columns": [...], "data": [[...]]}."""
    names, rows = table.get("columns"), table.get("data")
    if isinstance(names, list) and isinstance(rows, _LIST) and _all_are(list, rows):
        return (dict(zip(map(str, names), row, strict=False)) for row in rows)
    lists = list(_lists_of_records(table))
    lists.sort(key=len, reverse=True)  # The first records decide which field is the text.
    own_text = sum(len(part) for part in table.values() if isinstance(part, str))
    sample = list(islice(chain.from_iterable(lists), columns.SAMPLE_ROWS))
    return chain.from_iterable(lists) if sample and own_text < len(json.dumps(sample)) else None


def _lists_of_records(table: dict[str, Any], is_inner: bool = False) -> Iterator[Any]:
    """Further in, only a list that is too long to be part of one record."""
    for part in table.values():
        if isinstance(part, dict):
            yield from _lists_of_records(part, is_inner=True)
        elif isinstance(part, LongList if is_inner else _LIST) and _all_are(
            dict, [*islice(part, 1)]
        ):
            yield part


def _keyed_records(table: dict[str, Any]) -> list[object]:
    """Records under their ids; or, as pandas writes them, each column's cells under theirs."""
    parts = list(table.values())
    if not (_all_are(dict, parts) or _all_are(str, parts) or _all_are(list, parts)):
        return []
    inner = parts if isinstance(parts[0], dict) else []
    rows, cells = dict.fromkeys(chain.from_iterable(inner)), sum(map(len, inner))
    if _are_ids(rows) and (not _are_ids(table) or len(rows) > len(table)):
        # Keys that the parts do not share are ids too, and make no table.
        if len(rows) * len(table) > 4 * cells or (_are_ids(table) and len(rows) == cells):
            return [value for part in inner for value in part.values()]
        return [{name: part.get(row) for name, part in table.items()} for row in rows]
    return parts if _are_ids(table) else []


def _are_ids(keys: Collection[str]) -> bool:
    """Whether these name records, and not the fields of one."""
    is_numbered = all(re.search(r"\d|\.txt$", key) for key in keys)
    return len(keys) > 1 and (is_numbered or len(keys) > _MOST_FIELDS)


def _all_are(kind: type, values: list[Any] | LongList) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)


def _fields(name: str, value: object, path: str = "") -> dict[str, str]:
    """A record as a flat row: nested keys joined by dots, and the items of a list into one."""
    if isinstance(value, dict):
        fields = {}
        for key, inner in value.items():
            if isinstance(inner, str) and not path:
                fields[key] = inner
            else:
                fields.update(
                    _fields(name, inner, f"{path[:_LONGEST_PATH]}.{key}" if path else key)
                )
        return fields
    if isinstance(value, _LIST):
        check_record(name, getattr(value, "characters", 0))
        gathered: dict[str, list[str]] = {}
        for inner in value:
            for key, text in _fields(name, inner, path).items():
                gathered.setdefault(key, []).append(text)
        return {key: _joined(texts) for key, texts in gathered.items()}
    if isinstance(value, str):
        return {path or _BARE: value}
    return {path or _BARE: _TRUE if value is True else _FALSE if value is False else ""}


def _joined(texts: list[str]) -> str:
    """Tokens make up one text, but sentences and posts stay apart."""
    whole = sum(
        " " in text.strip() or len(text.encode(errors="ignore")) > _LONGEST_TOKEN_BYTES
        for text in texts
    )
    return (_NEXT_TEXT if 2 * whole >= sum(map(bool, texts)) else " ").join(texts)
