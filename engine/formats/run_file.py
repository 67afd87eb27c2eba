"""The run file, .embedlab: a ZIP of JSON and NumPy arrays. docs/formats.md gives its layout."""

import dataclasses
import hashlib
import json
import platform
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np

from engine.errors import Error
from engine.formats.arrays import (
    arrays_of,
    check_unpacked_size,
    new_member,
    read_array,
    read_sparse,
)
from engine.formats.imported import check_consistent
from engine.formats.sources import Source, opened, shown
from engine.model import Model, Origin
from engine.settings import Settings, resolved
from engine.text.options import ReadingOptions

VERSION = 2
"""Version 2 added phrases and slices. A run that has neither is still written as version 1."""
MANIFEST = "manifest.json"
CHECKSUMS = "checksums.json"

_FORMAT = "embedlab"
_LIBRARIES = ("embedding-lab", "numpy", "scipy", "numba")
_MAX_MANIFEST_BYTES = 1 << 24

_Record = TypeVar("_Record", Settings, ReadingOptions, Origin)


@dataclass(frozen=True, kw_only=True)
class Manifest:
    """What a run file says about itself."""

    word_count: int
    dimensions: int
    is_sparse: bool
    settings: Settings | None
    reading: ReadingOptions | None
    origin: Origin | None
    notes: tuple[str, ...]
    versions: dict[str, str]
    method_version: int | None


