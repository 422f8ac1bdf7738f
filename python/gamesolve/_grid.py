"""A game's grid, whose cells reach the rules as positions of the types that they make."""

from __future__ import annotations

import contextlib
import operator
from typing import Any

from ._errors import MixedTypes


def _is_numpy(kind: type) -> bool:
    return kind.__module__ == "numpy"


class Grid:
    def __init__(self, grid: object, ranges: tuple[range, ...], start: Any) -> None:
        self.ranges = [(axis.start, axis.step, len(axis)) for axis in ranges]
        self.is_tuple = not isinstance(grid, range)
        self.text = repr(grid)
        self.tuple_type = type(start) if isinstance(start, tuple) else tuple
        # A NumPy integer of 64 bits holds every coordinate, so it serves as an `int` does.
        self.types = [
            int if _is_numpy(type(item)) and item.dtype == "int64" else type(item)
            for item in self._items(start)
        ]
        """Those of the start's coordinates."""
        self.is_plain = self.tuple_type is tuple and set(self.types) == {int}
        self.takes_truth_for_number = False
        """Set for compiled rules, which cannot tell `True` from 1."""
        self.has_mixed_types = False

    def _items(self, position: Any) -> list[Any]:
        is_tuple = self.is_tuple and isinstance(position, tuple)
        return list(tuple.__iter__(position)) if is_tuple else [position]

    def typed(self, plain: Any) -> Any:
        """The position that equals these integers, in the types of the start."""
        items = self._items(plain)
        for axis, (kind, number) in enumerate(zip(self.types, list(items), strict=False)):
            with contextlib.suppress(ValueError, TypeError, OverflowError):
                if (item := kind(number)) == number:
                    items[axis] = item
        return tuple.__new__(self.tuple_type, items) if self.is_tuple else items[0]

    def require_alike(self, position: Any) -> None:
        """Refuses a position that its cell would not give back as it is."""
        items = self._items(position)
        numbers = tuple(map(operator.index, items))
        typed = self.typed(numbers if self.is_tuple else numbers[0])

        def is_alike(made: object, given: object) -> bool:
            if self.takes_truth_for_number and {type(made), type(given)} <= {int, bool}:
                return True
            return type(made) is type(given) or (_is_numpy(type(made)) and type(given) is int)

        is_same_tuple = not self.is_tuple or type(position) is type(typed)
        if not is_same_tuple or not all(map(is_alike, items, self._items(typed))):
            self.has_mixed_types = True
            raise MixedTypes(f"the rules make {position!r}, where the grid has {typed!r}")
