"""Returning freed memory to the system.

glibc keeps what a thread has freed for later use, in a pool for every few threads. Large arrays
come and go in all of those pools, and the process would stay as large as each ever was.
"""

import ctypes
import platform
import threading
import time

_SECONDS_BETWEEN_TRIMS = 5


def trim() -> None:
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def keep_trimming() -> None:
    def work() -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_TRIMS)
            trim()

    threading.Thread(target=work, name="trimming", daemon=True).start()
