"""Ready-made comparisons, each a list of panels."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine.settings import Settings

FOUR_METHODS = ("ppmi", "svd", "sgns", "glove")

Choices = Mapping[str, Any]

_PLAIN_COUNTS: Choices = {"window": 2, "weighting": "flat", "subsample": 0, "shift": 1, "alpha": 1}
TEXTBOOK: Choices = {**_PLAIN_COUNTS, "eig": 1}

# The paper's scenarios. Its subsampling threshold, dimensions and minimum count suit 1.5 billion
# tokens, so those stay at the corpus's own values.
_PAPER: Choices = {"window": 2, "eig": 0, "add_context": False, "delete_rare": False}
VANILLA: Choices = {**_PAPER, **_PLAIN_COUNTS}
WORD2VEC_STYLE: Choices = {**_PAPER, "weighting": "linear", "shift": 5, "alpha": 0.75}
RECOMMENDED: Mapping[str, Choices] = {
    "ppmi": {"window": 2, "alpha": 0.75, "shift": 5},
    "svd": {"window": 2, "alpha": 0.75, "shift": 1, "eig": 0.5},
    "sgns": {"alpha": 0.75, "shift": 15, "add_context": True},
    "glove": {"add_context": True},
}


@dataclass(frozen=True)
class Preset:
    title: str
    description: str
    panels: tuple[Choices, ...]

    def settings(self, suggested: Choices) -> list[Settings]:
        """Each panel's settings, on top of those `suggested` for the corpus."""
        return [Settings(**{**suggested, **panel}) for panel in self.panels]


def _each_method(choices: Choices) -> tuple[Choices, ...]:
    return tuple({**choices, "method": method} for method in FOUR_METHODS)


PRESETS = {
    "textbook": Preset(
        "Textbook vs tuned",
        "SVD as textbooks give it, against SVD with word2vec's tricks.",
        (TEXTBOOK, {}),
    ),
    "methods": Preset("Four methods", "All four methods on the same pairs.", _each_method({})),
    "window": Preset(
        "Window 2 vs 10",
        "Near contexts against wide ones.",
        ({"window": 2}, {"window": 10}),
    ),
    "count-predict": Preset(
        "Count vs predict",
        "SVD against SGNS, with the same window and smoothing. The paper found them about level, "
        "on far more text than the samples have.",
        ({"method": "svd"}, {"method": "sgns"}),
    ),
    "vanilla": Preset(
        "Paper: vanilla",
        "The four methods with every trick off, as in the paper's Table 2.",
        _each_method(VANILLA),
    ),
    "word2vec": Preset(
        "Paper: word2vec",
        "The four methods with word2vec's settings, as in the paper's Table 3.",
        _each_method(WORD2VEC_STYLE),
    ),
    "recommended": Preset(
        "Paper: advice",
        "Each method as the paper recommends: smoothing always, short windows for counting, no "
        "shift before SVD, many negatives for SGNS, and w+c for SGNS and GloVe.",
        tuple({**choices, "method": method} for method, choices in RECOMMENDED.items()),
    ),
}
OPENING_PRESET = "textbook"
