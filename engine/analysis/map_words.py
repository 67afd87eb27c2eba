"""Which words a map shows. They are always words that every panel knows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.analysis.projection import MOST_WORDS
from engine.model import Model

_FEWEST_THEMED = 12
_FUNCTION_WORDS = 150


@dataclass(frozen=True)
class MapWords:
    groups: Mapping[str, tuple[str, ...]]
    missing: tuple[str, ...] = ()
    """Words that were asked for, but that some panel does not know."""

    @property
    def words(self) -> tuple[str, ...]:
        return tuple(word for group in self.groups.values() for word in group)


def themed(models: Sequence[Model], groups: Mapping[str, Sequence[str]], count: int) -> MapWords:
    """The `groups`, if the models know most of their words; otherwise words from the corpus."""
    known = _known(models, groups)
    asked = len(known.words) + len(known.missing)
    if len(known.words) >= max(min(_FEWEST_THEMED, asked), asked / 2, 2):
        return MapWords(known.groups)
    return MapWords({"frequent words": _typical(models, count)})


def around(models: Mapping[str, Model], word: str, count: int) -> MapWords:
    """`word` and its nearest neighbours in each panel, grouped by which panels have them."""
    panels = list(models.values())
    centre = panels[0].words[panels[0].row(word)]
    each = max(5, count // 2 if len(panels) <= 2 else count // len(panels) + 2)
    holders: dict[str, list[str]] = {}
    for label, model in models.items():
        nearest = [other for other, _ in model.neighbors(word, 3 * each) if _shared(panels, other)]
        for other in nearest[:each]:
            holders.setdefault(other, []).append(label)
    groups = {"the word": [centre], "near it in every panel": [], "in several": []}
    groups |= {f"only in {label}": [] for label in models}
    for other, labels in holders.items():
        some = f"only in {labels[0]}" if len(labels) == 1 else "in several"
        groups["near it in every panel" if len(labels) == len(panels) else some].append(other)
    return _known(panels, groups)


def listed(models: Sequence[Model], text: str) -> MapWords:
    """The user's own words: a group a line, optionally named as in `pets: cat dog`."""
    groups: dict[str, list[str]] = {}
    lines = [line for line in text.splitlines() if line.strip()]
    one_a_line = all(len(split_words(line)) == 1 for line in lines)
    for number, line in enumerate([" ".join(lines)] if one_a_line else lines, start=1):
        name, colon, rest = line.partition(": ")
        title = name.strip() if colon else f"group {number}"
        groups.setdefault(title, []).extend(split_words(rest if colon else line))
    return _known(models, groups)


def split_words(text: str) -> list[str]:
    """Words as people type lists of them: between spaces, commas or semicolons."""
    return text.replace(",", " ").replace(";", " ").split()


def _shared(models: Iterable[Model], word: str) -> bool:
    return all(model.find(word) >= 0 for model in models)


def _known(models: Sequence[Model], groups: Mapping[str, Sequence[str]]) -> MapWords:
    kept: dict[str, tuple[str, ...]] = {}
    seen: set[str] = set()
    missing = []
    for name, words in groups.items():
        for word in words:
            if not _shared(models, word):
                missing.append(word)
                continue
            spelled = models[0].words[models[0].find(word)]
            if spelled not in seen and len(seen) < MOST_WORDS:
                seen.add(spelled)
                kept[name] = (*kept.get(name, ()), spelled)
    return MapWords(kept, tuple(dict.fromkeys(missing)))


def _typical(models: Sequence[Model], count: int) -> tuple[str, ...]:
    """Frequent words that carry meaning. In any language, the commonest and shortest do not."""
    first = models[0]
    skipped = min(_FUNCTION_WORDS, len(first.words) // 20)
    candidates = [
        word for word in first.words[skipped : skipped + 50 * count] if _shared(models, word)
    ]
    if len(candidates) <= count:
        return tuple(word for word in first.words[: 2 * count] if _shared(models, word))[:count]
    usual_length = np.median([len(word) for word in candidates])
    long_enough = min(5, usual_length)
    ranked = sorted(candidates, key=lambda word: len(word) < long_enough or word[0].isdigit())
    return tuple(ranked[:count])
