"""The words of a FILE_OR_LIST flag."""

import os
import re
from collections.abc import Callable

from engine.cli.output import print_notes
from engine.errors import Error
from engine.files.lists import read_lists
from engine.files.paths import as_path
from engine.files.tables import SEPARATORS, sample_rows, unquoted
from engine.runtime.limits import TEST_SET_BYTES
from engine.text.word_lists import split_phrases, split_words

_HEADINGS = r"(stop[ _-]?)?words?|tokens?|terms?"
_MOST_TITLES = 5
# Published lists mark their comments with # or |. Excel's sep= and Markdown's fences are no words.
_COMMENT = re.compile(r"(?m)(^|\s)[#|](\s.*|$)|\Asep=.$|^```\w*$")


def listed_phrases(value: str) -> list[str]:
    """Line ends and commas separate them, and spaces do not."""
    example = '"new york,social security"'
    return listed_words(value, "file of phrases", split_phrases, "phrases?", example)


def listed_words(
    value: str,
    kind_of_file: str,
    split: Callable[[str], list[str]] = split_words,
    headings: str = _HEADINGS,
    example: str = "the,of",
) -> list[str]:
    """`headings` is a pattern for further titles that the words' column may have in a table."""
    heading_pattern = re.compile(f"{_HEADINGS}|{headings}", re.IGNORECASE)
    path = as_path(value)
    if not os.path.isfile(path):  # noqa: PTH113 (Path's raises on a long list.)
        if re.fullmatch(r"[^,]*([/\\][^,]+|\w\.(txt|csv|tsv|lst))", value):
            raise Error(
                f"There is no {kind_of_file} “{value}”. Give a file, or a list such as {example}."
            )
        return split(value)
    words: list[str] = []
    for _, lines, notes in read_lists(path, TEST_SET_BYTES):
        text = _COMMENT.sub(" ", "\n".join(lines))
        is_table = path.suffix.lower() in (".csv", ".tsv", ".xlsx")
        if is_table and (found := _headed_column(text, heading_pattern)):
            heading, text = found
            notes = [*notes, f"only the cells below “{heading}” were read. To read all, use .txt."]
        print_notes([f"{path.name}: {note}" for note in notes])
        words += map(unquoted, split(text))
    return words


def _headed_column(text: str, heading: re.Pattern[str]) -> tuple[str, str] | None:
    """A table's heading such as "word", and the cells below it."""
    lines = text.strip(" \n").splitlines(keepends=True)
    for top, line in enumerate(lines[:_MOST_TITLES]):
        separator = max(SEPARATORS[::-1], key=line.count)
        header, *rows = sample_rows(lines[top:], separator) or [[]]
        # Further down a single column, "word" is one of the words, unless a gap sets it apart.
        is_set_apart = top == 0 or not lines[top - 1].strip(SEPARATORS + " \n")
        for column, label in enumerate(header):
            if is_set_apart and any(rows) and heading.fullmatch(label.strip()):
                return label.strip(), "\n".join(row[column] for row in rows if column < len(row))
    return None
