"""Operations on tuples, lists, arrays and ranges."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable

from .arithmetic import Arithmetic, index_of, limits_of, result_kinds
from .data import Data, Nest
from .flow import Join, Lessons, value_in
from .values import (
    INT,
    Atom,
    Group,
    NotCompilable,
    Number,
    Series,
    Static,
    Value,
    apart,
    is_sequence,
    lift,
)

RESULT = (-1, "result")
SEQUENCES = (tuple, list)


def is_array_kind(kind: type) -> bool:
    return kind.__module__ == "numpy"


class Sequences(Arithmetic):
    def __init__(self, lessons: Lessons, data: Data) -> None:
        super().__init__(lessons)
        self.data = data

    def choose(
        self,
        require: Callable[[Join], None],
        then: Callable[[], Value],
        otherwise: Callable[[], Value],
    ) -> Value:
        """A conditional expression."""

        def keeping(value: Callable[[], Value]) -> Callable[[], None]:
            return lambda: self.keep(value())

        self.either(require, keeping(then), keeping(otherwise))
        return self.kept()

    def keep(self, value: Value) -> None:
        """Takes a value that has no name through the end of a block."""
        self.names[RESULT] = value

    def kept(self) -> Value:
        value = value_in(self.names, RESULT) if self.is_reached else None
        self.names.pop(RESULT, None)
        return value or Number(0)

    def series(self, value: Value) -> Series:
        if isinstance(value, Series):
            return value
        if isinstance(value, Group) and value.kind in SEQUENCES:
            return Series(len(value.items), functools.partial(self._pick, value.items), value.kind)
        if not isinstance(value, Static) or not is_sequence(held := value.held):
            kind = type(value.held).__name__ if isinstance(value, Static) else "number or a text"
            raise NotCompilable(
                f"this needs a list, a tuple, an array or a range, and has a {kind}"
            )
        if isinstance(held, range):
            return self.range(held.start, held.stop, held.step)

        def item(place: Atom) -> Value:
            if isinstance(place, int):
                return lift(held[place]) if place < len(held) else Number(0)
            try:
                return self._rows(self.data.nest(held), 0, 0).item(place)
            except NotCompilable:
                if isinstance(group := apart(value), Group):
                    return self._pick(group.items, place)
                raise

        def total(start: Atom, stop: Atom) -> Number | None:
            return self._total(self.data.nest(held), 0, 0, start, stop)

        return Series(len(held), item, tuple if isinstance(held, tuple) else type(held), total)

    def range(self, start: Atom, stop: Atom, step: Atom) -> Series:
        if step in (1, -1):
            count = self.op("Sub", stop, start) if step == 1 else self.op("Sub", start, stop)
        else:
            count = self.op("Sub", 0, self.op("FloorDiv", self.op("Sub", start, stop), step))

        def item(place: Atom) -> Value:
            return Number(self.op("Add", start, self.op("Mul", place, step)))

        # A loop takes a negative count as none, and cutting it off here would part the batch.
        return Series(count, item, range)

    def length(self, value: Value) -> Atom:
        series = self.series(value)
        return self.op("Max", series.count, 0) if series.kind is range else series.count

    def item(self, value: Value, index: Value) -> Value:
        series = self.series(value)
        if isinstance(index, Group) and index.kind is tuple and is_array_kind(series.kind):
            return functools.reduce(self.item, index.items, value)
        if is_array_kind(series.kind) and bool in getattr(index, "kinds", ()):
            raise NotCompilable("NumPy takes a truth for a mask, not for an index")
        return series.item(self.op("Index", index_of(index), self.length(series)))

    def slice(self, value: Value, start: Value | None, stop: Value | None) -> Value:
        series = self.series(value)
        count = self.length(series)
        low = 0 if start is None else self.op("Clip", index_of(start), count)
        high = count if stop is None else self.op("Clip", index_of(stop), count)
        if isinstance(value, Group) and isinstance(low, int) and isinstance(high, int):
            return Group(value.items[low:high], value.kind)
        high = self.op("Max", high, low)

        def total(start: Atom, stop: Atom) -> Number | None:
            ends = self.op("Add", low, start), high if stop == count else self.op("Add", low, stop)
            return series.total(*ends) if series.total else None

        count = self.op("Sub", high, low)
        return Series(count, lambda at: series.item(self.op("Add", low, at)), series.kind, total)

    def unpack(self, value: Value, count: int) -> list[Value]:
        series = self.series(value)
        if isinstance(series.count, int) and series.count != count:
            raise NotCompilable(f"this needs {count} items, and has {max(series.count, 0)}")
        self.fault(self.op("Ne", series.count, count))
        return [series.item(place) for place in range(count)]

    def _pick(self, items: tuple[Value, ...], place: Atom) -> Value:
        if isinstance(place, int) or len(items) < 2:
            place = place if isinstance(place, int) else 0
            return items[place] if place < len(items) else Number(0)
        with self.block() as done:
            for candidate, item in enumerate(items):
                self.keep(item)
                self.exit(
                    done, self.op("Eq", place, candidate) if candidate + 1 < len(items) else 1
                )
        return self.kept()

    def _load(self, column: int, place: Atom) -> Atom:
        return self.result("load", column, place)

    def _rows(self, nest: Nest, depth: int, row: Atom) -> Series:
        """One of the sequences at a depth of a nested list."""
        level = nest.levels[depth]
        if level.starts is None:
            count: Atom = level.width or 0
            first = self.op("Mul", row, count)
        else:
            first = self._load(level.starts, row)
            count = self.op("Sub", self._load(level.starts, self.op("Add", row, 1)), first)

        def item(place: Atom) -> Value:
            place = self.op("Add", first, place)
            if depth + 1 < len(nest.levels):
                return self._rows(nest, depth + 1, place)
            return Number(self._load(nest.column, place), nest.kinds)

        return Series(count, item, level.kind, functools.partial(self._total, nest, depth, first))

    def _total(self, nest: Nest, depth: int, first: Atom, start: Atom, stop: Atom) -> Number | None:
        if depth + 1 < len(nest.levels):
            return None
        kinds = INT | result_kinds(operator.add, INT, nest.kinds)
        kinds |= result_kinds(operator.add, kinds, nest.kinds)
        # A narrow type could wrap on the way to a sum that fits it.
        highest = limits_of(kinds)[1]
        may_wrap = highest < 2**63 - 1 and self.data.columns[nest.column].most_total() > highest
        if may_wrap or (len(nest.kinds) > 1 and not kinds <= {int, bool}):
            return None
        sums = self.data.sums(nest.column)
        if sums is None:
            return None
        before, after = (self._load(sums, self.op("Add", first, end)) for end in (start, stop))
        return Number(self.op("Sub", after, before), kinds)
