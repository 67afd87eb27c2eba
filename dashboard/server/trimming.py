"""Returning freed memory to the system.

glibc keeps what a thread has freed for later use, in a pool for every few threads. A class's
models come and go in all of those pools, and the server would stay as large as each ever was.
"""

import ctypes
import platform
import threading
import time

_SECONDS_BETWEEN_TRIMS = 5


def keep_trimming() -> None:
    if platform.libc_ver()[0] == "glibc":
        threading.Thread(target=_trim, name="trimming", daemon=True).start()


def _trim() -> None:
    libc = ctypes.CDLL(None)
    while True:
        time.sleep(_SECONDS_BETWEEN_TRIMS)
        libc.malloc_trim(0)
