"""Compiles what most tests use. On a new install, each of their processes would do so at once."""

import pytest

import engine
from engine.evaluation.warm_up import warm_up

if __name__ == "__main__":
    pytest.main(["--collect-only", "-qq"])
    warm_up()
    corpus = engine.load_corpus("toyland")
    engine.train(corpus, engine.Settings(dim=8))
