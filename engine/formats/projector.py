"""The Embedding Projector's two files: vectors.tsv and metadata.tsv, row for row."""

import re
from collections.abc import Collection
from pathlib import PurePath
from typing import IO

from engine.formats.imported import imported_model
from engine.formats.numerals import spelled_rows
from engine.formats.rows import TextRows
from engine.formats.sources import Source
from engine.formats.spreadsheet import WORD_LABELS
from engine.formats.word2vec_text import fields_of, is_all_numbers
from engine.model import Model

VECTORS = "vectors.tsv"
METADATA = "metadata.tsv"

_VECTORS_NAME = re.compile(r"(.*)(?:tensor|vector|vec|embedding|emb)s?((?![a-z]).*\.tsv)", re.I)


def metadata_name(vectors_name: str) -> str:
    return METADATA if vectors_name == VECTORS else f"{PurePath(vectors_name).stem}.{METADATA}"


def write_vectors(model: Model, file: IO[bytes]) -> None:
    for _, numbers in spelled_rows(model, "\t"):
        file.write(f"{numbers}\n".encode())


def write_metadata(model: Model, file: IO[bytes]) -> None:
    # The Projector takes the first line as a header only when there are several columns.
    lines = model.words
    if model.counts is not None:
        lines = ["word\tcount", *(f"{word}\t{count}" for word, count in model.counts.items())]
    file.write("".join(f"{line}\n" for line in lines).encode())


def metadata_names(vectors_name: str) -> list[str]:
    """Ours, then those of gensim (a_tensor.tsv), PyTorch (tensors.tsv) and tutorials (vecs.tsv)."""
    names = [metadata_name(vectors_name)]
    if found := _VECTORS_NAME.fullmatch(vectors_name.removesuffix(".gz")):
        names += [found[1] + word + found[2] for word in ("metadata", "meta", "labels", "words")]
    return names


def main_name(names: Collection[str]) -> str | None:
    """The one file among `names` that has its metadata among them too."""
    found = [name for name in names if any(other in names for other in metadata_names(name))]
    return found[0] if len(found) == 1 else None


def recognises(source: Source) -> bool:
    return is_all_numbers(source.sample) and _metadata(source) is not None


def read(source: Source) -> Model:
    metadata = _metadata(source)
    assert metadata
    rows, line = TextRows(source, len(source.sample[0].split())), ""
    for line_number, line in enumerate(source.lines(), 1):
        if line.strip():
            rows.add(line_number, line.strip())
    vectors = rows.finish(line)
    is_ours = metadata.name == metadata_name(source.name)
    notes = [] if is_ours else [f"The words were taken from {metadata.name}."]
    return imported_model(source, _read_words(metadata, len(vectors)), vectors, notes=notes)


def _metadata(source: Source) -> Source | None:
    firsts = [fields_of(line)[0] for line in source.sample]
    # Rows that start with the numbers of a graph's nodes have their words, whatever lies beside.
    has_nodes = all(map(str.isdecimal, firsts)) and len(set(firsts)) == len(firsts)
    names = metadata_names(source.name)[: 1 if has_nodes else None]
    return next(filter(None, map(source.beside, names)), None)


def _read_words(metadata: Source, count: int) -> list[str]:
    lines = [line.rstrip("\r\n") for line in metadata.lines()]
    table = [line.split("\t") for line in lines if line]
    if not table or len(table[0]) == 1:
        words = [cells[0] for cells in table]
        if len(words) == count + 1 and words[0].lower() in WORD_LABELS:
            return words[1:]
        # Keras gives its first row, for padding, an empty word.
        return lines if len(words) < len(lines) == count else words
    header, *body = table
    if any(len(cells) != len(header) for cells in body):
        raise metadata.damaged("its rows differ in length")
    column = next((c for c, label in enumerate(header) if label.lower() in WORD_LABELS), 0)
    return [cells[column] for cells in body]
