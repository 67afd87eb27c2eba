"""From a file's bytes to its text, a block at a time. chardet guesses, and the user overrules."""

import codecs
import io
import re
from collections.abc import Iterator
from itertools import chain, islice

from engine.files.streams import Stream, Unreadable

# chardet's own set for the web lacks the DOS, Macintosh and ISO encodings that old corpora are in.
_OLD_ENCODINGS = {
    "da de en es fi fr is it nl no pt sv": "cp1252 iso8859-15 mac-roman cp850",
    "cs hr hu pl ro sk sl": "cp1250 iso8859-2 cp852",
    "bg ru uk": "cp1251 koi8-r koi8-u cp866 iso8859-5 mac-cyrillic",
    "et lt lv": "cp1257",
    "az tr": "cp1254",
    "el": "cp1253 iso8859-7",
    "he": "cp1255",
    "ar fa": "cp1256 iso8859-6",
    "vi": "cp1258",
    "th": "cp874",
    "ja": "cp932 euc-jp iso2022-jp",
    "zh": "gb18030 big5",
    "ko": "cp949",
}
# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_UNICODE = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_MARKS = {"\ufeff".encode(name): name for name in _UNICODE}
_NOT_TEXT = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP": "is an image, not text.",
    rb"ID3[\2-\4]|OggS\0|fLaC\0|RIFF....(WAVE|AVI )|\0...ftyp": (
        "is sound, video or an image, not text."
    ),
    rb"\xd0\xcf\x11\xe0": (
        "is an old or password-protected Office file. Save it as .docx or .xlsx, unprotected."
    ),
    rb"\{\\rtf": "is in Rich Text Format. Save it as .docx or as plain text.",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": (
        "is packed with 7-Zip, RAR or Zstandard. Unpack it, or pack it as ZIP."
    ),
    rb"PAR1\x15|SQLite format 3\0": "is a database file. Export its text as CSV.",
    rb"\Z": "is empty.",
}
_SIGNATURES = [(re.compile(magic, re.S), reason) for magic, reason in _NOT_TEXT.items()]
_DECLARES = re.compile(rb"(?i)<(\?xml|meta)\s[^<>]{0,200}(encoding|charset)=\W?(?!\W|utf)[^<>]*>")
_UNDECODED = "\udcff"  # Half a character, which no decoded text holds.
codecs.register_error("embedlab", lambda error: (_UNDECODED, error.end))


def old_encodings(language: str | None = None) -> list[str]:
    """The encodings from before Unicode in which `language`, or any language, is commonly found."""
    own = [names for codes, names in _OLD_ENCODINGS.items() if language in codes.split()]
    return " ".join(own or _OLD_ENCODINGS.values()).split()


def marked_encoding(head: bytes) -> str | None:
    return next((name for mark, name in _MARKS.items() if head.startswith(mark)), None)


def guess_encoding(data: bytes, language: str | None = None) -> str | None:
    """`None` if `data` is not text."""
    import chardet

    old = old_encodings(language)
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=None if _DECLARES.match(data) else ["ascii", *_UNICODE, *old],
        no_match_encoding=old[0],
        prefer_superset=not data.isascii(),  # ASCII must mean UTF-8, not Windows-1252.
        compat_names=False,
    )["encoding"]
    return found and codecs.lookup("utf-8" if found == "ascii" else found).name


class Decoder:
    """Iterate for the text, with every kind of line end as a newline; then see what was found."""

    def __init__(
        self, stream: Stream, encoding: str | None = None, language: str | None = None
    ) -> None:
        for signature, reason in _SIGNATURES:
            if signature.match(stream.head):
                raise Unreadable(stream.name, reason)
        self._stream, self._language = stream, language
        self._chosen = encoding and codecs.lookup(encoding).name
        self.encoding, self.guessed = marked_encoding(stream.head) or self._chosen or "utf-8", False
        self.notes: list[str] = []

    def __iter__(self) -> Iterator[str]:
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        undecoded = 0
        for index, text in enumerate(self._texts()):
            if _UNDECODED in text:
                undecoded += text.count(_UNDECODED)
                text = text.replace(_UNDECODED, "\ufffd")
            if text := newlines.decode(text if index else text.lstrip("\ufeff")):
                yield text
        if undecoded:
            self.notes.append(
                f"bytes that are not {self.encoding} ({undecoded:,}) were replaced by \ufffd. "
                "If the text looks wrong, choose another encoding."
            )
        yield newlines.decode("", final=True)

    def _texts(self) -> Iterator[str]:
        blocks, head = self._stream.blocks(), self._stream.head
        is_wide = b"\0" in head or self.encoding.startswith("utf-16")
        is_plain = not is_wide and b"\x1b$" not in head  # Which ISO-2022-JP starts with.
        # ASCII reads the same in all the others, so the guess waits for more, however late.
        for block in blocks:
            if not (is_plain and block.isascii()):
                ahead = [block, *islice(blocks, 1)]
                if not marked_encoding(head):
                    # Where the file ends, its last byte is not the start of a UTF-8 character.
                    data = b"".join(ahead) + b"\n" * (is_plain and len(ahead) == 1)
                    self._choose(_telling(head, data) if is_plain else data)
                yield from codecs.iterdecode(chain(ahead, blocks), self.encoding, "embedlab")
                return
            yield block.decode()

    def _choose(self, evidence: bytes) -> None:
        name, chosen = self._stream.name, self._chosen
        guess = guess_encoding(evidence, self._language)
        if chosen and chosen.startswith(("utf-16", "utf-32")):
            if not chosen.endswith("e"):
                self.encoding = guess if guess and guess.startswith(chosen) else f"{chosen}-le"
        elif guess is None:
            raise Unreadable(name, "is a binary file, not text.")
        elif not chosen:
            self.encoding = guess
            self.guessed = guess != "utf-8" and not _DECLARES.match(evidence)
        elif guess in _UNICODE[1:]:
            raise Unreadable(name, f"looks like {guess}, not {chosen}. Change the encoding.")
        elif guess == "utf-8" and not chosen.startswith(guess) and not evidence.isascii():
            self.notes.append(f"read as {chosen} as asked, but it looks like UTF-8.")


def _telling(head: bytes, data: bytes) -> bytes:
    """chardet weighs only the first 16 kB, so it gets just a taste of the lines in ASCII."""
    lines = (line for line in data.splitlines(keepends=True) if not line.isascii())
    declared = _DECLARES.search(head[:4096])
    taste = b"".join(line for line in head[:300].splitlines(keepends=True) if line.isascii())
    return b"".join([declared[0] if declared else b"", taste, *lines])
