"""Truth, equality and order, of numbers and of sequences."""

from __future__ import annotations

from collections.abc import Callable

from .._outcome import Outcome
from .arithmetic import PLAIN, Arithmetic, index_of, number_of
from .flow import Flow
from .iteration import Iteration
from .sequences import MOST_WRITTEN_OUT, Sequences, is_array_kind
from .values import (
    BOOL,
    Atom,
    Choice,
    Consumer,
    Distinct,
    NotCompilable,
    Number,
    Series,
    Static,
    Value,
    described,
    is_letter,
    is_word,
    kind_of,
)

COMPARABLE = (tuple, list, str)


class Comparisons:
    def __init__(
        self, flow: Flow, numbers: Arithmetic, sequences: Sequences, iteration: Iteration
    ) -> None:
        self._flow, self._numbers, self._sequences, self._iteration = (
            flow,
            numbers,
            sequences,
            iteration,
        )

    def _by_option(self, value: Value, result: Callable[[Value], Atom]) -> Atom:
        return index_of(self._flow.of_option(value, lambda option: Number(result(option))))

    def truth(self, value: Value) -> Atom:
        """A number that is 0 where the value is false."""
        if isinstance(value, Number):
            if Outcome in value.kinds:
                raise NotCompilable("an outcome is neither true nor false")
            return 1 if is_letter(value) else value.atom
        if isinstance(value, Choice):
            return self._by_option(value, self.truth)
        if isinstance(value, Static) and (
            is_word(value) or kind_of(value) in (set, frozenset, dict)
        ):
            return int(bool(value.held))
        if is_array_kind(kind_of(value)):
            raise NotCompilable("an array is neither true nor false")
        return self._sequences.length(value.items if isinstance(value, Distinct) else value)

    def equal(self, left: Value, right: Value) -> Atom:
        if isinstance(left, Choice):
            return self._by_option(left, lambda option: self.equal(option, right))
        if isinstance(right, Choice):
            return self.equal(right, left)
        if (
            isinstance(left, Number)
            and isinstance(right, Number)
            and is_letter(left) == is_letter(right)
        ):
            return self._numbers.binary("Eq", left, right).atom
        if is_word(left) and is_word(right):
            return int(left == right)
        for value in (left, right):
            is_plain = isinstance(value, Number) and (
                value.kinds <= PLAIN or is_word(left) or is_word(right)
            )
            if not (
                is_plain
                or is_word(value)
                or kind_of(value) in COMPARABLE
                or not self._flow.is_reached
            ):
                raise NotCompilable(f"this compares {described(value)}")
        if kind_of(left) is not kind_of(right) or kind_of(left) not in COMPARABLE:
            return 0
        first, second = self._sequences.series(left), self._sequences.series(right)
        is_as_long = self._numbers.op("Eq", first.count, second.count)
        count = second.count if isinstance(second.count, int) else first.count

        def has_same_items() -> Value:
            def differs(place: Atom) -> Atom:
                return self._numbers.negation(
                    self.equal(first.item(place), second.item(place))
                ).atom

            return Number(self._numbers.op("Lt", self.first_place(count, differs), 0))

        return index_of(self._flow.select(is_as_long, has_same_items, lambda: Number(0)))

    def less(self, left: Value, right: Value, or_equal: bool = False) -> Number:
        name = "Le" if or_equal else "Lt"
        if isinstance(left, Choice) or isinstance(right, Choice):

            def of_left(own: Value) -> Value:
                return self._flow.of_option(right, lambda other: self.less(own, other, or_equal))

            return number_of(self._flow.of_option(left, of_left))
        if Static(None) in (left, right):
            self._flow.raises()
            return Number(0, BOOL)
        are_letters = is_letter(left) and is_letter(right)
        if are_letters or kind_of(left) is not kind_of(right) or kind_of(left) not in COMPARABLE:
            return self._numbers.binary(name, left, right)
        first, second = self._sequences.series(left), self._sequences.series(right)

        def compare(place: Atom) -> None:
            pair = first.item(place), second.item(place)
            with flow.block() as same:
                flow.exit(same, self.equal(*pair))
                flow.keep(self.less(*pair))
                flow.exit(done)

        flow = self._flow
        with flow.block() as done:
            self._each_place(self._numbers.op("Min", first.count, second.count), compare)
            flow.keep(Number(self._numbers.op(name, first.count, second.count), BOOL))
        return number_of(flow.kept())

    def first_place(self, count: Atom, test: Callable[[Atom], Atom]) -> Atom:
        """The first number below `count` that passes, or else -1."""

        def look(place: Atom) -> None:
            passes = test(place)
            self._flow.keep(Number(place))
            self._flow.exit(done, passes)

        with self._flow.block() as done:
            self._each_place(count, look)
            self._flow.keep(Number(-1))
        return index_of(self._flow.kept())

    def _each_place(self, count: Atom, use: Callable[[Atom], None]) -> None:
        if not isinstance(count, int) or count > MOST_WRITTEN_OUT:
            self._flow.count("search", (), count, use)
            return
        for place in range(count):
            if self._flow.is_reached:
                use(place)

    def find(self, sequence: Value, sought: Value) -> Atom:
        """The first place of an item or, in a string, of a part; or else -1."""
        whole, op = self._sequences.series(sequence), self._numbers.op
        if whole.kind is not str or is_letter(sought):
            return self.first_place(whole.count, lambda at: self.equal(whole.item(at), sought))
        if kind_of(sought) is not str:
            raise NotCompilable(f"this searches a string for {described(sought)}")
        count = self._sequences.length(sought)

        def begins_at(start: Atom) -> Atom:
            part = Series(count, lambda at: whole.item(op("Add", start, at)), str, whole.form)
            return self.equal(part, sought)

        return self.first_place(op("Add", op("Sub", whole.count, count), 1), begins_at)

    def contains(self, site: object, container: Value, item: Value) -> Atom:
        op, flow = self._numbers.op, self._flow
        container = container.items if isinstance(container, Distinct) else container
        if isinstance(container, Choice):
            return self._by_option(container, lambda option: self.contains(site, option, item))
        if kind_of(container) is str:
            return op("Le", 0, self.find(container, item))
        if kind_of(container) is range and kind_of(item) is int and not isinstance(item, Choice):
            series = self._sequences.series(container)
            first, second = index_of(series.item(0)), index_of(series.item(1))
            offset, step = op("Sub", index_of(item), first), op("Sub", second, first)
            place, is_whole = op("FloorDiv", offset, step), op("Eq", op("Mod", offset, step), 0)
            return self._numbers.chain(
                "And", is_whole, op("Le", 0, place), op("Lt", place, series.count)
            )

        def look(other: Value) -> None:
            is_found = self.equal(item, other)
            flow.keep(Number(1, BOOL))
            flow.exit(done, is_found)

        with flow.block() as done:
            self._iteration.each(site, container, Consumer(look))
            flow.keep(Number(0, BOOL))
        return index_of(flow.kept())
