"""Fetching the samples that are not installed. Each is fetched once, when it is asked for."""

from pathlib import Path, PurePosixPath
from typing import BinaryIO
from urllib.parse import urlsplit

from engine.errors import Error
from engine.runtime.folders import data_folder
from engine.runtime.progress import Progress, silent
from sample_corpora import Download

_TIMEOUT_SECONDS = 20
_CHUNK_BYTES = 1 << 16


def is_downloaded(download: Download) -> bool:
    """Whether the file is here. This is only a glance: `fetch` verifies the checksum."""
    path = _path(download)
    return path.is_file() and path.stat().st_size == download.size


def fetch(download: Download, progress: Progress = silent) -> Path:
    """The verified local copy of `download`, fetched now unless it is already here."""
    import pooch

    path, host = _path(download), urlsplit(download.url).hostname
    stage = f"Downloading {path.name}"
    wrong_content = Error(
        f"What {host} sent is not {path.name}: its checksum differs, so it was discarded. "
        "Try again, on another network if this one has a login page."
    )

    def transfer(url: str, partial: str, _: object) -> None:
        progress(stage, 0.0)
        downloader = pooch.HTTPDownloader(chunk_size=_CHUNK_BYTES, timeout=_TIMEOUT_SECONDS)
        with Path(partial).open("wb") as file:
            downloader(url, _Receiver(file, download.size, stage, progress, wrong_content), None)
        if pooch.file_hash(partial) != download.sha256:
            raise wrong_content

    pooch.get_logger().setLevel("WARNING")  # It would announce each download on standard error.
    try:
        pooch.retrieve(download.url, download.sha256, path.name, path.parent, downloader=transfer)
    except OSError as error:
        raise Error(_explain(error, download)) from error
    return path


def _path(download: Download) -> Path:
    return data_folder() / "downloads" / PurePosixPath(urlsplit(download.url).path).name


def _explain(error: OSError, download: Download) -> str:
    name, host = _path(download).name, urlsplit(download.url).hostname
    if not hasattr(error, "response"):  # The network's errors have one; the disk's do not.
        return (
            f"{name} could not be saved: {error.strerror or 'the folder is not writable'}. "
            "Free some space, or set EMBEDLAB_HOME to another folder."
        )
    if error.response is not None:
        return (
            f"{name} could not be downloaded: {host} answered with status "
            f"{error.response.status_code}. Try again later."
        )
    return (
        f"{name} could not be downloaded: no connection to {host}. If you are offline, connect "
        f"and try again, or get {download.url} elsewhere and use that file."
    )


class _Receiver:
    """A file that reports what is written to it, and takes no more than is expected."""

    def __init__(
        self, file: BinaryIO, size: int, stage: str, progress: Progress, too_long: Error
    ) -> None:
        self._file, self._size, self._too_long = file, size, too_long
        self._stage, self._progress = stage, progress

    def write(self, chunk: bytes) -> None:
        if self._file.tell() + len(chunk) > self._size:
            raise self._too_long
        self._file.write(chunk)
        self._progress(self._stage, self._file.tell() / self._size)

    def flush(self) -> None:
        self._file.flush()
