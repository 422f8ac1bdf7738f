"""Writes branches and loops, and carries the values of names through them.

A value leaves a body only in an exit. Most names are not read again, so where paths meet a name
gets a `Pending` value, which is put into the exits when it is first read.
"""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from .forms import form_of, with_atoms
from .notes import Notes, Place
from .tree import Block, Counter, Exit, Loop, Statement
from .values import Atom, Choice, Key, NotCompilable, Number, Slot, Value

MOST_SLOTS = 20_000
RESULT = (-1, "result")


class Pending:
    def __init__(self, work_out: Callable[[], Value | None]) -> None:
        self._work_out: Callable[[], Value | None] | None = work_out
        self._value: Value | None = None

    def value(self) -> Value | None:
        if self._work_out:
            self._value, self._work_out = self._work_out(), None
        return self._value


Names = dict[Key, Value | Pending]
Findings = dict[object, Any]
"""What earlier passes have found out, by where: such as the forms that a loop gives its names."""
Pack = Callable[[Value | None, Value | None, list[Statement] | None], list[Atom]]
"""Gives the atoms of a value in a form. On a loop's way back, it also gets the exit's writes."""


class Restart(Exception):
    """The code so far was written on an assumption that has proved false."""


@dataclass
class Join:
    """A label, and each exit to it with the names as they are there."""

    label: int
    edges: list[tuple[Exit, Names]] = field(default_factory=list)
    is_straight: bool = False
    """Whether its body has turned out to run once, from start to end."""


def value_in(names: Names, key: Key) -> Value | None:
    bound = names.get(key)
    return bound.value() if isinstance(bound, Pending) else bound


class Variable:
    """A name that is not the user's."""

    def __init__(self, flow: Flow, key: Key) -> None:
        self._flow, self.key = flow, key

    def get(self) -> Value:
        return value_in(self._flow.names, self.key) or self._flow.no_value()

    def set(self, value: Value) -> None:
        self._flow.names[self.key] = value

    @property
    def is_bound(self) -> bool:
        return value_in(self._flow.names, self.key) is not None

    @property
    def atom(self) -> Atom:
        if not isinstance(value := self.get(), Number):
            raise NotCompilable("a counter here changes its kind; write it as a `for` loop")
        return value.atom

    @atom.setter
    def atom(self, atom: Atom) -> None:
        self.set(Number(atom))


