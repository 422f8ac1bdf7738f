"""The solutions that keep their tables, each in a session of the native part."""

from __future__ import annotations

import contextlib
import os
import threading
import weakref
from collections.abc import Callable
from typing import NamedTuple

from ._games import integer
from ._native import Session

# Each session has threads. Beyond this many, the solution that was asked longest ago gives its
# own up, and solves its game again if it is asked once more.
MOST_KEPT = 32


class Limits(NamedTuple):
    seconds: float | None = None
    memory: str | None = None
    threads: int | None = None
    table: str | None = None


def limits_of(
    time_limit: float | None,
    memory_limit: int | str | None,
    threads: int | None,
    table: str | os.PathLike[str] | None,
) -> Limits:
    if time_limit is not None and not time_limit >= 0:
        raise ValueError(f"time_limit is a number of seconds, such as 30, not {time_limit!r}")
    if threads is not None and not 1 <= threads <= 1024:
        raise ValueError(f"threads is a number from 1 to 1024, not {threads!r}")
    if memory_limit is not None and not isinstance(memory_limit, str):
        memory_limit = f"{integer(memory_limit, 'memory_limit')}B"
    folder = None if table is None else os.path.abspath(table)
    return Limits(time_limit, memory_limit, threads, folder)


_kept: weakref.WeakKeyDictionary[object, tuple[Session, Limits]] = weakref.WeakKeyDictionary()
_kept_lock = threading.RLock()
_orphans: list[Session] = []


def session_of(owner: object, limits: Limits, new: Callable[[], Session]) -> Session:
    with _kept_lock:
        kept = _kept.pop(owner, None)
    session = new() if kept is None or kept[0].is_spent else kept[0]
    with _kept_lock:
        _kept[owner] = session, limits
        if len(_kept) > MOST_KEPT:
            del _kept[next(iter(_kept))]
    return session


def _forget_sessions() -> None:
    """A child has none of its parent's threads, so it must neither ask nor end them."""
    global _kept_lock
    _kept_lock = threading.RLock()
    for session, limits in list(_kept.values()):
        _orphans.append(session)
        if limits.table:
            _let_go_of_lock(limits.table)
    _kept.clear()


def _let_go_of_lock(table: str) -> None:
    """A table's lock lasts while any process has its file open, even after its writer has died."""
    with contextlib.suppress(OSError), open(os.devnull) as nothing:
        lock = os.stat(os.path.join(table, "gamesolve.lock"))
        for descriptor in map(int, os.listdir("/dev/fd")):
            with contextlib.suppress(OSError):
                if os.path.samestat(os.fstat(descriptor), lock):
                    os.dup2(nothing.fileno(), descriptor, inheritable=False)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_sessions)
