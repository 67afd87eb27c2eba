from itertools import combinations

import numpy as np
import pytest

from dashboard.ui.labels import FONT_SIZE, place_labels, text_width


@pytest.mark.parametrize("spread", [0, 10, 80])
def test_labels_stay_apart_and_inside_however_crowded_the_points(spread):
    points = np.random.default_rng(0).uniform(-spread, spread, (40, 2))
    texts = ["word" + "m" * (index % 5) for index in range(40)]
    placed = place_labels(points, texts, np.array([150, 180]), list(range(40)))
    assert len(placed) >= 15
    boxes = [(at, np.array([text_width(texts[i]), FONT_SIZE]) / 2) for i, (at, _) in placed.items()]
    assert all((abs(centre) + half <= [150, 180]).all() for centre, half in boxes)
    assert all((abs(a - b) >= ha + hb).any() for (a, ha), (b, hb) in combinations(boxes, 2))
