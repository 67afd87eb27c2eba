"""Which of a model's words a test set's words stand for."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from engine.evaluation import endings
from engine.evaluation.analogy import Forms
from engine.evaluation.causes import quoted, why_none_covered
from engine.evaluation.test_sets import AnalogySet, TestSet
from engine.model import Model
from engine.text.options import ReadingOptions
from engine.text.tokenizer import normalize, normalize_all

FEWEST_ITEMS = 20

_MOST_SPELLINGS = 16
_ANY_CASE = ReadingOptions()

Groups = dict[str, list[int]]
"""Rows, most frequent first, by the spelling that they share."""
Spellings = dict[int, list[int]]
"""For a row, the others that hold the same word."""

_by_case: WeakKeyDictionary[Model, Groups] = WeakKeyDictionary()
_by_stem: WeakKeyDictionary[Model, Groups] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Match:
    rows: np.ndarray
    """The model's row for each word of each item, or -1."""
    forms: Forms | None = None
    """Given where a word of an analogy stands for several rows, as for `dogs` and `Dogs`."""
    remark: str = ""
    """A choice that matching made; or, if no item is covered, the likely cause."""

    @property
    def covered(self) -> np.ndarray:
        return np.asarray(self.rows.min(axis=1) >= 0)


class _Lookup(NamedTuple):
    rows: np.ndarray
    spellings: Spellings
    remark: str


def match(model: Model, test_set: TestSet) -> Match:
    words, items = test_set.indexed
    other_answers = test_set.other_answers if isinstance(test_set, AnalogySet) else ()
    words = list(dict.fromkeys(chain(words, *dict.fromkeys(other_answers))))
    rows = np.array([model.find(word) for word in words], np.int64)
    spellings: Spellings = {}
    remarks = []

    def covered(rows: np.ndarray) -> int:
        return int((rows[items] >= 0).all(axis=1).sum())

    # Endings are a last resort, so that they change no score that there is without them.
    found = _across_endings(model, words) if covered(rows) < FEWEST_ITEMS else None
    if found and covered(found.rows) > covered(rows):
        rows, spellings = found.rows, found.spellings
        remarks.append(found.remark)
    has_cases = _is_imported(model) and isinstance(test_set, AnalogySet) and not spellings
    if has_cases and (spellings := _other_cases(model, rows)):
        row, (other, *_) = next(iter(spellings.items()))
        remarks.append(
            f"words that differ only in case, as {quoted(model.words[other])} and "
            f"{quoted(model.words[row])} do, count as one answer, as in gensim"
        )
    if empty := _without_vectors(model, rows):
        remarks.append(
            f"words whose vectors are all zeros, such as {quoted(words[empty[0]])}, count as "
            "unknown"
        )
        rows[empty] = -1
    item_rows, forms = rows[items], None
    if isinstance(test_set, AnalogySet) and (spellings or other_answers):
        forms = _forms(words, items, rows, spellings, other_answers)
        item_rows = np.array([(listed or [-1])[0] for listed in forms.rows])[forms.words]
    if found and rows is found.rows and not isinstance(test_set, AnalogySet):
        # Without their endings, run-n and run-v are one word, whose cosine of 1 means nothing.
        item_rows[(items[:, 0] != items[:, 1]) & (item_rows[:, 0] == item_rows[:, 1])] = -1
    if not (item_rows >= 0).all(axis=1).any() and not empty:
        remarks = [why_none_covered(model, words, items, rows)]
    return Match(item_rows, forms, "; ".join(remarks))


def _forms(
    words: list[str],
    items: np.ndarray,
    rows: np.ndarray,
    spellings: Spellings,
    other_answers: tuple[tuple[str, ...], ...],
) -> Forms:
    listed = [[row, *spellings.get(row, ())] if row >= 0 else [] for row in rows.tolist()]
    places, choices = {word: place for place, word in enumerate(words)}, {}
    items = items.copy()
    # Each choice of answers becomes one more word, whose rows are those of them all.
    for question, others in enumerate(other_answers):
        if others:
            answer = int(items[question, 3])
            if (answer, others) not in choices:
                choices[answer, others] = len(listed)
                listed.append(listed[answer] + [r for one in others for r in listed[places[one]]])
            items[question, 3] = choices[answer, others]
    return Forms(items, listed)


def _is_imported(model: Model) -> bool:
    return model.settings is None and model.reading is None


def _without_vectors(model: Model, rows: np.ndarray) -> list[int]:
    """Other programs write zeros for a word that they never saw. PPMI's zeros are a result."""
    if not _is_imported(model) or model.is_sparse or model.contexts is not None:
        return []
    return np.flatnonzero((rows >= 0) & ~model.vectors[rows].any(axis=1)).tolist()


def _other_cases(model: Model, rows: np.ndarray) -> Spellings:
    if model not in _by_case:
        folded = normalize_all(model.words, _ANY_CASE)
        repeated = {word for word, times in Counter(folded).items() if times > 1}
        _by_case[model] = _grouped(
            (row, word) for row, word in enumerate(folded) if word in repeated
        )
    known = rows[rows >= 0].tolist()
    alike = {row: _by_case[model].get(normalize(model.words[row], _ANY_CASE)) for row in known}
    return {row: _others(group, row) for row, group in alike.items() if group}


def _across_endings(model: Model, words: list[str]) -> _Lookup | None:
    """A row for each of `words`, where they or the model's words end in a part of speech."""
    asked, held = endings.usual_ending(words), endings.usual_ending(model.words)
    tagged = [endings.split(word) if asked else endings.Tagged(word) for word in words]
    if not held:
        remark = f"endings such as {quoted(asked)} were left off, as the model has none"
        rows = [model.find(word.stem) for word in tagged]
        return _Lookup(np.array(rows, np.int64), {}, remark) if asked else None

    if model not in _by_stem:
        stems = [endings.split(word).stem for word in model.words]
        _by_stem[model] = _grouped(enumerate(normalize_all(stems, _ANY_CASE)))
    rows, spellings = [], {}
    for word, (stem, _, word_class) in zip(words, tagged, strict=True):
        group = _by_stem[model].get(normalize(stem, _ANY_CASE), [])[:_MOST_SPELLINGS]
        if word_class:
            group = [row for row in group if endings.split(model.words[row])[2] == word_class]
        exact = model.find(word)
        rows.append(row := exact if exact >= 0 else group[0] if group else -1)
        if others := _others(group, row):
            spellings[row] = others
    remark = (
        f"endings such as {quoted(asked)} were matched with the model's, such as {quoted(held)}"
        if asked
        else f"the model's words have endings such as {quoted(held)}, so each word's most "
        "frequent form was taken; to choose another, write its ending in the test set"
    )
    return _Lookup(np.array(rows, np.int64), spellings, remark)


def _grouped(keys: Iterable[tuple[int, str]]) -> Groups:
    groups = defaultdict(list)
    for row, key in keys:
        groups[key].append(row)
    return dict(groups)


def _others(group: list[int], row: int) -> list[int]:
    return [other for other in group[:_MOST_SPELLINGS] if other != row]
