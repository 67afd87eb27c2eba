"""Settings in words, and which of them differ."""

from collections.abc import Sequence

from engine.model import Model
from engine.settings import METHOD_NAMES, SPECS, Settings, changed, differing


def in_words(items: Sequence[str]) -> str:
    """`a`, `a and b`, or `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def short_name(name: str) -> str:
    spec = SPECS[name]
    return spec.title[0].lower() + spec.title[1:]


def describe(settings: Settings) -> str:
    """The method, and whatever is not at its default: `SVD, window 2, p = 1`."""
    details = [setting_in_words(name, value) for name, value in changed(settings).items()]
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


def setting_in_words(name: str, value: object) -> str:
    """`window 2`, `p = 1` or `subsampling off`."""
    spec = SPECS[name]
    if spec.slider and spec.symbol:
        return f"{spec.symbol} = {spec.show(value)}"
    label = spec.symbol if spec.kind is bool and spec.symbol else spec.label.lower()
    if spec.kind is bool or (name == "subsample" and not value):
        return f"{label} {'on' if value else 'off'}"
    return f"{label} {spec.show(value)}"
