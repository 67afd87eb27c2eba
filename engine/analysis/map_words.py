"""Which words a map shows. They are always words that every panel knows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from engine.analysis.projection import MOST_WORDS
from engine.model import Model
from engine.text.word_lists import read_groups

_FEWEST_THEMED = 12
_FUNCTION_WORDS = 150
_NAMED = 12
_LONGEST_NAMED = 40


@dataclass(frozen=True)
class MapWords:
    groups: Mapping[str, tuple[str, ...]]
    missing: tuple[str, ...] = ()
    """Words that were asked for, but that some panel does not know."""
    note: str = ""
    """Sentences that say which words are left out and why, if any are."""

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


def listed(models: Sequence[Model], text: str, most: int | None = MOST_WORDS) -> MapWords:
    """The user's own words, of which the first `most` are kept. `word_lists` reads them."""
    groups = read_groups(text, lambda entry: any(model.find(entry) >= 0 for model in models))
    return _known(models, groups, most)


def _shared(models: Iterable[Model], word: str) -> bool:
    return all(model.find(word) >= 0 for model in models)


def _known(
    models: Sequence[Model], groups: Mapping[str, Sequence[str]], most: int | None = MOST_WORDS
) -> MapWords:
    group_of: dict[str, str] = {}
    missing: dict[str, None] = {}
    for name, words in groups.items():
        for word in words:
            if _shared(models, word):
                group_of.setdefault(models[0].words[models[0].find(word)], name)
            else:
                missing[word] = None
    kept: dict[str, list[str]] = {}
    for word, name in islice(group_of.items(), most):
        kept.setdefault(name, []).append(word)
    notes = [_left_out(models, list(missing))] if missing else []
    if most is not None and len(group_of) > most:
        notes.append(f"Only the first {most} of the {len(group_of):,} known words are drawn.")
    return MapWords(
        {name: tuple(words) for name, words in kept.items()}, tuple(missing), " ".join(notes)
    )


def _left_out(models: Sequence[Model], missing: Sequence[str]) -> str:
    by_reason: dict[str, list[str]] = {}
    for word in missing[:_NAMED]:
        lacking = [model for model in models if model.find(word) < 0]
        reason = lacking[0].why_unknown(word) if lacking == list(models) else "not in every panel"
        # What follows a semicolon is advice for a box that takes one word.
        by_reason.setdefault(reason.partition("; ")[0], []).append(f"“{word[:_LONGEST_NAMED]}”")
    clauses = [
        f"{', '.join(words)} {'is' if len(words) == 1 else 'are'} {reason}"
        for reason, words in by_reason.items()
    ]
    if len(missing) > _NAMED:
        clauses.append(f"and {len(missing) - _NAMED:,} more")
    return f"Left out: {'; '.join(clauses)}."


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
