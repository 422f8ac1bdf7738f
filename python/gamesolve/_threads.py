"""What the native part's threads need done in Python."""

from __future__ import annotations

import atexit
import contextvars
import ctypes
import os
import sys
import threading
import time

from ._native import begin_exit, running_threads

# How long rules that are still running have to stop, when Python exits.
SECONDS_TO_STOP = 1.0

_parked: set[int] = set()
_first_process = os.getpid()


def adopt(context: contextvars.Context) -> None:
    """Gives this thread the variables of `context`."""
    for variable, value in context.items():
        variable.set(value)


def interrupt(thread: int, exception: type[BaseException] = KeyboardInterrupt) -> None:
    """Raises `exception` in a thread that is running Python code."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(exception))


def stack_size() -> int:
    """What `threading.stack_size` has been set to. Asking for it resets it."""
    threading.stack_size(size := threading.stack_size())
    return size


def is_alone_in_python(thread: int | None) -> bool:
    """Whether `thread` runs rules, in the only question, and the program has no thread beside."""
    others = (each for each in threading.enumerate() if not each.daemon)
    return (
        thread in sys._current_frames()
        and len(running_threads()) <= 1
        and sum(1 for _ in others) == 1
    )


def pause() -> None:
    """Lets an exception that another thread has raised in this one come."""


class _Park(BaseException):
    """No `except` can swallow this: making it never returns."""

    def __init__(self) -> None:
        _parked.add(threading.get_ident())
        threading.Event().wait()


@atexit.register
def _stop_the_rules() -> None:
    """Python ends a thread that runs during its exit by a jump that Rust cannot survive."""
    begin_exit()
    # A child of `fork` has none of the threads that its parent listed.
    alive = set(sys._current_frames()) if os.getpid() != _first_process else set(running_threads())
    for thread in alive.intersection(running_threads()):
        interrupt(thread, _Park)
    deadline = time.monotonic() + SECONDS_TO_STOP
    while alive.intersection(running_threads()) - _parked and time.monotonic() < deadline:
        time.sleep(0.001)
