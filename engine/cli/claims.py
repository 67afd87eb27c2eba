"""`embedlab claims`."""

import sys
import textwrap
from collections.abc import Sequence
from contextlib import closing

import click
from tqdm import tqdm

import sample_corpora
from engine.cli import flags
from engine.cli.output import print_notes, print_table, progress_bars
from engine.cli.reading import reading_options
from engine.cli.sweep import announce, given_settings, refuse_flags
from engine.cli.terminal import say
from engine.evaluation.reading import load_test_sets
from engine.experiments.claims import CAVEAT, CLAIMS, PAPER
from engine.experiments.grid import describe
from engine.experiments.judging import Finding
from engine.experiments.trial import Trial
from engine.runtime.folders import cache_folder
from engine.runtime.threads import working
from engine.settings import Settings
from engine.text.loading import read_corpus
from engine.text.options import ReadingOptions
from engine.text.suggestions import suggested_values
from engine.training.cache import Cache

_WIDTH = 100
_NUMBERS = {name: number for number, name in enumerate(CLAIMS, 1)}


@click.command()
@flags.corpus_argument
@flags.setting_options
@reading_options
@flags.test_set_option
@flags.threads_option
def claims(
    corpus: tuple[str, ...],
    settings: Settings,
    reading: ReadingOptions,
    test_sets: tuple[str, ...],
    threads: int | None,
) -> None:
    """Check the paper's claims on CORPUS.

    Each claim changes a few settings. The rest are those suggested for the corpus, or the flags'.
    """
    refuse_flags(["method"], "each claim")
    usual = sample_corpora.usual_test_sets(corpus[0] if len(corpus) == 1 else None)
    with progress_bars() as progress:
        sets = load_test_sets(test_sets or usual, progress)
        text = read_corpus(corpus, reading, progress=progress)
    print_notes(text.notes)
    base = suggested_values(text) | {name: getattr(settings, name) for name in given_settings()}
    trial = Trial(text, Settings(**base), sets, Cache(cache_folder(), memory_limit=0))

    _say(f"The claims of {PAPER}, on {text.name}. {trial.sizes}")
    _say(f"Base settings: the defaults{f', with {describe(base)}' if base else ''}.")
    _say(f"Test sets: {', '.join(each.title for each in sets)}.")
    _say(CAVEAT)
    _say(announce(trial.sweep))
    findings = []
    with (
        progress_bars() as progress,
        working(threads, progress) as workers,
        closing(trial.run(workers)) as results,
    ):
        for finding in results:
            findings.append(finding)
            with tqdm.external_write_mode(file=sys.stdout):
                _print_finding(finding)
    print_notes([f"{point.label}: {note}" for point in trial.sweep.points for note in point.notes])
    _print_summary(findings)


def _print_finding(finding: Finding) -> None:
    claim = finding.claim
    say(f"\n{_NUMBERS[finding.name]}. {claim.statement}: {finding.verdict}")
    _say(claim.paper, "Paper")
    _say(claim.design, "Design")
    for number, choices in enumerate(claim.configurations):
        _say(describe(choices), "" if number else "Models", hanging=True)
    _say(claim.rule_text, "Rule")
    _say(finding.summary, "Here")
    if finding.left_out:
        _say(f"Left out for lack of coverage: {', '.join(finding.left_out)}.", hanging=True)
    rows = [
        (
            f"  {each.label}, {each.scope}",
            f"{100 * each.favoured:.1f} - {100 * each.other:.1f}",
            each.shown,
            each.outcome,
        )
        for each in finding.comparisons
    ]
    if rows:
        print_table(("  Comparison", "Points", "Difference (95%)", "Outcome"), rows)


def _print_summary(findings: Sequence[Finding]) -> None:
    rows = [
        (
            f"{_NUMBERS[finding.name]:>2}. {finding.claim.statement}",
            ", ".join(each.shown for each in finding.deciding) or "-",
            str(finding.verdict),
        )
        for finding in sorted(findings, key=lambda finding: _NUMBERS[finding.name])
    ]
    say()
    print_table(("Claim", "Deciding difference", "Verdict"), rows)


def _say(text: str, label: str = "", hanging: bool = False) -> None:
    indent = " " * 10 if label or hanging else ""
    first = f"  {label}".ljust(10) if label else indent
    say(textwrap.fill(text, _WIDTH, initial_indent=first, subsequent_indent=indent))
