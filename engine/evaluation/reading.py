"""Reading test sets, built in or from users' files."""

import dataclasses
import os
from collections.abc import Iterable
from functools import cache
from itertools import chain

import sample_corpora
from engine.errors import Error
from engine.evaluation import related_pairs
from engine.evaluation.layout import not_a_test_set
from engine.evaluation.parsing import parse_test_set
from engine.evaluation.test_sets import TWINS, AnalogySet, TestSet
from engine.files.lists import read_lists
from engine.files.paths import Location, as_path, printable
from engine.runtime.downloads import fetch
from engine.runtime.limits import TEST_SET_BYTES, LimitError
from engine.runtime.progress import Progress, silent

TestSetChoice = str | os.PathLike[str] | TestSet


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


def load_rated_sets(choices: Iterable[TestSetChoice], progress: Progress) -> list[TestSet]:
    """`load_test_sets`, for work that needs the items of a set, and so cannot take twins."""
    if TWINS in (test_sets := load_test_sets(choices, progress)):
        raise Error(
            "This command needs test sets that list their items, and twins do not. Use twins with "
            "train, sweep or tune."
        )
    return test_sets


def read_test_set(path: Location) -> TestSet:
    """The similarity or analogy set in a file, named after its stem.

    Analogies in several files of a folder or an archive, or on several sheets, are one set.
    """
    path = as_path(path)
    file = printable(path.name)
    name = file if os.path.isdir(path) else printable(path.stem)  # noqa: PTH112
    found: list[tuple[str, TestSet]] = []
    problems: list[tuple[str, Error]] = []
    questions = answers = 0
    for part, lines, notes in read_lists(path, TEST_SET_BYTES):
        try:
            parsed = parse_test_set(lines, name=name, title=name, file=file)
        except LimitError:
            raise
        except Error as problem:  # Another sheet may hold the test set, and this one notes.
            problems.append((part, problem))
            continue
        if isinstance(parsed, AnalogySet) and parsed.note == related_pairs.NOTE:
            questions += len(parsed.items)
            answers += sum(map(len, parsed.other_answers))
            related_pairs.check_size(file, questions, answers)
        found.append((part, dataclasses.replace(parsed, note=_joined([parsed.note, *notes]))))
    # A sheet of remarks beside a test set can pass for bare pairs.
    is_guess = [(each.note or "").startswith(related_pairs.NOTE) for _, each in found]
    if not all(is_guess):
        found = [each for each, guess in zip(found, is_guess, strict=True) if not guess]
    if not found:
        raise problems[0][1] if problems else not_a_test_set(file)
    if len(found) == 1:
        return found[0][1]
    parts = [(part, each) for part, each in found if isinstance(each, AnalogySet)]
    if len(parts) < len(found):
        raise Error(f"{file} holds {len(found)} test sets. Give each as a file of its own.")
    return _merged(parts, [part for part, _ in problems])


def _merged(parts: list[tuple[str, AnalogySet]], skipped: list[str]) -> AnalogySet:
    """One set, in which a part without sections of its own is a section."""
    left_out = f"parts that hold no test set were left out: {', '.join(skipped[:5])}."
    others = (each.other_answers or [()] * len(each.items) for _, each in parts)
    return dataclasses.replace(
        parts[0][1],
        items=tuple(item for _, each in parts for item in each.items),
        sections=tuple(section or part for part, each in parts for section in each.sections),
        other_answers=tuple(chain.from_iterable(others)),
        unreadable=tuple(
            (line, f"in {part}, {why}") for part, each in parts for line, why in each.unreadable
        ),
        note=_joined([*(each.note for _, each in parts), left_out if skipped else None]),
    )


def _joined(notes: list[str | None]) -> str | None:
    return " Also, ".join(dict.fromkeys(filter(None, notes))) or None


def _load(choice: object, progress: Progress) -> TestSet:
    if isinstance(choice, TestSet):
        return choice
    if not isinstance(choice, str | os.PathLike):
        raise Error(f"A test set is a built-in one's name or a path, not {choice!r:.60}.")
    if choice == TWINS.name:
        return TWINS
    if isinstance(choice, str) and choice in sample_corpora.TEST_SETS:
        sample = sample_corpora.TEST_SETS[choice]
        if isinstance(sample.text, sample_corpora.Download):
            return _parsed(choice, sample.title, fetch(sample.text, progress).read_text("utf-8"))
        return _installed(choice, sample)
    if isinstance(choice, str) and not os.path.exists(as_path(choice)):  # noqa: PTH110
        raise Error(
            f"There is no test set or file named “{choice[:200]}”. "
            f"The built-in ones are {', '.join(sample_corpora.TEST_SETS)} and {TWINS.name}."
        )
    return read_test_set(choice)


@cache
def _installed(name: str, sample: sample_corpora.SampleTestSet) -> TestSet:
    assert callable(sample.text)
    return _parsed(name, sample.title, sample.text())


def _parsed(name: str, title: str, text: str) -> TestSet:
    parsed = parse_test_set(text.split("\n"), name=name, title=title, file=title)
    return dataclasses.replace(parsed, note=None)  # Its layout is known to be read right.
