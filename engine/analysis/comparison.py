"""Comparisons in words: which settings differ, and which differences are beyond chance."""

from collections.abc import Mapping, Sequence

from engine.evaluation.differences import Difference
from engine.evaluation.scores import Score
from engine.model import Model
from engine.settings import METHOD_NAMES, SPECS, Settings, Spec, changed, differing


def in_words(items: Sequence[str]) -> str:
    """`a`, `a and b`, or `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def short_name(name: str) -> str:
    spec = SPECS[name]
    return spec.title[0].lower() + spec.title[1:]


def describe(settings: Settings) -> str:
    """The method, and whatever is not at its default: `SVD, window 2, p = 1`."""
    details = [_detail(SPECS[name], value) for name, value in changed(settings).items()]
    return ", ".join([METHOD_NAMES[settings.method], *(details or ["defaults"])])


def what_differs(first: Model, second: Model, subject: str = "They") -> str:
    if first.key == second.key:
        return f"{subject} are the same model."
    if not (first.settings and second.settings and first.origin and second.origin):
        return "The settings of imported vectors are not known."
    names = [short_name(name) for name in differing(first.settings, second.settings)]
    if first.origin.fingerprint != second.origin.fingerprint:
        names.insert(0, "corpus")
    return f"{subject} {f'differ in {in_words(names)}' if names else 'have the same settings'}."


def verdict(
    first: str,
    second: str,
    differences: Mapping[str, Difference],
    scores: Mapping[str, Score],
    brief: bool = False,
) -> str:
    """Who is ahead, and where that is beyond chance. `differences` are `second` minus `first`."""
    if not differences:
        return f"{first} and {second} share too few test items to be compared."
    ahead = {
        second: [name for name, change in differences.items() if change.value > 0],
        first: [name for name, change in differences.items() if change.value < 0],
    }
    leader, trailer = sorted(ahead, key=lambda label: -len(ahead[label]))
    if not ahead[leader]:
        return f"{first} and {second} score the same."
    clear = {
        label: [scores[name].title for name in names if differences[name].beyond_chance]
        for label, names in ahead.items()
    }
    opening = f"{leader} beats {trailer} on {len(ahead[leader])} of {len(differences)} scores"
    real = len(clear[leader])
    if brief:
        against = f", and loses {len(clear[trailer])} beyond chance" if clear[trailer] else ""
        return f"{opening}, {real or 'none'} beyond chance{against}."
    unclear = [scores[name].title for name in ahead[leader] if not differences[name].beyond_chance]
    if not real:
        extent = "none of them beyond chance"
    elif not unclear:
        extent = "each beyond chance"
    elif real > 2 * len(unclear):
        extent = f"{real} of them beyond chance (not {' or '.join(unclear)})"
    else:
        extent = f"{real} of them beyond chance ({in_words(clear[leader])})"
    against = (
        f" {trailer} wins beyond chance on {in_words(clear[trailer])}." if clear[trailer] else ""
    )
    return f"{opening}, {extent}.{against}"


def _detail(spec: Spec, value: object) -> str:
    if spec.slider and spec.symbol:
        return f"{spec.symbol} = {spec.show(value)}"
    name = spec.symbol if spec.kind is bool and spec.symbol else spec.label.lower()
    if spec.kind is bool or (spec.name == "subsample" and not value):
        return f"{name} {'on' if value else 'off'}"
    return f"{name} {spec.show(value)}"
