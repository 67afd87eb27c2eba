"""Reading test sets, built in or from users' files."""

import os
from collections.abc import Iterable
from functools import cache

import sample_corpora
from engine.evaluation.test_sets import AnalogySet, SimilaritySet, TestSet

TestSetChoice = str | os.PathLike[str] | TestSet


def load_test_sets(choices: Iterable[TestSetChoice] | None = None) -> list[TestSet]:
    """The test sets that `choices` names; without any, the default ones."""
    names = sample_corpora.DEFAULT_TEST_SETS if choices is None else choices
    return [choice if isinstance(choice, TestSet) else _built_in(str(choice)) for choice in names]


@cache
def _built_in(name: str) -> TestSet:
    sample = sample_corpora.TEST_SETS[name]
    rows, sections, section = [], [], ""
    for line in sample.text().splitlines():
        if line.startswith(":"):
            section = line[1:].strip()
        elif not line.startswith("#"):
            rows.append(tuple(line.split()))
            sections.append(section)
    if len(rows[0]) == 4:
        return AnalogySet(name=name, title=sample.title, items=tuple(rows), sections=tuple(sections))
    return SimilaritySet(
        name=name,
        title=sample.title,
        items=tuple(row[:2] for row in rows),
        ratings=tuple(float(row[2]) for row in rows),
    )
