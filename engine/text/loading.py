"""`load_corpus`: from samples and files to a corpus."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import sample_corpora
from engine.text.corpus import Corpus
from engine.text.indexing import CorpusBuilder
from engine.text.options import ReadingOptions

Location = str | os.PathLike[str]


def load_corpus(source: Location | Sequence[Location], **options: Any) -> Corpus:
    """Read a sample by name, a path, or a list of them, as one corpus."""
    locations = [source] if isinstance(source, str | os.PathLike) else list(source)
    builder = CorpusBuilder(ReadingOptions(**options))
    for location in locations:
        if isinstance(location, str) and location in sample_corpora.CORPORA:
            for name, text in sample_corpora.CORPORA[location].parts():
                builder.start_source(name)
                builder.add(text)
        else:
            builder.start_source(Path(location).name)
            with Path(location).open(encoding="utf-8-sig") as file:
                while lines := file.readlines(1 << 20):
                    builder.add("".join(lines))
    return builder.finish(", ".join(Path(location).name for location in locations))


def corpus_from_text(text: str, options: ReadingOptions, name: str = "text") -> Corpus:
    """A corpus from text that is already in memory, such as what a user typed."""
    builder = CorpusBuilder(options)
    builder.start_source(name)
    builder.add(text)
    return builder.finish(name)
