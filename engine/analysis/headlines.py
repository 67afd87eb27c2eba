"""Which scores a panel leads with, and what they are called in plain words."""

from collections.abc import Iterable

from sample_corpora import TEST_SETS

_HEADLINES = 3
_PLAIN = {"men": "related words", "simlex": "alike words", "google_add": "analogies"}


def plain_title(name: str, title: str) -> str:
    """What the score measures, if it is one of the best known, and otherwise its `title`."""
    return _PLAIN.get(name, title)


def headlines(names: Iterable[str], picked: str = "") -> list[str]:
    """The user's own test sets first, then the best known. `picked` is always among them."""

    def rank(name: str) -> tuple[bool, bool]:
        return name.removesuffix("_add") in TEST_SETS, name not in _PLAIN

    offered = list(names)
    chosen = sorted((name for name in offered if not name.endswith("_mul")), key=rank)[:_HEADLINES]
    if picked in offered and picked not in chosen:
        return [*chosen[: _HEADLINES - 1], picked]
    return chosen
