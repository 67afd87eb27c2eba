"""The statistics alone, on distances whose truth is known."""

import numpy as np
import pytest
from scipy import linalg, stats

from engine.analysis.change.alignment import Movement, procrustes
from engine.analysis.change.chance import discoveries, judge, upper_tail

WORDS = 800


def movements(seed, common=0.0):
    """Seven draws of chance. `common` is how far all words of one draw move together."""
    random = np.random.default_rng(seed)
    counts = np.tile(np.geomspace(30, 3000, WORDS), (2, 1))
    level = 0.5 * np.log(2 / counts[0]) + random.normal(0, 0.3, WORDS)
    draws = level + random.normal(0, 0.17, (7, WORDS)) + random.normal(0, common, (7, 1))
    return [Movement(2 / (1 + np.exp(-draw)), counts.copy()) for draw in draws]


def test_procrustes_is_scipy_s():
    first, second = np.random.default_rng(0).standard_normal((2, 40, 6))
    expected = linalg.orthogonal_procrustes(second, first)[0]
    assert procrustes(first, second) == pytest.approx(expected, abs=1e-6)


def test_the_correction_is_benjamini_and_hochberg_s():
    p = np.random.default_rng(0).random(300) ** 3
    expected = stats.false_discovery_control(p) <= 0.05
    assert 10 < expected.sum() < np.sum(p < 0.05)
    assert discoveries(np.append(p, [np.nan] * 300)).tolist() == [*expected, *[False] * 300]


def test_the_tail_is_counted_where_it_can_be_and_cautious_beyond():
    null = np.random.default_rng(0).standard_normal(20_000)
    near, far = np.array([-1, 0, 1, 2, 2.5]), np.array([4, 5, 7])
    assert upper_tail(near, null) == pytest.approx(stats.norm.sf(near), rel=0.15)
    assert (upper_tail(far, null) > stats.norm.sf(far)).all()
    assert upper_tail(far, null)[1] < 0.2 / len(null)


@pytest.mark.parametrize("common", [0, 0.2])
def test_chance_alone_seldom_flags_a_word(common):
    verdicts = [judge(real, deals) for real, *deals in (movements(n, common) for n in range(60))]
    assert sum(each.changed.any() for each in verdicts) <= 4
    if not common:
        assert np.mean([each.p < 0.05 for each in verdicts]) == pytest.approx(0.05, abs=0.01)


def test_one_word_alone_can_be_found_and_so_can_all():
    real, *deals = movements(0)
    real.distance[700] = 0.6  # Less than most rare words move by chance.
    assert np.flatnonzero(judge(real, deals).changed).tolist() == [700]
    assert judge(Movement(np.full(WORDS, 1.0), real.counts), deals).changed.mean() > 0.9


def test_a_word_that_only_became_rarer_is_expected_to_move_further():
    real, *deals = movements(0)
    real.counts[1, -1], real.distance[-1] = 30, 7 * np.mean([deal.distance[-1] for deal in deals])
    verdicts = judge(real, deals)
    assert not verdicts.changed.any()
    assert verdicts.expected[-1] == pytest.approx(real.distance[-1], rel=0.25)


def test_a_word_that_the_deals_lack_gets_no_verdict():
    real, *deals = movements(0)
    for deal in deals[:4]:
        deal.distance[5], real.distance[5] = np.nan, 1.5
    verdicts = judge(real, deals)
    assert np.flatnonzero(np.isnan(verdicts.p)).tolist() == [5] and not verdicts.changed[5]
