"""`embedlab claims`."""

import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import click
from tqdm import tqdm

import sample_corpora
from engine.cli import claim_reports, flags
from engine.cli.claim_reports import NUMBERS, paragraph
from engine.cli.output import print_notes, progress_bars
from engine.cli.reading import reading_options
from engine.cli.sweep import announce, given_settings, refuse_flags
from engine.cli.terminal import say
from engine.evaluation.differences import SEEDS
from engine.evaluation.reading import load_rated_sets
from engine.experiments.claims import CLAIMS, PAPER
from engine.experiments.explaining import inquiry
from engine.experiments.grid import describe
from engine.experiments.sizes import COLUMNS, size_study, tidy_rows
from engine.experiments.study import Setup, Study
from engine.experiments.trial import both_sizes, trial
from engine.experiments.verdicts import Verdict
from engine.experiments.wording import caveat
from engine.files.paths import as_path
from engine.formats.saving import check_target
from engine.formats.tables import csv_bytes
from engine.runtime.atomic import replacing
from engine.runtime.folders import cache_folder
from engine.runtime.threads import working
from engine.runtime.writing import write_or_set_aside
from engine.settings import Settings
from engine.text.loading import read_corpus
from engine.text.options import ReadingOptions
from engine.text.suggestions import suggested_values
from engine.training.cache import Cache

Result = TypeVar("Result")


@click.command()
@flags.corpus_argument
@click.option(
    "--claim",
    "numbers",
    type=click.IntRange(1, len(CLAIMS)),
    multiple=True,
    metavar="NUMBER",
    help="Check only this claim. May be given several times.",
)
@click.option("--explain", is_flag=True, help="Try to explain each claim that does not hold.")
@click.option(
    "--size-curves",
    type=Path,
    metavar="FILE",
    help="Also use an eighth, a quarter and half of the text, and write the curves to this CSV.",
)
@click.option("--five-seeds", is_flag=True, help="Train each model with five seeds.")
@flags.setting_options
@reading_options
@flags.test_set_option
@flags.threads_option
def claims(
    corpus: tuple[str, ...],
    numbers: tuple[int, ...],
    explain: bool,
    size_curves: Path | None,
    five_seeds: bool,
    settings: Settings,
    reading: ReadingOptions,
    test_sets: tuple[str, ...],
    threads: int | None,
) -> None:
    """Check the paper's claims on CORPUS.

    Each claim changes a few settings. The rest are those suggested for the corpus, or the flags'.
    """
    refuse_flags(["method"], "each claim")
    if size_curves:
        check_target(size_curves, "csv")
        flags.check_output(size_curves, inputs=(*corpus, *test_sets))
    usual = sample_corpora.usual_test_sets(corpus[0] if len(corpus) == 1 else None)
    with progress_bars() as progress:
        sets = load_rated_sets(test_sets or usual, progress)
        text = read_corpus(corpus, reading, progress=progress)
    print_notes(text.notes)
    base = suggested_values(text) | {name: getattr(settings, name) for name in given_settings()}
    cache = Cache(cache_folder(), memory_limit=0)
    setup = Setup(text, Settings(**base), sets, cache, SEEDS if five_seeds else 1)
    names = [name for name, number in NUMBERS.items() if number in numbers or not numbers]

    paragraph(f"The claims of {PAPER}, on {text.name}. {both_sizes(setup)}")
    paragraph(f"Base settings: the defaults{f', with {describe(base)}' if base else ''}.")
    paragraph(f"Test sets: {', '.join(each.title for each in sets)}.")
    paragraph(caveat(setup.seeds))
    findings = _run(trial(setup, names), threads, claim_reports.print_finding)
    print_notes(list(dict.fromkeys(note for finding in findings for note in finding.notes)))

    explanations = []
    departing = [f.name for f in findings if f.verdict in (Verdict.REVERSED, Verdict.TOO_CLOSE)]
    if explain and departing:
        say("\nWhy some claims do not hold")
        explanations = _run(inquiry(setup, departing), threads, claim_reports.print_explanation)
    if size_curves:
        say("\nSize curves")
        curves = _run(size_study(setup, names), threads)
        claim_reports.print_curves(curves)
        _save(csv_bytes(COLUMNS, tidy_rows(curves)), size_curves)
    claim_reports.print_summary(findings, explanations)


def _run(
    study: Study[Result], threads: int | None, report: Callable[[Result], None] | None = None
) -> list[Result]:
    paragraph(announce(study))
    found = []
    with (
        progress_bars() as progress,
        working(threads, progress) as workers,
        closing(study.run(workers)) as results,
    ):
        for result in results:
            found.append(result)
            if report:
                with tqdm.external_write_mode(file=sys.stdout):
                    report(result)
    return found


def _save(content: bytes, out: Path) -> None:
    def write(path: Path) -> None:
        with replacing(path) as file:
            file.write(content)

    write_or_set_aside(as_path(out), write)
    say(f"Saved the size curves in {out}.", err=True)
