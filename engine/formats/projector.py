"""The Embedding Projector's two files: vectors.tsv and metadata.tsv, row for row."""

from pathlib import PurePath
from typing import IO

from engine.formats.imported import imported_model
from engine.formats.numerals import spelled_rows
from engine.formats.rows import TextRows
from engine.formats.sources import Source
from engine.formats.spreadsheet import WORD_LABELS
from engine.formats.word2vec_text import is_all_numbers
from engine.model import Model

VECTORS = "vectors.tsv"
METADATA = "metadata.tsv"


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


def recognises(source: Source) -> bool:
    return is_all_numbers(source.sample) and bool(source.beside(metadata_name(source.name)))


def read(source: Source) -> Model:
    metadata = source.beside(metadata_name(source.name))
    assert metadata
    rows, line = TextRows(source, len(source.sample[0].split())), ""
    for line_number, line in enumerate(source.lines(), 1):
        if line.strip():
            rows.add(line_number, line.strip())
    return imported_model(source, _read_words(metadata), rows.finish(line))


def _read_words(metadata: Source) -> list[str]:
    table = [line.rstrip("\r\n").split("\t") for line in metadata.lines() if line.strip("\r\n")]
    if not table or len(table[0]) == 1:
        return [cells[0] for cells in table]
    header, *body = table
    if any(len(cells) != len(header) for cells in body):
        raise metadata.damaged("its rows differ in length")
    column = next((c for c, label in enumerate(header) if label.lower() in WORD_LABELS), 0)
    return [cells[column] for cells in body]
