"""Embedding Lab beside gensim, SciPy and Stanford's GloVe, in one run.

python -m benchmarks.peers [CORPUS] [--min-count N] [--glove FOLDER] [--only NAME]...
"""

import bz2
import gzip
import lzma
import shutil
import tempfile
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import click
import numpy as np

import engine
import sample_corpora
from benchmarks import changes, contenders
from benchmarks.contenders import Lap, Track
from benchmarks.measuring import hardware, isolated, print_table, seconds

HEADER = ("Work", "Peer", "Ours", "Peer's", "Ratio", "Quality, ours / peer's", "Peak MB")

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_GENSIM_LONGEST_LINE = 10_000

Row = tuple[str, ...]
Run = tuple[Lap, float]


def _row(work: str, peer: str, ours: Run, theirs: Run, quality: str) -> Row:
    (our_lap, our_peak), (their_lap, their_peak) = ours, theirs
    times = seconds(our_lap.seconds), seconds(their_lap.seconds)
    peaks = f"{our_peak:,.0f} / {their_lap.facts.get('megabytes', their_peak):,.0f}"
    return work, peer, *times, f"{their_lap.seconds / our_lap.seconds:.1f}x", quality, peaks


def _both(name: str, spec: str, ours: Run, theirs: Run) -> str:
    values = (run[0].facts[name] for run in (ours, theirs))
    return " / ".join("n/a" if value is None else f"{value:{spec}}" for value in values)


def _word2vec(track: Track, method: str) -> Iterator[Row]:
    theirs = isolated(contenders.gensim_word2vec, track, method)
    for hogwild in (True, False):
        ours = isolated(contenders.our_word2vec, track, method, hogwild)
        work = ours[0].facts["positions"] / theirs[0].facts["positions"]
        quality = f"MEN {_both('men', '.3f', ours, theirs)}; {work:.1%} of its words trained"
        mode = "`hogwild`" if hogwild else "repeatable"
        yield _row(f"{method.upper()}, {mode}", "gensim `corpus_file`", ours, theirs, quality)


def _glove(track: Track) -> Iterator[Row]:
    if track.glove_programs is None:
        yield "GloVe", "skipped: pass --glove with a folder of Stanford's built programs", *[""] * 5
        return
    ours, theirs = isolated(contenders.our_glove, track), isolated(contenders.stanford_glove, track)
    quality = f"loss {_both('loss', '.4f', ours, theirs)}; MEN {_both('men', '.3f', ours, theirs)}"
    yield _row("GloVe", "Stanford's C program", ours, theirs, quality)


def _svd(track: Track) -> Iterator[Row]:
    ours, theirs = isolated(contenders.our_svd, track), isolated(contenders.scipy_svd, track)
    found, exact = (run[0].facts["neighbors"] for run in (ours, theirs))
    shared = (found[:, :, None] == exact[:, None, :]).any(axis=2).mean()
    yield _row("SVD", "SciPy `svds`", ours, theirs, f"{shared:.1%} of its top-10 neighbours")


def _reading(track: Track) -> Iterator[Row]:
    ours = isolated(contenders.our_reading, track)
    theirs = isolated(contenders.gensim_reading, track)
    quality = f"{_both('tokens', ',', ours, theirs)} tokens"
    yield _row(
        "Text to token ids", "gensim `simple_preprocess`, `build_vocab`", ours, theirs, quality
    )


def _phrases(track: Track) -> Iterator[Row]:
    ours = isolated(contenders.our_phrases, track)
    theirs = isolated(contenders.gensim_phrases, track)
    found, wanted = (run[0].facts["phrases"] for run in (ours, theirs))
    same = len(found.items() & wanted.items())
    quality = f"{len(found):,} / {len(wanted):,} phrases, {same:,} with the same count"
    yield _row("Finding and joining phrases", "gensim `Phrases`", ours, theirs, quality)


def _analogies(track: Track) -> Iterator[Row]:
    model = engine.train(engine.load_corpus(track.text), engine.Settings(min_count=track.min_count))
    engine.save(model, track.folder / "svd.bin")
    ours = isolated(contenders.our_analogies, track)
    theirs = isolated(contenders.gensim_analogies, track)
    quality = f"3CosAdd {_both('accuracy', '.4f', ours, theirs)}"
    yield _row("Google analogies, both rules", "gensim, one rule", ours, theirs, quality)


_RACES: dict[str, Callable[[Track], Iterator[Row]]] = {
    "sgns": lambda track: _word2vec(track, "sgns"),
    "cbow": lambda track: _word2vec(track, "cbow"),
    "glove": _glove,
    "svd": _svd,
    "reading": _reading,
    "phrases": _phrases,
    "analogies": _analogies,
}


def _lay_out(source: str, folder: Path) -> tuple[Path, Path]:
    """Write the corpus as plain text, and as tokens."""
    text, tokens = folder / "text.txt", folder / "tokens.txt"
    if sample := sample_corpora.CORPORA.get(source):
        text.write_text("\n".join(part for _, part in sample.parts()), "utf-8")
    else:
        with (
            _OPENERS.get(Path(source).suffix, open)(source, "rb") as file,
            text.open("wb") as plain,
        ):
            shutil.copyfileobj(file, plain)
    corpus = engine.load_corpus(text)
    words = np.array(corpus.types, object)
    with tokens.open("w", encoding="utf-8") as file:
        for first, stop in pairwise(corpus.bounds.tolist()):
            for start in range(first, stop, _GENSIM_LONGEST_LINE):
                line = corpus.tokens[start : min(stop, start + _GENSIM_LONGEST_LINE)]
                file.write(" ".join(words[line]) + "\n")
    print(f"{Path(source).name}: {len(corpus.tokens):,} tokens. {hardware()}.")
    return text, tokens


@click.command(help=__doc__)
@click.argument("corpus", default="wordnet")
@click.option("--min-count", default=5)
@click.option("--glove", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--only", type=click.Choice([*_RACES, "changes"]), multiple=True)
def main(corpus: str, min_count: int, glove: Path | None, only: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        track = Track(*_lay_out(corpus, Path(folder)), Path(folder), min_count, glove)
        if races := [race for name, race in _RACES.items() if name in (only or _RACES)]:
            print_table(HEADER, (row for race in races for row in race(track)))
        if "changes" in only or (not only and corpus == "wordnet"):
            print_table(changes.HEADER, changes.rows(track))


if __name__ == "__main__":
    main()
