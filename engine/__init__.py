"""Train, score and save word vectors.

    corpus = engine.load_corpus("wordnet")
    model = engine.train(corpus, engine.Settings(method="svd", window=5))
    engine.evaluate(model)["men"].value
    engine.save(model, "svd.vec")

The names exported here are supported for good. Every subpackage is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from engine.errors import Error

__all__ = [
    "Error",
    "Settings",
    "change",
    "evaluate",
    "lexicon",
    "load",
    "load_corpus",
    "save",
    "train",
]

if TYPE_CHECKING:
    from engine.analysis.change.study import change
    from engine.analysis.lexicon import lexicon
    from engine.evaluation.scores import evaluate
    from engine.formats.loading import load
    from engine.formats.saving import save
    from engine.settings import Settings
    from engine.text.loading import load_corpus
    from engine.training.pipeline import train
else:
    # Each is imported at its first use: NumPy, SciPy and numba take a second, which the command
    # and the UMAP process would otherwise spend before their own first line.
    _HOMES = {
        "Settings": "engine.settings",
        "change": "engine.analysis.change.study",
        "evaluate": "engine.evaluation.scores",
        "lexicon": "engine.analysis.lexicon",
        "load": "engine.formats.loading",
        "load_corpus": "engine.text.loading",
        "save": "engine.formats.saving",
        "train": "engine.training.pipeline",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'engine' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
