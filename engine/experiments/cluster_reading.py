"""Tokenising on a cluster. Files are opened here, and their text goes to the workers in batches."""

import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from engine.errors import Error
from engine.experiments.cluster import Cluster
from engine.runtime.progress import Progress
from engine.text.building import CorpusBuilder
from engine.text.corpus import Corpus
from engine.text.indexing import Indexed, Indexer, TokenTooLong
from engine.text.options import ReadingOptions

_BATCH_CHARACTERS = 8_000_000
_FIRST_WORDS = re.compile(r"(?s).{0,200}[ \n]")


@dataclass
class _Batch:
    texts: list[str] = field(default_factory=list)
    characters: int = 0
    steps: list[Callable[[], None] | None] = field(default_factory=list)
    """The calls that the builder got meanwhile, in order. `None` stands for adding a text."""
    future: Any = None


class SpreadBuilder(CorpusBuilder):
    """Puts off each call until the workers have answered, and then makes them all in order.

    What gets a file skipped, no words or an endless token, has to be known at once. Text that may
    be such is therefore tried here first.
    """

    def __init__(
        self, cluster: Cluster, progress: Progress, options: ReadingOptions, longest_token: int
    ) -> None:
        super().__init__(options, longest_token)
        self._cluster, self._progress, self._longest_token = cluster, progress, longest_token
        self._trial = Indexer(options, longest_token)
        self._batches = deque([_Batch()])
        self._has_words = False

    @property
    def source_has_words(self) -> bool:
        return self._has_words

    def start_source(self, name: str) -> None:
        self._has_words = False
        self._batches[-1].steps.append(partial(super().start_source, name))

    def add(self, text: str) -> None:
        if not self._has_words and (start := _FIRST_WORDS.match(text)):
            self._has_words = self._trial.index(start[0]).tokens.size > 0
        if not self._has_words or _has_long_run(text, self._longest_token):
            self._has_words |= self._trial.index(text).tokens.size > 0
        batch = self._batches[-1]
        batch.texts.append(text)
        batch.steps.append(None)
        batch.characters += len(text)
        if batch.characters >= _BATCH_CHARACTERS:
            self._send(most_waiting=2 * sum(self._cluster.threads_by_worker().values()))

    def end_source(self, has_rows: bool) -> None:
        self._batches[-1].steps.append(partial(super().end_source, has_rows))

    def discard_source(self) -> None:
        self._batches[-1].steps.append(super().discard_source)

    def finish(self, name: str) -> tuple[Corpus, np.ndarray]:
        self._send(most_waiting=0)
        return super().finish(name)

    def _send(self, most_waiting: int) -> None:
        batch = self._batches[-1]
        task = partial(_indexed, batch.texts, self._options, self._longest_token)
        batch.future, batch.texts = self._cluster.submit("reading", task), []
        while len(self._batches) > most_waiting:
            self._take(self._batches.popleft())
        self._batches.append(_Batch())

    def _take(self, batch: _Batch) -> None:
        types, indexed = self._cluster.result(batch.future, self._progress)
        ours, pieces = self._indexer.ids_of(types), iter(indexed)
        for step in batch.steps:
            if step:
                step()
            else:
                piece = next(pieces)
                self._append(piece._replace(tokens=ours[piece.tokens]))


def _indexed(
    texts: list[str], options: ReadingOptions, longest_token: int
) -> tuple[list[str], list[Indexed]]:
    """On a worker: the batch's own types, and its texts as their ids."""
    indexer = Indexer(options, longest_token)
    try:
        pieces = [*map(indexer.index, texts)]
    except TokenTooLong as error:  # Only if normalising has made it several times as long.
        raise Error(
            f"The text has a token of more than {longest_token:,} characters, starting "
            f"“{error.args[0][:20]}”. Remove it, or choose another tokenizer."
        ) from None
    return list(indexer.type_ids), pieces


def _has_long_run(text: str, longest_token: int) -> bool:
    """True at least wherever half of `longest_token` passes without a space or a newline."""
    step = longest_token // 4
    stretches = (text[start : start + step] for start in range(0, len(text) - step + 1, step))
    return any(" " not in stretch and "\n" not in stretch for stretch in stretches)
