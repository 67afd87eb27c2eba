"""word2vec text and GloVe text: a word and its numbers on each line. Only word2vec has a header."""

import re
from collections.abc import Sequence
from typing import IO

from engine.formats.imported import check_has_words, imported_model
from engine.formats.numerals import is_numeral, spelled_rows, trailing_numerals, usual_count
from engine.formats.rows import TextRows
from engine.formats.sources import BLANK, Source, not_vectors, shown
from engine.model import Model

# Other programs end a word at its first space, so a space inside one is written as a no-break
# space and a word joiner: it looks the same, and no real word holds that pair.
SPACE_IN_WORD = "\u00a0\u2060"

_HEADER = re.compile(r"[ \t]*(\d{1,30})[ \t]+(\d{1,30})\s*", re.ASCII)
_GAP = re.compile(r"[ \t]+")


def write_word2vec(model: Model, file: IO[bytes]) -> None:
    file.write(b"%d %d\n" % model.vectors.shape)
    write_glove(model, file)


def write_glove(model: Model, file: IO[bytes]) -> None:
    for word, numbers in spelled_rows(model, " "):
        # A whole number after a word like "7" would make a line that looks like a header.
        point = ".0" if numbers.isdecimal() else ""
        file.write(f"{word.replace(' ', SPACE_IN_WORD)} {numbers}{point}\n".encode())


def parse_header(line: str) -> tuple[int, int] | None:
    """The number of words and of dimensions, if `line` gives them."""
    match = _HEADER.fullmatch(line)
    return (int(match[1]), int(match[2])) if match else None


def check_header(source: Source, count: int, dim: int, least_bytes_a_number: int) -> None:
    if not count or not dim:
        raise source.damaged(f"its header promises {count:,} words of {dim:,} dimensions")
    if source.stream.size is not None and count * dim * least_bytes_a_number > source.stream.size:
        raise source.damaged(
            f"it is too short for the {count:,} words of {dim:,} dimensions in its header"
        )
    source.check_size(count * dim * 4)


def fields_of(line: str) -> list[str]:
    """Split at spaces and tabs only, as words may hold other white space."""
    return _GAP.split(line.strip(BLANK))


def is_all_numbers(sample: Sequence[str]) -> bool:
    return all(is_numeral(field) for line in sample for field in fields_of(line))


def usual_dim(sample: Sequence[str]) -> int:
    return usual_count(trailing_numerals(fields_of(line)) for line in sample)


def find_header(sample: Sequence[str]) -> tuple[int, int] | None:
    """The header, unless the first line is only a GloVe row that looks like one."""
    header = parse_header(sample[0])
    rest = sample[1:]
    is_row = rest and all(line.endswith("\n") and len(fields_of(line)) == 2 for line in rest)
    return None if header and header[1] != 1 and is_row else header


def recognises(source: Source) -> bool:
    """Any text that no other reader wants."""
    return True


def read(source: Source) -> Model:
    sample = source.sample
    if not parse_header(sample[0]) and is_all_numbers(sample):
        check_has_words(source, [fields_of(line)[0] for line in sample])
    count, dim = find_header(sample) or (None, usual_dim(sample))
    if count is not None:
        check_header(source, count, dim, 2)
    elif not dim:
        raise not_vectors(source.name)

    words, rows = [], TextRows(source, dim)
    lines = (item for item in enumerate(source.lines(), 1) if item[1].strip(BLANK))
    if count is not None:
        next(lines)
    line, phrases = "", []
    for line_number, line in lines:
        word, _, numbers = line.rstrip(BLANK).partition(" ")
        if numbers.count(" ") != dim - 1 or "\t" in line:
            word, numbers = _split_unusual(line, line_number, dim, rows)
            if " " in word.strip():
                phrases.append(word)
        words.append(word.replace(SPACE_IN_WORD, " "))
        rows.add(line_number, numbers)

    vectors = rows.finish(line)
    # Stanford's GloVe leaves its last row, for unknown words, out of the count.
    if count is not None and count != len(words) and words[count:] != ["<unk>"]:
        raise source.damaged(f"its header promises {count:,} words, but it has {len(words):,}")
    return imported_model(source, words, vectors, notes=phrase_notes(phrases))


def phrase_notes(phrases: Sequence[str]) -> list[str]:
    return [f"Words that hold a space: {len(phrases):,}, such as {shown(p)}." for p in phrases[:1]]


def _split_unusual(line: str, line_number: int, dim: int, rows: TextRows) -> tuple[str, str]:
    """The word and the numbers of a line with tabs, padding, or spaces in its word."""
    fields = [field for field in line.strip(BLANK).replace("\t", " ").split(" ") if field]
    parts, numbers = fields[:-dim], fields[-dim:]
    if len(fields) == dim and line[0] in " \t" and is_numeral(fields[0]):
        # The word is nothing at all, or is itself a space.
        return " " if line.startswith("  ") else "", " ".join(numbers)
    if not parts or (len(parts) > 1 and _is_one_number_too_many(parts[-1], numbers, line)):
        raise rows.wrong_count(line_number, trailing_numerals(fields))
    return " ".join(parts), " ".join(numbers)


def _is_one_number_too_many(ending: str, numbers: list[str], line: str) -> bool:
    """Whether the `ending` of a phrase could be a coordinate, unlike the 66 of "route 66"."""
    if not is_numeral(ending):
        return False
    if f" {ending}\t" in line and line.strip(BLANK).count("\t") in (1, len(numbers)):
        return False
    try:
        return not ending.isdecimal() or int(ending) <= max(1, *(abs(float(n)) for n in numbers))
    except ValueError:
        return True
