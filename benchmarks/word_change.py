"""What the test of change finds and falsely finds on the State of the Union, and how fast.

python -m benchmarks.word_change quality     times nothing, so it may run on a busy machine
python -m benchmarks.word_change speed       also times a lexicon
"""

import os
import subprocess
import tempfile
import time
from collections import defaultdict
from itertools import product
from pathlib import Path

import click
import numpy as np

import engine
from benchmarks.commands import EMBEDLAB
from benchmarks.measuring import hardware, print_table, seconds
from engine.analysis.change.alignment import movement
from engine.analysis.change.chance import discoveries, judge
from engine.analysis.change.deals import DEALS
from engine.analysis.change.slices import Slice, Slicing
from engine.analysis.change.study import Step, Study, compared_words
from engine.runtime.threads import Workers, working
from engine.text.corpus import Corpus
from engine.training.cache import Cache

BANDS = {"30 to 99": (30, 100), "100 to 199": (100, 200), "200 or more": (200, np.inf)}
STRENGTHS = {"all": 1.0, "half": 0.5, "a quarter": 0.25}
PAIRS_PER_CELL = 4
THINNED, LEFT_OF_THINNED = 20, 40
LEADING = 10

Pair = tuple[str, str]


def random_halves(corpus: Corpus, random: np.random.Generator) -> Slicing:
    order, sizes = random.permutation(len(corpus.texts)), corpus.texts.sizes
    middle = np.searchsorted(np.cumsum(sizes[order]), len(corpus.tokens) / 2)
    halves = zip("AB", np.split(order, [middle]), strict=True)
    slices = (Slice(name, np.sort(texts), int(sizes[texts].sum())) for name, texts in halves)
    return Slicing(corpus, "half", False, tuple(slices))


def false_alarms(corpus: Corpus, splits: int, workers: Workers) -> list[tuple[int, int]]:
    """For each split, the words flagged and tested. A random split is itself a deal, so each takes
    its deals from among the others: alone it is a true trial, though the trials share models."""
    random = np.random.default_rng(1)
    study = Study(random_halves(corpus, random), engine.Settings(), Cache(memory_limit=0))
    hands = [
        [study.dealers[0].sample(split, side, study.ids, workers) for side in (0, 1)]
        for split in range(splits)
    ]
    counts = []
    for split, real in enumerate(hands):
        ids = compared_words(*real)[1]
        others = random.choice(np.delete(np.arange(splits), split), DEALS, replace=False)
        verdicts = judge(movement(*real, ids)[0], [movement(*hands[n], ids)[0] for n in others])
        counts.append((int(verdicts.changed.sum()), len(ids)))
    return counts


def planted(
    corpus: Corpus, run: int, workers: Workers
) -> tuple[Step, dict[Pair, tuple[str, str]], list[str]]:
    """A whole study in which the second half has pairs swapped, and other words made rarer."""
    random = np.random.default_rng([2, run])
    halves = random_halves(corpus, random)
    is_second = np.repeat(
        np.isin(range(len(corpus.texts)), halves.slices[1].texts), corpus.texts.sizes
    )
    second = np.bincount(corpus.tokens[is_second], minlength=len(corpus.types))
    rarer = np.minimum(second, corpus.frequencies - second)
    tokens, types, pairs = corpus.tokens.copy(), list(corpus.types), {}

    def take(low: float, high: float, count: int) -> np.ndarray:
        chosen = random.choice(
            np.flatnonzero((rarer >= low) & (rarer < high)), count, replace=False
        )
        rarer[chosen] = 0
        return np.sort(chosen)  # By frequency, so that a pair's words are about as common.

    for band, strength in product(BANDS, STRENGTHS):
        for pair in take(*BANDS[band], 2 * PAIRS_PER_CELL).reshape(-1, 2):
            places = np.flatnonzero(is_second & np.isin(corpus.tokens, pair))
            places = places[random.random(len(places)) < STRENGTHS[strength]]
            tokens[places] = pair.sum() - tokens[places]
            pairs[types[pair[0]], types[pair[1]]] = band, strength
    thinned = take(5 * LEFT_OF_THINNED, np.inf, THINNED)
    for word in thinned:
        places = random.permutation(np.flatnonzero(is_second & (corpus.tokens == word)))
        tokens[places[LEFT_OF_THINNED:]] = len(types)
        types.append(f"{types[word]}*")
    altered = corpus.derived(types, tokens, corpus.bounds, texts=corpus.texts)
    slicing = Slicing(altered, "half", False, halves.slices)
    found = Study(slicing, engine.Settings(), Cache(memory_limit=0)).run(workers)
    return found.steps[0], pairs, [types[word] for word in thinned]


