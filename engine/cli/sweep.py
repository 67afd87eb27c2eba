"""`embedlab sweep`."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

import click
from tqdm import tqdm

from engine.cli import flags
from engine.cli.output import print_notes, print_table, progress_bars
from engine.cli.reading import reading_options
from engine.cli.terminal import say
from engine.errors import Error
from engine.evaluation.coverage import UNCOVERED, needs_twins
from engine.evaluation.reading import load_test_sets
from engine.evaluation.test_sets import TWINS, TestSet
from engine.experiments.cluster import Cluster, connected
from engine.experiments.grid import Point, describe, distinct, grid, parse_varied, size_of
from engine.experiments.paper_grid import SET_BY_GRID, paper_grid, paper_test_sets
from engine.experiments.paper_tables import paper_tables
from engine.experiments.study import Sweeps
from engine.experiments.sweep import Sweep
from engine.experiments.tidy import tidy_csv
from engine.experiments.tuning import best_settings
from engine.experiments.variance import variance_shares
from engine.files.paths import as_path
from engine.formats.saving import check_target
from engine.runtime.atomic import replacing
from engine.runtime.folders import cache_folder
from engine.runtime.threads import working
from engine.runtime.writing import write_or_set_aside
from engine.settings import METHOD_NAMES, SPECS, Settings, why_ignored
from engine.text.loading import read_corpus
from engine.text.options import ReadingOptions
from engine.training.cache import Cache
from engine.training.costs import duration

_QUICKLY_PLANNED = 2000
_MOST_NOTES = 5


@click.command()
@flags.corpus_argument
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME=A,B,C",
    help="A setting and the values to try, such as window=2,5,10. May be given several times.",
)
@click.option(
    "--grid", "named_grid", type=click.Choice(["paper"]), help="Run the paper's 672 models."
)
@flags.setting_options
@reading_options
@flags.test_set_option
@flags.threads_option
@click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Run on the Dask cluster at this address. --threads is then for each task, by default 1.",
)
@click.option("--out", type=Path, required=True, metavar="FILE", help="The CSV file to write.")
def sweep(
    corpus: tuple[str, ...],
    vary: tuple[str, ...],
    named_grid: str | None,
    settings: Settings,
    reading: ReadingOptions,
    test_sets: tuple[str, ...],
    threads: int | None,
    scheduler: str | None,
    out: Path,
) -> None:
    """Score every combination of settings on CORPUS. If stopped, it goes on where it was."""
    if bool(vary) == bool(named_grid):
        raise click.UsageError("Give either --vary, such as --vary window=2,5,10, or --grid paper.")
    varied = parse_varied(vary)
    refuse_flags(varied or SET_BY_GRID, "--vary" if vary else "--grid paper")
    if (count := size_of(varied)) > _QUICKLY_PLANNED:
        say(f"Planning {count:,} configurations.", err=True)
    configurations = grid(settings, varied) if vary else paper_grid(settings)
    check_target(out, "csv")
    flags.check_output(out, inputs=(*corpus, *test_sets))
    print_notes([note for name in varied for note in _why_idle(name, configurations)])

    with ExitStack() as stack:
        cluster = None
        if scheduler is not None:
            cluster = stack.enter_context(connected(scheduler, threads or 1))
        with progress_bars() as progress:
            sets = load_test_sets(test_sets or (None if vary else paper_test_sets()), progress)
            text = read_corpus(corpus, reading, progress=progress)
        print_notes(text.notes)
        if not test_sets and needs_twins(text, settings, sets):
            sets.append(TWINS)
            print_notes([f"{UNCOVERED} So twins are scored too; --test-set twins halves the time."])
        planned = Sweep(text, configurations, sets, Cache(cache_folder(), memory_limit=0))
        _run(planned, threads, cluster)

    models = distinct(planned.points)
    failed = [point for point in models if point.error]
    if len(failed) == len(models):
        raise Error(f"No model could be trained. {failed[0].error}")

    def write(path: Path) -> None:
        with replacing(path) as file:
            file.write(tidy_csv(models))

    write_or_set_aside(as_path(out), write)
    notes = [f"{point.label}: {note}" for point in models for note in point.notes]
    print_notes(notes[:_MOST_NOTES])
    if notes[_MOST_NOTES:]:
        print_notes([f"And {len(notes) - _MOST_NOTES:,} more like those."])

    if named_grid:
        _print_paper_tables(planned.points, sets)
    _print_variance(planned.points, planned.titles)
    _print_best(planned.points, planned.titles)
    failures = f"; {len(failed):,} failed" if failed else ""
    say(f"Saved the scores of {_models(len(models) - len(failed))} in {out}{failures}.", err=True)


def given_settings() -> list[str]:
    """The names of the settings whose flags are on the command line."""
    given = click.get_current_context().params
    return [name for name in SPECS if given[name] is not None]


def refuse_flags(names: Iterable[str], set_by: str) -> None:
    for name in (name for name in given_settings() if name in names):
        raise Error(f"{name} is set by {set_by}. Leave out --{name.replace('_', '-')}.")


def announce(planned: Sweep | Sweeps, is_local: bool = True) -> str:
    """How much there is to do."""
    text = _models(planned.model_count)
    if planned.models_done:
        text += f", of which {planned.models_done:,} already finished"
    if is_local and planned.models_done < planned.model_count:
        text += f"; about {duration(planned.seconds_left)}"
    return text + "."


def _why_idle(name: str, configurations: Sequence[Point]) -> list[str]:
    """A note, if varying this setting changes no model."""
    reasons = [why_ignored(point.settings, name) for point in configurations if point.settings]
    return [f"Varying {name} changes nothing. {reasons[0]}"] if reasons and all(reasons) else []


def _run(planned: Sweep, threads: int | None, cluster: Cluster | None) -> None:
    say(announce(planned, is_local=cluster is None), err=True)
    reported = set()
    with (
        progress_bars() as progress,
        working(threads, progress) as workers,
        closing(planned.run(workers, cluster)) as points,
    ):
        for point in points:
            if point.error and point.label not in reported:
                reported.add(point.label)
                with tqdm.external_write_mode(file=sys.stderr):
                    say(f"Failed: {point.label}: {point.error}", err=True)


def _print_paper_tables(points: Sequence[Point], sets: Sequence[TestSet]) -> None:
    say("The paper's tables, on this corpus. Analogy cells are 3CosAdd / 3CosMul.\n")
    for table in paper_tables(points, sets):
        say(f"Table {table.number}. {table.title}")
        print_table((table.corner, *table.columns), table.shown())
        say()


def _print_variance(points: Sequence[Point], titles: Mapping[str, str]) -> None:
    found = {
        title: shares for name, title in titles.items() if (shares := variance_shares(points, name))
    }
    if not found:
        return
    names = list(next(iter(found.values())).settings)
    rows = [
        [
            title,
            *(f"{share:.0%}" for share in (*shares.settings.values(), shares.interactions)),
            f"{100 * shares.deviation:.1f}",
        ]
        for title, shares in found.items()
    ]
    say("Share of the variance in each score")
    print_table(("Score", *names, "interactions", "SD"), rows)
    say(
        "Settings are measured within each method, and methods weigh alike. Interactions are what "
        "is left:\none setting's effect depending on another's. SD is the standard deviation, in "
        "points.\n"
    )


def _print_best(points: Sequence[Point], titles: Mapping[str, str]) -> None:
    rows, choices, unscored = [], [], []
    for name, title in titles.items():
        found = best_settings(points, name)
        if not found:
            unscored.append(title)
        show = next(point.scores[name] for point in points if point.scores).show
        for method, best in found.items():
            honest = "-" if best.cross_validated is None else show(best.cross_validated)
            rows.append((f"{title}, {METHOD_NAMES[method]}", honest, show(best.on_test)))
            choices.append(describe(best.choices))
    if rows:
        # Padded, so that the settings line up on the left.
        heading, *choices = _padded(["Settings that are best on test", *choices])
        say("Best settings")
        print_table(
            ("Score", "Cross-validated", "Best on test", heading),
            [(*row, text) for row, text in zip(rows, choices, strict=True)],
        )
        say(
            "Cross-validated: chosen on half of the word pairs and scored on the other half, both "
            "ways round.\nBest on test: chosen and scored on the same items, so it is optimistic."
        )
    if unscored:
        print_notes([f"The models share too few items to be compared on {', '.join(unscored)}."])


def _padded(texts: Sequence[str]) -> list[str]:
    return [text.ljust(max(map(len, texts))) for text in texts]


def _models(count: int) -> str:
    return f"{count:,} model{'s' * (count != 1)}"
