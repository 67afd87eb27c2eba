"""The sentences at the top of Compare."""

from types import SimpleNamespace

import numpy as np
import pytest

from engine import Settings
from engine.analysis import contrast as sentences
from engine.analysis.contrast import Portrait, contrast
from engine.analysis.headlines import headlines
from engine.analysis.neighborhoods import Neighborhoods
from engine.evaluation.differences import Difference
from engine.model import Origin
from engine.settings import resolved

TITLES = {"ws353": "WordSim-353", "men": "MEN", "simlex": "SimLex", "google_add": "Google 3CosAdd"}


def portrait(gaps="0 0 0 0", nearest=(1, 2, 3, 4), count=100, corpus="WordNet", **settings):
    """`gaps` are its differences from the first model in points, with ! if beyond chance."""
    scores = {
        name: SimpleNamespace(title=title, gap=gap)
        for (name, title), gap in zip(TITLES.items(), gaps.split(), strict=False)
    }
    return Portrait(
        repr((corpus, settings)),
        resolved(Settings(**settings)),
        Origin(name=corpus, fingerprint=corpus, tokens=1),
        scores,
        Neighborhoods(np.array([0]), np.array([nearest]), count),
    )


@pytest.fixture(autouse=True)
def _given_differences(monkeypatch):
    def compare(first, second, everyone):
        return {
            name: Difference(float(score.gap.rstrip("!")) / 100, 0, 0, 99, 0, "!" in score.gap)
            for name, score in second.items()
        }

    monkeypatch.setattr(sentences, "compare_scores", compare)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (
            portrait(window=2),
            portrait("0 8.7! -4.2! 0.4", window=10),
            "Window 10 scores 9 points higher than window 2 on related words and 4 lower on alike "
            "words, both beyond chance; on analogies the gap is within chance.",
        ),
        (
            portrait(),
            portrait("9 0.2 -1.3 0.4", shift=20),
            "No difference in scores beyond chance between k = 1 and k = 20: the gap on alike "
            "words is 1.3 points.",
        ),
        (
            portrait(),
            portrait("-9! 0 0 0", alpha=1),
            "α = 1 scores 9 points lower than α = 0.75 on WordSim-353, which is beyond chance; on "
            "related words, alike words and analogies the gap is within chance.",
        ),
        (
            portrait(),
            portrait("0 -3! -2! -8!", method="sgns", window=2),
            "SGNS scores 3 points lower than SVD on related words, 2.0 lower on alike words and 8 "
            "lower on analogies, all beyond chance. They also differ in window.",
        ),
        (
            portrait("0"),
            portrait("5!", window=2, eig=1),
            "B scores 5 points higher than A on WordSim-353, which is beyond chance. They differ "
            "in window and eigenvalue weight p.",
        ),
        (
            portrait("0"),
            portrait("5!", corpus="iPod reviews"),
            "iPod reviews scores 5 points higher than WordNet on WordSim-353, which is beyond "
            "chance.",
        ),
        (
            portrait("0"),
            portrait("15", seed=1),
            "No difference in scores beyond chance between seed 0 and seed 1: the gap on "
            "WordSim-353 is 15 points, but on only 99 items.",
        ),
        (portrait(), portrait(), "No difference: A and B are the same model."),
        (
            portrait(""),
            portrait("", seed=1),
            "There are no scores to compare: no test set covers seed 0 and seed 1.",
        ),
    ],
)
def test_two_models(first, second, expected):
    assert contrast([first, second], "AB").on_scores == expected


def test_neighbours_kept_and_their_frequency():
    found = contrast([portrait(), portrait(nearest=(4, 7, 8, 9), count=40, shift=9)], "AB")
    assert found.on_neighbors == "They share 25% of their nearest neighbours"
    assert (
        found.on_frequency == "k = 9 picks rarer neighbours, typically seen 40 times against 100."
    )
    assert contrast([portrait(), portrait(count=110, shift=9)], "AB").on_frequency == ""


def test_another_seed_is_a_yardstick_only_within_one_text():
    assert contrast([portrait(), portrait(window=2)], "AB").is_one_text
    assert not contrast([portrait(), portrait(corpus="Letters")], "AB").is_one_text


def test_several_models_are_held_against_the_first_on_the_picked_score():
    models = [
        portrait(method="ppmi"),
        portrait("0 0 5! 0", (1, 2, 8, 9)),
        portrait("0 0 1 0", (1, 7, 8, 9), method="sgns"),
    ]
    found = contrast(models, "ABC", picked="simlex")
    assert found.on_scores == (
        "On alike words, SVD scores 5 points higher than PPMI, and SGNS 1.0 higher, beyond chance "
        "except for SGNS."
    )
    assert found.on_neighbors == "Of the nearest neighbours in PPMI, SVD keeps 50% and SGNS 25%"


def test_own_test_sets_lead_and_the_picked_score_is_always_shown():
    names = ["ws353", "men", "simlex", "google_add", "google_mul", "mine"]
    assert headlines(names) == ["mine", "men", "simlex"]
    assert headlines(names, "google_mul") == ["mine", "men", "google_mul"]
