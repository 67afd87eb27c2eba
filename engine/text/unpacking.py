"""Opening archives and compressed files in place, within limits.

A member's name is only ever a label. Nothing is written under it, so it cannot lead anywhere.
"""

import bz2
import gzip
import io
import lzma
import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import PurePosixPath
from typing import IO

import regex

from engine.runtime.limits import LimitError, Limits, show_size
from engine.text.streams import DAMAGE, DAMAGED, Stream, Unreadable

Member = tuple[str, Callable[[], Stream]]
"""A path within an archive, and what opens it."""

NOT_A_FILE = "is a link or a device, not an ordinary file."

_Decompressor = Callable[[IO[bytes]], io.BufferedIOBase]
_COMPRESSIONS: dict[bytes, _Decompressor] = {
    rb"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file, mode="rb"),
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": bz2.BZ2File,
    rb"\xfd7zXZ\0": lzma.LZMAFile,
}
_COMPRESSION_SUFFIXES = (".gz", ".gzip", ".bz2", ".xz")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def is_zip(stream: Stream) -> bool:
    return stream.head.startswith((b"PK\3\4", b"PK\5\6"))


def is_tar(stream: Stream) -> bool:
    return stream.head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in stream.head[:257]


def is_compressed(stream: Stream) -> bool:
    return any(regex.match(magic, stream.head) for magic in _COMPRESSIONS)


class Unpacker:
    """Keeps one account for a whole corpus, so that many small bombs count as a large one."""

    def __init__(self, limits: Limits, bytes_on_disk: int) -> None:
        self._limits = limits
        self._allowed = min(
            limits.unpacked_bytes,
            max(limits.expansion_free_bytes, limits.expansion * bytes_on_disk),
        )
        self._bytes = self._files = 0

    @contextmanager
    def decompressed(self, stream: Stream) -> Iterator[Stream]:
        decompress = next(
            d for magic, d in _COMPRESSIONS.items() if regex.match(magic, stream.head)
        )
        suffix = stream.suffix
        if suffix in _COMPRESSION_SUFFIXES:
            suffix = PurePosixPath(stream.name).with_suffix("").suffix.lower()
        with stream.random_access() as packed:
            # These formats do not declare their size. While one expands like a bomb, run ahead
            # without reading the text, which finds the limit a hundred times sooner.
            unpacked = 0
            with decompress(packed) as file:
                for block in Stream(stream.name, file).blocks():
                    unpacked += len(block)
                    self._check_size(stream.name, self._bytes + unpacked)
                    if unpacked < self._limits.expansion * packed.tell() / 10:
                        break
            packed.seek(0)
            with decompress(packed) as file:
                count = partial(self._add_bytes, stream.name)
                yield Stream(stream.name, file, suffix=suffix, count=count)

    @contextmanager
    def opened_zip(self, name: str, file: IO[bytes]) -> Iterator[zipfile.ZipFile]:
        try:
            archive = zipfile.ZipFile(file)
        except (*DAMAGE, ValueError, NotImplementedError) as error:
            raise Unreadable(name, DAMAGED) from error
        with archive:
            # Where the end is cut off, zipfile settles for the end of a ZIP or DOCX stored inside.
            if min((member.header_offset for member in archive.infolist()), default=0):
                raise Unreadable(name, DAMAGED)
            self._add_files(name, len(archive.infolist()))
            # Declared sizes can be trusted: zipfile never returns more than was declared.
            self._add_bytes(name, sum(member.file_size for member in archive.infolist()))
            yield archive

    def tar_members(self, stream: Stream) -> Iterator[Member]:
        """In the order stored, since a compressed tar can only be read from start to end."""

        def opened(path: str, member: tarfile.TarInfo) -> Stream:
            name = f"{stream.name}/{path}"
            if not member.isreg() or member.issparse() or not (file := archive.extractfile(member)):
                raise Unreadable(name, NOT_A_FILE)
            return Stream(name, file)

        try:
            with tarfile.open(fileobj=stream, mode="r|") as archive:  # type: ignore[call-overload]
                for member in archive:
                    self._add_files(stream.name, 1)
                    self._check_size(stream.name, member.size)
                    if not member.isdir():
                        path = printable(member.name.removeprefix("./"))
                        yield path, partial(opened, path, member)
        except (tarfile.TarError, ValueError) as error:
            raise Unreadable(stream.name, DAMAGED) from error
        # A compression's checksum comes last, after the end of the tar.
        for _ in stream.blocks():
            pass

    def check_nesting(self, name: str, layers: int) -> None:
        if layers > self._limits.nesting:
            raise LimitError(
                f"{name} lies in archives nested more than {self._limits.nesting} deep. "
                "Unpack them, and use the files inside."
            )

    def _add_files(self, name: str, count: int) -> None:
        self._files += count
        if self._files > self._limits.archive_files:
            raise LimitError(
                f"{name} takes the corpus past the limit of {self._limits.archive_files:,} files "
                "in archives. Unpack it into a folder, or join its files."
            )

    def _add_bytes(self, name: str, count: int) -> None:
        self._bytes += count
        self._check_size(name, self._bytes)

    def _check_size(self, name: str, size: int) -> None:
        if size <= self._allowed:
            return
        why = (
            "the limit on unpacked size"
            if self._allowed == self._limits.unpacked_bytes
            else f"over {self._limits.expansion:,} times the packed size"
        )
        raise LimitError(
            f"{name} unpacks to more than {show_size(self._allowed)}, {why}. "
            "If it really is text, unpack it yourself and use the files inside."
        )


def zip_members(name: str, archive: zipfile.ZipFile) -> list[Member]:
    """In the order in which the same files are read from a folder."""
    files = [(_zip_path(member), member) for member in archive.infolist() if member.filename]
    return [
        (path, partial(open_zip_member, f"{name}/{path}", archive, member))
        for path, member in sorted(files, key=lambda file: file[0].split("/"))
        if not path.endswith("/")
    ]


def open_zip_member(name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Stream:
    if member.flag_bits & _ENCRYPTED:
        raise Unreadable(name, "is protected by a password. Pack it again without one.")
    if stat.S_ISLNK(member.external_attr >> 16):
        raise Unreadable(name, NOT_A_FILE)
    try:
        return Stream(name, archive.open(member))
    except NotImplementedError as error:
        raise Unreadable(name, "is packed by an unusual method. Unpack it yourself.") from error
    except (*DAMAGE, ValueError) as error:
        raise Unreadable(name, DAMAGED) from error


def printable(name: str) -> str:
    """A file's name may hold control characters, or bytes that are no characters at all."""
    return regex.sub(r"[\p{Cc}\p{Cs}]", "\ufffd", name)


def _zip_path(member: zipfile.ZipInfo) -> str:
    path = member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 names without saying so.
            path = path.encode("cp437").decode("utf-8")
    return printable(path.replace("\\", "/").removeprefix("./"))
