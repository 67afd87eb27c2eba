"""Comparisons in words."""

import engine
from engine.analysis.comparison import describe, in_words, what_differs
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
