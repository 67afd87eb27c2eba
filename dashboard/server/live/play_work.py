"""The work behind Play. Its keys name no tab, so a class that watches one model trains it once."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from dashboard.server.jobs import Task
from dashboard.server.lab import lab
from dashboard.server.live.layouts import LANE
from dashboard.server.live.scene import Subject
from dashboard.server.live.wire import check_seconds
from engine.analysis.atlas import Atlas, Layout, lay_out, seconds_for, sketch
from engine.analysis.glimpse import Framing, Glimpse, glimpse
from engine.analysis.neighborhoods import sample_neighborhoods, share_kept
from engine.errors import Error
from engine.evaluation.scores import Score, score_all, score_titles
from engine.model import Model
from engine.runtime.threads import Workers
from engine.training.costs import bytes_needed, stage_seconds
from engine.training.pipeline import Pipeline
from engine.training.snapshots import SNAPSHOT_BYTES, Course, Snapshot, snapshots


class Moment(NamedTuple):
    subject: Subject
    place: int
    model: Callable[[], Model]
    """It is made only if some task finds no result waiting."""

    def task(self, *key: object, run: Callable[[Workers], Any], **how: Any) -> Task:
        name = "moment", self.subject.spot, self.place, *key
        return Task(name, run, owners=self.subject.owners, **how)


def snapshotting(subject: Subject, course: Course) -> Task:
    """Its parts are the snapshots. It is refused with an error beyond a class's limits."""
    corpus, settings, seconds = subject.corpus, subject.settings, 0.0
    assert corpus
    if course.is_training:
        needed = bytes_needed(corpus, settings) + SNAPSHOT_BYTES
        if needed > lab().job_bytes:
            raise Error(
                f"With its snapshots, Play would need up to {needed / 1e9:,.1f} GB of memory, and "
                f"the limit here is {lab().job_bytes / 1e9:,.1f} GB."
            )
        seconds = stage_seconds(corpus, settings)[settings.method]
    check_seconds("Play", seconds)

    def run(workers: Workers) -> Iterator[Snapshot]:
        if not subject.still_exists():
            raise Error("This corpus is no longer there.")
        return snapshots(Pipeline(corpus, settings, lab().cache, workers), course, workers)

    # Alone, panels play side by side. A class takes turns, as at any other training.
    lane = None if lab().is_classroom else f"play {subject.label}"
    return Task(("snapshots", subject.spot), run, seconds, subject.owners, lane)


def glimpsing(at: Moment, framing: Framing, finished: Model) -> Task[Glimpse]:
    """t-SNE and UMAP of a few words are slow and jump about, so PCA stands in."""
    asked = framing if framing.layout == "rings" else replace(framing, layout="pca")

    def run(_: Workers) -> Glimpse:
        seen = glimpse(at.model(), asked)
        if finished.find(asked.word) >= len(at.model().words):
            return replace(seen, problem=f"“{asked.word}” is too rare to be watched.")
        return seen

    return at.task("glimpse", asked, run=run)


def scoring(at: Moment, name: str, finished: Model) -> Task[Score | float]:
    """With no test set by that name, the share of the finished model's neighbours that it has."""
    sets = [each for each in at.subject.test_sets if name in score_titles(each)]

    def run(workers: Workers) -> Score | float:
        if sets:
            return score_all(at.model(), sets, workers)[name]
        portrait = at.subject.portrait
        final = portrait.neighborhoods if portrait else sample_neighborhoods(finished)
        return share_kept(final, sample_neighborhoods(at.model())) or 0.0

    return at.task("score", (sets and name) or "", run=run)


def laying_out(at: Moment, atlas: Atlas, before: Layout | None, finished: Model) -> Task[Layout]:
    def run(workers: Workers) -> Layout:
        if before is None:
            return sketch(at.model(), atlas)
        return lay_out(at.model(), atlas, workers, before, is_early=True)

    if before is None:
        return at.task("sketch", atlas, run=run)
    seconds = seconds_for(finished, atlas)
    return at.task("layout", atlas, before.key, run=run, seconds=seconds, lane=LANE)
