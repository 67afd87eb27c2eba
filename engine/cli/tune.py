"""`embedlab tune`."""

import dataclasses
import json
import math
from contextlib import closing

import click

from engine.cli import flags
from engine.cli.output import print_notes, progress_bars
from engine.cli.reading import reading_options
from engine.cli.sweep import given_settings
from engine.cli.terminal import say
from engine.errors import Error
from engine.evaluation.reading import load_test_sets
from engine.evaluation.scores import score_titles
from engine.evaluation.test_sets import TWINS
from engine.experiments.search import Found, Search
from engine.experiments.search_wording import grounds, on_twins, verdict
from engine.formats.reproduce import command_line
from engine.runtime.folders import cache_folder
from engine.runtime.threads import working
from engine.settings import Settings, resolved
from engine.text.loading import read_corpus
from engine.text.options import ReadingOptions
from engine.text.suggestions import suggested_values
from engine.training.cache import Cache


@click.command()
@flags.corpus_argument
@click.option(
    "--seconds", type=float, default=60, metavar="N", help="How long to search.  [default: 60]"
)
@click.option(
    "--test-set",
    "test_sets",
    multiple=True,
    metavar="NAME_OR_FILE",
    help="The one test set to search against.  [default: twins]",
)
@flags.setting_options
@reading_options
@flags.threads_option
@flags.json_option
def tune(
    corpus: tuple[str, ...],
    seconds: float,
    test_sets: tuple[str, ...],
    settings: Settings,
    reading: ReadingOptions,
    threads: int | None,
    as_json: bool,
) -> None:
    """Find good settings for a method on CORPUS. Ctrl-C prints the best so far.

    A setting that you give stays as it is. The others start from those suggested for the corpus.
    """
    if not 0 < seconds < math.inf:
        raise Error(f"--seconds must be a number above 0, not {seconds:g}.")
    if test_sets[1:]:
        raise Error("A search has one score to raise. Give --test-set once.")
    with progress_bars() as progress:
        [test_set] = load_test_sets(test_sets or [TWINS], progress)
        text = read_corpus(corpus, reading, progress=progress)
    print_notes(text.notes)
    given = {name: getattr(settings, name) for name in given_settings()}
    defaults = Settings(**suggested_values(text) | given)
    score = next(iter(score_titles(test_set)))
    search = Search(text, defaults, test_set, score, seconds, Cache(cache_folder()), given)

    found, was_stopped = None, True
    try:
        with (
            progress_bars() as progress,
            working(threads, progress) as workers,
            closing(search.run(workers)) as steps,
        ):
            for found in steps:  # noqa: B007  The last one counts, whatever ends the loop.
                pass
        was_stopped = False
    finally:
        if found:
            command = command_line(corpus, reading, found.best)
            _print(found, score, command, was_stopped, as_json)


def _print(found: Found, score: str, command: str, was_stopped: bool, as_json: bool) -> None:
    if found.score.is_twins:
        print_notes([on_twins(found.best.method)])
    if not as_json:
        say(f"{verdict(found, found.score.title)}\n{grounds(found, was_stopped)}\n\n{command}")
        return
    figures = ("value", "low", "high", "items", "beyond_chance")
    result = {
        "settings": dataclasses.asdict(resolved(found.best)),
        "defaults": dataclasses.asdict(resolved(found.defaults)),
        "test_set": score,
        "models": found.tried,
        "before": found.before,
        "after": found.after,
        "gain": found.gain and {name: getattr(found.gain, name) for name in figures},
    }
    say(json.dumps(result, indent=2))
