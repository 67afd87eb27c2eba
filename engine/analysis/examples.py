"""Words to start from, so that every view shows something before anything is typed.

Familiar examples come first, where the models know their words. They are chosen for being familiar,
not for coming out right, though an axis's pairs must agree on WordNet. Any other vocabulary
supplies its own.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from engine.analysis import map_words
from engine.analysis.axes import Axis, read_axis
from engine.evaluation.test_sets import AnalogySet
from engine.model import Model
from engine.text.word_lists import read_entries, split_words

Question = tuple[str, ...]
Groups = Mapping[str, Sequence[str]]

_WORDS = 24
_QUESTIONS_PER_SECTION = 3
_FAMILIAR_QUESTIONS = (
    "man king woman queen",
    "france paris italy rome",
    "france french spain spanish",
    "good better large larger",
    "king queen actor actress",
    "dog puppy cat kitten",
    "cat milk dog water",
)
_FAMILIAR_AXES = (
    (
        "he she, man woman, male female",
        "body mind, physical mental",
        "family: boy girl son daughter father mother uncle aunt grandfather grandmother baby\n"
        "rank: king queen prince princess\n"
        "work: nurse doctor soldier teacher student dancer engineer priest",
    ),
    (
        "king queen, actor actress",
        "puppy dog, kitten cat",
        "people: wizard witch monk nun hero heroine father mother\n"
        "animals: horse foal sheep lamb duck duckling",
    ),
    (
        "war peace, enemies friends",
        "domestic foreign, home abroad",
        "military: army navy troops soldiers victory\n"
        "money: taxes debt banks trade commerce wages\n"
        "government: treaty congress schools justice freedom",
    ),
)


@dataclass(frozen=True)
class AxesExample:
    axes: tuple[Axis, Axis]
    words: str
    """As `map_words.listed` reads them."""


def typical_words(models: Sequence[Model], groups: Groups) -> tuple[str, ...]:
    """Words that every model knows, or if there are none, that the first does."""
    shared = map_words.themed(models, groups, _WORDS).words
    words = shared or map_words.themed(models[:1], groups, _WORDS).words
    # A tiny vocabulary is offered whole, and its commonest word is the dullest.
    return tuple(sorted(words, key=lambda word: word == models[0].words[0]))


def partners(models: Sequence[Model], word: str, count: int) -> list[str]:
    """The neighbours of `word` in any model. Those that all know, and rank high, come first."""
    points: dict[str, int] = {}
    for model in models:
        nearest = model.neighbors(word, count) if model.find(word) >= 0 else []
        for rank, (other, _) in enumerate(nearest):
            points[other] = points.get(other, 0) + count - rank
    return sorted(points, key=lambda other: (not _known(models, [other]), -points[other]))


def analogy_questions(
    models: Sequence[Model], test_sets: Iterable[AnalogySet], groups: Groups
) -> list[Question]:
    """Four words each. The last is empty where the right answer is not known."""
    questions = [tuple(text.split()) for text in _FAMILIAR_QUESTIONS]
    questions = [question for question in questions if _known(models, question)]
    by_section = [
        section_questions(models, test_set, section)
        for test_set in test_sets
        for section in dict.fromkeys(test_set.sections)
    ]
    for turn in range(_QUESTIONS_PER_SECTION):
        questions += [section[turn] for section in by_section if turn < len(section)]
    return list(dict.fromkeys(questions)) or _made_up_questions(models, groups)


def section_questions(
    models: Sequence[Model], test_set: AnalogySet, section: str | None
) -> list[Question]:
    """A few that every model covers, from all over the section, or without one the set."""
    words, items = test_set.indexed
    members = items[[section in (None, name) for name in test_set.sections]]
    known = np.zeros(len(words), bool)
    for index in np.unique(members):
        known[index] = _known(models, [words[index]])
    covered = np.random.default_rng(0).permutation(members[known[members].all(axis=1)])
    return [tuple(words[index] for index in item) for item in covered[:_QUESTIONS_PER_SECTION]]


def axes_example(models: Sequence[Model], groups: Groups) -> AxesExample:
    for across, up, listing in _FAMILIAR_AXES:
        axes = read_axis(across), read_axis(up)
        poles = [word for axis in axes for pair in axis for word in pair]
        if _known(models, poles) and not map_words.listed(models, listing).missing:
            return AxesExample(axes, listing)
    words = [word for word in typical_words(models, groups) if _is_typable(word)][:_WORDS]
    if len(words) < 2:
        return AxesExample(((), ()), " ".join(words))
    # The two words that lie furthest apart, and then the two that do so across that direction.
    products = models[0].cosines_among([models[0].row(word) for word in words])
    found: list[Axis] = []
    for _ in range(2):
        distances = products.diagonal()[:, None] + products.diagonal() - 2 * products
        start, end = divmod(int(distances.argmax()), len(words))
        found.append(((words[start], words[end]),) if distances[start, end] > 1e-6 else ())
        along = (products[end] - products[start]) / np.sqrt(max(distances[start, end], 1e-6))
        products = products - np.outer(along, along)
    return AxesExample((found[0], found[1]), " ".join(words))


def _made_up_questions(models: Sequence[Model], groups: Groups) -> list[Question]:
    """A word is to its nearest neighbour as the next word is to what?"""
    words = typical_words(models, groups)
    questions: list[Question] = []
    for a, b in islice(zip(words, (*words[1:], *words[:1]), strict=True), 6):
        others = [other for other in partners(models, a, 5) if other != b]
        questions.append((a, others[0] if others else b, b, ""))
    return questions


def _known(models: Sequence[Model], words: Iterable[str]) -> bool:
    return all(model.find(word) >= 0 for word in words for model in models)


def _is_typable(word: str) -> bool:
    """Whether it comes back whole from a typed list."""
    return split_words(word) == read_entries(word) == [word]
