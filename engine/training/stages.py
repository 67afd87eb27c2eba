"""The cache key of every stage of one model.

A key is made of the input's key, the settings that the stage reads, and the stage's version.
So p, w+c and normalisation retrain nothing, and k and α never recount.
"""

import dataclasses
from typing import Any

from engine.settings import SPECS, WORD2VEC, Settings, Stage, in_effect
from engine.text.corpus import Corpus
from engine.training.cache import Key

# Raise a stage's version whenever its result changes, to retire what users have cached.
_VERSIONS = {"counts": 1, "ppmi": 1, "svd": 2, "sgns": 3, "cbow": 2, "glove": 1, "model": 1}


def stage_keys(corpus: Corpus, settings: Settings) -> dict[str, Key]:
    """The keys of the stages that `settings` needs, in order; the last is `"model"`."""
    method = settings.method
    counting = dataclasses.replace(settings, method="ppmi")  # Every method shares these counts.
    stages: dict[str, dict[str, Any]] = {}
    if method not in WORD2VEC:
        stages["counts"] = _read_by(counting, "vocabulary", "pairs")
    if method in ("ppmi", "svd"):
        stages["ppmi"] = _read_by(counting, "association")
    if method != "ppmi":
        stages[method] = _read_by(settings, "vocabulary", "pairs", "association", "fit")
    stages["model"] = _read_by(settings, "finish") | dataclasses.asdict(corpus.options)

    keys, key = {}, Key(corpus.fingerprint, "corpus", corpus.fingerprint)
    for stage, inputs in stages.items():
        keys[stage] = key = key.then(stage, inputs, _VERSIONS[stage])
    return keys


def _read_by(settings: Settings, *stages: Stage) -> dict[str, Any]:
    values = in_effect(settings)
    return {name: value for name, value in values.items() if SPECS[name].stage in stages}
