"""Lets a generator of moves finish before any move is used, if it may be in the middle of a change.

A search stops listing at the first move that wins. Rules that make a move in shared data, yield it
and take it back would then leave that data changed.
"""

from __future__ import annotations

import dis
import functools
import inspect
import itertools
import types
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any

from ._captured import cell_contents

# A position may have 10**18 moves, so any after these are left to come when they are asked for.
MOST_MOVES = 10_000
CHANGING_METHODS = {"add", "append", "appendleft", "clear", "discard", "extend", "insert", "pop"}
CHANGING_METHODS |= {"popitem", "popleft", "remove", "setdefault", "update", "difference_update"}
CHANGING_METHODS |= {"intersection_update", "symmetric_difference_update"}
STORES = ("STORE_SUBSCR", "STORE_SLICE", "STORE_ATTR", "STORE_GLOBAL", "STORE_DEREF")
CHANGING_OPERATIONS = {dis.opmap.get(name) for name in (*STORES, "DELETE_SUBSCR")}


def eager_if_changing(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function`, which lists its items at once if it or a helper may change anything."""
    if not _may_change(function, set()):
        return function

    def eager(*position: Any) -> Iterable[Any]:
        if not isinstance(items := function(*position), Generator):
            return items  # type: ignore[no-any-return]
        first = []
        try:
            for _ in range(MOST_MOVES):
                first.append(next(items))
        except StopIteration as stop:
            return first if stop.value is None else _then(first, stop)
        except Exception as error:
            return _then(first, error)
        return itertools.chain(first, items)

    return eager


def _then(first: list[Any], end: Exception) -> Generator[Any, None, Any]:
    """These items, and then what the generator raised or returned."""
    yield from first
    if isinstance(end, StopIteration):
        return end.value
    raise end


@functools.lru_cache(maxsize=256)
def _names_unless_changing(code: types.CodeType) -> frozenset[str] | None:
    names = set(code.co_names)
    if names & CHANGING_METHODS or CHANGING_OPERATIONS.intersection(code.co_code[::2]):
        return None
    for inner in filter(inspect.iscode, code.co_consts):
        if (of_inner := _names_unless_changing(inner)) is None:
            return None
        names |= of_inner
    return frozenset(names)


def _may_change(held: Any, seen: set[int]) -> bool:
    function = getattr(held, "__func__", held)
    if not isinstance(function, types.FunctionType):
        return not seen
    if id(function) in seen:
        return False
    seen.add(id(function))
    if (names := _names_unless_changing(function.__code__)) is None:
        return True

    def helpers() -> Iterator[Any]:
        yield from map(cell_contents, function.__closure__ or ())
        for name in names:
            yield function.__globals__.get(name)
            if isinstance(held, types.MethodType):
                yield inspect.getattr_static(held.__self__, name, None)

    return any(isinstance(own, types.FunctionType) and _may_change(own, seen) for own in helpers())
