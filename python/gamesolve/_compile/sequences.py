"""Operations on tuples, lists, arrays and ranges."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable

from .arithmetic import Arithmetic, described, index_of, limits_of, result_kinds
from .data import Data, Nest
from .flow import Join, Lessons, value_in
from .values import (
    INT,
    MOST_APART,
    Atom,
    Choice,
    Group,
    NotCompilable,
    Number,
    Series,
    Slot,
    Static,
    Value,
    apart,
    is_sequence,
    lift,
)

RESULT = (-1, "result")
SEQUENCES = (tuple, list)
# A tuple of up to this many items is read whole, so that it can be compared and passed on.
SHORT = 4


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

    def for_each_option(self, value: Value, use: Callable[[Value], object]) -> None:
        """Uses a value or, on a path of its own, each thing that it may be."""
        if not isinstance(value, Choice):
            use(value)
            return
        with self.block() as done:
            for option in value.options:
                with self.block() as other:
                    if option is not value.options[-1]:
                        self.exit(other, self.negation(option.is_bound).atom)
                    if self.is_reached:
                        use(option.value)
                    self.exit(done)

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
        if isinstance(value, Group) and value.kind is range:
            return self.range(*map(index_of, value.items))
        if isinstance(value, Choice):
            return self._series_of_choice(value)
        if isinstance(value, Static) and type(value.held) is str and len(value.held) <= MOST_APART:
            letters = tuple(map(Static, value.held))
            return Series(len(letters), functools.partial(self._pick, letters), str)
        if not isinstance(value, Static) or not is_sequence(held := value.held):
            if not self.is_reached:
                return Series(Slot(0), lambda _: Number(0), tuple)
            raise NotCompilable(
                f"this needs a list, a tuple, an array or a range, and has {described(value)}"
            )
        if isinstance(held, range):
            return self.range(held.start, held.stop, held.step)

        def item(place: Atom) -> Value:
            if isinstance(place, int):
                return lift(held[place]) if place < len(held) else Number(0)
            try:
                return self.series(self._rows(self.data.nest(held), 0, 0)).item(place)
            except NotCompilable:
                if isinstance(group := apart(value), Group):
                    return self._pick(group.items, place)
                raise

        def total(start: Atom, stop: Atom) -> Number | None:
            return self._total(self.data.nest(held), 0, 0, start, stop)

        return Series(len(held), item, tuple if isinstance(held, tuple) else type(held), total)

    def _series_of_choice(self, choice: Choice) -> Series:
        kinds = set()

        def count(option: Value) -> None:
            kinds.add(self.series(option).kind)
            self.keep(Number(self.length(option)))

        def item(place: Atom) -> Value:
            self.for_each_option(choice, lambda option: self.keep(self.series(option).item(place)))
            return self.kept()

        self.for_each_option(choice, count)
        if len(kinds) > 1 and any(map(is_array_kind, kinds)):
            raise NotCompilable("this is an array on some paths only")
        return Series(index_of(self.kept()), item, kinds.pop() if len(kinds) == 1 else object)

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
        if series.count == 0:
            self.raises()
            return Number(0)
        if is_array_kind(series.kind) and bool in getattr(index, "kinds", ()):
            raise NotCompilable("NumPy takes a truth for a mask, not for an index")
        return series.item(self.op("Index", index_of(index), self.length(series)))

    def slice(self, value: Value, start: Value | None, stop: Value | None) -> Value:
        series = self.series(value)
        count = self.length(series)
        low = 0 if start is None else self.op("Clip", index_of(start), count)
        high = count if stop is None else self.op("Clip", index_of(stop), count)
        if (
            isinstance(value, Group)
            and value.kind is not range
            and isinstance(low, int)
            and isinstance(high, int)
        ):
            return Group(value.items[low:high], value.kind)
        high = self.op("Max", high, low)

        def total(start: Atom, stop: Atom) -> Number | None:
            ends = self.op("Add", low, start), high if stop == count else self.op("Add", low, stop)
            return series.total(*ends) if series.total else None

        count = self.op("Sub", high, low)
        return Series(count, lambda at: series.item(self.op("Add", low, at)), series.kind, total)

    def stepped(self, value: Value, step: int) -> Series:
        """`value[::step]`"""
        series, count = self.series(value), self.length(value)
        first = 0 if step > 0 else self.op("Sub", count, 1)
        count = self.op("FloorDiv", self.op("Add", count, abs(step) - 1), abs(step))

        def item(place: Atom) -> Value:
            return series.item(self.op("Add", first, self.op("Mul", place, step)))

        return Series(count, item, series.kind)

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

    def _rows(self, nest: Nest, depth: int, row: Atom) -> Series | Group:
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

        if level.kind is tuple and depth > 0 and isinstance(count, int) and count <= SHORT:
            return Group(tuple([item(place) for place in range(count)]))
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
