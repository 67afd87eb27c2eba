"""Web addresses in running text, which would fall apart into words such as "https" and "com"."""

import re

import regex

from engine.text import unspaced

_DOMAINS = "com|org|net|edu|gov|io|co|ly|be|gl|me|uk|de|fr|it|ru"
# Each starts with a plain character, so that text without links is passed over quickly.
_SLASH = re.compile(r"/(?:(?<=:/)/|(?<=\.[a-z]{2}/)|(?<=\.[a-z]{3}/))")
_SLASH_OR_WWW = re.compile(rf"{_SLASH.pattern}|www\.")
_HEAD = regex.compile(
    rf"(?i:https?|ftps?)://|(?<![A-Za-z0-9.-])(?:(?i:www)\.\w|(?:[a-z0-9-]++\.)+(?:{_DOMAINS})/\w)"
)
_LETTER = rf"[^\s<>\"“”«»‘()\[\]\u3000-\u303f\uff00-\uffef—…{unspaced.LETTERS}]"
_TAIL = regex.compile(rf"(?:{_LETTER}++|\({_LETTER}*+\))*+")
_LONGEST_HEAD = 80


def without_links(text: str) -> tuple[str, int]:
    """`text` with a space for each link, and how many there were."""
    kept, done = [], 0
    for sign in (_SLASH_OR_WWW if "www." in text else _SLASH).finditer(text):
        if sign.start() < done:
            continue
        if head := _HEAD.search(text, max(done, sign.start() - _LONGEST_HEAD), sign.end() + 1):
            kept.append(text[done : head.start()])
            done = _TAIL.match(text, head.end()).end()
    return " ".join([*kept, text[done:]]), len(kept)
