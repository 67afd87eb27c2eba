"""A word's nearest neighbours in several models, or why it has none."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from engine.methods.postprocess import lengths
from engine.model import Model

_SUGGESTIONS = 5


@dataclass(frozen=True)
class Unknown:
    word: str
    reason: str
    """The rest of the sentence "The word is ..."."""
    is_rare: bool
    suggestions: tuple[tuple[str, int | None], ...]
    """Known words that are spelled alike, with their frequencies."""


@dataclass(frozen=True)
class Neighbor:
    word: str
    cosine: float
    frequency: int | None


@dataclass(frozen=True)
class Neighborhood:
    word: str
    frequency: int | None
    neighbors: tuple[Neighbor, ...]
    """Nearest first. A zero vector is equally far from everything, so it has none."""


def first_unknown(model: Model, words: Iterable[str]) -> Unknown | None:
    for word in words:
        if model.find(word) < 0:
            reason = model.why_unknown(word)
            similar = model.spellings(word.strip(), _SUGGESTIONS)
            suggestions = tuple((other, frequency_of(model, other)) for other in similar)
            return Unknown(word, reason, reason.startswith("too rare"), suggestions)
    return None


def frequency_of(model: Model, word: str) -> int | None:
    return None if model.frequencies is None else int(model.frequencies[model.row(word)])


def neighborhood(model: Model, word: str, count: int) -> Neighborhood:
    row = model.row(word)
    nearest = model.neighbors(word, count) if lengths(model.unit_rows([row]))[0] else []
    return Neighborhood(
        model.words[row],
        frequency_of(model, word),
        tuple(Neighbor(other, cosine, frequency_of(model, other)) for other, cosine in nearest),
    )


def listed_in(word: str, lists: Mapping[str, tuple[Model, Neighborhood]]) -> list[str]:
    """The labels of the lists that hold `word`, however each model spells it."""
    return [
        label
        for label, (model, found) in lists.items()
        if (row := model.find(word)) >= 0
        and any(neighbor.word == model.words[row] for neighbor in found.neighbors)
    ]
