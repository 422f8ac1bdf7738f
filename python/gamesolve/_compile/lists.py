"""Lists that the rules make and then change, and sorting.

A list is at first taken never to change. When it does, the lowering starts again, and keeps the
lists of that place in the memory.
"""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Callable
from typing import NamedTuple

from .arithmetic import Arithmetic
from .comparisons import Comparisons
from .flow import Flow
from .forms import common_form, is_flat, item_form
from .memory import HAS_COPY, LENGTH, Memory
from .sequences import Sequences
from .timing import Timing
from .values import (
    Atom,
    Buffer,
    Group,
    NotCompilable,
    Number,
    Series,
    Static,
    Stored,
    Value,
    kind_of,
)

# Up to this many numbers are sorted without a branch.
MOST_IN_NETWORK = 8


class Changes(NamedTuple):
    """What is done to the lists that are made in one place."""

    item: Value | None = None
    is_resized: bool = False


class Lists:
    def __init__(
        self,
        flow: Flow,
        numbers: Arithmetic,
        memory: Memory,
        sequences: Sequences,
        comparisons: Comparisons,
        timing: Timing,
    ) -> None:
        self._flow, self._numbers, self._memory = flow, numbers, memory
        self._sequences, self._comparisons, self._timing = sequences, comparisons, timing

    def new(self, site: object, value: Value) -> Value:
        """What is made at `site`, if that is a list."""
        if kind_of(value) is not list or not isinstance(value, Group | Series | Stored):
            return value
        changes: Changes | None = self._flow.findings.get(("list", site))
        if changes is None:
            return dataclasses.replace(value, site=site)
        form, memory = common_form([changes.item, item_form(value)]), self._memory
        if form and not is_flat(form):
            raise NotCompilable(
                "this list changes, and holds lists or strings; make it one flat list"
            )
        count = self._sequences.length(value)
        fixed = count if isinstance(count, int) and not changes.is_resized else None
        memory.allocate(2, Number(0))
        buffer = Buffer(memory.allocate(fixed, form), fixed, form, site)
        self._timing.note_made(buffer)
        self._fill(buffer, value)
        memory.write(buffer.address + HAS_COPY, 0)
        return buffer

    def _fill(self, buffer: Buffer, items: Value) -> None:
        count = self._sequences.store(items, list, buffer.item, buffer.address).count
        if buffer.count is None:
            self._memory.write(buffer.address + LENGTH, count)

    def changing(self, value: Value, item: Value | None = None, is_resized: bool = False) -> Buffer:
        """The list that is about to get an `item` of this form, or another length."""
        site = getattr(value, "site", None)
        if site is None or kind_of(value) is not list:
            is_captured = isinstance(value, Static) or kind_of(value) is not list
            raise NotCompilable(
                "this changes an object that the rules did not make; change a list(...) of it"
                if is_captured
                else "this changes a list that depends on a branch or an index; change a copy"
            )
        old = self._flow.findings.get(("list", site), Changes())
        known = value.item if isinstance(value, Buffer) else old.item
        new = Changes(common_form([known, item]), old.is_resized or is_resized)
        if not isinstance(value, Buffer) or new != Changes(known, old.is_resized):
            self._flow.find_out(
                ("list", site), new._replace(item=common_form([old.item, new.item]))
            )
        assert isinstance(value, Buffer)
        self._timing.note_change(value)
        self._flow.give_up(self._memory.read(value.address + HAS_COPY))
        return value

    def set_item(self, value: Value, index: Value, item: Value) -> None:
        buffer = self.changing(value, item)
        self._memory.put(buffer.address, self._sequences.place(buffer, index), buffer.item, item)

    def append(self, value: Value, item: Value) -> None:
        buffer, memory = self.changing(value, item, True), self._memory
        place = memory.length(buffer)
        memory.require_room(count := self._numbers.op("Add", place, 1), buffer.item)
        memory.put(buffer.address, place, buffer.item, item)
        memory.write(buffer.address + LENGTH, count)

    def replace(
        self, value: Value, items: Callable[[Value], Value], is_resized: bool = True
    ) -> None:
        """Gives a list the `items` that are made of a snapshot of it."""
        self.changing(value, None, is_resized)
        new = items(self._sequences.snapshot(value))
        self._fill(self.changing(value, item_form(new), is_resized), new)

    def splice(self, value: Value, start: Atom, stop: Atom, items: Value) -> None:
        """`value[start:stop] = items`, for places in order."""
        cut = self._sequences.slice

        def spliced(old: Value) -> Value:
            parts = [cut(old, None, Number(start)), items, cut(old, Number(stop), None)]
            return self._sequences.joined(parts, list)

        self.replace(value, spliced)

    def pop(self, value: Value, index: Value | None) -> Value:
        buffer = self.changing(value, None, True)
        place = self._sequences.place(buffer, index or Number(-1))
        item = self._memory.item(buffer.address, place, buffer.item)
        if index is None:
            self._memory.write(buffer.address + LENGTH, place)
        else:
            self.splice(buffer, place, self._numbers.op("Add", place, 1), Group((), list))
        return item

    def sorted(
        self, value: Value, key: Callable[[Value], Value] | None, is_reversed: bool
    ) -> Value:
        group = self._sequences.short(self._sequences.snapshot(value), MOST_IN_NETWORK)
        is_small = (
            isinstance(group, Group)
            and group.kind is not range
            and len(group.items) <= MOST_IN_NETWORK
        )
        if (
            is_small
            and isinstance(group, Group)
            and not key
            and isinstance(item_form(group), Number)
        ):
            items = list(group.items)
            for low, high in itertools.combinations(range(len(items)), 2):
                pair = items[low], items[high]
                items[low], items[high] = (
                    self._numbers.binary(name, *pair) for name in ("Min", "Max")
                )
            return Group(tuple(items[::-1] if is_reversed else items), list)
        stored = self._sequences.store(group, list)
        self._flow.count(
            "sort", (), stored.count, lambda at: self._insert(stored, at, key, is_reversed)
        )
        return stored

    def _insert(
        self, stored: Stored, last: Atom, key: Callable[[Value], Value] | None, is_reversed: bool
    ) -> None:
        """Moves the item at `last` to its place among those before it."""
        flow, memory, op = self._flow, self._memory, self._numbers.op
        item = memory.item(stored.address, last, stored.item)
        own = key(item) if key else item

        def step() -> None:
            flow.exit(placed, op("Eq", place.atom, 0))
            before = memory.item(stored.address, op("Sub", place.atom, 1), stored.item)
            pair = [own, key(before) if key else before][:: -1 if is_reversed else 1]
            flow.exit(
                placed, self._numbers.negation(self._comparisons.less(pair[0], pair[1]).atom).atom
            )
            memory.put(stored.address, place.atom, stored.item, before)
            place.atom = op("Sub", place.atom, 1)

        with flow.variable("insert", Number(last)) as place:
            with flow.block() as placed:
                flow.loop("insert", [place.key], step)
            memory.put(stored.address, place.atom, stored.item, item)
