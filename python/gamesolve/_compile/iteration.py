"""Loops over whatever can be looped over, written around what is done with each item."""

from __future__ import annotations

import dataclasses

from .arithmetic import Arithmetic
from .flow import Flow, Join
from .forms import common_form, is_flat
from .memory import Memory
from .sequences import MOST_WRITTEN_OUT, Sequences
from .values import (
    LETTER,
    MOST_APART,
    Atom,
    Consumer,
    Group,
    NotCompilable,
    Number,
    OneShot,
    Series,
    Static,
    Stored,
    Stream,
    Value,
    is_sequence,
    kind_of,
    lift,
)


class Iteration:
    def __init__(
        self,
        flow: Flow,
        numbers: Arithmetic,
        memory: Memory,
        sequences: Sequences,
        most_copies: int,
    ) -> None:
        """Loops are written out while that makes no more than `most_copies` of their bodies."""
        self._flow, self._numbers, self._memory, self._sequences = flow, numbers, memory, sequences
        self._most_copies, self._copies = most_copies, 1

    def each(self, site: object, value: Value, to: Consumer) -> None:
        if not isinstance(value, Stream):
            self._flow.for_each_option(value, lambda option: self._each_of(site, option, to))
            return
        if value.kind is list and not to.takes_all:
            # A list is built before its first item is used, so an error in any item comes first.
            value.run(Consumer(lambda _: None, takes_all=True))
            to = dataclasses.replace(to, takes_all=True)
        if self._flow.is_reached:
            value.run(to)

    def _each_of(self, site: object, value: Value, to: Consumer) -> None:
        series, flow = self._sequences.series(value), self._flow

        def take(place: Atom) -> None:
            self._numbers.note_range(place, 0, series.count)
            to.take(series.item(place))
            self._sequences.require_lengths(series)

        count = series.count
        if isinstance(count, int) and count * self._copies <= self._most_copies_of(value):
            copies, self._copies = self._copies, self._copies * max(count, 1)
            for place in range(count):
                if flow.is_reached:
                    take(place)
            self._copies = copies
        else:
            flow.note(self._numbers.op("Le", count, 0))
            flow.count(site, to.changed, count, take)

    def _most_copies_of(self, value: Value) -> int:
        """Items that make no column are better written out."""
        held = value.held if isinstance(value, Static) else None
        first = held[0] if held is not None and is_sequence(held) and len(held) else 0
        parts = first if isinstance(first, tuple | list) and len(first) <= MOST_APART else [first]
        has_words = any(isinstance(lift(part), Static) and not _is_nest(part) for part in parts)
        is_apart = isinstance(value, Group) and value.kind is not range
        return max(self._most_copies, MOST_APART if has_words or is_apart else 0)

    def whole(self, site: object, value: Value, kind: type = list) -> Value:
        """The items of an iterator as a sequence of this kind, and a sequence as it is."""
        if isinstance(value, Series) and value.kind is OneShot:
            count = self._sequences.length(value)
            return self._sequences.snapshot(dataclasses.replace(value, count=count, kind=kind))
        if not isinstance(value, Stream):
            return value
        saved = self._copies, self._most_copies
        self._copies, self._most_copies = 1, max(self._most_copies, MOST_WRITTEN_OUT)
        is_stored = ("items", site) in self._flow.findings
        whole = self._stored(site, value, kind) if is_stored else self._apart(site, value, kind)
        self._copies, self._most_copies = saved
        return whole

    def _apart(self, site: object, stream: Stream, kind: type) -> Value:
        flow, depth = self._flow, len(self._flow.open)
        items: list[Value] = []
        around: list[Join] = []

        def take(item: Value) -> None:
            if flow.is_reached:
                items.append(item)
                around.extend(flow.open[depth:])

        stream.run(Consumer(take, takes_all=True))
        if flow.is_reached and not all(join.is_straight for join in around):
            flow.find_out(("items", site), common_form(items))
        return Group(tuple(items), kind)

    def _stored(self, site: object, stream: Stream, kind: type) -> Value:
        flow, memory = self._flow, self._memory
        form = flow.findings["items", site]
        if form and not is_flat(form):
            raise NotCompilable(
                "this is a list of varying length whose items are sequences or texts; "
                "loop over it where it is made"
            )
        address = memory.allocate(None, form)

        def take(item: Value) -> None:
            if flow.is_reached and (wider := common_form([form, item])) != form:
                flow.find_out(("items", site), wider)
            place, count.atom = count.atom, self._numbers.op("Add", count.atom, 1)
            memory.require_room(count.atom, form)
            memory.put(address, place, form, item)

        with flow.variable((site, "count"), Number(0)) as count:
            stream.run(Consumer(take, frozenset([count.key]), takes_all=True))
            return Stored(address, count.atom, form, kind)

    def text(self, site: object, letters: Value) -> Value:
        """The string of an iterable's letters."""
        series = self._sequences.series(self._sequences.snapshot(self.whole(site, letters)))
        if series.form() not in (None, Number(0, LETTER)) and kind_of(letters) is not str:
            raise NotCompilable("this joins longer strings; join single letters, or use +")
        return dataclasses.replace(series, kind=str, site=None)


def _is_nest(held: object) -> bool:
    return is_sequence(held) and not isinstance(held, str)
