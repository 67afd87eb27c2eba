"""Returning freed memory to the system.

glibc keeps what a thread has freed for later use, in a pool for every few threads. Large arrays
come and go in all of those pools, and the process would stay as large as each ever was.
"""

import ctypes
import platform
import threading
import time
from functools import cache

_SECONDS_BETWEEN_TRIMS = 5


def trim() -> None:
    if libc := _glibc():
        libc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_trimming() -> None:
    def work() -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_TRIMS)
            trim()

    threading.Thread(target=work, name="trimming", daemon=True).start()
