"""Telling from bytes whether a file is text, and in which encoding."""

import codecs
import re

import regex

from engine.text.languages import old_encodings
from engine.text.options import codec_name

WESTERN = "cp1252"

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_SIGNATURES = {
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
}
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1a\x1b\x1c\x1d\x1e\x1f"))
_MOST_CONTROLS = 0.02
_IMPLAUSIBLE = regex.compile(r"[\p{Cn}\p{Co}\0-\x08\x0e-\x19\x7f-\x9f]")
_EVERYDAY = regex.compile(
    r"[\0-\u052f\u0590-\u06ff\u0900-\u0e7f\u1e00-\u1fff\u2010-\u2027\u3000-\u30ff\u4e00-\u9fff"
    r"\uac00-\ud7a3\uff00-\uff65]"
)
_DECLARATION = re.compile(
    rb"""<(?:\?xml[^>]*encoding|meta[^>]*charset)\s*=\s*["']?([\w-]+)""", re.I
)
# Files in the wild that are labelled with the first of each pair are often in the second.
_SUPERSETS = {
    "ascii": WESTERN,
    "iso8859-1": WESTERN,
    "iso8859-9": "cp1254",
    "shift_jis": "cp932",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
    "tis-620": "cp874",
}
_FEW_WORDS = 4
_OTHER_ALPHABET = regex.compile(r"[\p{Cyrillic}\p{Greek}\p{Hebrew}\p{Arabic}]")
# What Western text never has: a symbol inside a word, a run of accented letters, a capital after
# a small letter, or a letter that only Icelandic has and other code pages use for common ones.
_UNWESTERN = regex.compile(
    r"\p{L}[^\p{L}\0-\x7f’‘´–—…·\xa0\xad]+\p{L}|[^\P{L}\0-\x7f]{3}|\p{Ll}[^\P{Lu}\0-\x7f]"
    r"|[ÐðÞþÝý¹³¾¼ˆ˜ƒ‡ŠšŽžŸ]"
)


def marked_encoding(head: bytes) -> str | None:
    return next((name for mark, name in _BYTE_ORDER_MARKS.items() if head.startswith(mark)), None)


def declared_encoding(head: bytes) -> str | None:
    """The encoding that an HTML or XML file names, unless it is one that the bytes would show."""
    found = _DECLARATION.search(head[:4096])
    name = codec_name(found[1].decode()) if found else None
    return None if name is None or name.startswith("utf") else _SUPERSETS.get(name, name)


def known_binary(head: bytes) -> str | None:
    """What kind of file this is, if it has the signature of one that holds no plain text."""
    return next((kind for magic, kind in _SIGNATURES.items() if re.match(magic, head, re.S)), None)


def looks_binary(head: bytes) -> bool:
    content = head.rstrip(b"\0")  # Some programs pad text files with zeros.
    controls = len(content) - len(content.translate(None, _CONTROLS))
    return controls > _MOST_CONTROLS * len(content) or not content


def wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32 without a byte-order mark, which betray themselves by control bytes."""
    if not looks_binary(head) and head.rstrip(b"\0").count(0) <= len(head) // 500:
        return None
    fits = {}
    for name in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        text = _decoded(head[:8192], name)
        if len(text) < 2 or _IMPLAUSIBLE.search(text):
            continue
        # Any two ASCII letters make a Chinese character in UTF-16.
        if head.isascii() and sum(letter > "\u4e00" for letter in text) > len(text) / 2:
            continue
        if (everyday := len(_EVERYDAY.findall(text))) >= 0.9 * len(text):
            fits[name] = everyday + len(text.encode("ascii", "ignore"))
    return max(fits, key=fits.__getitem__, default=None)


def old_encoding(evidence: bytes, language: str | None) -> str:
    """The likeliest encoding of lines that are not UTF-8."""
    fitting = [name for name in old_encodings(language) if _decoded(evidence, name)]
    plausible = [name for name in fitting if not _mixes_scripts(_decoded(evidence, name))]
    candidates = plausible or fitting or old_encodings()
    # Statistics say little about a word or two, and most such files are Western European.
    western = _decoded(evidence, WESTERN) if WESTERN in fitting else ""
    is_slight = len(_unusual_words(western)) <= _FEW_WORDS
    if western and is_slight and not _UNWESTERN.search(western):
        return WESTERN

    import chardet

    # Repeated lines would pass for strong evidence.
    distinct = b"\n".join(dict.fromkeys(evidence.splitlines()))
    found = chardet.detect(distinct, include_encodings=candidates, no_match_encoding=candidates[0])
    name = codec_name(found["encoding"]) or candidates[0]
    name = _SUPERSETS.get(name, name)
    if WESTERN in fitting and _decoded(evidence, name) == _decoded(evidence, WESTERN):
        return WESTERN
    return name


def _unusual_words(text: str) -> set[str]:
    return {word for word in regex.findall(r"\p{L}+", text) if not word.isascii()}


def _mixes_scripts(text: str) -> bool:
    """Whether most such words have letters of two alphabets, as accents do when read as Greek."""
    words = _unusual_words(text)
    mixed = [word for word in words if re.search("[A-Za-z]", word) and _OTHER_ALPHABET.search(word)]
    return len(mixed) > len(words) / 2


def _decoded(data: bytes, encoding: str) -> str:
    """`data` as text, or nothing if it is not in `encoding`. It may stop within a character."""
    try:
        return codecs.getincrementaldecoder(encoding)().decode(data)
    except UnicodeError:
        return ""
