"""Writes branches and loops, and carries the values of names through them.

A value leaves a body only in an exit. Most names are not read again, so where paths meet a name
gets a `Pending` value, which is put into the exits when it is first read.
"""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from .tree import Block, Counter, Exit, Loop, Plain, Statement
from .values import Atom, NotCompilable, Slot, Value, atoms_of, shape_of, with_atoms

FIRST_SLOT = 8
MOST_SLOTS = 4000

Key = tuple[int, str]
"""A name, after the depth of its scope."""


class Pending:
    def __init__(self, work_out: Callable[[], Value | None]) -> None:
        self.value = functools.cache(work_out)


Names = dict[Key, Value | Pending]
Lessons = dict[object, dict[Key, Value | None]]
"""For each loop of the source, the names that it changes, with the shapes that it gives them."""


class Restart(Exception):
    """A loop has changed a name in a way that its first lap did not allow for."""


@dataclass
class Join:
    """A label, and each exit to it with the names as they are there."""

    label: int
    edges: list[tuple[Exit, Names]] = field(default_factory=list)


def value_in(names: Names, key: Key) -> Value | None:
    bound = names.get(key)
    return bound.value() if isinstance(bound, Pending) else bound


class Flow:
    def __init__(self, lessons: Lessons) -> None:
        self.body: list[Statement] = []
        self.names: Names = {}
        self.is_reached = True
        self._results: dict[Plain, Slot] = {}
        self._lessons = lessons
        self._slots, self._labels = FIRST_SLOT, 0

    def slot(self) -> Slot:
        self._slots += 1
        if self._slots > MOST_SLOTS:
            raise NotCompilable(f"with their helpers they have over {MOST_SLOTS} operations")
        return Slot(self._slots - 1)

    def write(self, statement: Statement) -> None:
        if self.is_reached:
            self.body.append(statement)

    def result(self, kind: str, *operands: object) -> Slot:
        """The slot of an operation or a load, which is written unless it has been on every path."""
        if (slot := self._results.get((kind, *operands))) is None:
            self.write((kind, slot := self.slot(), *operands))
            if self.is_reached:
                self._results[(kind, *operands)] = slot
        return slot

    def fault(self, when: Atom = 1) -> None:
        """Leaves the position to CPython."""
        if when != 0:
            self.write(("fault", when))

    def raises(self) -> None:
        """CPython always raises here, so nothing follows."""
        self.fault()
        self.is_reached = False

    def exit(self, join: Join, when: Atom = 1) -> None:
        if self.is_reached and when != 0:
            exit = Exit(when if isinstance(when, Slot) else 1, join.label)
            self.body.append(exit)
            join.edges.append((exit, dict(self.names)))
            self.is_reached = isinstance(when, Slot)

    @contextlib.contextmanager
    def block(self) -> Iterator[Join]:
        """A body, after which go on both its end and each exit to it."""
        join, outer, before = self._join(), self.body, dict(self.names)
        self.body, results = [], dict(self._results)
        yield join
        self.exit(join)
        inner, self.body, self.is_reached = self.body, outer, bool(join.edges)
        if len(join.edges) == 1 and inner[-1] is join.edges[0][0]:
            outer += inner[:-1]
            self.names = join.edges[0][1]
            return
        outer.append(Block(join.label, inner))
        self.names, self._results = dict(before), results
        for _, names in join.edges:
            for key in {*names, *before}:
                if names.get(key) is not before.get(key):
                    self.names[key] = Pending(functools.partial(self._meet, join, key))

    def either(
        self,
        require: Callable[[Join], None],
        then: Callable[[], object],
        otherwise: Callable[[], object] | None = None,
    ) -> None:
        """An `if`. `require` exits where its test fails."""
        with self.block() as done:
            with self.block() if otherwise else contextlib.nullcontext(done) as failed:
                require(failed)
                if self.is_reached:
                    then()
                self.exit(done)
            if otherwise and self.is_reached:
                otherwise()

    def loop(self, site: object, changed: Iterable[Key], lap: Callable[[], None]) -> None:
        """Repeats what `lap` writes until an exit. It is expected to change the `changed` names."""
        self._loop(site, changed, lambda _: lap(), None)

    def count(
        self, site: object, changed: Iterable[Key], laps: Atom, lap: Callable[[Atom], None]
    ) -> None:
        """Like `loop`, for each number from 0 up to `laps`."""
        with self.block() as done:
            self._loop(site, changed, lap, (laps, done))

    def _loop(
        self,
        site: object,
        changed: Iterable[Key],
        lap: Callable[[Atom], None],
        counted: tuple[Atom, Join] | None,
    ) -> None:
        if not self.is_reached:
            return
        lessons = self._lessons.setdefault(site, {})
        join, before, outer = self._join(), dict(self.names), self.body
        loop = Loop(join.label, [], [], None)
        carrier = _Carrier(self, loop, join, before, lessons)
        for key in {*changed, *lessons}:
            self.names[key] = Pending(functools.partial(carrier.carry, key))
        at_head = dict(self.names)
        if counted:
            laps, done = counted
            slots = self.slot(), self.slot(), self.slot(), self.slot()
            loop.counter = Counter(laps, slots, Exit(1, done.label))
            done.edges.append((loop.counter.when_done, at_head))
        self.body, results = loop.body, dict(self._results)
        lap(loop.counter.slots[0] if loop.counter else 0)
        self.exit(join)
        self.body, self.is_reached, self._results = outer, False, results
        outer.append(loop)
        unforeseen = {
            key
            for _, names in join.edges
            for key in before
            if at_head[key] is before[key] and names.get(key, before[key]) is not before[key]
        }
        if unforeseen:
            lessons.update(dict.fromkeys(unforeseen))
            raise Restart
        carrier.close()

    def _join(self) -> Join:
        self._labels += 1
        return Join(self._labels)

    def _meet(self, join: Join, key: Key) -> Value | None:
        values = [value_in(names, key) for _, names in join.edges]
        shape = functools.reduce(shape_of, values, values[0])
        met: list[Atom] = []
        for atoms in zip(*(atoms_of(shape, value) for value in values), strict=True):
            if len(set(atoms)) == 1 and isinstance(atoms[0], int):
                met.append(atoms[0])
                continue
            met.append(slot := self.slot())
            for (exit, _), atom in zip(join.edges, atoms, strict=True):
                exit.values.append((slot, atom))
        return shape and with_atoms(shape, iter(met))


