"""Finds a turn in a position. In a sum, such a part would keep a turn of its own."""

from __future__ import annotations

import copy
import dataclasses
import enum
import itertools
from collections.abc import Callable, Iterable, Iterator
from numbers import Integral
from typing import Any

from ._native import Move

MOST_POSITIONS = 40
MOST_STARTS = 8
MOST_MOVES = 30
DEEPEST = 3
# A start may be too small to show a turn, or too large to list. So one with numbers of about this
# size is played too.
ORDINARY = 12

Path = tuple[int | str, ...]
Listing = Callable[[Any], Iterable[Move]]


def require_no_turn(starts: list[Any], listing: Listing) -> None:
    """Raises if a part of the position flips at every move, and the moves depend on it."""
    for path in dict.fromkeys(path for start in starts for path in _paths(start)):
        own = [start for start in starts if _at(start, path) is not None]
        if own and _is_turn(path, own[:MOST_STARTS], listing):
            raise ValueError(
                f"the {_at(own[0], path)!r} in the position {own[0]!r} looks like whose turn it "
                "is, but each Game of a Sum must give both players the same moves. Leave the turn "
                "out, and write Partizan(start, left, right); or, if each game is meant to "
                "keep a turn of its own, write Sum(games, own_turns=True)"
            )


def _ordinary(start: Any, path: Path) -> Any:
    for other, number in _numbers(start, path).items():
        start = _with(start, other, min(number + ORDINARY, 2 * ORDINARY))
    return start


def _is_turn(path: Path, starts: list[Any], listing: Listing) -> bool:
    moves: list[tuple[Any, Any]] = []
    flips: set[tuple[Any, Any]] = set()
    waiting, seen = list[Any](), list[Any]()
    # It is slow to make, and the first start rules out most parts.
    ordinary = (_ordinary(start, path) for start in starts[:1])
    for position in itertools.chain(starts, ordinary, waiting):  # `waiting` grows meanwhile.
        if len(seen) == MOST_POSITIONS:
            break
        if position not in seen:
            seen.append(position)
            targets = _targets(listing, position) or []
            moves += [(position, to) for to in targets]
            flips |= {(_at(position, path), _at(to, path)) for to in targets}
            if flips and not _are_two_sides(flips) and not _counts_plies(flips):
                return False
            waiting += targets
    sides = _sides_in(flips) or _sides_like(_at(starts[0], path))
    if len(sides) > 2:
        return _has_sides_by_parity(path, seen, listing)
    if len(sides) < 2:
        return False
    # Play may stop before a side has had its move.
    others = [_with(own, path, (sides - {_at(own, path)}).pop()) for own in seen]
    moves += [(other, to) for other in others for to in _targets(listing, other) or []]
    flips = {(_at(position, path), _at(to, path)) for position, to in moves}
    if not _are_two_sides(flips) or _recalls_the_take(path, moves, sides):
        return False
    # A heap of one counter, or a cell of a board, flips too, but only one way.
    is_named = all(isinstance(side, bool | enum.Enum) for side in sides)
    return (len(flips) == 2 or (is_named and len(dict(moves)) > 1)) and any(
        _have_other_moves(path, *pair, listing) for pair in zip(seen, others, strict=True)
    )


def _sides_in(flips: set[tuple[Any, Any]]) -> set[Any]:
    return {side for flip in flips for side in flip}


def _are_two_sides(flips: set[tuple[Any, Any]]) -> bool:
    sides = _sides_in(flips)
    return len(sides) == 2 and None not in sides and all(old != new for old, new in flips)


def _counts_plies(flips: set[tuple[Any, Any]]) -> bool:
    return all(isinstance(old, Integral) and new == old + 1 for old, new in flips)


def _sides_like(side: Any) -> set[Any]:
    """The values of its type, if those are few."""
    if isinstance(side, enum.Enum):
        return set(type(side))
    return {False, True} if isinstance(side, bool) else set()


def _has_sides_by_parity(path: Path, positions: list[Any], listing: Listing) -> bool:
    def differs(position: Any, plies: int) -> bool:
        later = _with(position, path, _at(position, path) + plies)
        return _have_other_moves(path, position, later, listing)

    positions = [own for own in positions if isinstance(_at(own, path), Integral)]
    return any(differs(own, 1) for own in positions) and not any(
        differs(own, plies) for own in positions for plies in (2, 2 * ORDINARY)
    )


def _have_other_moves(path: Path, first: Any, second: Any, listing: Listing) -> bool:
    own, theirs = _targets(listing, first), _targets(listing, second)
    if own is None or theirs is None:
        return False
    side = _at(first, path)
    return {_with(to, path, side) for to in own} != {_with(to, path, side) for to in theirs}


def _recalls_the_take(path: Path, moves: list[tuple[Any, Any]], sides: set[Any]) -> bool:
    """As in "take 1 or 2, but not as many as last", where 1 and 2 are no players."""
    if not all(type(side) is int and side > 0 for side in sides):
        return False

    def size(position: Any) -> int:
        texts = (_at(position, own) for own in _paths(position))
        return sum(_numbers(position, path).values()) + sum(
            len(text) for text in texts if isinstance(text, str)
        )

    takes = [(abs(size(old) - size(new)), _at(old, path), _at(new, path)) for old, new in moves]
    return any(all(take[0] == take[which] for take in takes) for which in (1, 2))


def _targets(listing: Listing, position: Any) -> list[Any] | None:
    """None where the rules raise, as they may for a position that play does not reach."""
    try:
        return list({move.to: None for move in itertools.islice(listing(position), MOST_MOVES)})
    except Exception:
        return None


def _parts(held: Any) -> dict[int | str, Any]:
    if isinstance(held, tuple):
        return dict(enumerate(held))
    if isinstance(held, str):
        # A board that is one text has its turn at an end.
        return {0: held[0], -1: held[-1]} if len(held) > 1 else {}
    if dataclasses.is_dataclass(held):
        return {field.name: getattr(held, field.name) for field in dataclasses.fields(held)}
    return {} if isinstance(held, enum.Enum) else dict(getattr(held, "__dict__", {}))


def _paths(held: Any, path: Path = ()) -> Iterator[Path]:
    """Those of all its parts, and of theirs."""
    for key, part in _parts(held).items() if len(path) < DEEPEST else ():
        yield (*path, key)
        yield from _paths(part, (*path, key))


def _numbers(position: Any, but: Path) -> dict[Path, int]:
    parts = {path: _at(position, path) for path in _paths(position) if path[: len(but)] != but}
    return {path: part for path, part in parts.items() if type(part) is int}


def _at(held: Any, path: Path) -> Any:
    """None if it has no such part, or none that could be a turn."""
    for key in path:
        held = _parts(held).get(key)
    return held if isinstance(held, Integral | str | enum.Enum | tuple) else None


def _with(held: Any, path: Path, value: Any) -> Any:
    if not path:
        return value
    parts, key = _parts(held), path[0]
    parts[key] = _with(parts.get(key), path[1:], value)
    if isinstance(held, str):
        return f"{parts[0]}{held[1:-1]}{parts[-1]}" if len(held) > 1 else held
    if isinstance(held, tuple):
        return tuple.__new__(type(held), parts.values())
    held = copy.copy(held)
    object.__setattr__(held, str(key), parts[key])
    return held
