"""word2vec binary: a header line, then each word, a space, and its little-endian float32s."""

import codecs
import re
from itertools import islice
from typing import IO

import numpy as np

from engine.errors import Error
from engine.files.streams import BLOCK_BYTES
from engine.formats import word2vec_text
from engine.formats.imported import imported_model
from engine.formats.numerals import dense_blocks, trailing_numerals
from engine.formats.sources import Source
from engine.formats.word2vec_text import SPACE_IN_WORD
from engine.model import Model

_MAX_WORD_BYTES = 1 << 16
_MOST_SPACES = 15
_MAX_PHRASE_BYTES = 101 * _MOST_SPACES
_WORD = re.compile(rb"[^ \0\n]{0,%d} " % _MAX_WORD_BYTES)
_MORE_OF_A_WORD = re.compile(rb"[^\0- ]{0,100} ")
_CONTROL = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")


def write(model: Model, file: IO[bytes]) -> None:
    file.write(b"%d %d\n" % model.vectors.shape)
    for words, block in dense_blocks(model):
        for word, row in zip(words, block, strict=True):
            file.write(b"%b %b\n" % (word.replace(" ", SPACE_IN_WORD).encode(), row.tobytes()))


def recognises(source: Source) -> bool:
    """Whether a word2vec header is followed by raw floats rather than by text."""
    first, _, body = source.stream.head.partition(b"\n")
    if not (header := word2vec_text.parse_header(first.decode("latin-1"))):
        return False
    fields = word2vec_text.fields_of(body.lstrip(b"\r\n").partition(b"\n")[0].decode("latin-1"))
    # A line that is longer than the head has only some of its numbers in it.
    if trailing_numerals(fields) >= header[1] or trailing_numerals(fields[:-1]) >= 10:
        return False
    try:
        codecs.getincrementaldecoder("utf-8")().decode(body)
    except UnicodeDecodeError:
        return True
    # A handful of floats can happen to spell text.
    return bool(_CONTROL.search(body)) or source.name.lower().endswith(".bin")


def read(source: Source) -> Model:
    first, _, _ = source.stream.head.partition(b"\n")
    count, dim = map(int, source.stream.read(len(first) + 1).split())
    word2vec_text.check_header(source, count, dim, 4)
    words: list[str] = []
    values, size = bytearray(), 4 * dim
    data, start, ending = b"", 0, None
    ahead = 2 * _MAX_WORD_BYTES + size + _MAX_PHRASE_BYTES
    has_more = True
    while len(words) < count:
        if has_more and len(data) - start < ahead:
            # In blocks, so that a header's promise alone allocates nothing.
            blocks = list(islice(source.stream.blocks(), 1 + ahead // BLOCK_BYTES))
            data, start, has_more = b"".join([data[start:], *blocks]), 0, bool(blocks)
        word = _WORD.match(data, start)
        row = word.end() if word else len(data)
        if _MORE_OF_A_WORD.match(data, row):
            row = _start_of_row(source, data, row, size, ending, is_last=len(words) == count - 1)
        if ending is None:
            # The original tool ends each row with a line break; gensim does not.
            ending = b"\n" if data.startswith(b"\n", row + size) else b""
        if row + size > len(data) or not data.startswith(ending, row + size):
            raise source.damaged(f"it breaks off at word {len(words) + 1:,} of {count:,}")
        words.append(data[start : row - 1].decode(errors="surrogateescape"))
        values += data[row : row + size]
        start = row + size + len(ending)
    if data[start:].strip():
        raise source.damaged(f"it goes on after the {count:,} words in its header")
    notes = word2vec_text.phrase_notes([word for word in words if " " in word])
    words = [word.replace(SPACE_IN_WORD, " ") for word in words]
    vectors = np.frombuffer(values, "<f4").reshape(count, dim)
    return imported_model(source, words, vectors, notes=notes)


def _start_of_row(
    source: Source, data: bytes, first: int, size: int, ending: bytes | None, is_last: bool
) -> int:
    """After which space the floats start, where the bytes at `first` could also be more text.

    gensim writes "new york" as it is. Floats read from the wrong byte have exponents at random,
    and leave their last bytes in front of the next word, so the right place stands out.
    """
    if first + size > len(data):
        return first
    if ending is None and _faults(data, first, size, b"\n", is_last)[::2] == (False, False):
        ending = b"\n"
    places = [first]
    while len(places) <= _MOST_SPACES and (more := _MORE_OF_A_WORD.match(data, places[-1])):
        if not _is_utf8(more[0]) or more.end() + size > len(data):
            break
        places.append(more.end())
    row = min(places, key=lambda place: _faults(data, place, size, ending, is_last))
    if len(places) > _MOST_SPACES and _faults(data, row, size, ending, is_last)[1]:
        raise Error(
            f"{source.name} has a word with more than {_MOST_SPACES} spaces, so its end cannot be "
            "found. Save the vectors as text, or put _ for the spaces."
        )
    return row


def _faults(
    data: bytes, row: int, size: int, ending: bytes | None, is_last: bool
) -> tuple[bool, int, bool]:
    """If the floats start at `row`: no next word, unlikely values, a next word that is no text."""
    with np.errstate(invalid="ignore"):
        sizes = np.abs(np.frombuffer(data, "<f4", size // 4, row))
        unlikely = int(np.count_nonzero(~((sizes == 0) | ((sizes > 1e-12) & (sizes < 1e6)))))
    end = row + size
    if ending != b"" and data.startswith(b"\n", end):
        end += 1
    elif ending:
        return True, unlikely, True
    if is_last:
        return bool(data[end : end + _MAX_WORD_BYTES].strip()), unlikely, False
    word = _WORD.match(data, end)
    return not word, unlikely, not word or bool(_CONTROL.search(word[0])) or not _is_utf8(word[0])


def _is_utf8(text: bytes) -> bool:
    return text.decode(errors="ignore").encode() == text
