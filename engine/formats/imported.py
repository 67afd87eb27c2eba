"""The checks and repairs that every imported set of vectors goes through."""

import re
from collections.abc import Sequence

import numpy as np

from engine.errors import Error
from engine.files.decoding import guess_encoding
from engine.formats.numerals import is_numeral
from engine.formats.sources import Source, shown
from engine.methods.postprocess import Matrix
from engine.model import Model

_UNDECODED = re.compile("[\ud800-\udfff]")


def imported_model(
    source: Source,
    words: list[str],
    vectors: Matrix,
    contexts: list[str] | None = None,
    notes: Sequence[str] = (),
) -> Model:
    """The model of a file's rows. Whatever had to be repaired is told in its notes."""
    with np.errstate(over="ignore"):
        vectors = vectors.astype(np.float32, copy=False)
    check_consistent(source, words, vectors, contexts)
    words, decoding_notes = _decoded(words)
    notes = [*notes, *decoding_notes]

    first_rows: dict[str, int] = {}
    for row, word in enumerate(words):
        if word:
            first_rows.setdefault(word, row)
    if not first_rows:
        raise no_words(source)
    if blank := words.count(""):
        notes.append(f"Rows without a word were left out: {blank:,}.")
    if repeats := [word for row, word in enumerate(words) if word and first_rows[word] != row]:
        notes.append(
            f"Rows that repeat a word were left out: {len(repeats):,}, such as "
            f"{shown(repeats[0])}. Each word keeps its first vector."
        )
    if len(first_rows) < len(words):
        words, vectors = list(first_rows), vectors[np.array(list(first_rows.values()))]
    contexts = contexts and _decoded(contexts)[0]
    return Model(words=words, vectors=vectors, contexts=contexts, notes=tuple(notes))


def no_words(source: Source) -> Error:
    return Error(
        f"{source.name} has numbers but no words. Start each row with its word, or keep the "
        "Projector's metadata.tsv in the same folder or ZIP, under the name that it was saved with."
    )


def check_has_words(source: Source, firsts: list[str]) -> None:
    """Refuse a bare matrix. Distinct whole numbers pass, as graph embeddings name nodes so."""
    has_fractions = any(re.search(r"[.,]\d", first) for first in firsts)
    if all(map(is_numeral, firsts)) and (has_fractions or len(set(firsts)) < len(firsts)):
        raise no_words(source)


def check_consistent(
    source: Source, words: list[str], vectors: Matrix, contexts: list[str] | None
) -> None:
    rows, columns = vectors.shape
    if rows != len(words):
        raise source.damaged(f"it has {rows:,} vectors for {len(words):,} words")
    if contexts is not None and columns != len(contexts):
        raise source.damaged(f"it has {columns:,} columns for {len(contexts):,} contexts")
    if not rows or not columns:
        raise Error(f"{source.name} holds no vectors. Choose another file.")
    # Sums in double precision cannot overflow, and need no second array of the same size.
    with np.errstate(invalid="ignore"):
        if isinstance(vectors, np.ndarray):
            faulty = np.flatnonzero(~np.isfinite(vectors.sum(axis=1, dtype=np.float64)))
        else:
            cells = np.flatnonzero(~np.isfinite(vectors.data))
            faulty = np.searchsorted(vectors.indptr, cells, side="right") - 1
    if len(faulty):
        raise Error(
            f"In {source.name}, the vector of {shown(words[faulty[0]])} holds a value that is not "
            "a finite number. Remove that row, or train the vectors again."
        )


def _decoded(words: list[str]) -> tuple[list[str], list[str]]:
    """`words` without the surrogates that stand for bytes that were not UTF-8, and a note."""
    broken = [row for row, word in enumerate(words) if _UNDECODED.search(word)]
    if not broken:
        return words, []
    words = list(words)
    # The word2vec tool cuts long words in mid-character, in files that are otherwise UTF-8.
    if sum(not word.isascii() for word in words) >= 2 * len(broken):
        for row in broken:
            words[row] = _UNDECODED.sub("\ufffd", words[row])
        cause = f"Words with bytes that are not UTF-8: {len(broken):,}"
        return words, [f"{cause}, such as {shown(words[broken[0]])}."]
    raw = [words[row].encode(errors="surrogateescape") for row in broken]
    plain = [word.encode() for word in words[:50] if word.isascii()]  # They show the language.
    encoding = guess_encoding(b" ".join([*plain, *raw, b""])) or "utf-8"
    for row, word in zip(broken, raw, strict=True):
        words[row] = word.decode(encoding, "replace")
    return words, [
        f"The file is not UTF-8, and was read as {encoding}. If {shown(words[broken[0]])} looks "
        "wrong, save it as UTF-8."
    ]
