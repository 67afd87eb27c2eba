import numpy as np
import pytest

import engine
from engine.analysis.axes import place, read_axis, write_axis
from tests.analysis.hand_made import on_circle, unit_rows


def test_a_position_is_the_cosine_with_the_axis():
    model = on_circle({"west": 180, "east": 0, "south": 270, "north": 90, "word": 60})
    found = place(model, ["word", "west"], [read_axis("west east"), read_axis("south north")])
    assert found.positions == pytest.approx(np.array([[0.5, 3**0.5 / 2], [-1, 0]]), abs=1e-6)
    assert found.agreement == (None, None)


@pytest.mark.parametrize("method", ["ppmi", "svd"])
def test_several_pairs_are_averaged(zipf, method):
    model = engine.train(zipf, engine.Settings(method=method, dim=10, normalize="none"))
    unit, words = unit_rows(model), model.words
    offsets = unit[[2, 4, 6]] - unit[[1, 3, 5]]
    direction = offsets.mean(axis=0) / np.linalg.norm(offsets.mean(axis=0))
    found = place(model, words[5:20], [tuple((words[i], words[i + 1]) for i in (1, 3, 5))])
    assert found.positions[:, 0] == pytest.approx(unit[5:20] @ direction, abs=1e-6)
    p, q, r = offsets / np.linalg.norm(offsets, axis=1, keepdims=True)
    assert found.agreement[0] == pytest.approx((p @ q + p @ r + q @ r) / 3, abs=1e-6)


@pytest.mark.parametrize("text", ["a a", "a b, b a"])
def test_pairs_that_cancel_give_no_axis(text):
    with pytest.raises(engine.Error, match="no direction"):
        place(on_circle({"a": 0, "b": 50}), ["a"], [read_axis(text)])


def test_reading_an_axis():
    assert write_axis(read_axis(" he  she;man woman，他 她, ")) == "he she, man woman, 他 她"
    assert read_axis(" ") == ()
    for typed in ("he, she", "he/she", "he - she", "he -> she", "he → she", "he: she", "he vs she"):
        assert read_axis(typed) == (("he", "she"),), typed
    assert read_axis("x-ray a/c") == (("x-ray", "a/c"),)
    phrases = (("ice cream", "tea"), ("cold", "hot"))
    assert read_axis("ice cream - tea\ncold hot") == read_axis(write_axis(phrases)) == phrases
    with pytest.raises(engine.Error, match="“man woman king” is not a pair"):
        read_axis("he she, man woman king")
    with pytest.raises(engine.Error, match="up to 20 pairs"):
        read_axis("a b," * 21)
