"""`load_corpus`: from samples and files to a corpus."""

import dataclasses
import os
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sample_corpora
from engine.errors import Error
from engine.files.archives import Unpacker
from engine.files.paths import Location, as_path, printable
from engine.files.streams import Stream, Unreadable, inaccessible
from engine.files.walking import HIDDEN, DiskFile, Walker, files_in
from engine.runtime.downloads import fetch
from engine.runtime.limits import LIMITS, Limits
from engine.runtime.progress import Progress, silent
from engine.text.assembly import Assembly, Builder, NoWords
from engine.text.building import CorpusBuilder
from engine.text.corpus import Corpus
from engine.text.options import ReadingOptions, lowercase_by_default, phrase_list, word_list
from engine.text.phrases import with_phrases
from engine.text.readers import frames
from engine.text.readers.catalogue import extract
from engine.text.readers.reading import Findings, Reading

if TYPE_CHECKING:
    from pandas import DataFrame

STAGE = "Reading"


def load_corpus(
    source: "Location | Iterable[Location] | DataFrame",
    *,
    encoding: str | None = None,
    language: str | None = None,
    lowercase: bool | None = None,
    documents: str = "line",
    column: str | None = None,
    tokenizer: str = "words",
    stop_words: Iterable[str] = (),
    phrases: Iterable[str] | None = None,
) -> Corpus:
    """Read a sample by name, a file, a folder or an archive, or a list of them, as one corpus.

    A string that is a sample's name means the sample; a `Path` or "./name" means a file. The source
    may also be a pandas DataFrame. A table's other columns become the corpus's fields.

    - `encoding`: such as "cp1251"; detected for each file if not given.
    - `language`: a code such as "tr", for Turkish casing, French and Italian elision, and a
      better guess of the encoding.
    - `lowercase`: on if not given, except with the "spaces" tokenizer.
    - `documents`: "line", "paragraph" or "file". No window reaches across documents.
    - `column`: the name of a table's text column, or its number as in "2"; guessed if not given.
      Of a treebank or an edition, another reading, such as "lemma".
    - `tokenizer`: "words", "spaces" for text that is already tokenised, or "characters".
    - `stop_words`: a list of words to drop from the text.
    - `phrases`: a list of phrases that each become one token, or "auto" to have them found.
    """
    if frames.is_frame(source) and column is not None:
        column = frames.column_name(column)
    options = ReadingOptions(
        encoding=encoding,
        language=language,
        lowercase=lowercase_by_default(tokenizer) if lowercase is None else lowercase,
        documents=documents,
        column=column,
        tokenizer=tokenizer,
        stop_words=word_list(stop_words),
        phrases=phrase_list(phrases),
    )
    if frames.is_frame(source):
        return _read_frame(source, options)
    return read_corpus(source, options)


def read_corpus(
    locations: Location | Iterable[Location],
    options: ReadingOptions,
    *,
    name: str | None = None,
    progress: Progress = silent,
    limits: Limits = LIMITS,
    builder: Builder = CorpusBuilder,
) -> Corpus:
    """The corpus in `locations`. Messages name the files in a folder relative to that folder."""
    listed = _listed(locations)
    asked, options = options, dataclasses.replace(options, phrases=(), where=())
    name = name or ", ".join(map(_label, listed[:3])) + (", …" if listed[3:] else "")
    # Everything is looked for first, so that a mistyped name is not found out after an hour.
    inputs = [item for location in listed for item in _inputs(location, len(listed) > 1)]
    inputs = [_downloaded(item, progress) if isinstance(item, str) else item for item in inputs]
    assembly = Assembly(options, limits, builder)
    _read_all(inputs, assembly, options, progress, limits)
    if assembly.is_empty:
        raise _nothing_read(name, assembly)
    is_one_sample = len(listed) == 1 and _is_sample(listed[0])
    corpus = assembly.finish(name, str(listed[0]) if is_one_sample else None)
    # Phrases come first, so that all slices of a corpus have the same ones.
    corpus = with_phrases(corpus, asked.phrases).sliced(asked.where)
    progress(STAGE, 1.0)
    return corpus


def corpus_from_text(text: str, options: ReadingOptions, name: str = "text") -> Corpus:
    """A corpus from text that is already in memory, such as what a user typed. It may be empty."""
    assembly = Assembly(options, LIMITS)
    with suppress(NoWords):
        assembly.add(name, [text.replace("\r\n", "\n").replace("\r", "\n")], Findings(), lambda: 0)
    return assembly.finish(name)


