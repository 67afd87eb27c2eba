"""The map of all words: its neighbours, its forces, its layouts and its colours."""

import dataclasses

import numpy as np
import pytest
from scipy import sparse

from engine.analysis import grid_tsne
from engine.analysis.atlas import Layout, hosts, lay_out, mean_move, shared_atlas, sketch
from engine.analysis.colorings import by_cluster, by_difference, by_frequency
from engine.analysis.neighbor_graph import neighbor_graph
from engine.methods.postprocess import normalized
from engine.model import Model
from engine.runtime.threads import Workers

GROUPS, EACH = 9, 40
GROUP = np.arange(GROUPS * EACH) % GROUPS


def model_of(vectors, **more):
    words = [f"w{row}" for row in range(vectors.shape[0])]
    return Model(words=words, vectors=vectors.astype(np.float32), **more)


def laid_out(model, start=None):
    return lay_out(model, shared_atlas([model], 5000), Workers(), start)


def nearest_on_map(points):
    distances = abs(points[:, None] - points) + np.diag(np.full(len(points), np.inf))
    return distances.argsort(axis=1)[:, :10]


@pytest.fixture(scope="module")
def planted():
    random = np.random.default_rng(0)
    return model_of(np.eye(24)[GROUP] + 0.12 * random.standard_normal((len(GROUP), 24)))


@pytest.fixture(scope="module")
def layout(planted):
    return laid_out(planted)


