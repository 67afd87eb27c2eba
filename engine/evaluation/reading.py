"""Reading test sets, built in or from users' files."""

import dataclasses
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import sample_corpora
from engine.errors import Error
from engine.evaluation.layout import not_a_test_set
from engine.evaluation.parsing import parse_test_set
from engine.evaluation.test_sets import AnalogySet, TestSet
from engine.runtime.downloads import fetch
from engine.runtime.limits import TEST_SET_BYTES, LimitError, Limits, show_size
from engine.runtime.progress import Progress, silent
from engine.text.decoding import Decoder, read_text
from engine.text.streams import Stream, Unreadable, inaccessible
from engine.text.unpacking import Unpacker, printable
from engine.text.walking import DiskFile, Package, Walker
from engine.text.workbooks import WORKBOOK_PART, opened_workbook

TestSetChoice = str | os.PathLike[str] | TestSet

_LIMITS = Limits(unpacked_bytes=TEST_SET_BYTES)


def load_test_sets(
    choices: TestSetChoice | Iterable[TestSetChoice] | None = None, progress: Progress = silent
) -> list[TestSet]:
    """The test sets that `choices` names; without any, the default ones.

    A string that is a built-in set's name means that set; a `Path` or "./name" means a file.
    """
    if choices is None:
        choices = sample_corpora.DEFAULT_TEST_SETS
    is_many = isinstance(choices, Iterable) and not isinstance(choices, str | bytes)
    listed: Iterable[object] = choices if is_many else [choices]  # type: ignore[assignment]
    test_sets = [_load(choice, progress) for choice in listed]
    taken: set[str] = set()
    for test_set in test_sets:
        # An analogy set's two scores take names too.
        endings = ("", "_add", "_mul") if isinstance(test_set, AnalogySet) else ("",)
        names = {test_set.name + ending for ending in endings}
        if clash := names & taken:
            raise Error(f"Two test sets are named “{min(clash)}”. Rename a file, or leave one out.")
        taken |= names
    return test_sets


def read_test_set(path: str | os.PathLike[str]) -> TestSet:
    """The similarity or analogy set in a text file or a workbook, named after the file's stem."""
    path = Path(os.path.expanduser(path))  # noqa: PTH111
    file, name = printable(path.name), printable(path.stem)
    try:
        size = path.stat().st_size
    except OSError as error:
        raise inaccessible(file, error) from None
    if size > TEST_SET_BYTES:
        raise LimitError(
            f"{file} is larger than {show_size(TEST_SET_BYTES)}, the limit for a test set. "
            "Check that it is one, and not a corpus."
        )

    found: list[TestSet] = []
    problems: list[Error] = []

    def read(content: Stream | Package) -> None:
        for lines in _tables(content):
            try:
                found.append(parse_test_set(lines, name=name, title=name, file=file))
            except Error as problem:  # Another sheet may hold the test set, and this one notes.
                problems.append(problem)

    Walker(Unpacker(_LIMITS, size), read, problems.append).walk(DiskFile(file, path, size))
    if len(found) > 1:
        raise Error(f"{file} holds {len(found)} test sets. Save each as a file of its own.")
    if not found:
        raise problems[0] if problems else not_a_test_set(file)
    return found[0]


def _tables(content: Stream | Package) -> Iterable[list[str]]:
    if isinstance(content, Stream):
        yield "".join(Decoder(content)).split("\n")
        return
    if WORKBOOK_PART not in content.archive.namelist():
        raise Unreadable(content.name, "is not a workbook. Save the test set as .xlsx or as text.")
    with opened_workbook(content.name, content.file) as sheets:
        for rows in sheets.values():
            yield ["\t".join(" ".join(cell.split()) for cell in row) for row in rows()]


def _load(choice: object, progress: Progress) -> TestSet:
    if isinstance(choice, TestSet):
        return choice
    if not isinstance(choice, str | os.PathLike):
        raise Error(f"A test set is a built-in one's name or a path, not {choice!r:.60}.")
    if isinstance(choice, str) and choice in sample_corpora.TEST_SETS:
        sample = sample_corpora.TEST_SETS[choice]
        if isinstance(sample.text, sample_corpora.Download):
            return _parsed(choice, sample.title, read_text(fetch(sample.text, progress)))
        return _installed(choice, sample)
    if isinstance(choice, str) and not os.path.exists(os.path.expanduser(choice)):  # noqa: PTH110, PTH111
        raise Error(
            f"There is no test set or file named “{choice[:200]}”. "
            f"The built-in ones are {', '.join(sample_corpora.TEST_SETS)}."
        )
    return read_test_set(choice)


@cache
def _installed(name: str, sample: sample_corpora.SampleTestSet) -> TestSet:
    assert callable(sample.text)
    return _parsed(name, sample.title, sample.text())


def _parsed(name: str, title: str, text: str) -> TestSet:
    parsed = parse_test_set(text.split("\n"), name=name, title=title, file=title)
    return dataclasses.replace(parsed, note=None)  # Its layout is known to be read right.
