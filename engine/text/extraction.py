"""From one file of any format to its running text. A blank line ends a paragraph."""

import re
from collections.abc import Generator, Iterator
from itertools import chain

from engine.text import markup
from engine.text.columns import column_text
from engine.text.decoding import Decoder
from engine.text.delimited import delimited_rows
from engine.text.detection import declared_encoding
from engine.text.documents import whole_words
from engine.text.findings import Findings
from engine.text.options import ReadingOptions
from engine.text.pdf import pdf_text
from engine.text.records import record_text
from engine.text.streams import Stream, Unreadable
from engine.text.unpacking import open_zip_member
from engine.text.walking import Package
from engine.text.workbooks import WORKBOOK_PART, workbook_text

_BY_SUFFIX = {
    ".csv": "CSV",
    **dict.fromkeys((".tsv", ".tab"), "TSV"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "JSON"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "HTML"),
    **dict.fromkeys((".xml", ".tei"), "XML"),
}
_BY_OPENING = {
    r"(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*<(!doctype html|html[\s>])": "HTML",
    r"<\?xml\s|<tei(corpus|\.2)?[\s>]": "XML",
    r'\{\s*"[^"\n]*"\s*:': "JSON",
}
_NEVER_TEXT = {".docx": "Word", ".xlsx": "Excel", ".pdf": "PDF", ".zip": "ZIP"}
_SAMPLE_CHARACTERS = 20_000


def extract(
    file: Stream | Package, options: ReadingOptions, findings: Findings
) -> Generator[str, None, None]:
    if isinstance(file, Package):
        yield from _from_package(file, options, findings)
    elif file.head.startswith(b"%PDF-") or (file.suffix == ".pdf" and b"%PDF-" in file.head):
        findings.format = "PDF"
        with file.random_access() as whole:
            yield from pdf_text(file.name, whole, findings)
    else:
        yield from _from_characters(file, options, findings)


def _from_characters(file: Stream, options: ReadingOptions, findings: Findings) -> Iterator[str]:
    findings.decoder = decoder = Decoder(file, options.encoding, options.language)
    if kind := _NEVER_TEXT.get(file.suffix):
        raise Unreadable(file.name, f"is not a real {kind} file. If it is text, rename it to .txt.")
    if file.suffix in (".html", ".htm", ".xhtml", ".xml", ".tei") or file.head.startswith(b"<"):
        decoder.declared = declared_encoding(file.head)
    texts = iter(decoder)
    first = next(texts)
    texts = chain([first], texts)
    sample = first[:_SAMPLE_CHARACTERS]
    findings.format = _BY_SUFFIX.get(file.suffix) or _by_opening(sample)
    if findings.format == "text" and _looks_tabular(sample):
        if options.column:
            findings.format = "TSV"
        else:
            findings.notes.append("looks like a table, but was read whole. Choose a column.")

    if findings.format in ("CSV", "TSV"):
        usual = "," if findings.format == "CSV" else "\t"
        rows = delimited_rows(file.name, texts, usual, options.column)
        yield from column_text(file.name, rows, options.column, findings)
    elif findings.format == "JSON":
        yield from record_text(file.name, texts, options.column, findings)
    elif findings.format == "HTML":
        yield from markup.html_text(file.name, texts)
    elif findings.format == "XML":
        # Whole words, so that no entity's name is cut in two.
        yield from markup.xml_text(file.name, whole_words(texts))
    else:
        yield from texts


def _from_package(package: Package, options: ReadingOptions, findings: Findings) -> Iterator[str]:
    name, archive = package.name, package.archive
    parts = archive.namelist()
    if WORKBOOK_PART in parts:
        findings.format = "XLSX"
        yield from workbook_text(name, package.file, options.column, findings)
        return

    def part(path: str) -> Stream:
        return open_zip_member(name, archive, archive.getinfo(path))

    if bodies := [path for path in parts if re.fullmatch(r"word/document\d*\.xml", path)]:
        findings.format, dialect = "DOCX", markup.WORD
    elif {"mimetype", "content.xml"} <= set(parts) and part("mimetype").head.endswith(b".text"):
        findings.format, dialect, bodies = "ODT", markup.OPEN_DOCUMENT, ["content.xml"]
    else:
        raise Unreadable(
            name, "is a kind of office file that is not read. Save it as .docx, .xlsx or PDF."
        )
    yield from markup.xml_text(name, iter(Decoder(part(bodies[0]))), dialect)


def _by_opening(sample: str) -> str:
    opening = sample.lstrip()[:1000]
    return next(
        (kind for sign, kind in _BY_OPENING.items() if re.match(sign, opening, re.I)), "text"
    )


def _looks_tabular(sample: str) -> bool:
    """Spreadsheets save tab-separated text as .txt."""
    lines = [line for line in sample.split("\n")[:-1] if line.strip()]
    if len(lines) < 2 or all(line.startswith("\t") for line in lines):
        return False
    tabs = {line.count("\t") for line in lines}
    return len(tabs) == 1 and tabs != {0}
