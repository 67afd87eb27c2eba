"""`embedlab prepare`."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

import click
import numpy as np

import sample_corpora
from engine.analysis.change.plan import EXAMPLE, opening_plan
from engine.analysis.label_placement import place_labels
from engine.analysis.measurements import neighborhoods_of, plainest_word_of, scores_of
from engine.analysis.projection import PROJECTIONS, project
from engine.cli.output import print_notes, progress_bars
from engine.cli.reading import reading_options
from engine.cli.terminal import say
from engine.errors import Error
from engine.evaluation.reading import load_test_sets
from engine.evaluation.scores import score_all
from engine.experiments.questions import QUESTIONS
from engine.experiments.standings import argument
from engine.experiments.study import Setup
from engine.experiments.trial import trial
from engine.lessons.plan import lesson_settings
from engine.model import Model
from engine.runtime.folders import cache_folder
from engine.runtime.progress import Progress, under
from engine.runtime.threads import working
from engine.settings import METHODS, Settings
from engine.text.corpus import Corpus
from engine.text.loading import read_corpus
from engine.text.options import AUTO, ReadingOptions
from engine.text.phrases import with_phrases
from engine.text.suggestions import suggested_values
from engine.training.cache import Cache
from engine.training.pipeline import Pipeline
from engine.training.stages import stage_keys

_USUAL = "wordnet"


@click.command()
@click.argument("corpora", metavar="[CORPUS]...", nargs=-1)
@reading_options
def prepare(corpora: tuple[str, ...], reading: ReadingOptions) -> None:
    """Compile everything, and compute the questions, lessons, argument and claims ahead.

    Each CORPUS is prepared on its own; without any, WordNet and the Change page's example are.
    """
    cache = Cache(cache_folder())
    with progress_bars() as progress:
        texts = [read_corpus(each, reading, progress=progress) for each in corpora or [_USUAL]]
        _compile(progress)
        problems = [problem for text in texts for problem in _compute(text, cache, progress)]
        if not corpora:
            texts.append(read_corpus(EXAMPLE, ReadingOptions(), progress=progress))
        problems += [
            problem for text in texts for problem in _compare_slices(text, cache, progress)
        ]
    print_notes(list(dict.fromkeys(problems)))
    size = sum(size for _, size in cache.usage().values())
    say(f"Ready. The cache holds {size / 1e6:,.0f} MB.")


def _compile(progress: Progress) -> None:
    """Run every kernel once on a small text, so that its machine code is on disk."""
    corpus = read_corpus("toyland", ReadingOptions())
    test_sets = load_test_sets(sample_corpora.usual_test_sets("toyland"))
    with working() as workers:
        for done, method in enumerate(METHODS):
            progress("Compiling", done / len(METHODS))
            model = Pipeline(
                corpus, Settings(method=method, dim=8, epochs=1), None, workers
            ).model()
            score_all(model, test_sets, workers)
    with_phrases(corpus, AUTO)
    place_labels(np.zeros((1, 2)), np.ones((1, 2)), np.ones(2))
    for projection in PROJECTIONS:
        project(model, model.words[:20], projection, lambda *_: progress("Compiling UMAP", 0))


def _compare_slices(corpus: Corpus, cache: Cache, progress: Progress) -> list[str]:
    """What the Change page opens on for this corpus, if it has fields."""
    problems: list[str] = []
    with _noted_in(problems, corpus), working(progress=progress) as workers:
        if plan := opening_plan(corpus, cache):
            plan.study.run(workers)
    return problems


def _compute(corpus: Corpus, cache: Cache, progress: Progress) -> list[str]:
    """Fill the cache for one corpus, and return why any model could not be trained."""
    test_sets = load_test_sets(sample_corpora.usual_test_sets(corpus.sample))
    suggested = suggested_values(corpus)
    base = Settings(**suggested)

    # These go first: theirs are the models that the cache may drop if it runs out of room.
    problems: list[str] = []
    for title, study in (("Claims", trial), ("The argument", argument)):
        with _noted_in(problems, corpus), working(progress=under(title, progress)) as workers:
            deque(study(Setup(corpus, base, test_sets, cache)).points(workers), maxlen=0)

    # Lessons start from the defaults, or from the first panel of whichever question is on show.
    starts = base, *(question.settings(suggested)[0] for question in QUESTIONS.values())
    models = [each for start in starts for each in lesson_settings(start)]
    models += [each for question in QUESTIONS.values() for each in question.track(suggested)]
    models = list({stage_keys(corpus, each)["model"]: each for each in models}.values())
    with working() as workers:

        def trained(settings: Settings) -> Model:
            return Pipeline(corpus, settings, cache, workers).model()

        for done, settings in enumerate(models):
            progress("Questions and lessons", done / len(models))
            with _noted_in(problems, corpus):
                scores_of(model := trained(settings), test_sets, workers, cache)
                neighborhoods_of(model, workers, cache)
        for question in QUESTIONS.values():
            with _noted_in(problems, corpus):
                first, second = map(trained, question.settings(suggested)[:2])
                plainest_word_of(first, second, test_sets, workers, cache)
    return problems


@contextmanager
def _noted_in(problems: list[str], corpus: Corpus) -> Iterator[None]:
    try:
        yield
    except Error as error:
        problems.append(f"{corpus.name}: {error}")
