"""Which scores a panel leads with, and what they are called in plain words."""

from collections.abc import Iterable, Mapping, Sequence

from engine.evaluation.scores import Score
from engine.evaluation.test_sets import TWINS
from sample_corpora import TEST_SETS

_HEADLINES = 3
_PLAIN = {
    "men": "related words",
    "simlex": "alike words",
    "google_add": "analogies",
    "twins": "twins",
}


def plain_title(name: str, title: str) -> str:
    """What the score measures, if it is one of the best known, and otherwise its `title`."""
    return _PLAIN.get(name, title)


def headlines(names: Iterable[str], picked: str = "") -> list[str]:
    """The user's own test sets, then twins, then the best known. `picked` is always among them."""

    def rank(name: str) -> tuple[bool, bool]:
        is_built_in = name.removesuffix("_add") in TEST_SETS
        return is_built_in, name not in _PLAIN if is_built_in else name == TWINS.name

    offered = list(names)
    chosen = sorted((name for name in offered if not name.endswith("_mul")), key=rank)[:_HEADLINES]
    if picked in offered and picked not in chosen:
        return [*chosen[: _HEADLINES - 1], picked]
    return chosen


def outdone_by_twins(models: Sequence[Mapping[str, Score]]) -> set[str]:
    """The built-in scores that rest on a few stray words in every model, and so would mislead."""
    names = {name for scores in models for name in scores}
    scores = [(name, score) for scores in models for name, score in scores.items()]
    return names - {n for n, s in scores if not s.is_foreign or s.test_set.name not in TEST_SETS}
