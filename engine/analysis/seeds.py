"""The seed words of a lexicon's two poles: which of them a model knows, and some to start from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from engine.analysis.examples import axes_example, partners
from engine.errors import Error
from engine.methods.postprocess import lengths
from engine.model import Model
from engine.text.word_lists import read_entries, read_groups

Poles = tuple[str, str]
"""The positive and the negative seeds, as they are typed."""

_NAMED = 12
_LONGEST_NAMED = 40
_FEWEST_IN_EXAMPLE = 4
# Chosen for being familiar, not for coming out right.
_FAMILIAR = (
    (
        "good excellent happy pleasant fortunate successful beautiful wise honest love",
        "bad terrible unhappy unpleasant unfortunate harmful ugly foolish dishonest hate",
    ),
    (
        "peace friendship harmony treaty agreement cooperation friendly peaceful",
        "war battle attack enemy invasion weapons hostile violence",
    ),
    (
        "idea truth freedom justice belief principle theory virtue",
        "stone water house ship iron horse road bread",
    ),
    (
        "she her woman queen mother daughter actress waitress nun witch",
        "he his man king father son actor waiter monk wizard",
    ),
    ("puppy kitten foal calf lamb piglet", "dog cat horse cow sheep pig"),
)


@dataclass(frozen=True)
class Seeds:
    """Spelled as the model has them."""

    positive: tuple[str, ...]
    negative: tuple[str, ...]
    notes: tuple[str, ...] = ()
    """Which were left out, and why."""


def seed_list(model: Model, given: Iterable[str]) -> list[str]:
    """A list of words stays as it is; a text is read as a typed list."""
    if isinstance(given, str):
        return read_entries(given, lambda entry: model.find(entry) >= 0)
    words = list(given) if isinstance(given, Iterable) else [given]
    if wrong := [word for word in words if not isinstance(word, str)]:
        raise Error(f'Seeds must be words, as in ["good", "happy"], not {wrong[0]!r}.')
    return words


def pole_name(text: str) -> str:
    """The heading of a typed list, or else its first word."""
    name, entries = next(iter(read_groups(text).items()), ("", [""]))
    return (entries[0] if name == "group 1" else name)[:_LONGEST_NAMED]


def known_seeds(model: Model, positive: Sequence[str], negative: Sequence[str]) -> Seeds:
    poles, notes = [], []
    for name, words in (("positive", positive), ("negative", negative)):
        if not words:
            raise Error(f"The {name} pole has no seeds. Give it a few words, best about ten.")
        rows = {word: model.find(word) for word in words}
        has_vector = lengths(model.unit_rows(list(rows.values()))) > 0
        known = {row for row, is_real in zip(rows.values(), has_vector, strict=True) if is_real}
        known.discard(-1)
        missing = [word for word, row in rows.items() if row not in known]
        if not known:
            raise Error(
                f"The model has none of the {name} seeds: {_reasons(model, missing)}. Choose words "
                "that are common in its text."
            )
        if missing:
            notes.append(f"Left out of the {name} seeds: {_reasons(model, missing)}.")
        # In the model's order, so that the order in which they were listed changes no interval.
        poles.append(tuple(model.words[row] for row in sorted(known)))
    if both := sorted(set(poles[0]) & set(poles[1])):
        named = ", ".join(f"“{word}”" for word in both[:_NAMED])
        raise Error(f"Both poles have {named}. A seed belongs to one of them.")
    return Seeds(poles[0], poles[1], tuple(notes))


def example_seeds(models: Sequence[Model], groups: Mapping[str, Sequence[str]]) -> list[Poles]:
    """Familiar poles that all the models know; failing those, two words far apart."""
    found = []
    for poles in _FAMILIAR:
        positive, negative = (
            [word for word in pole.split() if all(model.find(word) >= 0 for model in models)]
            for pole in poles
        )
        if min(len(positive), len(negative)) >= _FEWEST_IN_EXAMPLE:
            found.append((" ".join(positive), " ".join(negative)))
    if found or not (axis := axes_example(models, groups).axes[0]):
        return found
    count = min(_FEWEST_IN_EXAMPLE, len(models[0].words) // 8)
    first, second = ([word, *partners(models[:1], word, count)] for word in axis[0])
    shared = set(first) & set(second)
    first, second = ([own[0], *(w for w in own[1:] if w not in shared)] for own in (first, second))
    return [(", ".join(first), ", ".join(second))]


def _reasons(model: Model, missing: Sequence[str]) -> str:
    by_reason: dict[str, list[str]] = {}
    for word in missing[:_NAMED]:
        reason = model.why_unknown(word) if model.find(word) < 0 else "left with a zero vector"
        # What follows a semicolon is advice for a box that takes one word.
        by_reason.setdefault(reason.partition("; ")[0], []).append(f"“{word[:_LONGEST_NAMED]}”")
    clauses = [
        f"{', '.join(words)} {'are' if words[1:] else 'is'} {reason}"
        for reason, words in by_reason.items()
    ]
    if missing[_NAMED:]:
        clauses.append(f"and {len(missing) - _NAMED:,} more")
    return "; ".join(clauses)
