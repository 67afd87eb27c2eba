"""From a file's bytes to its text, a block at a time.

Strict UTF-8 comes first, since text in another encoding is almost never valid UTF-8. A guess is
made only at the first block that fails, however late: ASCII before it reads the same either way.
"""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from engine.text import detection
from engine.text.streams import Stream, Unreadable, inaccessible

_EVIDENCE_BYTES = 20_000
_LOOK_AHEAD_BLOCKS = 16
_NOT_ASCII = re.compile(rb"[\x80-\xff][^\r\n]{0,400}")
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
_JAPANESE_ESCAPE = re.compile(rb"\x1b\$[@B]")


class Decoder:
    """Iterate for the text, with every kind of line end as a newline; then see what was found."""

    def __init__(
        self, stream: Stream, encoding: str | None = None, language: str | None = None
    ) -> None:
        self._name, self._language = stream.name, language
        self._blocks = stream.blocks()
        self._lines = 0
        self.declared: str | None = None
        """An encoding that the file names for itself, trusted if it turns out not to be UTF-8."""
        self.notes: list[str] = []
        self.encoding, self.guessed = self._from_head(stream.head, encoding)

    def __iter__(self) -> Iterator[str]:
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        texts = self._strictly(self.encoding, self._blocks) if self.encoding else self._detecting()
        for index, text in enumerate(texts):
            if text := newlines.decode(text if index else text.lstrip("\ufeff")):
                self._lines += text.count("\n")
                yield text
        yield newlines.decode("", final=True)

    def _from_head(self, head: bytes, chosen: str | None) -> tuple[str | None, bool]:
        if not head:
            raise Unreadable(self._name, "is empty.")
        if kind := detection.known_binary(head):
            raise Unreadable(self._name, kind)
        if marked := detection.marked_encoding(head):
            return marked, False
        name = codecs.lookup(chosen).name if chosen else None
        wide = detection.wide_encoding(head)
        if name and name.startswith(("utf-16", "utf-32")):
            if name.endswith("e"):
                return name, False
            return (wide if wide and wide.startswith(name) else f"{name}-le"), False
        if wide:
            if name:
                raise Unreadable(self._name, f"looks like {wide}, not {name}. Change the encoding.")
            return wide, True
        if detection.looks_binary(head):
            raise Unreadable(self._name, "is a binary file, not text.")
        if name is None and head.isascii() and _JAPANESE_ESCAPE.search(head):
            return "iso2022_jp", True
        if name and not name.startswith("utf-8") and not head.isascii():
            valid, stray = _count_utf8(head.decode("utf-8", "surrogateescape")[:-3])
            if valid and not stray:
                self.notes.append(f"read as {name} as asked, but it looks like UTF-8.")
        return name, False

    def _strictly(self, encoding: str, blocks: Iterator[bytes]) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(encoding)()
        for block in chain(blocks, [b""]):
            try:
                text = decoder.decode(block, final=not block)
            except UnicodeDecodeError as error:
                before = error.object[: error.start].decode(encoding, "replace")
                line = self._lines + before.count("\n") + 1
                reason = f"is not valid {encoding} at line {line:,}. Choose another encoding."
                raise Unreadable(self._name, reason) from error
            yield text

    def _detecting(self) -> Iterator[str]:
        self.encoding = "utf-8"
        unfinished = b""
        valid = stray = 0
        for block in chain(self._blocks, [b""]):
            data = unfinished + block
            try:
                text, used = codecs.utf_8_decode(data, "strict", not block)
                valid += _count_wide(text)
            except UnicodeDecodeError:
                text, used = codecs.utf_8_decode(data, "surrogateescape", not block)
                newly_valid, newly_stray = _count_utf8(text)
                stray += newly_stray
                if not valid and newly_valid < stray:
                    yield from self._in_old_encoding(data)
                    return
                valid += newly_valid
                text = self._repaired(text, is_mixed=valid < stray)
            unfinished = data[used:]
            yield text

    def _repaired(self, text: str, is_mixed: bool) -> str:
        """UTF-8 with a few bytes pasted in from elsewhere, which is common in large collections."""
        line = self._lines + _ESCAPED_BYTE.split(text, 1)[0].count("\n") + 1
        if is_mixed:
            raise Unreadable(
                self._name,
                f"starts as UTF-8, but is in another encoding near line {line:,}. Split it there.",
            )
        if not self.guessed:
            self.guessed = True
            self.notes.append(
                f"UTF-8 but for some bytes, the first in line {line:,}, which were read as "
                f"{detection.WESTERN}."
            )
        return _ESCAPED_BYTE.sub(
            lambda byte: bytes([ord(byte[0]) & 0xFF]).decode(detection.WESTERN, "replace"), text
        )

    def _in_old_encoding(self, first: bytes) -> Iterator[str]:
        held = [first]
        if self.declared:
            self.encoding = self.declared
        else:
            evidence = _unusual_lines(first)
            while len(evidence) < _EVIDENCE_BYTES and len(held) < _LOOK_AHEAD_BLOCKS:
                if not (block := next(self._blocks, b"")):
                    break
                held.append(block)
                evidence = _unusual_lines(b"".join(held))
            self.encoding, self.guessed = detection.old_encoding(evidence, self._language), True
            if _is_partly_utf8(evidence):
                self.notes.append(
                    f"read as {self.encoding}, but many of its lines look like UTF-8. Save each "
                    "part as a file of its own."
                )
        yield from self._strictly(self.encoding, chain(held, self._blocks))


def read_text(path: Path) -> str:
    """The whole of a small text file, in whatever encoding it is."""
    try:
        with path.open("rb") as file:
            return "".join(Decoder(Stream(path.name, file)))
    except OSError as error:
        raise inaccessible(path.name, error) from error


def _count_wide(text: str) -> int:
    return 0 if text.isascii() else len(text) - len(text.encode("ascii", "ignore"))


def _count_utf8(text: str) -> tuple[int, int]:
    """How many characters beyond ASCII were valid UTF-8, and how many bytes were not."""
    stray = len(text) - len(text.encode("utf-8", "ignore").decode("utf-8"))
    return _count_wide(text) - stray, stray


def _is_partly_utf8(evidence: bytes) -> bool:
    lines = evidence.decode("utf-8", "surrogateescape").split("\n")
    valid = sum(not (line.isascii() or _ESCAPED_BYTE.search(line)) for line in lines)
    return valid > max(1, len(lines) / 4)


def _unusual_lines(data: bytes) -> bytes:
    """The stretches of `data` that are not ASCII, each with the start of its line."""
    lines, size, position = [], 0, 0
    while size < _EVIDENCE_BYTES and (found := _NOT_ASCII.search(data, position)):
        start = max(position, found.start() - 60)
        start = max(start, data.rfind(b"\n", start, found.start()) + 1)
        # A stretch that was cut short goes on without a break, which could split a character.
        lines.append(b"\n" * (start > position) + data[start : found.end()])
        size, position = size + len(lines[-1]), found.end()
    return b"".join(lines)
