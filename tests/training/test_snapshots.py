"""Models on their way, as Play shows them."""

import dataclasses

import numpy as np
import pytest

import engine
from engine.runtime.threads import working
from engine.training import snapshots as module
from engine.training.pipeline import Pipeline
from engine.training.snapshots import course_of, has_course, model_at, snapshots


def watched(corpus, stops=None, **values):
    settings = engine.Settings(**{"dim": 12, "min_count": 1, "subsample": 0.01} | values)
    model = engine.train(corpus, settings)
    course = dataclasses.replace(course_of(model), **({"stops": stops} if stops else {}))
    with working(2) as workers:
        taken = list(snapshots(Pipeline(corpus, settings, None, workers), course, workers))
    assert len(taken) == len(course.stops)
    return model, course, taken


@pytest.mark.parametrize(
    "values",
    [
        {"method": "sgns"},
        {"method": "cbow", "add_context": True, "corpus_share": 0.5},
        {"method": "glove", "add_context": True, "unseen": 1, "normalize": "none"},
    ],
)
def test_watching_leaves_the_final_bits_and_looks_most_often_early(zipf, values):
    model, course, taken = watched(zipf, **values)
    assert model_at(taken[-1], model).vectors.tobytes() == model.vectors.tobytes()
    assert course.stops[0] == 0 and np.median(course.stops) < course.stops[-1] / 5
    assert taken[0].loss is None and abs(taken[0].vectors).max() <= 1 / 12
    assert len({each.vectors.tobytes() for each in taken}) >= len(taken) - 1


@pytest.mark.parametrize("method", ["sgns", "glove"])
def test_the_loss_over_a_whole_epoch_is_the_trainers_own(zipf, method):
    model, _, taken = watched(zipf, (0, 1, 2, 3), method=method, epochs=3)
    assert [each.loss for each in taken[1:]] == pytest.approx(model.fit.losses)


def test_glove_at_an_epochs_end_is_glove_with_that_many_epochs(zipf):
    model, _, taken = watched(zipf, (0, 0.013, 0.4, 2, 4), method="glove", epochs=4)
    shorter = engine.train(zipf, dataclasses.replace(model.settings, epochs=2))
    assert np.array_equal(model_at(taken[3], model).vectors, shorter.vectors)


def test_more_stops_than_words_of_text_and_lock_free_threads(blackboard):
    for values in ({"method": "sgns", "epochs": 1, "hogwild": True}, {"method": "glove"}):
        model, _, taken = watched(blackboard, subsample=0, **values)
        assert np.array_equal(model_at(taken[-1], model).vectors, model.vectors)


def test_svd_gains_its_dimensions_one_by_one(zipf):
    model, course, taken = watched(zipf, eig=0.3, add_context=True)
    assert course.stops == tuple(range(1, 13))
    assert np.array_equal(model_at(taken[-1], model).vectors, model.vectors)
    smaller = engine.train(zipf, dataclasses.replace(model.settings, dim=3))
    assert np.allclose(model_at(taken[2], model).vectors, smaller.vectors, atol=0.02)
    matrix = Pipeline(zipf, model.settings).ppmi().toarray()
    squares = np.linalg.svd(matrix, compute_uv=False) ** 2
    assert taken[2].loss == pytest.approx(squares[3:].sum() / squares.sum(), 1e-3)
    assert not has_course(engine.Settings(method="ppmi"))


def test_snapshots_keep_to_their_memory_by_leaving_out_rare_words(zipf, monkeypatch):
    monkeypatch.setattr(module, "SNAPSHOT_BYTES", 60_000)
    model, course, taken = watched(zipf, method="sgns")
    assert 50_000 < sum(each.vectors.nbytes for each in taken) <= 60_000
    last = model_at(taken[-1], model)
    assert last.words == model.words[: course.words]
    assert np.array_equal(last.vectors, model.vectors[: course.words])
