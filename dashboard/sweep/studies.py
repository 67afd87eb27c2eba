"""Running the paper's experiments on the current corpus, with one seed or with five."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from dashboard.server.lab import lab
from dashboard.server.wording import for_page
from dashboard.state.panels import with_suggestions
from dashboard.state.slots import Slot
from dashboard.state.sources import test_sets_for, title_of
from dashboard.state.visit import visit
from dashboard.sweep.running import NOTHING_LEFT, experiment
from dashboard.ui.text import small
from engine.evaluation.differences import SEEDS
from engine.experiments.claim import Kind
from engine.experiments.grid import describe
from engine.experiments.study import Setup, Study
from engine.experiments.wording import coverage_of_intervals
from engine.settings import Settings, changed
from engine.text.corpus import Corpus

KIND_TITLES: dict[Kind, str] = {
    "test": "All test sets",
    "similarity": "Word similarity",
    "analogy": "Analogies",
}

_ROOM_FOR_COLUMNS = 1000


@dataclass(frozen=True)
class Subject:
    source: str
    setup: Setup

    @classmethod
    def of(cls, source: str, corpus: Corpus) -> "Subject":
        base = with_suggestions(Settings(), corpus)
        return cls(source, Setup(corpus, base, test_sets_for(source), lab().cache))

    @property
    def key(self) -> Hashable:
        corpus = self.setup.corpus
        return self.source, corpus.fingerprint, corpus.options, tuple(self.setup.test_sets)

    def about(self, seeds: int = 1) -> str:
        """For the foot of a saved chart."""
        setup, own = self.setup, describe(changed(self.setup.base))
        return (
            f"{title_of(self.source)}, {len(setup.corpus.tokens):,} tokens. Base settings: the "
            f"defaults{own and f', with {own}'}. Test sets: "
            f"{', '.join(each.title for each in setup.test_sets)}; analogies by 3CosMul. "
            + coverage_of_intervals(seeds)
        )

    def run(
        self,
        place: str,
        design: Callable[[Setup, Any], Study[Any]],
        names: tuple[str, ...],
        start_below: float = NOTHING_LEFT,
        five_seeds: bool = False,
    ) -> Slot[Any]:
        """The slot's `parts` are the study's conclusions so far."""
        setup = replace(self.setup, seeds=SEEDS if five_seeds else 1)
        return experiment(
            place,
            (design, self.key, names, setup.seeds),
            self.source,
            lambda: design(setup, names),
            lambda workers: design(setup, names).run(workers),
            start_below,
        )


def side_by_side(*shares: float) -> list[Any]:
    if visit().width >= _ROOM_FOR_COLUMNS:
        return list(st.columns(shares, gap="medium"))
    return [st.container() for _ in shares]


def show_notes(notes: Sequence[str]) -> None:
    """One is shown outright. More would push the picture off the screen."""
    if len(notes) > 1:
        with st.expander(f"{len(notes)} notes on these models"):
            small("\n".join(map(for_page, notes)))
    elif notes:
        small(for_page(notes[0]))
