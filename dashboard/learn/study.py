"""The corpus and settings that the lessons build on, and the tasks that compute from them."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from dashboard.server.jobs import Task
from dashboard.server.lab import lab
from dashboard.state import actions, sources
from dashboard.state.choices import LearnChoice
from dashboard.state.panels import current_corpus, with_suggestions
from dashboard.state.slots import Area, Place, Slot, enter, need, slot_at
from dashboard.state.view import LETTERS
from dashboard.state.visit import visit
from dashboard.ui.chart_files import charts_are_about
from dashboard.ui.seed_check import Verdicts, seed_check
from dashboard.ui.status import status
from dashboard.ui.text import small
from engine.analysis.comparison import describe
from engine.errors import Error
from engine.evaluation.test_sets import SimilaritySet
from engine.lessons.questions import Question
from engine.runtime.threads import Workers
from engine.settings import Settings
from engine.text.corpus import Corpus
from engine.training.costs import check_memory, seconds_needed
from engine.training.pipeline import Pipeline
from engine.training.stages import stage_keys

_SECONDS_PER_TOKEN = 5e-8
"""For a pass or two over the text or its counts, on top of any training."""

Result = TypeVar("Result")


@dataclass
class Answered:
    """The open lesson's question, once the student has answered it."""

    question: Question | None = None


@dataclass(frozen=True, eq=False)
class Study:
    lesson: str
    source: str
    corpus: Corpus
    base: Settings
    panel: str | None = None
    """The letter of the panel that `base` comes from, if it does."""

    def compute(
        self,
        function: Callable[..., Result],
        models: Sequence[Settings],
        *inputs: Hashable,
        trains: bool = True,
        name: str = "",
    ) -> Slot[Result]:
        """`function` of a pipeline for each of `models`, followed by `inputs`.

        `name` tells apart two uses of one function. The charts that follow are of these models.
        """
        place = Place(Area.LESSON, f"{function.__name__}{name} {self.source}")
        self.label_charts(*models)
        recipes = [stage_keys(self.corpus, settings)["model"] for settings in models]
        key = ("lesson", function, self.source, self.corpus.name, *recipes, *inputs)
        seconds = _SECONDS_PER_TOKEN * len(self.corpus.tokens)
        if trains and not lab().queue.has(key):
            try:
                for settings in models:
                    check_memory(self.corpus, settings, lab().job_bytes)
                seconds += seconds_needed([(self.corpus, each) for each in models], lab().cache)
            except Error as error:
                slot_at(place).refuse(str(error))
                return slot_at(place)

        def run(workers: Workers) -> Result:
            pipelines = [Pipeline(self.corpus, each, lab().cache, workers) for each in models]
            return function(*pipelines, *inputs)

        return need(place, Task(key, run, seconds, sources.owners_of(self.source)))

    def label_charts(self, *models: Settings) -> None:
        charts_are_about(f"On {self.corpus.name}: {'; '.join(map(describe, models))}.")

    def five_seeds(
        self, name: str, models: Sequence[Settings], test_sets: Sequence[SimilaritySet]
    ) -> Slot[Verdicts]:
        place, trained = Place(Area.LESSON, f"seeds {name}"), [(self.corpus, m) for m in models]
        return seed_check(place, trained, test_sets, sources.owners_of(self.source))

    def similarity_sets(self) -> tuple[SimilaritySet, ...]:
        return tuple(s for s in sources.test_sets_for(self.source) if isinstance(s, SimilaritySet))

    def caption(self, settings: Settings) -> None:
        rest = f" What the lesson does not set follows panel {self.panel}." if self.panel else ""
        small(f"Trained on {self.corpus.name}: {describe(settings)}.{rest}")

    def open_on_compare(self, panels: Sequence[Settings], **fields: str) -> None:
        if self.panel is None:  # Or the experiment would become what the next lesson starts from.
            LearnChoice.BASE.keep("defaults")
        actions.open_on_compare(self.source, panels, **fields)

    def on_sample(self, sample: str) -> "Study | None":
        """The same lesson on a built-in corpus, once that has been read."""
        reading = sources.corpus_slot(sample, Place(Area.LESSON, "stand-in corpus"))
        if reading.result is None:
            status(reading, "Read the corpus")
            return None
        base = with_suggestions(Settings(), reading.result)
        return Study(self.lesson, sample, reading.result, base)


def open_study(lesson: str, from_panel: bool) -> tuple[Slot[Corpus], Study | None]:
    """The slot that reads the current corpus, and the study once it has."""
    source = visit().view.corpus
    # Another lesson's training is no longer wanted, and another corpus's pictures would mislead.
    if enter(Area.LESSON, (lesson, source)):
        visit().kept(Answered).question = None
    reading = current_corpus()
    if (corpus := reading.result) is None:
        return reading, None
    panels = zip(LETTERS, visit().view.panels, strict=False)
    first = next(((letter, panel) for letter, panel in panels if not panel.is_read_only), None)
    if first and from_panel:
        return reading, Study(lesson, source, corpus, first[1].settings, first[0])
    return reading, Study(lesson, source, corpus, with_suggestions(Settings(), corpus))
