"""Slips in the rules that would give a wrong answer, and no exception."""

from __future__ import annotations

import functools
import itertools
import operator
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from ._captured import Captured
from ._compile import Program
from ._errors import CHANGED_POSITION, UNREPEATABLE
from ._native import Move, Watch, observe_moves

# Of each position that is looked at, so many moves are listed, and so many of those compared.
MOVES_LISTED = 10_000
MOVES_COMPARED = 16
DEEPEST = 6


def watch_of(
    roots: list[Any],
    program: Program | None,
    listing: Callable[[Any], Iterable[Any]],
    edge: Callable[[Any], Any],
    most_items: int | None = None,
) -> tuple[Watch, Callable[[Any], None]]:
    """With what raises if the rules give a position other moves from time to time."""
    captured = Captured(roots, program.copies if program else {}, most_items)
    most = MOVES_LISTED if captured.has_iterator else MOVES_COMPARED
    repeatable = functools.partial(require_repeatable, listing, edge, most)

    def require_sound(position: Any) -> None:
        require_repeatable(listing, edge, MOVES_LISTED, position)
        captured.settle()

    return Watch(captured, repeatable, captured.has_iterator), require_sound


def require_repeatable(
    listing: Callable[[Any], Iterable[Any]], edge: Callable[[Any], Any], most: int, position: object
) -> None:
    """Refuses rules whose first `most` moves of a position are others the second time."""

    def listed() -> tuple[int, list[Any]]:
        moves = listing(position)
        return operator.length_hint(moves), [*map(edge, itertools.islice(moves, most))]

    try:
        (count, first), (recount, second) = listed(), listed()
        is_alike = first == second or len(first) == len(second) == most
        if count == recount and (is_alike or Counter(first) == Counter(second)):
            return
    except Exception:  # The solver meets that too, and says where.
        return
    # Positions without `__eq__` are never equal.
    if count != recount or _differs(_state(first), _state(second)):
        raise TypeError(UNREPEATABLE)


def _state(held: Any, depth: int = DEEPEST) -> Any:
    """A copy of what `held` is now, in dicts and lists."""
    if depth == 0 or isinstance(held, str | bytes | int | float | type | None):
        return held if depth else None
    if isinstance(held, set | frozenset):
        return frozenset(held)
    if isinstance(held, list | tuple):
        return [_state(item, depth - 1) for item in held]
    if isinstance(held, dict):
        return [[key, _state(item, depth - 1)] for key, item in held.items()]
    if hasattr(held, "tobytes") or isinstance(held, bytearray):
        return bytes(held) if isinstance(held, bytearray) else held.tobytes()
    slots = (name for kind in type(held).__mro__ for name in vars(kind).get("__slots__", ()))
    fields = {name: getattr(held, name, None) for name in slots if not name.startswith("__")}
    fields |= getattr(held, "__dict__", {})
    return {name: _state(field, depth - 1) for name, field in fields.items()}


def _differs(old: Any, new: Any) -> bool:
    """A field that had no value may be filled in, as a cache is."""
    if isinstance(old, dict) and isinstance(new, dict):
        return any(old[name] is not None and _differs(old[name], new.get(name)) for name in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) != len(new) or any(map(_differs, old, new))
    return old is not new and old != new


def require_unchanged(listing: Callable[[Any], Iterable[Move]], position: object) -> None:
    """Refuses a `moves` that makes a move on its position, offers that, and takes the move back."""
    before = _state(position)
    offered: list[tuple[object, object]] = []

    def note(to: object) -> None:
        if len(offered) < MOVES_COMPARED:
            offered.append((to, _state(to)))

    observe_moves(note)
    try:
        for _ in itertools.islice(listing(position), MOVES_LISTED):
            pass
    except Exception:  # The solver meets that too, and says where.
        return
    finally:
        observe_moves(None)
    for to, state in offered:
        if _differs(state, _state(to)) or (to is position and _differs(before, state)):
            raise ValueError(CHANGED_POSITION)
