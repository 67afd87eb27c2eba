from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Settings
from engine.evaluation.reading import load_test_sets
from engine.experiments.questions import QUESTIONS
from engine.lessons import (
    association,
    log_counts,
    plan,
    prediction,
    scoring,
    truncation,
)
from engine.lessons.plan import lesson_settings
from engine.lessons.questions import numeric_question
from engine.settings import METHODS, in_effect
from engine.training.cache import Cache
from engine.training.pipeline import Pipeline


def test_a_shift_carries_over_only_between_methods_of_one_kind():
    base = Settings(method="ppmi", shift=2.5, window=3, add_context=True, normalize="column")
    assert plan.for_method(base, "svd") == Settings(shift=2.5, window=3)
    assert plan.for_method(base, "sgns") == Settings(method="sgns", window=3)
    cbow = Settings(method="cbow", shift=9, learning_rate=0.5)
    assert plan.for_method(cbow, "sgns") == replace(cbow, method="sgns")
    assert plan.for_method(cbow, "glove") == Settings(method="glove")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("changes", [{}, {"window": 10, "alpha": 1, "eig": 0}, {"eig": 1}])
def test_every_experiment_compares_different_models(method, changes):
    base = Settings(method=method, **changes)
    svd = plan.for_method(base, "svd")
    for panels in (
        plan.window_experiment(base, base),
        plan.ppmi_experiment(plan.for_method(base, "ppmi")),
        plan.svd_experiment(svd),
        plan.sgns_experiment(plan.for_method(base, "sgns")),
        plan.glove_experiment(plan.for_method(base, "glove")),
        [svd, *(plan.rival(svd, change) for change in plan.RIVALS)],
    ):
        assert 2 <= len({str(in_effect(panel)) for panel in panels}) == len(panels) <= 4


def test_at_the_defaults_the_lessons_share_the_questions_models():
    listed = [in_effect(settings) for settings in lesson_settings(Settings())]
    assert all(in_effect(settings) in listed for settings in QUESTIONS["methods"].settings({}))
    assert all(listed.count(settings) == 1 for settings in listed)


def test_after_the_listed_models_the_lessons_train_nothing(toyland):
    base, cache = Settings(method="cbow", subsample=0, dim=8, epochs=1, corpus_share=0.1), Cache()
    for settings in lesson_settings(base):
        Pipeline(toyland, settings, cache).model()
    prepared = cache.computed.copy()

    def pipeline(method):
        return Pipeline(toyland, plan.for_method(base, method), cache)

    association.survival(Pipeline(toyland, plan.smoothed(base), cache))
    truncation.factors(pipeline("svd"))
    prediction.agreement(pipeline("sgns"), pipeline("ppmi"))
    log_counts.log_fit(pipeline("glove"))
    rival = Pipeline(toyland, plan.rival(pipeline("svd").settings, plan.OPENING_RIVAL), cache)
    scoring.contest(pipeline("svd"), rival, *load_test_sets(["toyland_pairs"]))
    assert cache.computed == prepared


numbers = st.floats(-2000, 2000)


@given(right=numbers, slips=st.lists(numbers, max_size=5), decimals=st.sampled_from([0, 2]))
def test_a_question_has_four_options_of_which_one_is_right(right, slips, decimals):
    question = numeric_question("?", right, [right + 0.004, *slips], "", decimals)
    values = [float(option.replace(",", "")) for option in question.options]
    assert len(set(values)) == 4 and values == sorted(values)
    assert values[question.options.index(question.answer)] == round(right, decimals)