class Flow:
    pack: Pack

    def __init__(self, findings: Findings, coordinates: int, notes: Notes | None) -> None:
        self.notes = notes
        self.body: list[Statement] = []
        self.names: Names = {}
        self.is_reached = True
        self.findings = findings
        self.open: list[Join] = []
        self._slots, self._labels, self._variables = coordinates, 0, 0

    def slot(self) -> Slot:
        self._slots += 1
        if self._slots > MOST_SLOTS:
            raise NotCompilable(
                f"with their helpers they have over {MOST_SLOTS} operations; use fewer nested loops"
            )
        if self.notes:
            self.notes.places[self._slots - 1] = self.notes.place
        return Slot(self._slots - 1)

    def at_line(self, place: Place) -> None:
        """Lets a proof say where in the source it is. It knows the places of slots only."""
        if self.notes:
            self.notes.place = place
            self.result("let", "Add", 0, 0)

    def write(self, statement: Statement) -> None:
        if self.is_reached:
            self.body.append(statement)

    def result(self, kind: str, *operands: object) -> Slot:
        """The slot of a new statement that gives a number."""
        self.write((kind, slot := self.slot(), *operands))
        return slot

    def find_out(self, where: object, finding: object) -> None:
        """Starts again, knowing this."""
        self.findings[where] = finding
        raise Restart

    def give_up(self, when: Atom = 1) -> None:
        """Leaves the position to CPython."""
        if when != 0:
            self.write(("give up", when))

    def note(self, test: Atom) -> None:
        """Has the guard compare a position where the `test` holds, and one where it does not."""
        if isinstance(test, Slot) and not self.notes:
            with self.block() as done:
                self.exit(done, test)

    def no_value(self) -> Value:
        """Stands for a value that there is not. CPython answers wherever play comes to it."""
        self.give_up()
        return Number(0)

    def raises(self) -> None:
        """CPython always raises here, so nothing follows."""
        self.write(("raise", 1))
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
        self.body = []
        self.open.append(join)
        yield join
        self.open.pop()
        self.exit(join)
        inner, self.body, self.is_reached = self.body, outer, bool(join.edges)
        if len(join.edges) == 1 and inner[-1] is join.edges[0][0]:
            outer += inner[:-1]
            self.names, join.is_straight = join.edges[0][1], True
            return
        outer.append(Block(join.label, inner))
        self.names = dict(before)
        for _, names in join.edges:
            for key in {*names, *before}:
                if names.get(key) is not before.get(key):
                    self.names[key] = Pending(functools.partial(self._meet, join, key))

    @contextlib.contextmanager
    def inserting(self, body: list[Statement]) -> Iterator[None]:
        """Writes into a place that was passed earlier."""
        saved = self.body, self.names, self.is_reached
        self.body, self.names, self.is_reached = body, {}, True
        yield
        self.body, self.names, self.is_reached = saved

    @contextlib.contextmanager
    def variable(self, site: object, first: Value | None) -> Iterator[Variable]:
        """It is named for its `site`, since the forms of a loop's names outlast a `Restart`."""
        self._variables += 1
        variable = Variable(self, (-1, (site, self._variables)))
        if first is None:
            self.names.pop(variable.key, None)
        else:
            variable.set(first)
        yield variable
        self.names.pop(variable.key, None)
        self._variables -= 1

    def keep(self, value: Value) -> None:
        """Takes a value that has no name through the end of a block."""
        self.names[RESULT] = value

    def kept(self) -> Value:
        value = value_in(self.names, RESULT) if self.is_reached else None
        self.names.pop(RESULT, None)
        return value or self.no_value()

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

    def choose(
        self,
        require: Callable[[Join], None],
        then: Callable[[], Value],
        otherwise: Callable[[], Value],
    ) -> Value:
        """A conditional expression."""
        self.either(require, lambda: self.keep(then()), lambda: self.keep(otherwise()))
        return self.kept()

    def select(
        self, test: Atom, then: Callable[[], Value], otherwise: Callable[[], Value]
    ) -> Value:
        """`then` where the `test` is not 0."""
        return self.choose(lambda holds: self.exit(holds, test), otherwise, then)

    def for_each_option(self, value: Value, use: Callable[[Value], object]) -> None:
        """Uses a value or, on a path of its own, each thing that it may be."""
        if not isinstance(value, Choice):
            use(value)
            return
        with self.block() as done:
            for option in value.options:
                with self.block() as other:
                    if option is not value.options[-1]:
                        is_bound = option.is_bound
                        is_known = isinstance(is_bound, int)
                        self.exit(
                            other,
                            int(not is_bound)
                            if is_known
                            else self.result("let", "Eq", is_bound, 0),
                        )
                    if self.is_reached:
                        use(option.value)
                    self.exit(done)

    def of_option(self, value: Value, result: Callable[[Value], Value]) -> Value:
        """The `result` of whichever thing a value is."""
        if not isinstance(value, Choice):
            return result(value)
        self.for_each_option(value, lambda option: self.keep(result(option)))
        return self.kept()

    def loop(self, site: object, changed: Iterable[Key], iteration: Callable[[], None]) -> None:
        """Repeats an `iteration` until an exit. It is expected to change the `changed` names."""
        self._loop(site, changed, lambda _: iteration(), None)

    def count(
        self, site: object, changed: Iterable[Key], count: Atom, iteration: Callable[[Atom], None]
    ) -> None:
        """Like `loop`, for each number from 0 up to `count`."""
        with self.block() as done:
            self._loop(site, changed, iteration, (count, done))

    def _loop(
        self,
        site: object,
        changed: Iterable[Key],
        iteration: Callable[[Atom], None],
        counted: tuple[Atom, Join] | None,
    ) -> None:
        if not self.is_reached:
            return
        forms = self.findings.setdefault(("loop", site), {})
        join, before, outer = self._join(), dict(self.names), self.body
        loop = Loop(join.label, [], [], None)
        carrier = _Carrier(self, loop, join, before, forms)
        for key in {*changed, *forms}:
            self.names[key] = Pending(functools.partial(carrier.carry, key))
        at_head = dict(self.names)
        if counted:
            count, done = counted
            slots = self.slot(), self.slot(), self.slot(), self.slot()
            loop.counter = Counter(count, slots, Exit(1, done.label))
            done.edges.append((loop.counter.when_done, at_head))
        self.body = loop.body
        self.open.append(join)
        iteration(loop.counter.slots[0] if loop.counter else 0)
        self.open.pop()
        self.exit(join)
        self.body, self.is_reached = outer, False
        outer.append(loop)
        unforeseen = {
            key
            for _, names in join.edges
            for key in before
            if at_head[key] is before[key] and names.get(key, before[key]) is not before[key]
        }
        if unforeseen:
            forms.update(dict.fromkeys(unforeseen))
            raise Restart
        carrier.close()

    def atoms_at(
        self, exit: Exit, form: Value | None, value: Value | None, is_back: bool
    ) -> list[Atom]:
        """The atoms of a value that an exit takes along."""
        if isinstance(form, Number) and isinstance(value, Number):
            return [value.atom]
        exit.spare = exit.spare or (self._join().label, self.slot())
        with self.inserting(exit.reads):
            return self.pack(form, value, exit.writes if is_back else None)

    def _join(self) -> Join:
        self._labels += 1
        return Join(self._labels)

    def _meet(self, join: Join, key: Key) -> Value | None:
        values = [value_in(names, key) for _, names in join.edges]
        form = functools.reduce(form_of, values, values[0])
        exits = [exit for exit, _ in join.edges]
        each = [
            self.atoms_at(*pair, False)
            for pair in zip(exits, [form] * len(exits), values, strict=True)
        ]
        met: list[Atom] = []
        for atoms in zip(*each, strict=True):
            if len(set(atoms)) == 1 and isinstance(atoms[0], int):
                met.append(atoms[0])
                continue
            met.append(slot := self.slot())
            for exit, atom in zip(exits, atoms, strict=True):
                exit.values.append((slot, atom))
        return form and with_atoms(form, iter(met))


