"""A file to read vectors from, and what is said when that fails."""

import errno
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from engine.errors import Error
from engine.files.archives import Unpacker
from engine.files.decoding import marked_encoding
from engine.files.streams import DAMAGE, DAMAGED, Stream, Unreadable
from engine.runtime.limits import GIGABYTE, Limits, show_size

MAX_BYTES = 16 * GIGABYTE
"""The most memory that one file's vectors may need: over ten million words of 300 dimensions."""

MAX_LINE_LENGTH = 1 << 24
BLANK = " \t\r\n"

# A float32 takes four bytes, and up to 25 characters as some programs print it.
_TEXT_EXPANSION = 8
_SAMPLE_LINES = 50
_SAMPLE_LENGTH = 1 << 18


@dataclass
class Source:
    stream: Stream
    max_bytes: int
    neighbour: Callable[[str], Stream | None] = lambda name: None
    _sampled: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.stream.name

    @property
    def encoding(self) -> str:
        """Only words can be in another, so it is guessed from them once they have been read."""
        return marked_encoding(self.stream.head) or "utf-8"

    def beside(self, name: str) -> "Source | None":
        """The file of that name in the same folder or ZIP, if there is one."""
        return Source(other, self.max_bytes) if (other := self.neighbour(name)) else None

    @cached_property
    def sample(self) -> list[str]:
        """The first lines that are not blank."""
        sample: list[str] = []
        for line in islice(self._lines, _SAMPLE_LENGTH):
            self._sampled.append(line)
            if line.strip(BLANK):
                sample.append(line)
                is_long = len(sample) > 2 and sum(map(len, sample)) > _SAMPLE_LENGTH
                if is_long or len(sample) >= _SAMPLE_LINES:
                    break
        if not sample:
            raise Error(f"{self.name} is empty. Save or download it again.")
        return sample

    def lines(self) -> Iterator[str]:
        """The lines with their endings, once. Bytes that are not UTF-8 come as surrogates."""
        return chain(self._sampled, self._lines)

    @cached_property
    def _lines(self) -> Iterator[str]:
        head, length = self.stream.head, 0
        # A stray carriage return can be part of a word, so it ends lines only if nothing else does.
        ending = "\r" if b"\r" in head and b"\n" not in head[:-1] else "\n"
        file = io.BufferedReader(self.stream, len(head) + 1)
        text = io.TextIOWrapper(file, self.encoding, "surrogateescape", ending)
        while line := text.readline(MAX_LINE_LENGTH):
            if len(line) == MAX_LINE_LENGTH:
                raise not_vectors(self.name)
            yield line if length else line.removeprefix("\ufeff")
            length += len(line)
            self.check_size(length // _TEXT_EXPANSION)

    def check_size(self, needed_bytes: int) -> None:
        if needed_bytes > self.max_bytes:
            raise Error(
                f"{self.name} needs more than the limit of {show_size(self.max_bytes)} for "
                "vectors. Use a file with fewer words or dimensions."
            )

    def damaged(self, sign: str) -> Error:
        return damaged(self.name, sign)


@contextmanager
def opened(name: str, content: Path | bytes, max_bytes: int = MAX_BYTES) -> Iterator[Source]:
    """A file or an upload, unpacked. What fails meanwhile becomes a message about it."""

    def neighbour(other: str) -> Stream | None:
        if isinstance(content, Path) and (path := content.with_name(other)).is_file():
            return Stream(other, io.BytesIO(path.read_bytes()))
        return None

    most = _TEXT_EXPANSION * max_bytes
    unpacker = Unpacker(Limits(unpacked_bytes=most, expansion_free_bytes=most), 0)
    try:
        size = content.stat().st_size if isinstance(content, Path) else len(content)
        with (
            content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as file,
            unpacker.unwrapped(Stream(name, file, size=size, can_seek=True)) as (stream, _),
        ):
            if stream.archive and any(one.flag_bits & 1 for one in stream.archive.infolist()):
                raise Error(f"{name} needs a password or is damaged. Unpack it first.")
            yield Source(stream, max_bytes, neighbour)
    except FileNotFoundError as error:
        raise Error(f"There is no file called {name}. Check its name and folder.") from error
    except (Unreadable, *DAMAGE, ValueError, OverflowError, NotImplementedError) as error:
        if isinstance(error, Unreadable) and error.reason != DAMAGED:
            raise
        # gzip and bz2 report bad data with no error number, and a bad ZIP makes a seek invalid.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise Error(f"{name} cannot be read: {error.strerror}. Check the file.") from error
        raise damaged(name, "it cannot be read to its end") from error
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
