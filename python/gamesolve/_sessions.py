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


class Keeper:
    """Holds a solution's session. Nothing else does, since the rules may hold the solution."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.held: Session | None = None

    def session(self, new: Callable[[], Session]) -> Session:
        global _latest
        if (session := self.held) is None or session.is_spent:
            session = self.held = new()
        elif _latest == id(self):
            return session
        with _kept_lock:
            _kept.pop(self, None)
            _kept[self], _latest = None, id(self)
            if len(_kept) > MOST_KEPT:
                del _kept[oldest := next(iter(_kept))]
                oldest.held = None
        return session


_kept: weakref.WeakKeyDictionary[Keeper, None] = weakref.WeakKeyDictionary()
_kept_lock = threading.RLock()
_latest = 0
_orphans: list[Session | None] = []


def _forget_sessions() -> None:
    """A child has none of its parent's threads, so it must neither ask nor end them."""
    global _kept_lock
    _kept_lock = threading.RLock()
    for keeper in list(_kept):
        _orphans.append(keeper.held)
        keeper.held = None
        if keeper.limits.table:
            _let_go_of_lock(keeper.limits.table)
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
