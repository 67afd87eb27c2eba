"""Treebanks in CoNLL-U: a line for each word, and a blank line after each sentence."""

import re
from collections.abc import Iterator
from typing import Any

from engine.files.streams import Unreadable
from engine.files.tables import check_record
from engine.text.readers.reading import Reading

_WORD_LINE = re.compile(r"\d+([-.]\d+)?(\t[^\t]+){5}\t(\d+|_)(\t[^\t]+){3}\s*")
_NEW_PARAGRAPH = ("newpar", "newdoc")


def recognises(file: Reading) -> bool:
    if file.stream.suffix == ".conllu" or file.sample.startswith("# global.columns"):
        return True
    if "\t" not in file.sample:
        return False
    lines = file.sample.split("\n")[:-1]
    words = [line for line in lines if line.strip() and line[0] != "#"]
    # Most is enough, so that a faulty line is reported and does not turn all the tags into words.
    fitting = sum(map(bool, map(_WORD_LINE.fullmatch, words)))
    return len(words) < len(lines) and fitting > 0.6 * len(words)


def read(file: Reading) -> Iterator[str]:
    """A sentence a line, in the paragraphs that the file marks, if it does."""
    import conllu

    field = file.choose("form", "lemma")
    has_paragraphs = any(f"# {mark}" in file.sample for mark in _NEW_PARAGRAPH)
    lines: Any = _Lines(file)
    try:
        for sentence in conllu.parse_incr(lines, fields=("id", "form", "lemma")):
            is_first = any(key.startswith(_NEW_PARAGRAPH) for key in sentence.metadata)
            yield "\n" * (is_first or not has_paragraphs) + " ".join(_words(sentence, field)) + "\n"
    except (conllu.exceptions.ParseException, KeyError, ValueError) as error:
        reason = f"is not valid CoNLL-U in the sentence before line {lines.count + 1:,}. Mend it."
        raise Unreadable(file.name, reason) from error


def _words(sentence: Any, field: str) -> Iterator[str]:
    """Forms are as written, so “du” stays whole; its lemmas are those of “de” and “le”."""
    covered = 0
    for token in sentence:
        number = token.get("id")
        if isinstance(number, tuple):  # 3-4 is a contraction; 3.1 is a word that was left unsaid.
            if number[1] == "-" and field == "form":
                covered = number[2]
                yield token["form"]
        elif not number or number > covered:
            yield token["form"] if token.get(field, "_") == "_" else token[field]


class _Lines:
    """What conllu takes for a file. It holds a sentence whole, so that has a record's limit."""

    read = None

    def __init__(self, file: Reading) -> None:
        self._file, self.count = file, 0

    def __iter__(self) -> Iterator[str]:
        held = 0
        for self.count, line in enumerate(self._file.lines(), 1):  # noqa: B020
            held = 0 if line.isspace() else held + len(line)
            check_record(self._file.name, held)
            yield line
