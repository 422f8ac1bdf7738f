"""A game's grid, whose cells reach the rules as positions of the start's types."""

from __future__ import annotations

import operator
import random
from collections.abc import Iterator
from typing import Any

from ._shapes import Shape, number_shape


class Grid:
    def __init__(self, grid: object, ranges: tuple[range, ...], start: Any) -> None:
        self.axes = [(axis.start, axis.step, len(axis)) for axis in ranges]
        self._ranges, self._is_tuple, self._text = ranges, not isinstance(grid, range), repr(grid)
        self._start = start
        self.require_inside(start)

    def shape(self) -> Shape:
        """That of rules which are not compiled."""

        def of_item(item: Any) -> Shape:
            is_wide = type(item).__module__ == "numpy" and item.dtype == "int64"
            return number_shape([int if is_wide else type(item)], True, False)

        items = list(map(of_item, self._items(self._start)))
        return ("tuple", type(self._start), items) if self._is_tuple else items[0]

    def require_inside(self, position: Any) -> None:
        items = self._items(position)
        is_shaped = isinstance(position, tuple) == self._is_tuple and len(items) == len(
            self._ranges
        )
        if not is_shaped or not all(hasattr(item, "__index__") for item in items):
            count = len(self._ranges)
            shape = f"a tuple of length {count}, of integers" if self._is_tuple else "an integer"
            raise TypeError(
                f"in the grid {self._text}, `start` and each `to` must be {shape}, not {position!r}"
            )
        if not all(map(operator.contains, self._ranges, map(operator.index, items))):
            raise ValueError(
                f"the position {position!r} is outside the grid {self._text}; "
                "widen the grid, or correct `start` or `to`"
            )

    def cells(self, chance: random.Random) -> Iterator[Any]:
        """The two corners, near which games end, and then any cells."""
        yield self._position([axis[0] for axis in self._ranges])
        yield self._position([axis[-1] for axis in self._ranges])
        while True:
            yield self._position([chance.choice(axis) for axis in self._ranges])

    def _position(self, numbers: list[int]) -> Any:
        return tuple.__new__(type(self._start), numbers) if self._is_tuple else numbers[0]

    def _items(self, position: Any) -> list[Any]:
        return list(tuple.__iter__(position)) if isinstance(position, tuple) else [position]