def outcomes(step: Step, own: list[str], altered: set[str]) -> np.ndarray:
    """For each of `own`: is it flagged, among the first here, and among the first by distance?

    The other altered words are set aside, or they would ease the correction and crowd the ranks.
    """
    kept = np.array([word in own or word not in altered for word in step.words])
    words = np.array(step.words)[kept]
    flagged = discoveries(step.p[kept])
    ours = np.lexsort(((step.expected - step.distance)[kept], ~flagged))
    found = words[flagged], words[ours[:LEADING]], words[np.argsort(-step.distance[kept])[:LEADING]]
    return np.array([[word in each for each in found] for word in own])


@click.group()
def main() -> None:
    pass


@main.command()
@click.option("--splits", default=20, type=click.IntRange(min=DEALS + 1))
@click.option("--runs", default=8, help="Studies with planted changes.")
def quality(splits: int, runs: int) -> None:
    corpus = engine.load_corpus("sotu")
    results, others = defaultdict(list), []
    with working() as workers:
        flagged, tested = np.array(false_alarms(corpus, splits, workers)).T
        print(
            f"{np.count_nonzero(flagged)} of {splits} random splits flag any word, of about "
            f"{tested.mean():,.0f}: {flagged.tolist()}",
            flush=True,
        )
        for run in range(runs):
            step, pairs, thinned = planted(corpus, run, workers)
            altered = {*thinned, *(word for pair in pairs for word in pair)}
            for pair, cell in pairs.items():
                results[cell].extend(outcomes(step, list(pair), altered))
            for word in thinned:
                results["200 or more", "none, but made rarer"].extend(
                    outcomes(step, [word], altered)
                )
            others.append(len(set(step.words[: step.changed_count]) - altered) / step.changed_count)
    print_table(
        (
            "Seen in each half",
            "Swapped",
            "Words",
            "Flagged",
            f"In the first {LEADING}",
            "By plain distance",
        ),
        [
            (*cell, len(rows), *(f"{x:.0%}" for x in np.mean(rows, axis=0)))
            for cell, rows in results.items()
        ],
    )
    print(f"\nOf the words flagged in those studies, {np.mean(others):.1%} had not been altered.")
    whole = np.array([row for band in list(BANDS)[1:] for row in results[band, "all"]])[:, 0]
    if np.count_nonzero(flagged) > splits / 10 or whole.mean() < 0.9:
        raise click.ClickException(
            "At most 1 split in 10 should flag a word, and 90% of whole swaps of words seen 100 "
            f"times should be found. {whole.mean():.0%} are."
        )


@main.command()
def speed() -> None:
    """Each command starts in a new process with an empty cache. Kernels are compiled already."""
    with tempfile.TemporaryDirectory() as folder:
        engine.save(engine.train(engine.load_corpus("sotu")), Path(folder, "sotu.embedlab"))
        seeds = (
            "--positive good,excellent,happy,wise,honest --negative bad,terrible,evil,harmful,ugly"
        )
        lines = "change sotu --by year --breaks 1913", f"lexicon sotu.embedlab {seeds}"
        print(hardware())
        print_table(("Command", "Time"), ((line, seconds(_run(line, folder))) for line in lines))


def _run(line: str, folder: str) -> float:
    command = [*EMBEDLAB, *line.split()]
    home = {"EMBEDLAB_HOME": folder, "PYTHONPATH": str(Path(engine.__file__).parent.parent)}
    start = time.perf_counter()
    subprocess.run(
        [*command, "--out", "out.csv"],
        cwd=folder,
        env=os.environ | home,
        check=True,
        capture_output=True,
    )
    return time.perf_counter() - start


if __name__ == "__main__":
    main()