class _Carrier:
    """Takes names from one iteration of a loop to the next."""

    def __init__(
        self, flow: Flow, loop: Loop, join: Join, before: Names, forms: dict[Key, Value | None]
    ) -> None:
        self._flow, self._loop, self._join = flow, loop, join
        self._before, self._forms = before, forms
        self._carried: dict[Key, Value | None] = {}
        self._waiting: list[tuple[Key, Value | None, list[Slot]]] = []
        self._is_closed = False

    def carry(self, key: Key) -> Value | None:
        """The value of a name at the start of an iteration."""
        if key not in self._carried:
            flow, first = self._flow, value_in(self._before, key)
            form = form_of(first, self._forms.get(key) or first)
            with flow.inserting(self._loop.before):
                carried = [
                    (flow.slot(), atom, flow.slot()) for atom in flow.pack(form, first, None)
                ]
            self._loop.carried += carried
            self._carried[key] = form and with_atoms(form, (each[0] for each in carried))
            self._waiting.append((key, form, [each[2] for each in carried]))
            if self._is_closed:
                self.close()
        return self._carried[key]

    def close(self) -> None:
        """Puts the carried names into the exits, all of which are known by now."""
        self._is_closed = True
        while self._waiting:
            key, form, slots = self._waiting.pop()
            for exit, names in self._join.edges:
                value = value_in(names, key)
                if (wider := form_of(form, value)) != form:
                    self._forms[key] = wider
                    raise Restart
                exit.values += zip(slots, self._flow.atoms_at(exit, form, value, True), strict=True)
