"""How near a timed search comes to the best of the paper's 432 SVD models.

    python -m benchmarks.search wordnet

The grid is kept in the usual cache. Each search starts from an empty one, with the text read and
the kernels compiled. It fails if a search ends more than a point below the grid's best.
A search against twins is judged by what it is a stand-in for, the mean of four rated sets, and is
only reported.
"""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import click

from benchmarks.twins import RATED, by_people
from engine.cli.output import print_table, progress_bars
from engine.evaluation.reading import load_test_sets
from engine.evaluation.test_sets import TWINS, TestSet
from engine.experiments.grid import Point
from engine.experiments.paper_grid import paper_grid
from engine.experiments.search import Search
from engine.experiments.search_wording import changes
from engine.experiments.sweep import Sweep
from engine.runtime.folders import cache_folder
from engine.runtime.threads import Workers, working
from engine.settings import Settings
from engine.text.corpus import Corpus
from engine.text.loading import read_corpus
from engine.text.options import ReadingOptions
from engine.training.cache import Cache
from engine.training.pipeline import train

_REACH = 0.01


def scored(
    text: Corpus, points: Sequence[Point], sets: Sequence[TestSet], workers: Workers
) -> list[Point]:
    return list(Sweep(text, points, sets, Cache(cache_folder(), memory_limit=0)).run(workers))


def value(point: Point, name: str) -> float:
    return by_people(point) if name == TWINS.name else point.scores[name].value or 0


@click.command()
@click.argument("corpus")
@click.option("--seconds", default=60.0)
@click.option("--test-set", "names", multiple=True, default=("men", "simlex", "twins"))
def main(corpus: str, seconds: float, names: tuple[str, ...]) -> None:
    text, defaults = read_corpus(corpus, ReadingOptions()), Settings()
    svds = [point for point in paper_grid(defaults) if point.choices["method"] == "svd"]
    train(text)
    sets = load_test_sets(dict.fromkeys(name for name in (*RATED, *names) if name != TWINS.name))
    rows, missed = [], []
    with progress_bars() as progress, working(None, progress) as workers:
        grid = scored(text, svds, sets, workers)
        for test_set in load_test_sets(names):
            with tempfile.TemporaryDirectory() as folder:
                name, empty = test_set.name, Cache(Path(folder))
                search = Search(text, defaults, test_set, name, seconds, empty)
                *_, found = search.run(workers)
            [usual], [best] = (
                scored(text, [Point({}, each)], sets, workers) for each in (defaults, found.best)
            )
            values = [max(value(p, name) for p in some) for some in ([usual], grid, [best])]
            gain = found.gain.in_points if found.gain else "-"
            figures = (f"{each:.3f}" for each in values)
            rows.append((test_set.title, *figures, gain, str(found.tried), changes(found)))
            missed += [test_set.title] * (test_set is not TWINS and values[2] < values[1] - _REACH)
    scores = "Defaults", "Grid's best", "Found"
    print_table(("Against", *scores, "Held-out gain", "Models", "Settings"), rows)
    if missed:
        raise click.ClickException(f"More than a point short on {', '.join(missed)}.")


if __name__ == "__main__":
    main()
