"""A file to read vectors from, whether it is on disk, compressed or inside a ZIP."""

import bz2
import codecs
import dataclasses
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from engine.errors import Error
from engine.runtime.limits import GIGABYTE, show_size

MAX_BYTES = 16 * GIGABYTE
"""The most memory that one file's vectors may need: over ten million words of 300 dimensions."""

HEAD_BYTES = 1 << 16
MAX_LINE_LENGTH = 1 << 24

# A float32 takes four bytes, and up to 25 characters as some programs print it.
_TEXT_EXPANSION = 8

_COMPRESSIONS: dict[bytes, Callable[[Any], Any]] = {
    rb"\x1f\x8b\x08": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_MARKED_ENCODINGS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


@dataclass(frozen=True, kw_only=True)
class Source:
    name: str
    open: Callable[[], AbstractContextManager[Any]]
    size: int | None
    """In bytes; `None` for a compressed stream."""
    beside: "Callable[[str], Source | None]"
    """The file of that name in the same folder, if there is one."""
    max_bytes: int

    def head(self) -> bytes:
        with self.open() as file:
            return file.read(HEAD_BYTES)

    def read(self) -> bytes:
        content = bytearray()
        with self.open() as file:
            while chunk := file.read(1 << 22):
                content += chunk
                self.check_text_size(len(content))
        return bytes(content)

    def lines(self) -> Iterator[str]:
        """The lines with their endings. Bytes that are not UTF-8 come through as surrogates."""
        head = self.head()
        # A stray carriage return can be part of a word, so it ends lines only if nothing else does.
        ending = "\r" if b"\r" in head and b"\n" not in head[:-1] else "\n"
        length = 0
        with (
            self.open() as file,
            io.TextIOWrapper(file, encoding_of(head), "surrogateescape", ending) as text,
        ):
            while line := text.readline(MAX_LINE_LENGTH):
                if len(line) == MAX_LINE_LENGTH:
                    raise not_vectors(self.name)
                length += len(line)
                self.check_text_size(length)
                yield line

    def check_size(self, needed_bytes: int) -> None:
        if needed_bytes > self.max_bytes:
            raise Error(
                f"{self.name} needs more than the limit of {show_size(self.max_bytes)} for "
                "vectors. Use a file with fewer words or dimensions."
            )

    def check_text_size(self, length: int) -> None:
        self.check_size(length // _TEXT_EXPANSION)

    def damaged(self, sign: str) -> Error:
        return damaged(self.name, sign)


def on_disk(path: Path) -> Source:
    def beside(name: str) -> Source | None:
        other = path.with_name(name)
        return on_disk(other) if other.is_file() else None

    return Source(
        name=path.name,
        open=lambda: path.open("rb"),
        size=path.stat().st_size,
        beside=beside,
        max_bytes=MAX_BYTES,
    )


def in_memory(name: str, content: bytes, max_bytes: int) -> Source:
    return Source(
        name=name,
        open=lambda: io.BytesIO(content),
        size=len(content),
        beside=lambda name: None,
        max_bytes=max_bytes,
    )


def in_archive(archive: zipfile.ZipFile, member: str, max_bytes: int) -> Source:
    def beside(name: str) -> Source | None:
        other = str(PurePosixPath(member).with_name(name))
        return in_archive(archive, other, max_bytes) if other in archive.namelist() else None

    return Source(
        name=PurePosixPath(member).name,
        open=lambda: archive.open(member),
        size=archive.getinfo(member).file_size,
        beside=beside,
        max_bytes=max_bytes,
    )


def decompressed(source: Source) -> Source:
    """What `source` holds if it is a gzip, bzip2 or xz stream; otherwise `source` itself."""
    head = source.head()
    unpack = next((tool for magic, tool in _COMPRESSIONS.items() if re.match(magic, head)), None)
    if unpack is None:
        return source

    @contextmanager
    def open_stream() -> Iterator[Any]:
        with source.open() as packed, unpack(packed) as file:
            yield file

    return dataclasses.replace(source, open=open_stream, size=None)


def encoding_of(head: bytes) -> str:
    marked = (name for mark, name in _MARKED_ENCODINGS.items() if head.startswith(mark))
    return next(marked, "utf-8-sig")


@contextmanager
def explaining_failures(name: str) -> Iterator[None]:
    """Turn what the system and the unpacking libraries raise into a message about the file."""
    try:
        yield
    except FileNotFoundError as error:
        raise Error(f"There is no file called {name}. Check its name and folder.") from error
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, UnicodeError) as error:
        raise damaged(name, "it cannot be read to its end") from error
    except OSError as error:
        # gzip and bz2 report bad data this way, with no error number.
        if error.errno is None:
            raise damaged(name, "it cannot be unpacked") from error
        raise Error(f"{name} cannot be read: {error.strerror}. Check the file.") from error
    except MemoryError as error:
        raise Error(f"{name} does not fit in memory. Use a file with fewer words.") from error


def damaged(name: str, sign: str) -> Error:
    return Error(f"{name} is truncated or altered: {sign}. Mend it, or get it again.")


def not_vectors(name: str) -> Error:
    return Error(
        f"{name} does not hold word vectors. Use word2vec, GloVe, fastText .vec, CSV, .npz, "
        "Projector, Matrix Market or .embedlab files."
    )


def shown(text: str) -> str:
    """`text` in quotes, short and printable enough for a message."""
    visible = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:40])
    return f"“{visible}{'…' if len(text) > 40 else ''}”"
