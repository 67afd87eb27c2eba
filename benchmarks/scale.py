"""How each stage's time grows with its work, and each method's peak memory.

python -m benchmarks.scale LARGE_CORPUS
"""

import time
from collections.abc import Callable, Iterator
from typing import Any

import click

import engine
from benchmarks.measuring import hardware, isolated, print_table, seconds
from engine.cache import Cache
from engine.costs import bytes_needed, seconds_needed
from engine.methods.svd import factorize
from engine.pipeline import Pipeline
from engine.settings import METHOD_NAMES
from engine.threads import working

_WIDE = {"min_count": 1, "max_vocab": 200_000, "dim": 300}


def _stages(source: str) -> dict[str, tuple[float, float, str]]:
    """For each stage: its seconds, its work, and the unit of that."""
    for method in METHOD_NAMES:
        engine.train(engine.load_corpus("toyland"), engine.Settings(method=method, dim=8, epochs=1))
    laps = {}

    def lap(stage: str, work: Callable[[], Any]) -> Any:
        start = time.perf_counter()
        result = work()
        laps[stage] = time.perf_counter() - start
        return result

    corpus, cache = lap("Reading", lambda: engine.load_corpus(source)), Cache()
    with working() as workers:

        def stages(method: str) -> Pipeline:
            return Pipeline(corpus, engine.Settings(method=method), cache, workers)

        counts = lap("Counting", stages("svd").counts)
        matrix = lap("PPMI", stages("svd").ppmi)
        lap("SVD", lambda: factorize(matrix, engine.Settings().dim, workers))
        lap("GloVe", stages("glove").fit)
        lap("SGNS", stages("sgns").fit)
    cells = {"PPMI": counts.nnz, "SVD": matrix.nnz, "GloVe": counts.nnz}
    return {
        stage: (time, cells.get(stage, len(corpus.tokens)), "cells" if stage in cells else "tokens")
        for stage, time in laps.items()
    }


def _whole_run(source: str, choices: dict[str, Any]) -> tuple[int, float, float, float]:
    corpus, settings = engine.load_corpus(source), engine.Settings(**choices)
    start = time.perf_counter()
    model = engine.train(corpus, settings)
    elapsed = time.perf_counter() - start
    engine.evaluate(model)
    estimates = seconds_needed([(corpus, settings)]), bytes_needed(corpus, settings) / 1e6
    return len(model.words), elapsed, *estimates


def _growth(large: str) -> Iterator[tuple[str, ...]]:
    before, after = (isolated(_stages, source)[0] for source in ("wordnet", large))
    for stage, (time_after, work_after, unit) in after.items():
        time_before, work_before, _ = before[stage]
        yield (
            stage,
            seconds(time_before),
            seconds(time_after),
            f"{time_after / time_before:.1f}x",
            f"{work_after / work_before:.1f}x the {unit}, to {work_after / 1e6:.1f}M",
        )


def _peaks(large: str) -> Iterator[tuple[str, ...]]:
    for choices in ({}, _WIDE):
        for method in ("ppmi", "svd", "sgns", "glove"):
            run, peak = isolated(_whole_run, large, {"method": method, **choices})
            words, elapsed, expected_seconds, expected_megabytes = run
            yield (
                METHOD_NAMES[method],
                f"{words:,}",
                "" if method == "ppmi" else str(choices.get("dim", engine.Settings().dim)),
                f"{seconds(elapsed)} ({seconds(expected_seconds)})",
                f"{peak:,.0f} ({expected_megabytes:,.0f})",
            )


@click.command(help=__doc__)
@click.argument("large_corpus")
def main(large_corpus: str) -> None:
    print(hardware())
    print_table(("Stage", "WordNet", "Large corpus", "Time", "Work"), _growth(large_corpus))
    header = "Method", "Words", "Dimensions", "Training (estimate)", "Peak MB (estimate)"
    print_table(header, _peaks(large_corpus))


if __name__ == "__main__":
    main()
