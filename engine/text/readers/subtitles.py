"""Subtitles in SubRip and WebVTT: what is said, without numbers, times and styles."""

import html
import io
import re
from collections.abc import Iterator
from functools import partial

from engine.files.streams import Unreadable
from engine.files.tables import check_record
from engine.text.readers.reading import Reading

SRT_OPENING = r"\d+ *\n\d+:\d+:\d+[,.]\d+ *-->"

_OVERRIDE = re.compile(r"\{\\[^{}]*\}")  # As in {\an8}, which moves a line to the top.
_SOUND = re.compile(r"\[[^\[\]]*\]")
_WORD_TIME = re.compile(r"<[\d:]+\.\d+>")
_SENTENCE_END = re.compile(r"[.!?。！？♪]\W{0,3}$")


def read(file: Reading) -> Iterator[str]:
    """Each cue is a line, and a paragraph runs on to a cue that ends a sentence."""
    import webvtt

    whole = io.StringIO()
    for piece in file.texts():
        check_record(file.name, whole.tell() + whole.write(piece))
    text = re.sub(r"\A(\d+) +", r"\1", whole.getvalue().lstrip())
    parse = partial(webvtt.from_buffer, format="vtt" if text.startswith("WEBVTT") else "srt")
    try:
        cues = parse(io.StringIO(text)).captions
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError, ValueError):
        reason = "is not valid SubRip or WebVTT. Mend it, or rename it to .txt to read it whole."
        raise Unreadable(file.name, reason) from None
    if (lost := text.count("-->") - len(cues)) > 0:
        file.notes.append(f"cues that are empty or have a faulty time ({lost:,}) were left out.")
    drops_sounds = _SOUND.search(text) and file.choose("speech", "speech and sounds") == "speech"
    # Automatic captions, which time each word, show every line again as it scrolls up.
    scrolls, last = _WORD_TIME.search(text), ""
    for cue in cues:
        lines = []
        for line in filter(None, map(str.strip, cue.text.split("\n"))):
            if not (scrolls and line == last):
                lines.append(last := line)
        said = html.unescape(_OVERRIDE.sub("", " ".join(lines))).replace("\\N", " ")
        if said := (_SOUND.sub(" ", said) if drops_sounds else said).strip():
            yield said + ("\n\n" if _SENTENCE_END.search(said[-5:]) else "\n")
