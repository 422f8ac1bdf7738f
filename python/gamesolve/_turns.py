"""Finds a turn in a position. In a sum, such a part would keep a turn of its own."""

from __future__ import annotations

import collections
import copy
import dataclasses
import enum
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ._native import Move

MOST_POSITIONS = 40
MOST_MOVES = 30
DEEPEST = 3
# A start may be too small to show a turn, or too large to list. So one with numbers of about this
# size is played too.
ORDINARY = 12

Path = tuple[int | str, ...]
Listing = Callable[[Any], Iterable[Move]]


def require_no_turn(start: Any, listing: Listing) -> None:
    """Raises if a part of the position flips at every move, and the moves depend on it."""
    for path, side in _leaves(start):
        if not isinstance(side, str | enum.Enum) and side not in (0, 1, -1):
            continue
        ordinary = start
        for other, number in _leaves(start):
            if other != path and type(number) is int:
                ordinary = _with(ordinary, other, min(number + ORDINARY, 2 * ORDINARY))
        if _is_turn(path, [start, ordinary], listing):
            raise ValueError(
                f"the {side!r} in the position {start!r} looks like whose turn it is, but each "
                "game of a Sum must give both players the same moves. Put the games into one "
                "position with one turn, and solve that; or, if each game is meant to keep a turn "
                "of its own, write Sum(games, own_turns=True)"
            )


def _is_turn(path: Path, starts: list[Any], listing: Listing) -> bool:
    flips: set[tuple[Any, Any]] = set()
    waiting, seen, has_sides = collections.deque(starts), set[Any](), False
    while waiting and len(seen) < MOST_POSITIONS:
        if (position := waiting.popleft()) in seen:
            continue
        seen.add(position)
        side, targets = _at(position, path), _targets(listing, position) or []
        flips |= {(side, _at(to, path)) for to in targets}
        if not flips:
            continue
        if not _are_sides(sides := {each for flip in flips for each in flip}):
            return False
        if any(before == after for before, after in flips):
            return False
        other = _with(position, path, (sides - {side}).pop())
        if (others := _targets(listing, other)) is not None:
            own, theirs = ({_with(to, path, side) for to in each} for each in (targets, others))
            has_sides |= own != theirs
            waiting.append(other)
        waiting += targets
    # A heap of one counter flips too, but only one way.
    return has_sides and len(flips) == 2


def _are_sides(sides: set[Any]) -> bool:
    are_words = all(isinstance(side, str | enum.Enum) for side in sides)
    return len(sides) == 2 and (are_words or sides in ({0, 1}, {1, -1}))


def _targets(listing: Listing, position: Any) -> list[Any] | None:
    """None where the rules raise, as they may for a position that play does not reach."""
    try:
        return list({move.to: None for move in itertools.islice(listing(position), MOST_MOVES)})
    except Exception:
        return None


def _parts(held: Any) -> dict[int | str, Any]:
    if isinstance(held, tuple):
        return dict(enumerate(held))
    if dataclasses.is_dataclass(held):
        return {field.name: getattr(held, field.name) for field in dataclasses.fields(held)}
    return {} if isinstance(held, enum.Enum) else dict(getattr(held, "__dict__", {}))


def _leaves(held: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    if path and isinstance(held, int | str | enum.Enum):
        yield path, held
    elif len(path) < DEEPEST:
        for key, part in _parts(held).items():
            yield from _leaves(part, (*path, key))


def _at(held: Any, path: Path) -> Any:
    for key in path:
        held = _parts(held).get(key)
    return held if isinstance(held, int | str | enum.Enum) else None


def _with(held: Any, path: Path, value: Any) -> Any:
    if not path:
        return value
    parts, key = _parts(held), path[0]
    parts[key] = _with(parts.get(key), path[1:], value)
    if isinstance(held, tuple):
        return tuple.__new__(type(held), parts.values())
    held = copy.copy(held)
    object.__setattr__(held, str(key), parts[key])
    return held