@pytest.mark.parametrize("words", [2, 11, 170, 1203])
@pytest.mark.parametrize("is_sparse", [False, True])
def test_the_graph_is_that_of_a_full_sort(words, is_sparse):
    random = np.random.default_rng(words)
    vectors = random.random((words, 90)) * (
        random.random((words, 90)) < np.geomspace(0.9, 0.01, 90)
    )
    vectors[words // 2] = 0
    unit = normalized(vectors, "row")
    cosines = unit @ unit.T - np.diag(np.full(words, np.inf))
    expected = np.argsort(-cosines, axis=1)[:, : min(10, words - 1)]
    expected[np.take_along_axis(cosines, expected, axis=1) == 0] = -1
    found = neighbor_graph(sparse.csr_array(unit) if is_sparse else unit, Workers())
    assert np.array_equal(found, expected)


@pytest.mark.parametrize(("width", "error"), [(1, 0.005), (5, 0.05), (15, 0.25)])
def test_the_grid_pushes_as_the_sum_over_all_pairs_does(width, error):
    points = width * np.random.default_rng(0).standard_normal((1500, 2)) @ [1, 1j]
    apart = points[:, None] - points
    q = 1 / (1 + abs(apart) ** 2) - np.eye(len(points))
    exact = (q**2 * apart).sum(axis=1) / q.sum()
    assert np.median(abs(grid_tsne.push(points) - exact)) < error * np.median(abs(exact))


def test_planted_groups_come_apart_and_the_caption_says_how_true_that_is(planted, layout):
    shown = nearest_on_map(layout.points)
    assert (GROUP[shown] == GROUP[:, None]).all()
    true = [{planted.row(near) for near, _ in planted.neighbors(word)} for word in planted.words]
    kept = np.mean([len(own & set(near)) / 10 for own, near in zip(true, shown, strict=True)])
    assert layout.preserved == pytest.approx(kept) and kept > 0.5
    assert laid_out(planted).key == layout.key


def test_only_words_whose_neighbours_change_travel(planted, layout):
    assert laid_out(model_of(-planted.vectors), layout) is layout
    vectors = planted.vectors.copy()
    vectors[0] = vectors[1] + vectors[10]
    after = laid_out(model_of(vectors), layout)
    assert (GROUP[nearest_on_map(after.points)[0]] == 1).all()
    moves = abs(after.points - layout.points) / (2 * layout.reach)
    assert moves.argmax() == 0 and mean_move(layout, after) == pytest.approx(moves.mean(), 1e-3)
    assert moves.mean() < 0.02
    jumped = grid_tsne.rehomed(layout.points, after.nearest)
    assert GROUP[nearest_on_map(jumped)[0, 0]] == 1 and (jumped != layout.points).sum() == 1
    differing = by_difference(layout, after)
    assert differing.names[differing.classes[0]] == "9 to 10" and not differing.classes[1:].any()


def test_new_words_join_a_map_that_stays_as_it_was(planted, layout):
    fewer = lay_out(planted, shared_atlas([planted], 300), Workers(), layout)
    again = laid_out(planted, fewer)
    assert (GROUP[nearest_on_map(again.points)] == GROUP[:, None]).mean() > 0.99
    assert abs(np.corrcoef(again.points[:300], fewer.points)[0, 1]) > 0.95


@pytest.mark.parametrize("words", [2, 3, 25, 420])
@pytest.mark.parametrize("kind", ["zero", "equal", "one dimension", "half empty"])
def test_degenerate_vectors_give_a_finite_map_and_colours(words, kind):
    random = np.random.default_rng(0).standard_normal((words, 4))
    vectors = {
        "zero": 0 * random,
        "equal": 0 * random + 1,
        "one dimension": random[:, :1],
        "half empty": sparse.csr_array(abs(random) * (np.arange(words) % 2)[:, None]),
    }[kind]
    model = model_of(vectors)
    atlas = shared_atlas([model], 5000)
    rough = sketch(model, atlas)
    for each in (rough, lay_out(model, atlas, Workers(), rough, is_early=True)):
        assert np.isfinite(each.points / each.reach).all()
    for coloring in (by_cluster(model, atlas), by_frequency(model, atlas)):
        assert set(coloring.classes) <= set(range(len(coloring.names)))


def test_a_sketch_is_the_first_two_principal_components():
    vectors = np.random.default_rng(0).random((200, 30)) * 0.8 ** np.arange(30)
    unit = normalized(vectors, "row")
    u, s, _ = np.linalg.svd(unit - unit.mean(axis=0), full_matrices=False)
    exact = u[:, :2] * s[:2] / np.hypot(*s[:2]) * np.sqrt(200)
    for model in (model_of(vectors), model_of(sparse.csr_array(vectors))):
        points = sketch(model, shared_atlas([model], 200)).points
        assert np.allclose(abs(np.column_stack([points.real, points.imag])), abs(exact), atol=0.01)


def test_clusters_are_the_planted_groups_and_keep_their_colours(planted):
    atlas = shared_atlas([planted], 5000)
    found = by_cluster(planted, atlas)
    assert len(set(zip(found.classes, GROUP, strict=True))) == len(found.names) == GROUPS
    for number, name in enumerate(found.names):
        assert [found.classes[planted.row(word)] for word in name.split(", ")] == [number] * 2
    swapped = dataclasses.replace(found, classes=GROUPS - 1 - found.classes)
    assert np.array_equal(by_cluster(planted, atlas, swapped).classes, swapped.classes)


def test_each_word_lies_in_the_band_that_names_its_count_or_its_place(planted):
    counts = 50_000 // np.arange(1, len(GROUP) + 1)
    counted = model_of(planted.vectors, frequencies=counts)
    for model, values in ((counted, counts), (planted, np.arange(len(GROUP)) + 1)):
        found = by_frequency(model, shared_atlas([model], 5000))
        ends = np.array([name.replace(",", "").split(" to ") for name in found.names], int)
        low, high = ends[found.classes].T
        assert (low <= values).all() and (values <= high).all()
        assert found.classes[0] == len(found.names) - 1 >= 3 and found.classes[-1] == 0


def test_the_atlas_has_shared_words_by_frequency_and_rare_ones_find_a_host():
    vectors = np.array([[1, 0], [0, 1], [1, 1], [0.1, 1], [0, 0]], np.float32)
    trained = Model(words=list("abcde"), vectors=vectors, frequencies=np.arange(5, 0, -1))
    imported = Model(words=list("EDCBx"), vectors=vectors)
    atlas = shared_atlas([imported, trained], 2)
    assert atlas.words == ("b", "c")
    assert hosts(trained, atlas, "cde") == {"c": (1, False), "d": (0, True)}


def test_words_without_neighbours_in_either_model_have_not_changed():
    atlas = shared_atlas([model_of(np.eye(3))], 3)
    first, second = np.full((2, 3, 10), -1)
    first[1], first[2], second[2] = np.arange(10), np.arange(10), np.arange(3, 13)
    found = by_difference(*(Layout(atlas, np.zeros(3), 1, each) for each in (first, second)))
    assert [found.names[each] for each in found.classes] == ["0 to 2", "9 to 10", "3 to 4"]
