from itertools import combinations

import numpy as np
import pytest

from dashboard.ui.labels import FONT_SIZE, place_labels, text_width


@pytest.mark.parametrize("spread", [0, 10, 80])
def test_labels_stay_apart_and_inside_however_crowded_the_points(spread):
    points = np.random.default_rng(0).uniform(-spread, spread, (40, 2))
    texts = ["word" + "m" * (index % 5) for index in range(40)]
    placed = place_labels(points, texts, np.array([150, 180]), list(range(40)))
    assert len(placed) >= {0: 4, 10: 8, 80: 20}[spread]
    boxes = [(at, np.array([text_width(texts[i]), FONT_SIZE]) / 2) for i, (at, _) in placed.items()]
    assert all((abs(centre) + half <= [150, 180]).all() for centre, half in boxes)
    assert all((abs(a - b) >= ha + hb).any() for (a, ha), (b, hb) in combinations(boxes, 2))


def test_no_leader_runs_through_a_label():
    points = np.random.default_rng(1).normal(0, 25, (40, 2))
    placed = place_labels(points, ["word"] * 40, np.array([330, 215]), list(range(40)))
    leaders = [np.linspace(points[i], end) for i, (_, end) in placed.items() if end is not None]
    assert len(leaders) > 10
    letters = np.array([text_width("word") - 8, FONT_SIZE - 5]) / 2
    for centre, _ in placed.values():
        assert not (abs(np.vstack(leaders) - centre) < letters).all(axis=1).any()
