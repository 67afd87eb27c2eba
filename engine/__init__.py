"""Train, score and save word vectors.

    corpus = engine.load_corpus("wordnet")
    model = engine.train(corpus, engine.Settings(method="svd", window=5))
    engine.evaluate(model)["men"].value
    engine.save(model, "svd.vec")

The names exported here are supported for good. Every subpackage is internal.
"""

from engine.errors import Error
from engine.evaluation.scores import evaluate
from engine.formats.loading import load
from engine.formats.saving import save
from engine.settings import Settings
from engine.text.loading import load_corpus
from engine.training.pipeline import train

__all__ = ["Error", "Settings", "evaluate", "load", "load_corpus", "save", "train"]
