import numpy as np
import pytest

from engine.lessons.strangers import _beliefs, strangers
from engine.settings import Settings
from engine.training.pipeline import Pipeline


def test_telling_apart_is_the_share_of_couples_in_the_right_order():
    met, never_met = np.array([1.0, 3, 5]), np.array([0.0, 3])
    assert _beliefs(np.arange(7), met, never_met).tells_apart == pytest.approx(4.5 / 6)


def test_unseen_pairs_lower_what_glove_expects_of_strangers(toyland):
    plain, added = (
        Pipeline(toyland, Settings(method="glove", dim=16, subsample=0, unseen=n)) for n in (0, 5)
    )
    found = strangers(plain, added)
    assert found.empty_share == pytest.approx((plain.counts().toarray() == 0).mean())
    before, after = (np.log(found.counts) @ b.never_met for b in (found.plain, found.with_unseen))
    assert after < before - 0.5
    assert found.with_unseen.tells_apart > found.plain.tells_apart