class _Carrier:
    """Takes names from one lap of a loop to the next."""

    def __init__(
        self, flow: Flow, loop: Loop, join: Join, before: Names, lessons: dict[Key, Value | None]
    ) -> None:
        self._flow, self._loop, self._join = flow, loop, join
        self._before, self._lessons = before, lessons
        self._carried: dict[Key, Value | None] = {}
        self._waiting: list[tuple[Key, Value | None, list[Slot]]] = []
        self._is_closed = False

    def carry(self, key: Key) -> Value | None:
        """The value of a name at the start of a lap."""
        if key not in self._carried:
            first = value_in(self._before, key)
            shape = shape_of(first, self._lessons.get(key) or first)
            slot = self._flow.slot
            carried = [(slot(), atom, slot()) for atom in atoms_of(shape, first)]
            self._loop.carried += carried
            self._carried[key] = shape and with_atoms(shape, (each[0] for each in carried))
            self._waiting.append((key, shape, [each[2] for each in carried]))
            if self._is_closed:
                self.close()
        return self._carried[key]

    def close(self) -> None:
        """Puts the carried names into the exits, all of which are known by now."""
        self._is_closed = True
        while self._waiting:
            key, shape, slots = self._waiting.pop()
            for exit, names in self._join.edges:
                value = value_in(names, key)
                if (wider := shape_of(shape, value)) != shape:
                    self._lessons[key] = wider
                    raise Restart
                exit.values += zip(slots, atoms_of(shape, value), strict=True)
