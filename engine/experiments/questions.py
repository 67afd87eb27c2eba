"""The questions that Compare offers. Each is a list of panels whose difference answers it."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.experiments.presets import (
    FOUR_METHODS,
    RECOMMENDED,
    TEXTBOOK,
    VANILLA,
    WORD2VEC_STYLE,
    Choices,
)
from engine.experiments.tracks import at_stop, movable, reseeded, stops
from engine.settings import Settings, changed, in_effect


@dataclass(frozen=True)
class Question:
    title: str
    description: str
    panels: tuple[Choices, ...]
    slider: str | None = None
    """The one that it is about. Moving that leaves the question as it is."""
    milder: tuple[float, ...] = ()
    """Values to try in turn in the last panel, where its own is too much for a small corpus."""

    def settings(self, suggested: Choices) -> list[Settings]:
        """Each panel's settings, on top of those `suggested` for the corpus."""
        return [Settings(**{**suggested, **panel}) for panel in self.panels]

    def track(self, suggested: Choices) -> list[Settings]:
        """Its panels under two seeds, the stops of its own slider, and those of each panel's p."""
        panels = self.settings(suggested)
        tracks = [(panels[-1], self.slider)] if self.slider else []
        tracks += [(panel, "eig") for panel in panels if "eig" in movable(panel)]
        moved = [
            at_stop(panel, name, stop) for panel, name in tracks for stop in stops(panel, name)
        ]
        return [*panels, *map(reseeded, panels), *moved]


def _each_method(choices: Choices) -> tuple[Choices, ...]:
    return tuple({**choices, "method": method} for method in FOUR_METHODS)


def _slider(title: str, description: str, name: str, values: tuple[float, ...]) -> Question:
    first, second, *milder = values
    return Question(title, description, ({name: first}, {name: second}), name, tuple(milder))


QUESTIONS = {
    "window": _slider(
        "What does the window do?",
        "Only the nearest words count as context, against all those within ten.",
        "window",
        (2, 10),
    ),
    "shift": _slider(
        "What does the shift k do?",
        "Every pair that beats chance is kept, against only those that beat it many times over.",
        "shift",
        (1, 10, 4, 2),
    ),
    "alpha": _slider(
        "What does smoothing α do?",
        "Rare contexts at full weight, against rare contexts that count for much less.",
        "alpha",
        (1, 0.25),
    ),
    "eig": _slider(
        "What does the weight p do?",
        "The strongest dimensions dominate, as in textbook SVD, against all weighing alike.",
        "eig",
        (1, 0),
    ),
    "count-predict": Question(
        "Counting or predicting?",
        "SVD against SGNS, with the same window and smoothing. The paper found them about level, "
        "on far more text than the samples have.",
        ({"method": "svd"}, {"method": "sgns"}),
    ),
    "methods": Question(
        "Which of the four methods?", "All four methods on the same pairs.", _each_method({})
    ),
    "textbook": Question(
        "Do word2vec's tricks help SVD?",
        "SVD as textbooks give it, against SVD with word2vec's tricks.",
        (TEXTBOOK, {}),
    ),
    "vanilla": Question(
        "Paper: with every trick off?",
        "The four methods with every trick off, as in the paper's Table 2.",
        _each_method(VANILLA),
    ),
    "word2vec": Question(
        "Paper: with word2vec's settings?",
        "The four methods with word2vec's settings, as in the paper's Table 3.",
        _each_method(WORD2VEC_STYLE),
    ),
    "recommended": Question(
        "Paper: as it advises?",
        "Each method as the paper recommends: smoothing always, short windows for counting, no "
        "shift before SVD, many negatives for SGNS, and w+c for SGNS and GloVe.",
        tuple({**choices, "method": method} for method, choices in RECOMMENDED.items()),
    ),
}
OPENING_QUESTION = "window"


def question_asked(
    panels: Sequence[Settings], suggested: Choices, exactly: bool = False
) -> str | None:
    """The question that these panels put, with its own slider anywhere unless `exactly`."""
    shown = list(map(in_effect, panels))
    for name, question in QUESTIONS.items():
        if len(question.panels) != len(panels):
            continue
        asked = question.settings(suggested)
        slider = question.slider
        if slider and exactly and panels[-1].value(slider) in question.milder:
            asked[-1] = at_stop(asked[-1], slider, panels[-1].value(slider))
        elif slider and not exactly and any(slider in changed(panel) for panel in panels):
            asked = [
                at_stop(a, slider, b.value(slider)) for a, b in zip(asked, panels, strict=False)
            ]
        if list(map(in_effect, asked)) == shown:
            return name
    return None
