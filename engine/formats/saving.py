"""`save`: a model, or some of its words, into a file or a download."""

import dataclasses
import errno
import io
import os
import zipfile
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np

from engine.errors import Error
from engine.files.paths import Location, as_path
from engine.formats import arrays, matrix_market, projector
from engine.formats.catalogue import Format, format_for, format_named, refusal
from engine.formats.sources import shown
from engine.formats.tables import BYTE_ORDER_MARK
from engine.model import Model
from engine.runtime.atomic import InUseError, is_in_use, replacing
from engine.runtime.writing import check_name, explaining_write_failures, write_or_set_aside

Writer = Callable[[IO[bytes]], None]

# The formats of several files, and the main file's name in a folder or a ZIP.
_MAIN_FILES = {"projector": projector.VECTORS, "mtx": "vectors.mtx"}
# Other programs go by these suffixes, and would fail on what we write.
_NEVER_WRITTEN = (".gz", ".bz2", ".xz", ".xlsx", ".xls", ".json", ".parquet")


def save(
    model: Model, path: Location, *, format: str | None = None, words: Iterable[str] | None = None
) -> None:
    """Write the vectors to `path`, completely or not at all.

    The suffix gives the format unless `format` does. `words` keeps only those, in that order.
    """
    chosen = check_target(path, format)
    model = _prepared(model, chosen, words)
    write_or_set_aside(as_path(path), partial(_write, model, chosen))


def check_target(path: Location, format: str | None = None) -> Format:
    """The format that `save` would write, or the error that it would raise about `path`."""
    if not isinstance(path, str | os.PathLike) or not os.fspath(path) or "\0" in os.fspath(path):
        raise Error(f"The path to save to must be a file name, not {path!r}.")
    target = as_path(path)
    check_name(target.name)
    chosen = format_for(target) if format is None else format_named(format)
    if target.suffix.lower() in _NEVER_WRITTEN:
        raise Error(f"{target.name} would hold {chosen.title}, not {target.suffix}. Rename it.")
    with explaining_write_failures(target.name):
        wants_folder = _is_folder_target(target, chosen)
        if target.is_dir() and not wants_folder:
            raise Error(f"{target.absolute().name} is a folder. Give the name of a file.")
        if target.is_file() and wants_folder:
            raise Error(f"{target.name} is a file. Give a folder, or a name that ends in .zip.")
        if target.exists() and not (target.is_file() or target.is_dir()):
            raise Error(f"{target.name} is not an ordinary file. Give the name of one.")
        folder = target if target.is_dir() else target.parent
        if not folder.is_dir():
            raise Error(f"The folder “{folder.name}” does not exist. Create it, or save elsewhere.")
        if not os.access(folder, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    return chosen


def export_bytes(model: Model, format: str, words: Iterable[str] | None = None) -> bytes:
    """The content of a download; a format of several files comes as one ZIP."""
    chosen = format_named(format)
    model = _prepared(model, chosen, words)
    content = io.BytesIO()
    if chosen.name in _MAIN_FILES:
        _write_zip(model, chosen, content)
    else:
        chosen.write(model, content)
    return content.getvalue()


def _prepared(model: Model, format: Format, words: Iterable[str] | None) -> Model:
    """The part of `model` to write, once it is known to fit `format`."""
    if not isinstance(model, Model):
        raise Error(f"Only a model from train or load can be saved, not a {type(model).__name__}.")
    if words is not None:
        model = _subset(model, words)
    if reason := refusal(model, format.name):
        raise Error(reason)
    unwritable = list(filter(format.unwritable.search, model.words)) if format.unwritable else []
    if format.starts_with_word and model.words[0].startswith(BYTE_ORDER_MARK):
        unwritable.append(model.words[0])
    if unwritable:
        raise Error(
            f"{format.title} cannot hold the word {shown(unwritable[0])}. Leave that word out, or "
            "save as .embedlab."
        )
    return model


def _subset(model: Model, words: Iterable[str]) -> Model:
    if isinstance(words, str | bytes) or not isinstance(words, Iterable):
        raise Error(f'words must be a list of words, such as ["cat", "dog"], not {words!r}.')
    rows = list(dict.fromkeys(map(model.row, words)))
    if not rows:
        raise Error("There are no words to save. Choose at least one.")
    if isinstance(words, set | frozenset):
        rows.sort()
    note = f"Only {len(rows):,} of the model's {len(model.words):,} words were saved."
    return dataclasses.replace(
        model,
        words=[model.words[row] for row in rows],
        vectors=model.vectors[np.array(rows)],
        frequencies=None if model.frequencies is None else model.frequencies[rows],
        notes=(*model.notes, note) if len(rows) < len(model.words) else model.notes,
        fit=None,
        recipe=None,
    )


def _is_folder_target(target: Path, format: Format) -> bool:
    return format.name == "projector" and target.suffix.lower() not in (".zip", ".tsv")


def _parts(model: Model, format: Format, main_name: str) -> dict[str, Writer]:
    """Each file of the format, by name."""
    parts: dict[str, Writer] = {main_name: partial(format.write, model)}
    if format.name == "projector":
        parts[projector.metadata_name(main_name)] = partial(projector.write_metadata, model)
    elif format.name == "mtx":
        for kind, words in matrix_market.lists_of(model).items():
            name = matrix_market.list_name(main_name, kind)
            parts[name] = partial(matrix_market.write_list, words)
    return parts


def _write(model: Model, format: Format, target: Path) -> None:
    if format.name in _MAIN_FILES and target.suffix.lower() == ".zip":
        _write_files({target: partial(_write_zip, model, format)})
    elif _is_folder_target(target, format):
        _write_folder(target, _parts(model, format, _MAIN_FILES[format.name]))
    else:
        parts = _parts(model, format, target.name)
        _write_files({target.with_name(name): write for name, write in parts.items()})


def _write_files(writers: dict[Path, Writer]) -> None:
    """No file takes its place until all of them are on the disk."""
    if locked := next(filter(is_in_use, writers), None):
        raise InUseError(locked)
    with ExitStack() as stack:
        for path, write in writers.items():
            file = stack.enter_context(replacing(path))
            write(file)
            file.flush()
            os.fsync(file.fileno())


def _write_folder(folder: Path, parts: dict[str, Writer]) -> None:
    is_new = not folder.exists()
    folder.mkdir(exist_ok=True)
    try:
        _write_files({folder / name: write for name, write in parts.items()})
    except BaseException:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise


def _write_zip(model: Model, format: Format, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for name, write in _parts(model, format, _MAIN_FILES[format.name]).items():
            # Deflating digits takes several times as long as writing them.
            with arrays.new_member(archive, name, compress=False) as member:
                write(member)
