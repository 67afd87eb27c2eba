"""How well twins rank settings as people's ratings do.

    python -m benchmarks.twins wordnet

It times nothing, so it may run on a busy machine.
"""

from statistics import fmean

import click
import numpy as np

from engine.analysis.comparison import describe
from engine.cli.output import print_table, progress_bars
from engine.cli.terminal import say
from engine.evaluation.intervals import spearman
from engine.evaluation.reading import load_test_sets
from engine.experiments.grid import Point, configured
from engine.experiments.sweep import Sweep
from engine.runtime.folders import cache_folder
from engine.runtime.threads import working
from engine.settings import METHOD_NAMES, Settings
from engine.text.loading import read_corpus
from engine.text.options import ReadingOptions
from engine.training.cache import Cache

RATED = ("ws353", "men", "mturk", "simlex")

_FOR_EVERY_METHOD = ({}, {"window": 2}, {"window": 10})
_OWN = {
    "ppmi": ({"shift": 5}, {"alpha": 1}),
    "svd": ({"eig": 0}, {"eig": 1}),
    "sgns": ({"shift": 1}, {"add_context": True}),
    "glove": ({"unseen": 3}, {"add_context": True}),
    "cbow": ({"shift": 1}, {"add_context": True}),
}


def by_people(point: Point) -> float:
    return fmean(point.scores[name].value or 0 for name in RATED)


def by_twins(point: Point) -> float:
    return point.scores["twins"].value or 0


def agreement(points: list[Point]) -> tuple[str, str]:
    """The rank correlation, and the points by which the twins' favourite falls short."""
    people, twins = (np.array(list(map(score, points))) for score in (by_people, by_twins))
    return f"{spearman(people, twins):.2f}", f"{100 * (people.max() - people[twins.argmax()]):.1f}"


@click.command()
@click.argument("corpus")
def main(corpus: str) -> None:
    configurations = [
        configured(Settings(method=method), choices)
        for method, own in _OWN.items()
        for choices in (*_FOR_EVERY_METHOD, *own)
    ]
    text, cache = read_corpus(corpus, ReadingOptions()), Cache(cache_folder(), memory_limit=0)
    sweep = Sweep(text, configurations, load_test_sets([*RATED, "twins"]), cache)
    with progress_bars() as progress, working(None, progress) as workers:
        if failed := [point.error for point in sweep.run(workers) if point.error]:
            raise click.ClickException(failed[0])
    points = {point.settings: point for point in sweep.points if point.settings}
    rows = [(describe(s), f"{by_people(p):.3f}", f"{by_twins(p):.3f}") for s, p in points.items()]
    print_table(("Model", "People", "Twins"), rows)
    unfavoured = [p for s, p in points.items() if s.method != "ppmi" and s.eig != 1]
    groups = {"All": sweep.points, "All but PPMI and p = 1": unfavoured} | {
        METHOD_NAMES[method]: [p for s, p in points.items() if s.method == method]
        for method in _OWN
    }
    say()
    print_table(
        ("Among", "Rank correlation", "Favourite's shortfall"),
        [(title, *agreement(group)) for title, group in groups.items()],
    )


if __name__ == "__main__":
    main()
