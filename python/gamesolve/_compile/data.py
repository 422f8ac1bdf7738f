"""Copies captured lists and arrays into the native part's columns."""

from __future__ import annotations

import functools
import itertools
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .._native import Column
from .values import INT, LETTER, Kinds, NotCompilable, is_array, is_number_kind, is_sequence

# An array is copied in pieces of this many items, which stay in the cache.
PIECE = 1 << 14
DEEPEST = 8

Span = tuple[str, tuple[int, int], tuple[int, int]]
"""A file, and the first and the last line and column of something in it."""


@dataclass(frozen=True)
class Level:
    """All sequences at one depth of a nested list."""

    kind: type
    width: int | None
    """Their length, if all have the same."""
    starts: int | None = None
    """Otherwise, the column that says where each one's items start, and the last one's end."""
    is_repeated: bool = False
    """Whether they are an array's broadcast axis, of which one item stands for all."""
    record: type | None = None
    """Their class, if they are named tuples."""


@dataclass(frozen=True)
class Nest:
    levels: list[Level]
    column: int
    kinds: Kinds


class Data:
    """The columns of one game. Each object is copied once."""

    def __init__(self) -> None:
        self.columns: list[Column] = []
        self.names: list[Span] = []
        """Where the names of moves stand."""
        self.builds_lists = False
        """Whether CPython builds lists where compiled code may not."""
        self._nests: dict[int, tuple[object, Nest]] = {}
        self._sums: dict[int, int | None] = {}
        self._derived: dict[tuple[int, str], tuple[object, Any]] = {}

    def derived(self, held: object, what: str, make: Callable[[], Any]) -> Any:
        """Something that is made of a captured object, once."""
        if (id(held), what) not in self._derived:
            self._derived[id(held), what] = held, make()
        return self._derived[id(held), what][1]

    def column(self, numbers: list[int]) -> int:
        (column := Column(len(numbers))).add_lists([numbers])
        return self._add(column)

    def nest(self, held: Any) -> Nest:
        if id(held) not in self._nests:
            try:
                nest = self._of_array(held) if is_array(held) else self._of_lists(held)
            except OverflowError:
                raise NotCompilable("a number in this list needs more than 64 bits") from None
            self._nests[id(held)] = held, nest
        return self._nests[id(held)][1]

    def copies(self) -> dict[int, Callable[[], bool]]:
        """For the id of each object that was copied, whether it still equals its copy."""
        return {key: functools.partial(self._equals, *own) for key, own in self._nests.items()}

    def _equals(self, held: Any, old: Nest) -> bool:
        fresh = Data()
        try:
            new = fresh.nest(held)
        except NotCompilable:
            return False

        def columns(data: Data, nest: Nest) -> list[Column]:
            starts = (level.starts for level in nest.levels if level.starts is not None)
            return [data.columns[index] for index in (nest.column, *starts)]

        def form(nest: Nest) -> object:
            return nest.kinds, [(each.kind, each.record, each.width) for each in nest.levels]

        return form(old) == form(new) and all(
            map(Column.equals, columns(self, old), columns(fresh, new))
        )

    def sums(self, column: int) -> int | None:
        """The column of the running sums of another, if they fit in 64 bits."""
        if column not in self._sums:
            sums = self.columns[column].sums()
            self._sums[column] = None if sums is None else self._add(sums)
        return self._sums[column]

    def _add(self, column: Column) -> int:
        self.columns.append(column)
        return len(self.columns) - 1

    def _of_array(self, array: Any) -> Nest:
        if array.dtype.kind not in "iub":
            raise NotCompilable(f"this array holds {array.dtype}, not integers")
        shape = zip(array.shape, array.strides, strict=True)
        levels = [Level(type(array), width, None, width > 1 and not step) for width, step in shape]
        array = array[tuple(slice(1 if level.is_repeated else None) for level in levels)]
        if array.dtype.kind == "u" and array.size and int(array.max()) >= 2**63:
            raise OverflowError
        column, flat = Column(array.size), array.reshape(-1)
        for start in range(0, flat.size, PIECE):
            column.add_bytes(flat[start : start + PIECE].astype("=i8", copy=False).tobytes())
        return Nest(levels, self._add(column), frozenset([array.dtype.type]))

    def _of_lists(self, held: Any) -> Nest:
        rows = [held]
        levels: list[Level] = []
        while len(levels) < DEEPEST:
            if not set(map(type, rows)) <= {list, tuple} and not all(map(is_sequence, rows)):
                break
            levels.append(self._level(rows))
            first = next(itertools.chain.from_iterable(rows), 0)
            if not is_sequence(first) or (type(first) is str and _are_letters(rows)):
                column, kinds = self._leaves(rows)
                return Nest(levels, self._add(column), kinds)
            rows = list(itertools.chain.from_iterable(rows))
        raise NotCompilable("this list is nested unevenly")

    def _level(self, rows: list[Any]) -> Level:
        kinds = set(map(type, rows))
        if len(kinds) == 1 and hasattr(rows[0], "_fields"):
            return Level(tuple, len(rows[0]), record=kinds.pop())
        if len(kinds) > 1 and not kinds <= {tuple, list, range}:
            raise NotCompilable("this list mixes sequences of several types")
        kind, widths = kinds.pop() if len(kinds) == 1 else object, list(map(len, rows))
        if len(set(widths)) == 1:
            return Level(kind, widths[0])
        return Level(kind, None, self.column(list(itertools.accumulate(widths, initial=0))))

    @staticmethod
    def _leaves(rows: list[Any]) -> tuple[Column, Kinds]:
        count = sum(map(len, rows))
        if type(rows[0]) is str and (text := "".join(rows)).isascii():
            # Each letter is the lowest byte of its number.
            numbers = bytearray(8 * count)
            numbers[0 if sys.byteorder == "little" else 7 :: 8] = text.encode()
            (column := Column(count)).add_bytes(bytes(numbers))
            return column, LETTER
        if (column := Column(count)).add_lists(rows):
            return column, INT
        kinds = frozenset(map(type, itertools.chain.from_iterable(rows)))
        number: Any = ord if kinds == LETTER else int
        for kind in itertools.filterfalse(is_number_kind, () if kinds == LETTER else kinds):
            raise NotCompilable(f"this list holds a {kind.__name__}; use integers, or only letters")
        (column := Column(count)).add_lists([list(map(number, row)) for row in rows])
        return column, kinds


def _are_letters(rows: list[Any]) -> bool:
    items = itertools.chain.from_iterable(row for row in rows if type(row) is not str)
    return all(type(item) is str and len(item) == 1 for item in items)
