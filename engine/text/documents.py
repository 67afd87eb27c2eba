"""From running text to pieces of bounded size, in which a newline ends a document."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import regex

from engine.text import unspaced
from engine.text.options import ReadingOptions

PIECE_CHARACTERS = 1 << 20

HYPHENS = "-\u2010\xad¬"
_CUT_WITHIN = 1 << 16
# The best place to cut first. Each is searched for backwards, and the cut is at its end.
_CUTS = [
    regex.compile(f"(?r){place}")
    for place in (
        r"\S (?=\S)",
        rf"[^\s{regex.escape(HYPHENS)}]\s{{1,100}}(?=\S)",
        r"\s",
        r"[。！？，、；]",
        r"[^\w'’‘\p{Cf}]",
    )
]
_WORD_BEFORE = regex.compile(r"(?r)[\p{L}\p{M}]{1,50}")
_COMPOUND = regex.compile(r"-(?<=([\p{L}\p{M}]{1,50})-)(?=(\p{L}{1,50}))")
_BREAK_WITHOUT_SPACE = regex.compile(rf"\n(?<=[{unspaced.LETTERS}]\n)(?=[{unspaced.LETTERS}])")
_COLOUR_CODE = regex.compile(r"\x1b\[[0-9;]*m")
_BLANK_LINES = regex.compile(r"\n\s*\n")

_SAMPLE_LINES = 300
_WIDEST_WRAP = 130
_SENTENCE_END = regex.compile(r"[.!?。！？।][\p{Pe}\p{Pf}\"']*$")
_PUNCTUATION = regex.compile(r"[.,;!?。，、।]|\p{L}-\n")


def hyphen_before(line_end: str) -> regex.Pattern[str]:
    """Matches from a word's hyphen to the start of the next line, and captures the word's rest."""
    return regex.compile(
        rf"[{HYPHENS}](?<=[\p{{L}}\p{{M}}].)[^\S\n]*{line_end}[^\S\n]*(?=(\p{{L}}+))"
    )


_HYPHENATED = hyphen_before("\n")


def whole_words(texts: Iterable[str]) -> Iterator[str]:
    """The same text in pieces of about `PIECE_CHARACTERS`, none of which stops within a word."""
    held: list[str] = []
    size = 0
    for text in texts:
        for start in range(0, len(text), PIECE_CHARACTERS):
            held.append(text[start : start + PIECE_CHARACTERS])
            size += len(held[-1])
            if size >= PIECE_CHARACTERS:
                piece = "".join(held)
                cut = _last_cut(piece)
                held, size = [piece[cut:]], len(piece) - cut
                yield piece[:cut]
    if size:
        yield "".join(held)


def as_documents(piece: str, options: ReadingOptions) -> str:
    """`piece` with a newline at the end of each document and nowhere else."""
    piece = piece.replace("\u2029", "\n\n").replace("\u2028", "\n")
    if "\x1b" in piece:
        piece = _COLOUR_CODE.sub("", piece)
    if options.documents == "line":
        return piece
    if options.tokenizer != "spaces":
        piece = dehyphenated(piece)
        if not piece.isascii():
            piece = _BREAK_WITHOUT_SPACE.sub("", piece)
    if options.documents == "file":
        return piece.replace("\n", " ")
    return "\n".join(paragraph.replace("\n", " ") for paragraph in _BLANK_LINES.split(piece))


def looks_wrapped(sample: str) -> bool:
    """Whether lines end where the next word would not have fitted, not where sentences do."""
    lines = [line.strip() for line in sample.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES]]
    widths = sorted(len(line) for line in lines if line)
    if len(widths) < 3 or not _PUNCTUATION.search(sample):
        return False
    width = widths[len(widths) * 9 // 10]
    run_on = [
        line
        for line, following in pairwise(lines)
        if line
        and following
        and not _SENTENCE_END.search(line)
        and len(line) + len(following.split(None, 1)[0]) + 1 >= 0.85 * width
    ]
    return 20 <= width <= _WIDEST_WRAP and len(run_on) >= max(2, 0.4 * len(widths))


def lacks_paragraphs(sample: str) -> bool:
    return sample.count("\n") > _SAMPLE_LINES and not _BLANK_LINES.search(sample)


def _last_cut(piece: str) -> int:
    start = max(0, len(piece) - _CUT_WITHIN)
    found = next(filter(None, (place.search(piece, start) for place in _CUTS)), None)
    return found.end() if found else len(piece)


def dehyphenated(piece: str, hyphenated: regex.Pattern[str] = _HYPHENATED) -> str:
    """Join "win-" to "dow", but leave "well-" and "known" apart if the text has "well-known"."""
    if not hyphenated.search(piece):
        return piece
    compounds = {(first.lower(), second.lower()) for first, second in _COMPOUND.findall(piece)}

    def joint(hyphen: regex.Match[str]) -> str:
        before = _WORD_BEFORE.match(piece, 0, hyphen.start())
        first, second = before[0] if before else "", hyphen[1]
        is_name = second[0].isupper() and not first.isupper()  # As in Anglo-Saxon.
        is_compound = is_name or (first.lower(), second.lower()) in compounds
        return "-" if is_compound and hyphen[0][0] != "\xad" else ""

    return hyphenated.sub(joint, piece)
