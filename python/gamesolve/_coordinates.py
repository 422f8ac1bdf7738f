"""A position of integers, truths and words, as the integers that a pattern knows it by.

They are those of compiled rules: a letter is its code, and an item of several kinds is the place of
its kind, and then its number if it can be one.
"""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ._shapes import Shape

MOST_AXES = 4
SMALL = 9


class Coordinate(NamedTuple):
    name: str
    """A Python expression for it."""
    item: str
    """One for the item of the position that it belongs to."""
    labels: dict[int, Any] | None
    """What each number stands for, unless it is a plain one. A letter has an empty dict."""


def _leaves(position: object) -> Iterator[object]:
    if isinstance(position, tuple):
        for item in position:
            yield from _leaves(item)
    else:
        yield position


def integers_of(position: object) -> list[int] | None:
    """Those of a position that is a few of them, perhaps beside words and `None`."""
    if isinstance(position, tuple) and len(position) > MOST_AXES:
        return None
    leaves = list(_leaves(position))
    if len(leaves) > MOST_AXES or not all(isinstance(leaf, int | str | None) for leaf in leaves):
        return None
    return [leaf for leaf in leaves if isinstance(leaf, int)] or None


def _tuple_of(kind: Any, items: Sequence[Any]) -> Any:
    return kind._make(items) if hasattr(kind, "_make") else tuple(items)


def small_like(start: Any) -> Any:
    def small(part: Any) -> Any:
        if isinstance(part, tuple):
            return _tuple_of(type(part), list(map(small, part)))
        return min(abs(part), SMALL) if isinstance(part, int) and type(part) is not bool else part

    return start if integers_of(start) is None else small(start)


def shape_of_integers(start: object) -> Shape | None:
    """That of a start which has nothing but integers."""
    if not isinstance(start, tuple):
        return (
            ("number", [bool if type(start) is bool else int]) if isinstance(start, int) else None
        )
    items = list(map(shape_of_integers, start))
    return ("tuple", type(start), items) if all(items) else None


def is_fixed(shape: Shape) -> bool:
    """Whether the functions below take it."""
    match shape:
        case ("tuple", _, items):
            return all(map(is_fixed, items))
        case ("either", options):
            kinds = [option[0] for option in options]
            return set(kinds) <= {"constant", "number"} and kinds.count("number") <= 1
    return shape[0] in ("number", "letter", "constant")


def _constants(options: list[Shape]) -> dict[Any, int]:
    return {option[1]: place for place, option in enumerate(options) if option[0] == "constant"}


def _place_of_number(options: list[Shape]) -> int | None:
    return next((place for place, option in enumerate(options) if option[0] == "number"), None)


def coordinates(shape: Shape, name: str, names: Sequence[str] = ()) -> list[Coordinate]:
    """Those of a position that is called `name`, or whose items have these `names`."""
    match shape:
        case ("tuple", _, items):
            names = names or [f"{name}[{place}]" for place in range(len(items))]
            return [own for pair in zip(items, names, strict=False) for own in coordinates(*pair)]
        case ("number", kinds):
            return [Coordinate(name, name, {0: False, 1: True} if kinds[0] is bool else None)]
        case ("letter",):
            return [Coordinate(f"ord({name})", name, {})]
        case ("either", options):
            constants, other = _constants(options), _place_of_number(options)
            labels: dict[int, Any] = {place: value for value, place in constants.items()}
            if other is None:
                return [Coordinate(f"{constants!r}[{name}]", name, labels)]
            number = f"(0 if {name} in {tuple(constants)!r} else {name})"
            return [
                Coordinate(f"{constants!r}.get({name}, {other})", name, {**labels, other: ...}),
                *coordinates(options[other], number),
            ]
    return []


def numbers_of(shape: Shape, position: Any) -> list[int]:
    """It raises TypeError or ValueError for a position of another form."""
    match shape:
        case ("tuple", _, items):
            return [own for pair in zip(items, position, strict=True) for own in numbers_of(*pair)]
        case ("number", _):
            return [int(operator.index(position))]
        case ("letter",):
            return [ord(position)]
        case ("either", options):
            constants, other = _constants(options), _place_of_number(options)
            if position in constants:
                return [constants[position], *[0] * (other is not None)]
            if other is not None:
                return [other, *numbers_of(options[other], position)]
        case ("constant", value) if position == value:
            return []
    raise ValueError(position)


def position_of(shape: Shape, numbers: Iterator[int]) -> Any:
    match shape:
        case ("tuple", kind, items):
            return _tuple_of(kind, [position_of(item, numbers) for item in items])
        case ("number", kinds):
            return bool(next(numbers)) if kinds[0] is bool else next(numbers)
        case ("letter",):
            return chr(next(numbers))
        case ("either", options):
            place = next(numbers)
            return [position_of(option, numbers) for option in options][place]
    return shape[1]
