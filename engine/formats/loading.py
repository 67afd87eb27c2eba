"""`load`: tell a file's format from its content, and read it."""

import os
import re
import zipfile
from pathlib import Path, PurePosixPath

from engine.errors import Error
from engine.formats import (
    archives,
    matrix_market,
    npz,
    projector,
    run_file,
    sources,
    spreadsheet,
    word2vec_binary,
    word2vec_text,
)
from engine.formats.numerals import is_numeral
from engine.formats.sources import Source
from engine.model import Model

_SAMPLE_LINES = 50
_SAMPLE_LENGTH = 1 << 18

_RELATED_FORMATS = {
    rb"\xba\x16\x4f\x2f": "is a fastText model. Load the .vec file that goes with it",
    rb"\x80[\x02-\x05]": (
        "is a Python pickle, and opening it could run code. If it is a gensim model, export it "
        "with save_word2vec_format"
    ),
    rb"\x93NUMPY": "is an array without words. Use np.savez(path, words=words, vectors=vectors)",
    rb"version https://git-lfs": "is only a Git LFS pointer. Fetch the file with git lfs pull",
}


def load(path: str | os.PathLike[str]) -> Model:
    """Read a run file, or vectors in any format that `save` writes, whatever the file's name."""
    if not isinstance(path, str | os.PathLike) or "\0" in os.fspath(path):
        raise Error(f"The path to load must be a file name, not {path!r}.")
    file = Path(path).expanduser()
    with sources.explaining_failures(file.name):
        if (file / projector.VECTORS).is_file():
            file /= projector.VECTORS
        elif file.exists() and not file.is_file():
            raise Error(f"{file.absolute().name} is not a file. Give the name of a vectors file.")
        return _read(sources.on_disk(file))


def load_bytes(name: str, content: bytes, max_bytes: int = sources.MAX_BYTES) -> Model:
    """`load` for an upload, refusing vectors that need more than `max_bytes` of memory."""
    with sources.explaining_failures(name):
        return _read(sources.in_memory(name, content, max_bytes))


def _read(source: Source) -> Model:
    source = sources.decompressed(source)
    if not source.head().startswith(archives.MAGIC):
        return _read_file(source)
    with archives.opened(source) as archive:
        return _read_archive(source, archive)


def _read_archive(source: Source, archive: zipfile.ZipFile) -> Model:
    names = [name for name in archive.namelist() if not _is_clutter(name)]
    if run_file.MANIFEST in names or run_file.CHECKSUMS in names:
        return run_file.read(source, archive)
    if "xl/workbook.xml" in names:
        raise Error(f"{source.name} is an Excel workbook. Save its sheet as CSV UTF-8.")
    if any(name.endswith(".npy") for name in names):
        return npz.read(source, archive)
    companions = (projector.METADATA, ".words.txt", ".contexts.txt")
    names = [name for name in names if not name.endswith(companions)]
    if len(names) != 1:
        raise Error(f"{source.name} holds {len(names):,} files. Unpack it, and choose one.")
    return _read_file(sources.in_archive(archive, names[0], source.max_bytes))


def _is_clutter(member: str) -> bool:
    name = PurePosixPath(member).name.lower()
    return member.endswith("/") or not name or name.startswith((".", "readme", "licen", "thumbs."))


def _read_file(source: Source) -> Model:
    head = source.head()
    if head.startswith(archives.MAGIC):
        raise Error(f"{source.name} is an archive inside an archive. Unpack it first.")
    for magic, explanation in _RELATED_FORMATS.items():
        if re.match(magic, head):
            raise Error(f"{source.name} {explanation}.")
    if head.startswith(matrix_market.MAGIC):
        return matrix_market.read(source)
    if word2vec_binary.recognises(source, head):
        return word2vec_binary.read(source)
    if "\0" in head[:1024].decode(sources.encoding_of(head), "replace"):
        if source.name.lower().endswith((".embedlab", ".npz", ".bin")):
            raise source.damaged("it does not start as such a file does")
        raise sources.not_vectors(source.name)
    return _read_text(source)


def _read_text(source: Source) -> Model:
    sample = _first_lines(source)
    if not sample:
        raise Error(f"{source.name} is empty. Save or download it again.")
    if all(is_numeral(field) for line in sample for field in word2vec_text.fields_of(line)):
        metadata_name = projector.metadata_name(source.name)
        if metadata := source.beside(metadata_name):
            return projector.read(source, metadata, sample)
        if not word2vec_text.parse_header(sample[0]):
            _check_has_words(source, [word2vec_text.fields_of(line)[0] for line in sample])
    if word2vec_text.parse_header(sample[0]):
        return word2vec_text.read(source, sample)
    if sample[0].startswith(spreadsheet.OUR_HEADERS):
        return spreadsheet.read(source, ",", spreadsheet.sample_rows(sample, ","))

    # The right way to split the lines is the one that finds the most numbers in them.
    tables = {mark: spreadsheet.sample_rows(sample, mark) for mark in spreadsheet.DELIMITERS}
    delimiter = max(tables, key=lambda mark: spreadsheet.usual_dim(tables[mark]))
    rows = tables[delimiter]
    lead = spreadsheet.usual_dim(rows) - word2vec_text.usual_dim(sample)
    # Tabs with no header above them are GloVe text, where a quotation mark is just a word.
    if spreadsheet.usual_dim(rows):
        if spreadsheet.has_header(rows):
            if lead >= 0 or delimiter == "\t":
                return spreadsheet.read(source, delimiter, rows)
        elif lead > 0 and delimiter != "\t":
            _check_has_words(source, [cells[0] for cells in rows])
            return spreadsheet.read(source, delimiter, rows)
    return word2vec_text.read(source, sample)


def _first_lines(source: Source) -> list[str]:
    sample: list[str] = []
    length = 0
    for line in source.lines():
        if line.strip(word2vec_text.BLANK):
            sample.append(line)
            length += len(line)
        if len(sample) >= _SAMPLE_LINES or (length > _SAMPLE_LENGTH and len(sample) > 2):
            break
    return sample


def _check_has_words(source: Source, firsts: list[str]) -> None:
    """Refuse a bare matrix. Distinct whole numbers pass, as graph embeddings name nodes so."""
    has_fractions = any(re.search(r"[.,]\d", first) for first in firsts)
    if all(map(is_numeral, firsts)) and (has_fractions or len(set(firsts)) < len(firsts)):
        raise Error(
            f"{source.name} has numbers but no words. Start each row with its word, or keep the "
            f"Projector's {projector.metadata_name(source.name)} in the same folder or ZIP."
        )