def _read_frame(frame: object, options: ReadingOptions) -> Corpus:
    assembly = Assembly(dataclasses.replace(options, phrases=()), LIMITS)
    findings = Findings(format=frames.NAME)
    assembly.add(frames.NAME, frames.read(frame, options.column, findings), findings, lambda: 0)
    return with_phrases(assembly.finish(frames.NAME), options.phrases)


def _read_all(
    inputs: list[str | DiskFile | Unreadable],
    assembly: Assembly,
    options: ReadingOptions,
    progress: Progress,
    limits: Limits,
) -> None:
    total = sum(item.size for item in inputs if isinstance(item, DiskFile))

    def tick() -> None:
        progress(STAGE, walker.bytes_done / max(total, 1))

    def read(stream: Stream) -> None:
        # A sample's encoding and layout are known, whatever was chosen for the user's own files.
        assert isinstance(item, DiskFile)
        file = Reading(stream, ReadingOptions() if item.is_sample else options)
        with closing(extract(file)) as texts:
            assembly.add(file.name, texts, file, tick, folder=_start_of(item))

    walker = Walker(Unpacker(limits, total), read, assembly.skip)
    for item in inputs:
        tick()
        try:
            if isinstance(item, Unreadable):
                raise item
            if isinstance(item, DiskFile):
                walker.walk(item)
                continue
            sample = sample_corpora.CORPORA[item]
            for part, text in sample.parts():  # type: ignore[operator]
                # A sample's lines are whole paragraphs.
                paragraphs = text if options.documents == "line" else text.replace("\n", "\n\n")
                findings = Findings(format="sample")
                fields = sample.fields(part) if sample.fields else None
                assembly.add(part, [paragraphs], findings, tick, fields=fields)
        except Unreadable as problem:
            if len(inputs) == 1:
                raise
            assembly.skip(problem)


def _start_of(file: DiskFile) -> str | None:
    """The folder in which the file's name starts."""
    if file.is_sample:
        return None
    folders = Path(os.path.abspath(file.path)).parents  # noqa: PTH100
    return printable(folders[min(file.name.count("/"), len(folders) - 1)].as_posix())


def _listed(locations: Any) -> list[Location]:
    is_many = isinstance(locations, Iterable) and not isinstance(locations, str | bytes)
    listed = list(locations) if is_many else [locations]
    # Texts in place of paths would each be reported as a missing file.
    if hasattr(locations, "to_frame") and not any(map(_exists, listed[:1])):
        raise Error("This Series holds no paths. If it holds texts, pass series.to_frame().")
    if not listed or not all(isinstance(one, str | os.PathLike) and one != "" for one in listed):
        raise Error(
            "A corpus is a sample's name, a path or a list of them, or else a DataFrame, "
            f"not {locations!r:.60}."
        )
    return listed


def _exists(location: object) -> bool:
    if not isinstance(location, str | os.PathLike):
        return False
    return _is_sample(location) or os.path.exists(as_path(location))  # noqa: PTH110 (Path's can raise.)


def _is_sample(location: Location) -> bool:
    return isinstance(location, str) and location in sample_corpora.CORPORA


def _label(location: Location) -> str:
    return printable(Path(os.path.abspath(location)).name)  # noqa: PTH100


def _inputs(location: Location, among_others: bool) -> Iterator[str | DiskFile | Unreadable]:
    """A sample's name, or the files at `location`."""
    if _is_sample(location):
        yield str(location)
        return
    path, label = as_path(location), _label(location)
    try:
        if not path.is_dir():
            yield DiskFile(label, path, path.stat().st_size)
        else:
            yield from files_in(path, f"{label}/" if among_others else "")
    except (FileNotFoundError, NotADirectoryError, ValueError):
        if not isinstance(location, str):
            raise Error(f"There is no file or folder named “{label}”. Check the path.") from None
        raise Error(
            f"There is no file, folder or sample named “{location[:200]}”. "
            f"The samples are {', '.join(sample_corpora.CORPORA)}."
        ) from None
    except OSError as error:
        raise inaccessible(label[:200], error) from None


def _downloaded(sample: str, progress: Progress) -> str | DiskFile:
    parts = sample_corpora.CORPORA[sample].parts
    if isinstance(parts, sample_corpora.Download):
        path = fetch(parts, progress)
        return DiskFile(path.name, path, parts.size, is_sample=True)
    return sample


def _nothing_read(name: str, assembly: Assembly) -> Error:
    if not assembly.skipped:
        return Error(f"There are no files in {name}. Choose a folder with text in it.")
    # Hidden files are beside the point when there is another reason to give.
    first = min(assembly.skipped, key=lambda file: file.reason == HIDDEN)
    others = f"\nNo other file in {name} could be read either." if assembly.skipped[1:] else ""
    return Error(f"{first.name} {first.reason}{others}")
