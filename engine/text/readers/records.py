"""The text in JSON Lines, or in one JSON value that holds records."""

import json
import re
from collections.abc import Collection, Iterator
from itertools import chain, islice
from typing import Any

from engine.files.streams import Unreadable
from engine.files.tables import Row, check_record
from engine.text.readers import columns
from engine.text.readers.reading import Reading

_BETWEEN_RECORDS = re.compile(r"[\s,\ufeff\x1e]*")
_BETWEEN_ELEMENTS = re.compile(r"[\s,\]]*")
_BARE = "text"
"""The column of records that are only a string, or a list of tokens."""
_NEXT_TEXT = "\0"
"""Stands between the texts in one field's list."""
_LONGEST_TOKEN_BYTES = 24
_MOST_FIELDS = 30


def read(file: Reading) -> Iterator[str]:
    """The chosen or guessed field of each record, as a paragraph."""
    name, texts, column = file.name, file.texts(), file.options.column
    try:
        records = map(_fields, _unwrapped(_values(name, texts)))
        sample = list(islice(records, columns.SAMPLE_ROWS))
        names = list(dict.fromkeys(chain.from_iterable(sample)))
        body: list[Row] = [[fields.get(key, "") for key in names] for fields in sample]
        index = columns.choose_column(name, names, body, column)
        columns.record(file, names, index, guessed=column is None)
        missing = 0
        for fields in chain(sample, records):
            missing += names[index] not in fields
            yield from map(columns.as_paragraph, fields.get(names[index], "").split(_NEXT_TEXT))
    except RecursionError as error:
        raise Unreadable(name, "is JSON that is nested too deeply to read.") from error
    if missing:
        file.notes.append(f"some records ({missing:,}) have no “{names[index]}”.")


def _values(name: str, texts: Iterator[str]) -> Iterator[object]:
    """Each JSON value in turn, whether or not it has a line to itself."""
    # Numbers are never the text, and Python refuses to convert very long ones.
    decode = json.JSONDecoder(strict=False, parse_int=str, parse_float=str).raw_decode
    buffer, position, lines = next(texts, ""), 0, 0
    between = _BETWEEN_RECORDS
    if array := re.match(r"\s*\[(?=\s*\{)", buffer):
        between, position = _BETWEEN_ELEMENTS, array.end()
    while True:
        position = between.match(buffer, position).end()  # type: ignore[union-attr]
        try:
            value, position = decode(buffer, position)
        except json.JSONDecodeError as error:
            # A fault that lies well before the end will not be cured by reading on.
            is_cut = error.pos > len(buffer) - 16 or error.msg.startswith("Unterminated")
            more = _at_least(texts, len(buffer) - position) if is_cut else ""
            if not more and position == len(buffer):
                return
            if not more:
                reason = f"is not valid JSON at line {lines + error.lineno:,}. Mend or remove it."
                raise Unreadable(name, reason) from error
            check_record(name, len(buffer) - position)
            lines += buffer.count("\n", 0, position)
            buffer, position = buffer[position:] + more, 0
        else:
            yield value


def _at_least(texts: Iterator[str], characters: int) -> str:
    """Doubling what is held keeps a long record from being parsed over and over."""
    more = ""
    for text in texts:
        more += text
        if len(more) > characters:
            break
    return more


def _unwrapped(values: Iterator[object]) -> Iterator[object]:
    """A file that is one value may be a whole table of records."""
    first = list(islice(values, 2))
    if len(first) == 1 and isinstance(first[0], list):
        return iter(first[0])
    if len(first) == 1 and isinstance(first[0], dict):
        return iter(_listed_records(first[0]) or _keyed_records(first[0]) or first)
    return chain(first, values)


def _listed_records(table: dict[str, Any]) -> list[object]:
    """As in {"train": [...], "test": [...]}, or pandas' {"columns": [...], "data": [[...]]}."""
    names, rows = table.get("columns"), table.get("data")
    if isinstance(names, list) and isinstance(rows, list) and _all_are(list, rows):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    lists = [part for part in table.values() if isinstance(part, list) and _all_are(dict, part[:1])]
    lists.sort(key=len, reverse=True)  # The first records decide which field is the text.
    records = list(chain.from_iterable(lists))
    own_text = sum(len(part) for part in table.values() if isinstance(part, str))
    return records if own_text < len(json.dumps(records[: columns.SAMPLE_ROWS])) else []


def _keyed_records(table: dict[str, Any]) -> list[object]:
    """Records under their ids; or, as pandas writes them, each column's cells under theirs."""
    parts = list(table.values())
    if not (_all_are(dict, parts) or _all_are(str, parts) or _all_are(list, parts)):
        return []
    rows = dict.fromkeys(chain.from_iterable(parts)) if isinstance(parts[0], dict) else {}
    if _are_ids(rows) and (not _are_ids(table) or len(rows) > len(table)):
        return [{name: cells.get(row) for name, cells in table.items()} for row in rows]
    return parts if _are_ids(table) else []


def _are_ids(keys: Collection[str]) -> bool:
    """Whether these name records, and not the fields of one."""
    is_numbered = all(re.search(r"\d|\.txt$", key) for key in keys)
    return len(keys) > 1 and (is_numbered or len(keys) > _MOST_FIELDS)


def _all_are(kind: type, values: list[Any]) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)


def _fields(value: object, path: str = "") -> dict[str, str]:
    """A record as a flat row: nested keys joined by dots, and the items of a list into one."""
    if isinstance(value, dict):
        fields = {}
        for key, inner in value.items():
            if isinstance(inner, str) and not path:
                fields[key] = inner
            else:
                fields.update(_fields(inner, f"{path}.{key}" if path else key))
        return fields
    if isinstance(value, list):
        gathered: dict[str, list[str]] = {}
        for inner in value:
            for key, text in _fields(inner, path).items():
                gathered.setdefault(key, []).append(text)
        return {key: _joined(texts) for key, texts in gathered.items()}
    return {path or _BARE: value if isinstance(value, str) else ""}


def _joined(texts: list[str]) -> str:
    """Tokens make up one text, but sentences and posts stay apart."""
    whole = sum(
        " " in text.strip() or len(text.encode(errors="ignore")) > _LONGEST_TOKEN_BYTES
        for text in texts
    )
    return (_NEXT_TEXT if 2 * whole >= sum(map(bool, texts)) else " ").join(texts)
