"""What the commands print: progress bars to standard error, results to standard output."""

import dataclasses
import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from engine.cli.terminal import harmless, say
from engine.evaluation.scores import Score, remarks
from engine.evaluation.twins import WHAT_IT_FAVOURS, WHAT_IT_IS
from engine.files.paths import as_path
from engine.model import Model
from engine.runtime.atomic import replacing
from engine.runtime.progress import Progress
from engine.runtime.writing import write_or_set_aside


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A progress callback that draws one bar for each stage."""
    bar: tqdm | None = None

    def report(stage: str, fraction: float) -> None:
        nonlocal bar
        stage = harmless(stage)
        if bar is not None and bar.desc != stage:
            _finish(bar)
            bar = None
        if bar is None:
            bar = tqdm(
                desc=stage,
                total=1.0,
                bar_format="{desc:<20}{percentage:3.0f}%|{bar:30}| {elapsed}<{remaining}",
                mininterval=0.1 if sys.stderr.isatty() else 10,
            )
        bar.update(min(fraction, 1) - bar.n)

    try:
        yield report
        if bar is not None:
            _finish(bar)
    finally:
        if bar is not None:
            bar.close()


def _finish(bar: tqdm) -> None:
    bar.n = 1.0
    bar.close()


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """The first column to the left, the others to the right."""
    lines = [list(map(harmless, row)) for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *rest in lines:
        cells = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))
        say("  ".join([first.ljust(widths[0]), *cells]).rstrip())


def save_bytes(out: Path, content: bytes) -> None:
    def write(path: Path) -> None:
        with replacing(path) as file:
            file.write(content)

    write_or_set_aside(as_path(out), write)


def print_notes(notes: Sequence[str]) -> None:
    for note in notes:
        say(f"Note: {harmless(note)}", err=True)


def print_scores(model: Model, scores: Mapping[str, Score], as_json: bool) -> None:
    for test_set in dict.fromkeys(score.test_set for score in scores.values()):
        lines = test_set.unreadable
        print_notes([f"{test_set.title}: {test_set.note}"] if test_set.note else [])
        print_notes([f"{test_set.title}, line {number}: {why}" for number, why in lines[:5]])
        if len(lines) > 5:
            print_notes([f"{test_set.title}: {len(lines) - 5:,} more lines could not be read."])
    print_notes(remarks(scores.values()))
    if any(score.is_twins and score.value is not None for score in scores.values()):
        print_notes([f"Twins: {WHAT_IT_IS}. {WHAT_IT_FAVOURS}"])
    if as_json:
        settings = model.settings and dataclasses.asdict(model.settings)
        say(json.dumps({"settings": settings, "scores": _as_json(scores)}, indent=2))
    else:
        print_table(("Test set", "Score", "95% interval", "Covered"), list(_rows(scores)))


def _rows(scores: Mapping[str, Score]) -> Iterator[tuple[str, str, str, str]]:
    for score in scores.values():
        yield _row(score.title, score)
        # Google's fourteen sections would bury the rest; they are in --json.
        if score.test_set.name not in ("google", "msr"):
            yield from (_row(f"  {name}", part) for name, part in score.sections.items())


def _row(title: str, score: Score) -> tuple[str, str, str, str]:
    if score.shortfall:
        return title, "-", "", score.shortfall
    interval = f"{score.show(score.low)} to {score.show(score.high)}"
    return title, score.show(), interval, f"{score.covered:,} of {score.total:,}"


def _as_json(scores: Mapping[str, Score]) -> dict[str, dict[str, object]]:
    return {
        name: {key: getattr(score, key) for key in ("value", "low", "high", "covered", "total")}
        | ({"note": score.note} if score.note else {})
        | ({"sections": _as_json(score.sections)} if score.sections else {})
        for name, score in scores.items()
    }