class _Hashing:
    """Passes bytes on to a file, and hashes them on the way."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.digest = hashlib.sha256()

    def write(self, data: bytes) -> int:
        self.digest.update(data)
        return self._file.write(data)


def write(model: Model, file: IO[bytes]) -> None:
    documents: dict[str, Any] = {MANIFEST: _describe(model), "words.json": model.words}
    arrays = arrays_of(model.vectors)
    if model.contexts is not None:
        documents["contexts.json"] = model.contexts
    if model.frequencies is not None:
        arrays["frequencies"] = model.frequencies.astype("<i8")

    checksums = {}
    with zipfile.ZipFile(file, "w") as archive:
        for name, document in documents.items():
            checksums[name] = _write_json(archive, name, document)
        for name, array in arrays.items():
            with new_member(archive, f"{name}.npy", compress=False) as member:
                hashing = _Hashing(member)
                np.lib.format.write_array(hashing, array, allow_pickle=False)
            checksums[f"{name}.npy"] = hashing.digest.hexdigest()
        _write_json(archive, CHECKSUMS, checksums)


def read_manifest(path: Path) -> Manifest:
    """Describe the run file at `path` without reading its words or vectors."""
    with opened(path.name, path) as source, _expecting_layout(source):
        if not source.stream.archive:
            raise source.damaged("it does not start as such a file does")
        return _read_manifest(source, source.stream.archive)


def recognises(source: Source) -> bool:
    return MANIFEST in source.stream.parts or CHECKSUMS in source.stream.parts


def read(source: Source) -> Model:
    archive = source.stream.archive
    assert archive
    with _expecting_layout(source):
        manifest = _read_manifest(source, archive)
        check_unpacked_size(source, archive)
        checksums = _read_json(archive, CHECKSUMS)
        names = {*archive.namelist(), *checksums} - {CHECKSUMS}
        for name in sorted(names):
            _verify(source, archive, name, checksums)
        words = _read_words(archive, "words.json")
        contexts = _read_words(archive, "contexts.json") if "contexts.json" in names else None

    if manifest.is_sparse:
        vectors = read_sparse(source, archive, [manifest.word_count, manifest.dimensions])
    else:
        vectors = read_array(source, archive, "vectors", "f", 2)
    vectors = vectors.astype(np.float32, copy=False)
    check_consistent(source, words, vectors, contexts)
    frequencies = None
    if "frequencies.npy" in names:
        frequencies = read_array(source, archive, "frequencies", "i", 1)
        if len(frequencies) != len(words):
            raise source.damaged("its frequencies do not match its words")
    return Model(
        words=words,
        vectors=vectors,
        contexts=contexts,
        frequencies=frequencies,
        settings=manifest.settings,
        reading=manifest.reading,
        origin=manifest.origin,
        notes=manifest.notes,
        method_version=manifest.method_version,
    )


def from_newer_release(name: str, sign: str) -> Error:
    return Error(
        f"{name} was saved by a newer Embedding Lab ({sign}). Upgrade Embedding Lab to open it."
    )


def record_from(kind: type[_Record], values: dict[str, Any] | None, name: str) -> _Record | None:
    """Rebuild a stored record. A field that did not exist when it was saved takes its default."""
    if values is None:
        return None
    if unknown := sorted(values.keys() - {field.name for field in dataclasses.fields(kind)}):
        raise from_newer_release(name, f"it sets {shown(unknown[0])}")
    try:
        return kind(**values)
    except Error as error:
        raise from_newer_release(name, f"here, {str(error).rstrip('.')}") from error


def installed_versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[library] = _version(library)
    return versions


_version = cache(metadata.version)


def _describe(model: Model) -> dict[str, Any]:
    return {
        "format": _FORMAT,
        "version": model.reading.version if model.reading else 1,
        "shape": [int(length) for length in model.vectors.shape],
        "sparse": model.is_sparse,
        "settings": model.settings and dataclasses.asdict(resolved(model.settings)),
        "reading": model.reading and model.reading.stored(),
        "origin": model.origin and dataclasses.asdict(model.origin),
        "notes": model.notes,
        "versions": installed_versions(),
        "method_version": model.method_version,
    }


def _read_manifest(source: Source, archive: zipfile.ZipFile) -> Manifest:
    if any(m.file_size > _MAX_MANIFEST_BYTES for m in archive.infolist() if m.filename == MANIFEST):
        raise source.damaged("its manifest is far too large")
    stored = _read_json(archive, MANIFEST)
    if stored.get("format") != _FORMAT:
        raise Error(f"{source.name} is not an Embedding Lab run file. Choose another file.")
    # The version comes first: a newer file may differ in anything else, checksums included.
    if stored["version"] > VERSION:
        sign = f"format version {stored['version']}; this one reads up to {VERSION}"
        raise from_newer_release(source.name, sign)
    _verify(source, archive, MANIFEST, _read_json(archive, CHECKSUMS))
    word_count, dimensions = map(int, stored["shape"])
    settings = record_from(Settings, stored["settings"], source.name)
    method_version = stored.get("method_version")
    return Manifest(
        word_count=word_count,
        dimensions=dimensions,
        is_sparse=bool(stored["sparse"]),
        settings=settings and resolved(settings),
        reading=record_from(ReadingOptions, stored["reading"], source.name),
        origin=record_from(Origin, stored["origin"], source.name),
        notes=tuple(map(str, stored["notes"])),
        versions=dict(stored["versions"]),
        method_version=None if method_version is None else int(method_version),
    )


@contextmanager
def _expecting_layout(source: Source) -> Iterator[None]:
    try:
        yield
    except (
        KeyError,
        TypeError,
        ValueError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        raise source.damaged("a part of it is missing or malformed") from error


def _verify(source: Source, archive: zipfile.ZipFile, name: str, checksums: dict[str, str]) -> None:
    digest = hashlib.sha256()
    with archive.open(name) as member:
        while chunk := member.read(1 << 20):
            digest.update(chunk)
    if digest.hexdigest() != checksums.get(name):
        raise source.damaged(f"{shown(name)} does not match its checksum")


def _write_json(archive: zipfile.ZipFile, name: str, document: object) -> str:
    content = json.dumps(document, indent=1 if isinstance(document, dict) else None).encode()
    with new_member(archive, name, compress=True) as member:
        member.write(content)
    return hashlib.sha256(content).hexdigest()


def _read_json(archive: zipfile.ZipFile, name: str) -> Any:
    return json.loads(archive.read(name))


def _read_words(archive: zipfile.ZipFile, name: str) -> list[str]:
    words = _read_json(archive, name)
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise TypeError(f"{name} is not a list of strings")
    return words
