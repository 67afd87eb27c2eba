"""How kernels are compiled, and the random numbers that they draw."""

import inspect
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numpy as np

from engine.runtime.fingerprints import fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])

# Named flags rather than fastmath=True, which would also let the compiler assume away NaN.
_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    "fastmath": {"contract", "reassoc", "nsz", "arcp"},
}
_HELPER_OPTIONS: dict[str, Any] = {**_OPTIONS, "forceinline": True, "_nrt": False}


def kernel(function: Function) -> Function:
    """Compile on first call, and keep the machine code on disk if anywhere is writable.

    A helper that rounds must be `inlined`. A kernel that another calls is optimised once alone and
    once with its caller, and the process that compiles them would run one and later ones the other.
    """
    try:
        # numba files machine code under this name, and watches only the kernel's own source file.
        function.__qualname__ += f"_{_borrowed_by(function.__module__)[:8]}"
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except (OSError, RuntimeError):
        return cast(Function, numba.njit(**_OPTIONS)(function))


@cache
def _borrowed_by(module: str) -> str:
    """A hash of what a module's kernels may have built in: numbers, and other files' helpers."""
    values = vars(sys.modules[module]).values()
    homes = {value.__module__ for value in values if type(value).__module__.startswith("numba.")}
    return fingerprint(
        [value for value in values if isinstance(value, int | float)],
        [
            (inspect.getsource(sys.modules[home]), _borrowed_by(home))
            for home in sorted((homes | {__name__}) - {module})
            if not home.startswith("numba.")
        ],
    )


def inlined(function: Function) -> Function:
    """A helper that becomes part of each kernel that calls it.

    It may not allocate. In return, passing it an array costs no reference counting.
    """
    return cast(Function, numba.njit(**_HELPER_OPTIONS)(function))


def random_key(*parts: object) -> np.uint64:
    """The name of one stream of random numbers, such as `(seed, "negatives", epoch)`."""
    return np.uint64(int(fingerprint(*parts)[:16], 16))


@inlined
def random_bits(key: np.uint64, index: int) -> np.uint64:
    """Number `index` of a SplitMix64 stream. With no state, any thread can draw any part."""
    bits = key + np.uint64(index) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def random_fraction(key: np.uint64, index: int) -> float:
    """Uniform in [0, 1)."""
    return float(np.int64(random_bits(key, index) >> np.uint64(11))) * 2.0**-53
