"""“Check with five seeds”, for any verdict between models."""

from collections.abc import Sequence

from dashboard.server.jobs import Task
from dashboard.server.lab import lab
from dashboard.state.slots import Place, Slot, request, slot_at
from engine.errors import Error
from engine.evaluation.differences import SEEDS, Difference, compare_runs
from engine.evaluation.test_sets import TestSet
from engine.evaluation.twins import texts_trained
from engine.experiments.seed_check import SeedCheck
from engine.runtime.threads import Workers
from engine.settings import Settings
from engine.text.corpus import Corpus
from engine.training.costs import check_memory, seconds_needed

CHECK = "Check with five seeds"
_SCORING_SECONDS = 2

Verdicts = list[dict[str, Difference]]
"""For each model after the first: its scores minus the first's."""


def seed_check(
    place: Place,
    models: Sequence[tuple[Corpus, Settings]],
    test_sets: Sequence[TestSet],
    owners: tuple[str, ...],
) -> Slot[Verdicts]:
    """The work waits for its button, which `status(slot, CHECK)` draws."""
    texts = tuple((text.fingerprint, text.options, settings) for text, settings in models)
    key, slot = ("seeds", texts, tuple(test_sets)), slot_at(place)

    def run(workers: Workers) -> Verdicts:
        first, *others = SeedCheck(models, test_sets, lab().cache).run(workers)
        return [compare_runs(first, other) for other in others]

    if slot.task and slot.task.key == key:
        return request(place, slot.task, on_demand=True)
    try:
        for text, settings in models:
            check_memory(text, settings, lab().job_bytes)
        trained = [(each, own) for text, own in models for each in texts_trained(text, test_sets)]
        seconds = (SEEDS - 1) * seconds_needed(trained) + _SCORING_SECONDS * len(models)
    except Error as error:
        slot.refuse(str(error))
        return slot
    return request(place, Task(key, run, seconds, owners), on_demand=True)
