import tracemalloc

import numpy as np
import pytest

import engine
from engine.analysis import kept_neighbors
from engine.analysis.kept_neighbors import compare_neighbors
from engine.runtime.threads import Workers
from tests.analysis.hand_made import model_of, on_circle, unit_rows

BEFORE = {"a": 0, "b": 10, "c": 25, "d": 30, "w": 180, "x": 190, "y": 200}


def compare(first, second, floor=None):
    return compare_neighbors(first, second, floor, Workers())


def test_the_word_that_crossed_over_moved_most():
    found = compare(on_circle(BEFORE), on_circle(BEFORE | {"d": 260}))
    # Of two nearest each, b and c lose nothing and one: c had d, and now has a.
    kept = {"d": 0, "c": 0.5, "a": 1, "b": 1, "w": 1, "x": 1, "y": 1}
    assert list(zip(found.words, found.kept, strict=True)) == list(kept.items())
    assert (found.depth, found.floor, found.rarer_frequency) == (2, None, None)
    assert (found.neighbors(0, 0, 2), found.neighbors(0, 1, 2)) == (["c", "b"], ["y", "x"])
    assert found.neighbors(1, 1, 2, exclusive=True) == ["a"]
    assert found.steadiest(2) == [2, 3]


def test_a_word_is_found_or_its_absence_explained():
    models = {
        "A": on_circle(BEFORE | {"own": 5}, [9, 9, 9, 9, 9, 9, 7, 9]),
        "B": on_circle(BEFORE | {"d": 260}, [9, 9, 9, 9, 9, 9, 3]),
    }
    found = compare(*models.values(), floor=8)
    index = kept_neighbors.place_of("C", found, models)
    assert (found.words[index], found.kept[index]) == ("c", 0.5)
    assert (found.rank(0), found.rank(index)) == (1, 2)
    with pytest.raises(engine.Error, match="Lower the floor to 3"):
        kept_neighbors.place_of("y", found, models)
    with pytest.raises(engine.Error, match="In B, “own” is absent"):
        kept_neighbors.place_of("own", found, models)


def test_turning_the_whole_space_changes_nothing():
    turned = {word.upper(): angle + 77 for word, angle in reversed(BEFORE.items())}
    assert compare(on_circle(BEFORE), on_circle(turned)).mean_kept == 1


@pytest.mark.parametrize("method", ["ppmi", "svd"])
def test_blocks_give_what_the_whole_matrix_does(zipf, method, monkeypatch):
    monkeypatch.setattr("engine.analysis.nearest._CELLS_PER_BLOCK", 1500)
    first = engine.train(zipf, engine.Settings(method=method, dim=10, subsample=0))
    second = engine.train(zipf, engine.Settings(dim=10, subsample=0, corpus_share=0.8))
    words = [word for word, count in second.counts.items() if count >= 8]
    found = compare(first, second, 8)

    def nearest(model):
        unit = unit_rows(model)[[model.row(word) for word in words]]
        cosines = unit @ unit.T - 9 * np.eye(len(words))
        return [set(np.argsort(-row)[: found.depth]) for row in cosines]

    shares = [len(a & b) / found.depth for a, b in zip(*map(nearest, (first, second)), strict=True)]
    assert dict(zip(found.words, found.kept, strict=True)) == dict(zip(words, shares, strict=True))
    assert list(found.kept) == sorted(shares)
    assert found.frequencies[0].tolist() == [first.counts[word] for word in found.words]


def test_the_floor_holds_in_both_models(monkeypatch):
    first = on_circle(BEFORE, [70, 60, 50, 40, 30, 20, 10])
    second = on_circle(BEFORE, [5, 99, 99, 99, 99, 99, 99])
    assert set(compare(first, second, 20).words) == set("bcdwx")
    assert set(compare(on_circle(BEFORE), second, 20).words) == set("bcdwxy")
    with pytest.raises(engine.Error, match="Lower the floor"):
        compare(first, second, 40)
    monkeypatch.setattr(kept_neighbors, "USUAL_WORDS", 4)
    assert compare(first, second).floor == 30


def test_models_with_no_words_in_common_are_refused():
    with pytest.raises(engine.Error, match="too few words in common"):
        compare(on_circle(BEFORE, [9] * 7), on_circle({"p": 0, "q": 9}, [9, 9]))


def test_memory_stays_far_below_the_vocabulary_squared():
    size = 8000
    vectors = np.random.default_rng(0).standard_normal((size, 4))
    model = model_of({f"w{row}": vector for row, vector in enumerate(vectors)}, [5] * size)
    tracemalloc.start()
    try:
        found = compare(model, model, 1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(found.words) == size
    assert peak < size**2  # A quarter of one float32 matrix.
