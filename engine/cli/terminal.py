"""The one place that prints: any text, in any script, arrives whole and stays text."""

import errno
import io
import os
import re
import sys

import click

_CONTROL = re.compile("[\0-\x1f\x7f-\x9f]")


def say(text: str = "", *, err: bool = False) -> None:
    """Print `text` to standard output, or with `err` to standard error."""
    try:
        click.echo("\n".join(map(harmless, text.split("\n"))), err=err)
    except OSError as error:
        if error.errno == errno.EINVAL:  # As Windows reports a closed pipe, after `| more`.
            raise BrokenPipeError(errno.EPIPE, "Broken pipe") from error
        raise


def harmless(line: str) -> str:
    """`line` with its control characters, which a terminal would obey, spelled out or as spaces."""
    return _CONTROL.sub(lambda one: " " if one[0] in "\t\n\r" else f"\\x{ord(one[0]):02x}", line)


def prepare() -> None:
    """Make the standard streams take every character, and fail aloud if they cannot be written."""
    if isinstance(getattr(sys.stdout, "buffer", None), io.FileIO):
        # Unbuffered, Python takes a write of which only a part was accepted for a success.
        raw = io.FileIO(sys.stdout.fileno(), "w", closefd=False)
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(raw), sys.stdout.encoding)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a file or a pipe the local code page, which lacks most scripts.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def drop_unwritten() -> None:
    """Give up on output that cannot be written, or Python would try again at exit, and complain."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
