"""Operations on tuples, lists, strings, arrays and ranges, which leave them as they are."""

from __future__ import annotations

import dataclasses
import functools
import operator

from .arithmetic import Arithmetic, index_of, limits_of, result_kinds
from .data import Data, Level, Nest
from .flow import Flow
from .forms import STORABLE, common_form, item_form, stored_form
from .memory import HAS_COPY, MOST_ITEMS, Memory
from .timing import Timing
from .values import (
    INT,
    MOST_APART,
    Atom,
    Buffer,
    Choice,
    Group,
    NotCompilable,
    Number,
    OneShot,
    Opaque,
    Series,
    Slot,
    Static,
    Stored,
    Value,
    apart,
    described,
    is_letter,
    is_sequence,
    kind_of,
    lift,
)

# A tuple of up to this many items is read whole, so that it can be compared and passed on.
SHORT = 4
# A sequence of a constant length up to this is copied without a loop.
MOST_WRITTEN_OUT = 16


def is_array_kind(kind: type) -> bool:
    return kind.__module__ == "numpy"


class Sequences:
    def __init__(
        self, flow: Flow, numbers: Arithmetic, memory: Memory, data: Data, timing: Timing
    ) -> None:
        self._flow, self._numbers, self._memory, self._data = flow, numbers, memory, data
        self._op, self._timing = numbers.op, timing

    def series(self, value: Value) -> Series:
        if isinstance(value, Series):
            if value.kind is OneShot:
                self.require_lengths(value)
            return value
        form = functools.partial(item_form, value)
        if isinstance(value, Group) and value.kind in (tuple, list):
            pick = functools.partial(self._pick, value.items)
            return Series(len(value.items), pick, value.kind, form)
        if isinstance(value, Group) and value.kind is range:
            return self.range(*map(index_of, value.items))
        if isinstance(value, Stored | Buffer):
            read = functools.partial(self._memory.item, value.address, form=value.item)
            if isinstance(value, Stored):
                return Series(value.count, read, value.kind, form)
            self._timing.note_read(value)
            count = self._memory.length(value)
            return Series(count, read, value.kind, form, views=((value, count),))
        if isinstance(value, Choice):
            return self._series_of_choice(value)
        if is_letter(value):
            return Series(1, lambda _: value, str, form)
        if isinstance(value, Static) and is_sequence(value.held):
            return self._series_of_captured(value)
        if not self._flow.is_reached:
            return Series(Slot(0), lambda _: Number(0), tuple, lambda: None)
        raise NotCompilable(f"this needs a sequence, and has {described(value)}")

    def require_lengths(self, series: Series) -> None:
        """Gives up if a list that it reads has grown or shrunk since it was made."""
        for view, length in series.views:
            self._timing.note_read(view)
            self._flow.give_up(self._op("Ne", self._memory.length(view), length))

    def _series_of_captured(self, value: Static) -> Series:
        held = value.held
        if isinstance(held, range):
            return self.range(held.start, held.stop, held.step)

        def item(place: Atom) -> Value:
            if isinstance(place, int):
                return lift(held[place]) if 0 <= place < len(held) else self._flow.no_value()
            try:
                nest = self._data.nest(held)
            except NotCompilable:
                if isinstance(group := apart(value), Group):
                    return self._pick(group.items, place)
                raise
            return self.series(self._rows(nest, 0, 0)).item(place)

        def form() -> Value | None:
            is_short = len(held) <= MOST_APART and isinstance(held, tuple | list | str)
            return item_form(value) if is_short else _form(self._data.nest(held), 1)

        def total(start: Atom, stop: Atom) -> Number | None:
            return self._total(self._data.nest(held), 0, 0, start, stop)

        return Series(len(held), item, kind_of(value), form, total)

    def _series_of_choice(self, choice: Choice) -> Series:
        kinds = {kind_of(option.value) for option in choice.options}
        if len(kinds) > 1 and any(is_array_kind(kind) or kind is str for kind in kinds):
            raise NotCompilable("this is an array or a string on some paths only")

        def measure(option: Value) -> Value:
            if option == Static(None):
                self._flow.raises()
            return Number(self.length(option))

        def item(place: Atom) -> Value:
            options = tuple(each for each in choice.options if each.value != Static(None))
            return self._flow.of_option(Choice(options), lambda own: self.series(own).item(place))

        count = self._flow.of_option(choice, measure)
        kinds.discard(type(None))
        kind = kinds.pop() if len(kinds) == 1 else object
        return Series(index_of(count), item, kind, functools.partial(item_form, choice))

    def range(self, start: Atom, stop: Atom, step: Atom) -> Series:
        op = self._op
        if step in (1, -1):
            count = op("Sub", stop, start) if step == 1 else op("Sub", start, stop)
        else:
            count = op("Sub", 0, op("FloorDiv", op("Sub", start, stop), step))

        def item(place: Atom) -> Value:
            number = op("Add", start, op("Mul", place, step))
            # The `place` itself has values on other paths too.
            if step == 1 and isinstance(place, Slot) and number != place:
                self._numbers.note_range(number, start, stop)
            return Number(number)

        # A loop takes a negative count as none, and cutting it off here would part the batch.
        return Series(count, item, range, lambda: Number(0))

    def length(self, value: Value) -> Atom:
        series = self.series(value)
        return self._op("Max", series.count, 0) if series.kind in (range, OneShot) else series.count

    def place(self, value: Value, index: Value) -> Atom:
        """The place that an index names."""
        series = self.series(value)
        if series.count == 0:
            self._flow.raises()
            return 0
        if is_array_kind(series.kind) and bool in getattr(index, "kinds", ()):
            raise NotCompilable("NumPy takes a truth for a mask, not for an index")
        return self._op("Index", index_of(index), self.length(series))

    def item(self, value: Value, index: Value) -> Value:
        series = self.series(value)
        if isinstance(index, Group) and index.kind is tuple and is_array_kind(series.kind):
            return functools.reduce(self.item, index.items, value)
        return series.item(self.place(series, index))

    def slice(self, value: Value, start: Value | None, stop: Value | None) -> Value:
        value, op = self.snapshot(value), self._op
        series = self.series(value)
        whole = self.length(series)
        low = 0 if start is None else op("Clip", index_of(start), whole)
        high = whole if stop is None else op("Clip", index_of(stop), whole)
        if isinstance(low, int) and isinstance(high, int):
            if isinstance(value, Group) and value.kind is not range:
                return Group(value.items[low:high], value.kind)
            if isinstance(value, Static) and series.kind is str:
                return lift(value.held[low:high])
        high = op("Max", high, low)
        count = op("Sub", high, low)

        def total(start: Atom, stop: Atom) -> Number | None:
            ends = op("Add", low, start), high if stop == count else op("Add", low, stop)
            return series.total(*ends) if series.total else None

        return Series(
            count, lambda at: series.item(op("Add", low, at)), series.kind, series.form, total
        )

    def stepped(self, value: Value, step: int) -> Series:
        """`value[::step]`"""
        series, count, op = self.series(value), self.length(value), self._op
        first = 0 if step > 0 else op("Sub", count, 1)
        if abs(step) > 1:
            count = op("FloorDiv", op("Add", count, abs(step) - 1), abs(step))

        def item(place: Atom) -> Value:
            return series.item(op("Add", first, op("Mul", place, step)))

        return Series(count, item, series.kind, series.form, views=series.views)

    def joined(self, parts: list[Value], kind: type) -> Value:
        """The items of one after those of another."""
        parts = [self.short(self.snapshot(part)) for part in parts]
        groups = [part for part in parts if isinstance(part, Group) and part.kind is not range]
        if len(groups) == len(parts) and kind is not str:
            return Group(tuple(item for group in groups for item in group.items), kind)
        each = [dataclasses.replace(own, count=self.length(own)) for own in map(self.series, parts)]
        pieces = tuple(piece for own in each for piece in own.pieces or [own] if piece.count != 0)

        def item(place: Atom, rest: tuple[Series, ...] = pieces) -> Value:
            if len(rest) < 2:
                return rest[0].item(place) if rest else self._flow.no_value()
            return self._flow.select(
                self._op("Lt", place, rest[0].count),
                lambda: rest[0].item(place),
                lambda: item(self._op("Sub", place, rest[0].count), rest[1:]),
            )

        count = self._numbers.chain("Add", 0, *(piece.count for piece in pieces))
        return Series(
            count, item, kind, lambda: common_form(own.form() for own in each), None, pieces
        )

    def repeated(self, value: Value, times: Atom) -> Value:
        value = self.short(self.snapshot(value))
        if (
            isinstance(value, Group)
            and isinstance(times, int)
            and times * len(value.items) <= MOST_APART
        ):
            return Group(value.items * times, value.kind)
        series, op = self.series(value), self._op
        count, period = op("Mul", series.count, op("Max", times, 0)), op("Max", series.count, 1)

        def item(place: Atom) -> Value:
            return series.item(0 if period == 1 else op("Mod", place, period))

        return Series(count, item, series.kind, series.form)

    def short(self, value: Value, most: int = MOST_WRITTEN_OUT) -> Value:
        """A tuple or a list of a short and constant length as a group, and all else as it is."""
        if isinstance(value, Series | Stored) and value.kind in (tuple, list):
            if isinstance(value.count, int) and value.count <= most:
                return Group(tuple(self.unpack(value, value.count)), value.kind)
            return value
        return (
            apart(value)
            if isinstance(value, Static)
            and kind_of(value) in (tuple, list)
            and len(value.held) <= most
            else value
        )

    def unpack(self, value: Value, count: int) -> list[Value]:
        series = self.series(value)
        if isinstance(series.count, int) and max(series.count, 0) != count:
            raise NotCompilable(f"this needs {count} items, and has {max(series.count, 0)}")
        if count > MOST_ITEMS:
            raise NotCompilable(f"this takes more than {MOST_ITEMS} items apart; use fewer")
        self._flow.give_up(self._op("Ne", self.length(series), count))
        return [series.item(place) for place in range(count)]

    def snapshot(self, value: Value) -> Value:
        """What a list that may change holds now, and anything else as it is."""
        if not isinstance(value, Buffer | Series) or not (series := self.series(value)).views:
            return value
        kind = series.kind if series.kind in STORABLE else list
        if isinstance(series.count, int) and series.count <= MOST_WRITTEN_OUT:
            return Group(tuple(self.unpack(series, max(series.count, 0))), kind)
        return self.store(series, kind)

    def standing_in(self, buffer: Buffer) -> Value:
        """A snapshot that is taken for the list itself, which therefore must not change again."""
        self._memory.write(buffer.address + HAS_COPY, 1)
        return self.snapshot(buffer)

    def store(
        self, value: Value, kind: type, form: Value | None = None, address: int | None = None
    ) -> Stored:
        """A copy with items of this `form`, at an `address` with room for any, or in new room."""
        series, memory, op = self.series(value), self._memory, self._op
        if form is None:
            if isinstance(whole := stored_form([series], kind), Opaque):
                raise NotCompilable(f"this is {whole.description}")
            form = whole.item
        count = self.length(series)
        if isinstance(count, Slot) or address is not None:
            memory.require_room(count, form)
        address = memory.allocate(count, form) if address is None else address
        filled: Atom = 0
        for piece in series.pieces or [dataclasses.replace(series, count=count)]:
            self._copy(piece, address, filled, form)
            filled = op("Add", filled, piece.count)
        return Stored(address, count, form, kind)

    def _copy(self, piece: Series, address: int, first: Atom, form: Value | None) -> None:
        def copy(place: Atom) -> None:
            self._memory.put(address, self._op("Add", first, place), form, piece.item(place))

        if isinstance(piece.count, int) and piece.count <= MOST_WRITTEN_OUT:
            for place in range(piece.count):
                copy(place)
        else:
            self._flow.count("copy", (), piece.count, copy)

    def _pick(self, items: tuple[Value, ...], place: Atom) -> Value:
        if isinstance(place, int) or len(items) < 2:
            place = place if isinstance(place, int) else 0
            return items[place] if 0 <= place < len(items) else self._flow.no_value()
        with self._flow.block() as done:
            for candidate, item in enumerate(items):
                self._flow.keep(item)
                is_last = candidate + 1 == len(items)
                self._flow.exit(done, 1 if is_last else self._op("Eq", place, candidate))
        return self._flow.kept()

    def load(self, column: int, place: Atom) -> Atom:
        return self._flow.result("load", column, place)

    def _rows(self, nest: Nest, depth: int, row: Atom) -> Series | Group:
        """One of the sequences at a depth of a nested list."""
        level, op = nest.levels[depth], self._op
        if level.starts is None:
            count: Atom = level.width or 0
            first = row if level.is_repeated else op("Mul", row, count)
        else:
            first = self.load(level.starts, row)
            count = op("Sub", self.load(level.starts, op("Add", row, 1)), first)

        def item(place: Atom) -> Value:
            place = first if level.is_repeated else op("Add", first, place)
            if depth + 1 < len(nest.levels):
                return self._rows(nest, depth + 1, place)
            return Number(self.load(nest.column, place), nest.kinds)

        if depth > 0 and isinstance(count, int) and _is_read_whole(level):
            return Group(tuple([item(place) for place in range(count)]), tuple, level.record)
        total = functools.partial(self._total, nest, depth, first)
        return Series(count, item, level.kind, functools.partial(_form, nest, depth + 1), total)

    def _total(self, nest: Nest, depth: int, first: Atom, start: Atom, stop: Atom) -> Number | None:
        if depth + 1 < len(nest.levels) or nest.levels[depth].is_repeated:
            return None
        kinds = INT | result_kinds(operator.add, INT, nest.kinds)
        kinds |= result_kinds(operator.add, kinds, nest.kinds)
        # A narrow type could wrap on the way to a sum that fits it.
        highest = limits_of(kinds)[1]
        may_wrap = highest < 2**63 - 1 and self._data.columns[nest.column].most_total() > highest
        if may_wrap or (len(nest.kinds) > 1 and not kinds <= {int, bool}):
            return None
        sums = self._data.sums(nest.column)
        if sums is None:
            return None
        before, after = (self.load(sums, self._op("Add", first, end)) for end in (start, stop))
        return Number(self._op("Sub", after, before), kinds)


def _form(nest: Nest, depth: int) -> Value:
    """That of the sequences, or the numbers, at a depth of a nested list."""
    if depth == len(nest.levels):
        return Number(0, nest.kinds)
    level = nest.levels[depth]
    if level.width is not None and _is_read_whole(level):
        return Group((_form(nest, depth + 1),) * level.width, tuple, level.record)
    return Opaque()


def _is_read_whole(level: Level) -> bool:
    return level.kind is tuple and (bool(level.record) or (level.width or 0) <= SHORT)
