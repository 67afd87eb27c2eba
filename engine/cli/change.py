"""`embedlab change`."""

from pathlib import Path

import click

from engine.analysis.change import wording
from engine.analysis.change.slices import by_breaks, by_values, equal_breaks, read_breaks
from engine.analysis.change.study import COLUMNS, Change, Study
from engine.cli import flags
from engine.cli.output import print_notes, print_table, progress_bars, save_bytes
from engine.cli.reading import reading_options
from engine.cli.terminal import say
from engine.formats.bundles import bundle_bytes
from engine.formats.saving import check_target
from engine.formats.tables import csv_bytes
from engine.runtime.folders import cache_folder
from engine.runtime.threads import working
from engine.settings import Settings
from engine.text.loading import read_corpus
from engine.text.options import ReadingOptions
from engine.training.cache import Cache

_PRINTED = 10
_STEPS_IN_FULL = 6


@click.command()
@flags.corpus_argument
@click.option("--by", required=True, metavar="FIELD", help="The field to slice by, such as year.")
@click.option("--breaks", metavar="LIST", help="The first value of each new slice: 1865,1913.")
@click.option("--periods", type=click.IntRange(min=2), help="That many, of about equal size.")
@flags.setting_options
@reading_options
@flags.threads_option
@click.option(
    "--out", type=Path, required=True, metavar="FILE.csv", help="Where to save the table."
)
@click.option("--vectors", type=Path, metavar="FILE.zip", help="Save the aligned vectors too.")
def change(
    corpus: tuple[str, ...],
    by: str,
    breaks: str | None,
    periods: int | None,
    settings: Settings,
    reading: ReadingOptions,
    threads: int | None,
    out: Path,
    vectors: Path | None,
) -> None:
    """Find the words that change between slices of CORPUS, beyond chance.

    With neither --breaks nor --periods, each value of the field is a slice. Run it again to resume.
    """
    if breaks is not None and periods:
        raise click.UsageError("Give either --breaks or --periods.")
    if vectors and (vectors.suffix.lower() != ".zip" or vectors == out):
        raise click.UsageError("--vectors needs a name of its own that ends in .zip.")
    for target in filter(None, (out, vectors)):
        check_target(target, "csv")
        flags.check_output(target, inputs=corpus)
    with progress_bars() as progress:
        text = read_corpus(corpus, reading, progress=progress)
    starts = equal_breaks(text.field(by), periods) if periods else read_breaks(breaks or "")
    is_by_values = breaks is None and not periods
    slicing = by_values(text, by) if is_by_values else by_breaks(text, by, starts)
    print_notes([*text.notes, *slicing.notes, *slicing.warnings])
    with progress_bars() as progress, working(threads, progress) as workers:
        found = Study(slicing, settings, Cache(cache_folder(), memory_limit=0)).run(workers)
    save_bytes(out, csv_bytes(COLUMNS, found.csv_rows()))
    if vectors:
        save_bytes(vectors, bundle_bytes(found.models_by_label))
    print_notes(found.notes)
    _print(found)
    say(f"Saved {out}{f' and {vectors}' if vectors else ''}.", err=True)


def _print(found: Change) -> None:
    is_brief = len(found.steps) > _STEPS_IN_FULL
    for step in found.steps:
        say(wording.how_many(step))
        if not is_brief and (count := min(_PRINTED, step.changed_count)):
            rows = zip(step.words[:count], step.distance, step.expected, *step.counts, strict=False)
            print_table(
                ("", "Moved", "By chance", "Seen"),
                [(f"  {w}", f"{d:.2f}", f"{e:.2f}", f"{a:,} and {b:,}") for w, d, e, a, b in rows],
            )
            say()
    say(wording.LIMITS)
