"""Small files that are read whole, such as test sets and word lists."""

from pathlib import Path, PurePosixPath
from typing import NamedTuple

from engine.files.archives import Unpacker
from engine.files.decoding import Decoder
from engine.files.paths import printable
from engine.files.streams import Stream, Unreadable, inaccessible
from engine.files.walking import DiskFile, Walker, files_in
from engine.files.workbooks import WORKBOOK_PART, opened_workbook
from engine.runtime.limits import LimitError, Limits, show_size


class Listing(NamedTuple):
    name: str
    """The file's or the sheet's, without folders and suffix."""
    lines: list[str]
    """With tabs between a sheet's cells."""
    notes: list[str]


def read_lists(path: Path, most_bytes: int) -> list[Listing]:
    """Each text or sheet in the file, archive or folder at `path`."""
    name = printable(path.name)
    try:
        if is_folder := path.is_dir():
            files = [one for one in files_in(path) if isinstance(one, DiskFile)]
        else:
            files = [DiskFile(name, path, path.stat().st_size)]
    except OSError as error:
        raise inaccessible(name, error) from None
    size = sum(file.size for file in files)
    if size > most_bytes:
        raise LimitError(
            f"{name} is larger than {show_size(most_bytes)}, the limit for a test set or a word "
            "list. Check that it is one, and not a corpus."
        )
    found: list[Listing] = []
    problems: list[Unreadable] = []

    def read(stream: Stream) -> None:
        if not stream.archive:
            decoder = Decoder(stream)
            lines = "".join(decoder).split("\n")
            is_unsure = decoder.guessed or decoder.notes
            note = f"it was read as {decoder.encoding}. If words look wrong, save it as UTF-8."
            found.append(Listing(PurePosixPath(stream.name).stem, lines, [note] * bool(is_unsure)))
            return
        if WORKBOOK_PART not in stream.parts:
            raise Unreadable(stream.name, "is not a workbook. Save it as .xlsx or as text.")
        with opened_workbook(stream) as sheets:
            for sheet, rows in sheets.items():
                lines = ["\t".join(" ".join(cell.split()) for cell in row) for row in rows()]
                found.append(Listing(sheet, lines, []))

    walker = Walker(Unpacker(Limits(unpacked_bytes=most_bytes), size), read, problems.append)
    for file in files:
        try:
            walker.walk(file)
        except Unreadable as problem:
            if not is_folder:
                raise
            problems.append(problem)
    if problems and not found:
        raise problems[0]
    return found
