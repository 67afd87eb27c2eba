"""What keeps a full class moving: pages that take turns, and training in another process."""

import threading
import time

import numpy as np
import pytest

import engine
from dashboard.server import backstage, turns
from engine.analysis.measurements import is_measured
from engine.evaluation.reading import load_test_sets
from engine.runtime.progress import silent
from engine.training.cache import Cache
from engine.training.pipeline import Pipeline

PATIENCE = 20


def arrive(line, name, drawn):
    def draw():
        with line.taking(name):
            drawn.append(name)

    waiting = len(line._line)
    (thread := threading.Thread(target=draw, daemon=True)).start()
    while thread.is_alive() and len(line._line) == waiting:
        time.sleep(0.001)
    return thread


def test_pages_are_drawn_singly_and_in_order_but_not_behind_one_that_waits(monkeypatch):
    monkeypatch.setattr(turns, "_LONGEST_TURN_SECONDS", 1000)
    line, drawn = turns.Turns(), []
    with line.taking("first"):
        *_, last = (arrive(line, name, drawn) for name in "abc")
        assert drawn == []
        with line.standing_aside():
            last.join(PATIENCE)
        last = arrive(line, "d", drawn)
        assert drawn == list("abc")
    last.join(PATIENCE)
    assert drawn == list("abcd")


def test_a_slow_page_holds_nobody_up_for_long(monkeypatch):
    monkeypatch.setattr(turns, "_LONGEST_TURN_SECONDS", 0.02)
    line, drawn = turns.Turns(), []
    with line.taking("slow"):
        arrive(line, "a", drawn).join(PATIENCE)
        assert drawn == ["a"]


def test_a_crowd_is_many_people_of_late(monkeypatch):
    line = turns.Turns()
    for people, is_crowded in ((["one"] * 20, False), (map(str, range(20)), True)):
        for person in people:
            with line.taking(person):
                pass
        assert line.is_crowded == is_crowded
    monkeypatch.setattr(turns, "_SECONDS_PRESENT", -1)
    assert not line.is_crowded


def test_the_other_process_can_be_cancelled_trains_the_same_model_and_may_die(toyland, tmp_path):
    settings, sets = engine.Settings(dim=8), load_test_sets(["toyland_pairs"])
    pipeline = Pipeline(toyland, settings, cache := Cache(tmp_path))

    def cancel(stage, fraction):
        raise KeyboardInterrupt

    try:
        with pytest.raises(KeyboardInterrupt):
            backstage.train_ahead(toyland, settings, sets, tmp_path, cancel)
        assert pipeline.keys["svd"] not in cache
        backstage.train_ahead(toyland, settings, sets, tmp_path, silent)
        assert is_measured(pipeline.keys["model"], sets, cache)
        vectors = pipeline.model().vectors
        assert not cache.computed
        np.testing.assert_array_equal(vectors, engine.train(toyland, settings).vectors)

        (dead := backstage._worker()).kill()
        backstage.train_ahead(toyland, settings, sets, tmp_path, silent)
        assert backstage._worker() is not dead
    finally:
        backstage.stop()
