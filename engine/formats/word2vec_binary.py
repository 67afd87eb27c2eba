"""word2vec binary: a header line, then each word, a space, and its little-endian float32s."""

import codecs
import io
import re
from typing import IO, Any

import numpy as np

from engine.formats import word2vec_text
from engine.formats.imported import imported_model
from engine.formats.numerals import dense_blocks, trailing_numerals
from engine.formats.sources import Source
from engine.formats.word2vec_text import SPACE_IN_WORD
from engine.model import Model

_MAX_WORD_BYTES = 1 << 16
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
    words: list[str] = []
    values = bytearray()
    with io.BufferedReader(source.stream, 1 << 16) as file:
        count, dim = map(int, file.readline().split())
        word2vec_text.check_header(source, count, dim, 4)
        ending = None
        while len(words) < count:
            word, row = _read_word(file), file.read(4 * dim)
            if ending is None:
                # The original tool ends each row with a line break; gensim does not.
                ending = b"\n" if file.peek(1).startswith(b"\n") else b""
            if word is None or len(row) < 4 * dim or file.read(len(ending)) != ending:
                raise source.damaged(f"it breaks off at word {len(words) + 1:,} of {count:,}")
            words.append(word.decode(errors="surrogateescape").replace(SPACE_IN_WORD, " "))
            values += row
        if file.read(_MAX_WORD_BYTES).strip():
            raise source.damaged(f"it goes on after the {count:,} words in its header")
    return imported_model(source, words, np.frombuffer(values, "<f4").reshape(count, dim))


def _read_word(file: "io.BufferedReader[Any]") -> bytes | None:
    """The bytes up to the next space; `None` if they cannot be a word."""
    word = b""
    while len(word) < _MAX_WORD_BYTES and (ahead := file.peek(1)):
        if (end := ahead.find(b" ")) >= 0:
            word += file.read(end + 1)[:-1]
            return None if b"\0" in word or b"\n" in word else word
        word += file.read(len(ahead))
    return None
