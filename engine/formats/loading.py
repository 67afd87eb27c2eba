"""`load`: tell a file's format from its content, and read it."""

import os
import re
from pathlib import PurePosixPath

from engine.errors import Error
from engine.files.archives import ZIP_MAGIC, open_zip_member
from engine.files.paths import Location, as_path, printable
from engine.files.streams import Stream
from engine.formats import (
    matrix_market,
    npz,
    projector,
    r_table,
    run_file,
    sources,
    spreadsheet,
    word2vec_binary,
    word2vec_text,
)
from engine.formats.sources import Source
from engine.model import Model

# Each module has `recognises(source)` and `read(source)`. The first to recognise a file reads it.
BINARY_READERS = (run_file, npz, matrix_market, word2vec_binary)
TEXT_READERS = (projector, r_table, spreadsheet, word2vec_text)

_RELATED_FORMATS = {
    rb"\xba\x16\x4f\x2f": "is a fastText model. Load the .vec file that goes with it",
    rb"\x80[\x02-\x05]": (
        "is a Python pickle, and opening it could run code. If it is a gensim model, export it "
        "with save_word2vec_format"
    ),
    rb"\x93NUMPY": "is an array without words. Use np.savez(path, words=words, vectors=vectors)",
    rb"version https://git-lfs": "is only a Git LFS pointer. Fetch the file with git lfs pull",
}


def load(path: Location) -> Model:
    """Read a run file, or vectors in any format that `save` writes, whatever the file's name."""
    if not isinstance(path, str | os.PathLike) or "\0" in os.fspath(path):
        raise Error(f"The path to load must be a file name, not {path!r}.")
    file = as_path(path)
    if os.path.isdir(file):  # noqa: PTH112 (Path's raises on a long name.)
        tables = {table.name for table in file.glob("*.tsv")}
        main = projector.VECTORS if projector.VECTORS in tables else projector.main_name(tables)
        file /= main or ""
    if os.path.exists(file) and not file.is_file():  # noqa: PTH110
        raise Error(f"{file.absolute().name} is not a file. Give the name of a vectors file.")
    with sources.opened(printable(file.name), file) as source:
        return _read(source)


def load_bytes(name: str, content: bytes, max_bytes: int = sources.MAX_BYTES) -> Model:
    """`load` for an upload, refusing vectors that need more than `max_bytes` of memory."""
    with sources.opened(name, content, max_bytes) as source:
        return _read(source)


def _read(source: Source) -> Model:
    head = source.stream.head
    for magic, explanation in _RELATED_FORMATS.items():
        if re.match(magic, head):
            raise Error(f"{source.name} {explanation}.")
    if reader := next((one for one in BINARY_READERS if one.recognises(source)), None):
        return reader.read(source)
    if head.startswith(ZIP_MAGIC):
        return _read(_only_member(source))
    if "\0" in head[:1024].decode(source.encoding, "replace"):
        if source.stream.suffix in (".embedlab", ".npz", ".bin"):
            raise source.damaged("it does not start as such a file does")
        raise sources.not_vectors(source.name)
    return next(one for one in TEXT_READERS if one.recognises(source)).read(source)


def _only_member(source: Source) -> Source:
    """The vectors in a ZIP, with their lists of words beside them."""
    if not (archive := source.stream.archive):
        raise Error(f"{source.name} is an archive inside an archive. Unpack it first.")
    parts = source.stream.parts
    if "xl/workbook.xml" in parts:
        raise Error(f"{source.name} is an Excel workbook. Save its sheet as CSV UTF-8.")
    names = [name for name in parts if not _is_beside_the_point(name)]
    if len(names) > 1 and (tensor := projector.main_name(set(parts))):
        names = [tensor]
    if len(names) != 1:
        raise Error(f"{source.name} holds {len(names):,} files. Unpack it, and choose one.")
    main = PurePosixPath(names[0])

    def member(name: str) -> Stream | None:
        path = str(main.with_name(name))
        return open_zip_member(name, archive, archive.getinfo(path)) if path in parts else None

    stream = open_zip_member(main.name, archive, archive.getinfo(names[0]))
    return Source(stream, source.max_bytes, member)


def _is_beside_the_point(member: str) -> bool:
    name = PurePosixPath(member).name.lower()
    is_clutter = not name or name.startswith((".", "readme", "licen", "thumbs."))
    return is_clutter or member.endswith(("/", projector.METADATA, ".words.txt", ".contexts.txt"))
