"""Ctrl-C, wherever it lands."""

import _thread
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def stopping_quietly() -> Iterator[None]:
    """After Ctrl-C, nothing but `KeyboardInterrupt` comes out.

    Left alone, one that lands in a library's import can come out as an `ImportError`, and one in a
    finaliser or a callback of numba's compiler is printed with its traceback and then forgotten.
    """
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    was_pressed = is_over = False
    report = sys.unraisablehook

    def interrupt(*_: object) -> None:
        nonlocal was_pressed
        was_pressed = True
        raise KeyboardInterrupt

    def press_again() -> None:
        if not is_over:
            _thread.interrupt_main()

    def notice(lost: "sys.UnraisableHookArgs") -> None:
        if isinstance(lost.exc_value, KeyboardInterrupt):
            threading.Timer(0.05, press_again).start()
        elif not was_pressed:
            report(lost)

    sys.unraisablehook = notice
    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except Exception as error:
        if was_pressed:
            raise KeyboardInterrupt from error
        raise
    finally:
        is_over = True
        signal.signal(signal.SIGINT, signal.default_int_handler)
        if not was_pressed:  # Otherwise half-made objects are still to be finalised.
            sys.unraisablehook = report
