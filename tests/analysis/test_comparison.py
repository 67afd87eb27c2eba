"""Comparisons in words."""

from types import SimpleNamespace

import pytest

import engine
from engine.analysis.comparison import describe, in_words, verdict, what_differs
from engine.evaluation.differences import Difference
from tests.made_up import every_token, random_model


def test_lists_in_words():
    assert [in_words(list(text)) for text in ("", "a", "ab", "abc")] == [
        "", "a", "a and b", "a, b and c",
    ]  # fmt: skip


def test_a_description_names_only_what_is_changed_and_has_an_effect():
    assert describe(engine.Settings(method="glove", alpha=1)) == "GloVe, defaults"
    settings = engine.Settings(window=2, eig=1, subsample=0, add_context=True)
    assert describe(settings) == "SVD, window 2, p = 1, subsampling off, w+c on"


def test_what_differs(blackboard, zipf):
    def compared_with(corpus=blackboard, **given):
        models = ((blackboard, {}), (corpus, given))
        return what_differs(*(engine.train(c, every_token(dim=4, **s)) for c, s in models))

    assert compared_with(x_max=3) == "They are the same model."
    assert compared_with(window=2, alpha=1) == "They differ in window and smoothing α."
    assert compared_with(method="ppmi") == "They differ in method."
    assert compared_with(zipf, eig=1) == "They differ in corpus and eigenvalue weight p."
    assert "not known" in what_differs(random_model(4), random_model(5))


@pytest.mark.parametrize(
    ("outcomes", "sentence", "brief"),
    [
        ("+! +! +!", "B beats A on 3 of 3 scores, each beyond chance.", "3 beyond chance"),
        ("- - +", "A beats B on 2 of 3 scores, none of them beyond chance.", "none beyond chance"),
        ("+! + 0", "B beats A on 2 of 3 scores, 1 of them beyond chance (X).", "1 beyond chance"),
        (
            "+ +! -!",
            "B beats A on 2 of 3 scores, 1 of them beyond chance (Y). A wins beyond chance on Z.",
            "1 beyond chance, and loses 1 beyond chance",
        ),
        (
            "+! +! + +!",
            "B beats A on 4 of 4 scores, 3 of them beyond chance (not Z).",
            "3 beyond chance",
        ),
        ("0 0", "A and B score the same.", None),
        ("", "A and B share too few test items to be compared.", None),
    ],
)
def test_verdicts(outcomes, sentence, brief):
    """Each outcome is the sign of B minus A, with ! where it is beyond chance."""
    differences = {
        name: Difference("-0+".index(outcome[0]) - 1, 0, 0, 99, 0, "!" in outcome)
        for name, outcome in zip("xyzw", outcomes.split(), strict=False)
    }
    scores = {name: SimpleNamespace(title=name.upper()) for name in differences}
    assert verdict("A", "B", differences, scores) == sentence
    expected = f"{sentence.split(',')[0]}, {brief}." if brief else sentence
    assert verdict("A", "B", differences, scores, brief=True) == expected
