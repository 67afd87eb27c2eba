"""The cache key of every stage of one model.

A key is made of the input's key, the settings that the stage reads, and the stage's version.
So p, w+c and normalisation retrain nothing, and k and α never recount.
"""

from functools import lru_cache
from typing import Any

from engine.settings import METHODS, SPECS, Settings, why_ignored, with_method
from engine.settings.spec import Stage
from engine.text.corpus import Corpus
from engine.text.options import ReadingOptions
from engine.training.cache import Key

# Raise these whenever the result changes, to retire what users have cached. A method's version is
# in its row.
_VERSIONS = {"counts": 1, "model": 1} | {name: row.version for name, row in METHODS.items()}


def stage_keys(corpus: Corpus, settings: Settings) -> dict[str, Key]:
    """The keys of the stages that `settings` needs, in order; the last is `"model"`."""
    text = Key(corpus.owner, "corpus", corpus.fingerprint)
    return dict(_keys(text, corpus.options, settings))


@lru_cache(maxsize=2048)
def _keys(key: Key, options: ReadingOptions, settings: Settings) -> dict[str, Key]:
    """A class asks for the same few again and again."""
    stages: dict[str, dict[str, Any]] = {}
    for stage in METHODS[settings.method].stages:
        # A stage is keyed alike whoever asks for it, so that methods share it.
        if stage == "counts":
            stages[stage] = _read_by(with_method(settings, "ppmi"), "vocabulary", "pairs")
        else:
            own = with_method(settings, stage)
            stages[stage] = _read_by(own, "vocabulary", "pairs", "fit")
    stages["model"] = _read_by(settings, "finish") | options.stored()

    keys = {}
    for stage, inputs in stages.items():
        keys[stage] = key = key.then(stage, inputs, _VERSIONS[stage])
    return keys


def _read_by(settings: Settings, *stages: Stage) -> dict[str, Any]:
    names = (name for name, spec in SPECS.items() if spec.stage in stages)
    return {name: settings.value(name) for name in names if not why_ignored(settings, name)}
