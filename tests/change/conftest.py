import pytest

from engine.analysis.change.slices import by_breaks
from engine.analysis.change.study import Study
from engine.runtime.threads import Workers
from engine.training.cache import Cache
from tests.change.planted import SETTINGS, corpus_of, speeches


@pytest.fixture(scope="package")
def corpus():
    return corpus_of(speeches())


@pytest.fixture(scope="package")
def study(corpus):
    return Study(by_breaks(corpus, "year", [1910, 1920]), SETTINGS, Cache())


@pytest.fixture(scope="package")
def found(study):
    return study.run(Workers())
