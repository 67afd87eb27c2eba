"""A built-in sample's token ids in the stage cache. Reading WordNet is half of a server's start."""

import dataclasses
import json
from pathlib import Path

import numpy as np

import sample_corpora
from engine import text
from engine.runtime.fingerprints import fingerprint
from engine.runtime.progress import Progress, silent
from engine.text.corpus import Corpus, Source
from engine.text.fields import Column, Texts
from engine.text.loading import read_corpus
from engine.text.options import ReadingOptions
from engine.training.cache import Arrays, Cache, Key

_ARRAYS = ("frequencies", "tokens", "bounds")


def cached_sample(sample: str, cache: Cache, progress: Progress = silent) -> Corpus:
    title = sample_corpora.CORPORA[sample].title

    def read() -> Arrays:
        corpus = read_corpus(sample, ReadingOptions(), name=title, progress=progress)
        sources = list(map(dataclasses.asdict, corpus.sources))
        columns = list(map(dataclasses.asdict, corpus.texts.columns))
        rest = json.dumps([corpus.fingerprint, corpus.types, corpus.notes, sources, columns])
        arrays = {name: getattr(corpus, name) for name in _ARRAYS}
        arrays |= {"text_bounds": corpus.texts.bounds, "text_numbers": corpus.texts.numbers}
        return arrays | {"rest": np.frombuffer(rest.encode(), np.uint8)}

    owner = fingerprint(sample)
    arrays = cache.get(Key(owner, "sample", fingerprint(owner, _code_stamps())), read, progress)
    content, types, notes, sources, columns = json.loads(arrays["rest"].tobytes())
    return Corpus(
        name=title,
        options=ReadingOptions(),
        fingerprint=content,
        types=types,
        frequencies=arrays["frequencies"],
        tokens=arrays["tokens"],
        bounds=arrays["bounds"],
        texts=Texts(
            arrays["text_bounds"], arrays["text_numbers"], tuple(Column(**one) for one in columns)
        ),
        sources=tuple(Source(**part | {"columns": tuple(part["columns"])}) for part in sources),
        notes=tuple(notes),
        sample=sample,
    )


def _code_stamps() -> list[tuple[int, int]]:
    """An upgrade or edit of the code that makes the tokens retires them."""
    folders = (Path(package.__path__[0]) for package in (text, sample_corpora))
    files = (path for folder in folders for path in sorted(folder.iterdir()) if path.is_file())
    return [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, files)]
