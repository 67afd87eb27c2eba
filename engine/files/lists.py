"""Small files that are read whole, such as test sets and word lists."""

from pathlib import Path

from engine.files.archives import Unpacker
from engine.files.decoding import Decoder
from engine.files.paths import printable
from engine.files.streams import Stream, Unreadable, inaccessible
from engine.files.walking import DiskFile, Walker
from engine.files.workbooks import WORKBOOK_PART, opened_workbook
from engine.runtime.limits import LimitError, Limits, show_size


def read_lists(path: Path, most_bytes: int) -> list[tuple[list[str], list[str]]]:
    """The lines of each text or sheet at `path`, with tabs between a sheet's cells; and notes."""
    name = printable(path.name)
    try:
        size = path.stat().st_size
    except OSError as error:
        raise inaccessible(name, error) from None
    if size > most_bytes:
        raise LimitError(
            f"{name} is larger than {show_size(most_bytes)}, the limit for a test set or a word "
            "list. Check that it is one, and not a corpus."
        )
    found: list[tuple[list[str], list[str]]] = []
    problems: list[Unreadable] = []

    def read(stream: Stream) -> None:
        if not stream.archive:
            decoder = Decoder(stream)
            lines = "".join(decoder).split("\n")
            is_unsure = decoder.guessed or decoder.notes
            note = f"it was read as {decoder.encoding}. If words look wrong, save it as UTF-8."
            found.append((lines, [note] if is_unsure else []))
            return
        if WORKBOOK_PART not in stream.parts:
            raise Unreadable(stream.name, "is not a workbook. Save it as .xlsx or as text.")
        with opened_workbook(stream) as sheets:
            for rows in sheets.values():
                found.append((["\t".join(" ".join(c.split()) for c in row) for row in rows()], []))

    unpacker = Unpacker(Limits(unpacked_bytes=most_bytes), size)
    Walker(unpacker, read, problems.append).walk(DiskFile(name, path, size))
    if problems and not found:
        raise problems[0]
    return found
