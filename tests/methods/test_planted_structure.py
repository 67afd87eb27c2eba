"""Toyland's grammar plants categories and analogies. Models find them, unless it is shuffled."""

import numpy as np
import pytest

import engine
from sample_corpora import CORPORA
from sample_corpora.toyland import CATEGORIES
from tests.made_up import shuffled

CATEGORY_OF = {noun: name for name, nouns in CATEGORIES.items() for noun in nouns}


def recovered(corpus, **settings):
    """The shares of nearest neighbours in the right category, and of analogies solved."""
    model = engine.train(corpus, engine.Settings(**CORPORA["toyland"].suggested, **settings))
    nearest = {noun: model.neighbors(noun, 1)[0][0] for noun in CATEGORY_OF}
    categories = np.mean([CATEGORY_OF.get(nearest[noun]) == CATEGORY_OF[noun] for noun in nearest])
    return categories, engine.evaluate(model, ["toyland_analogies"])["toyland_analogies_add"].value


@pytest.mark.parametrize(
    "settings",
    [{"method": method} for method in ("ppmi", "svd", "sgns", "cbow")]
    + [{"method": "sgns", "hogwild": True}],
    ids=str,
)
def test_the_structure_is_recovered(toyland, settings):
    categories, analogies = recovered(toyland, **settings)
    assert categories >= 0.9
    assert analogies >= 0.8


def test_glove_recovers_the_categories(toyland):
    assert recovered(toyland, method="glove")[0] >= 0.9


@pytest.mark.parametrize("method", ["svd", "sgns"])
def test_shuffled_text_has_none_of_it(toyland, method):
    categories, analogies = recovered(shuffled(toyland), method=method)
    assert categories < 0.3
    assert analogies < 0.1
