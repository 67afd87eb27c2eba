"""The text in JSON Lines, or in one JSON array of records."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice

from engine.text import columns
from engine.text.delimited import check_record
from engine.text.findings import Findings
from engine.text.streams import Unreadable

_BETWEEN_RECORDS = re.compile(r"[\s,\ufeff\x1e]*")
_BETWEEN_ELEMENTS = re.compile(r"[\s,\]]*")
_BARE = "text"
"""The column of records that are only a string, or a list of tokens."""


def record_text(
    name: str, texts: Iterator[str], column: str | None, findings: Findings
) -> Iterator[str]:
    """The chosen or guessed field of each record, as a paragraph."""
    try:
        records = map(_fields, _unwrapped(_values(name, texts)))
        sample = list(islice(records, columns.SAMPLE_ROWS))
        names = list(dict.fromkeys(chain.from_iterable(sample)))
        body: list[columns.Row] = [[fields.get(key, "") for key in names] for fields in sample]
        index = columns.choose_column(name, names, body, column)
        columns.record(findings, names, index, guessed=column is None)
        missing = 0
        for fields in chain(sample, records):
            missing += names[index] not in fields
            yield columns.as_paragraph(fields.get(names[index], ""))
    except RecursionError as error:
        raise Unreadable(name, "is JSON that is nested too deeply to read.") from error
    if missing:
        findings.notes.append(f"some records ({missing:,}) have no “{names[index]}”.")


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
    """A file that is one value holding a list, as in {"data": [...]}, stands for that list."""
    first = list(islice(values, 2))
    if len(first) == 1:
        inside = first[0].values() if isinstance(first[0], dict) else first
        longest = max((part for part in inside if isinstance(part, list)), key=len, default=[])
        if longest and (isinstance(first[0], list) or isinstance(longest[0], dict)):
            own = sum(len(part) for part in inside if isinstance(part, str))
            if own < len(json.dumps(longest[: columns.SAMPLE_ROWS])):
                return iter(longest)
    return chain(first, values)


def _fields(value: object, path: str = "") -> dict[str, str]:
    """A record as a flat row: nested keys joined by dots, the items of a list by spaces."""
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
        return {key: " ".join(texts) for key, texts in gathered.items()}
    return {path or _BARE: value if isinstance(value, str) else ""}
