"""The form of a game's positions, and the way between a position and its coordinates."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Iterator
from typing import Any

from .._shapes import Shape, number_shape
from .arithmetic import index_of, number_of
from .code import Code
from .flow import Restart
from .forms import form_of, is_flat, parts_of, size_of, stored_form, with_atoms
from .memory import MOST_ITEMS
from .values import (
    Atom,
    Choice,
    Group,
    Kinds,
    Maybe,
    NotCompilable,
    Number,
    Slot,
    Static,
    Stored,
    Value,
    apart,
    described,
    is_letter,
    is_sequence,
    is_word,
    kind_of,
    lift,
)

# A longer tuple is kept in the memory, and not as coordinates.
MOST_COORDINATES = 12
ADVICE = "make positions of integers, strings and tuples"


class Positions:
    """It starts as the form of the start, and widens to take whatever a move leads to."""

    def __init__(self, start: Any, has_grid: bool) -> None:
        self._has_grid = has_grid
        self.form = self._checked(_form_of_start(start))

    @property
    def coordinates(self) -> int:
        return _coordinates(self.form)

    @property
    def items(self) -> int:
        """How many numbers its sequences may have."""
        return MOST_ITEMS * any(isinstance(each, Stored) for each in _walk(self.form))

    def shape(self) -> Shape:
        return self._shape(self.form)

    def read(self, code: Code) -> Value:
        """The position whose moves are listed."""
        return _read(code, self.form, map(Slot, itertools.count()))

    def write(self, code: Code, position: Value) -> list[Atom]:
        """The coordinates of a position that a move leads to."""
        position = self._on_grid(code, position) if self._has_grid else _shortened(code, position)
        if not code.flow.is_reached:
            return []
        wider = self._checked(form_of(self.form, position) or position)
        if wider != self.form:
            self.form = wider
            raise Restart
        return _written(code, self.form, iter(code.flow.pack(self.form, position, None)))

    def _on_grid(self, code: Code, position: Value) -> Value:
        def coordinate(number: Value) -> Value:
            return Number(
                index_of(number),
                frozenset(kind if kind is bool else int for kind in number_of(number).kinds),
            )

        if not isinstance(self.form, Group):
            return coordinate(position)
        if (
            code.sequences.series(position).kind is not tuple
            or getattr(apart(position), "record", None) is not self.form.record
        ):
            raise NotCompilable("`to` must be a tuple, of the same type as `start`")
        return dataclasses.replace(
            self.form,
            items=tuple(map(coordinate, code.sequences.unpack(position, len(self.form.items)))),
        )

    def _checked(self, form: Value) -> Value:
        """With tuples of several lengths, or of many items, as one sequence."""
        form = apart(form)
        if isinstance(form, Number):
            return Number(0, self._checked_kinds(form.kinds))
        if isinstance(form, Choice):
            options = [self._checked(each) for each in parts_of(form)]
            tuples = [each for each in options if kind_of(each) is tuple]
            if len(tuples) > 1 and any(getattr(each, "record", None) for each in tuples):
                raise NotCompilable(
                    "a position is a named tuple after some moves only; use one type"
                )
            if len(tuples) > 1 and _is_uniform(whole := stored_form(tuples, tuple)):
                options = [whole, *(each for each in options if kind_of(each) is not tuple)]
            return Choice(tuple(Maybe(0, each) for each in options)) if options[1:] else options[0]
        if isinstance(form, Group) and form.kind is tuple:
            group = dataclasses.replace(form, items=tuple(map(self._checked, form.items)))
            is_long = len(group.items) > MOST_COORDINATES and not group.record
            return whole if is_long and _is_uniform(whole := stored_form([group], tuple)) else group
        if isinstance(form, Stored) and form.kind in (tuple, str):
            item = form.item and self._checked(form.item)
            # In memory each option of a choice has an atom, and the native part would not know.
            if item and any(isinstance(each, Choice) for each in _walk(item)):
                raise NotCompilable(
                    "a position's sequence holds items of several kinds; use integers, or letters"
                )
            if not item or is_flat(item):
                return Stored(0, 0, item, form.kind)
        if is_word(form):
            return form
        raise NotCompilable(
            f"a position holds {described(form)}"
            + ("" if ";" in described(form) else f"; {ADVICE}")
        )

    def _checked_kinds(self, kinds: Kinds) -> Kinds:
        """A coordinate keeps no type, so it must have one only. A grid has plain numbers."""
        names = sorted(kind.__name__ for kind in kinds)
        if self._has_grid and {*names} <= {"int", "bool", "int64"}:
            return frozenset(kind if kind is bool else int for kind in kinds)
        if len(names) > 1 or names[0] not in ("int", "bool", "str", "int64"):
            raise NotCompilable(
                f"a number in a position has the type {' or '.join(names)}; put int(...) around it"
            )
        return kinds

    def _shape(self, form: Value | None) -> Shape:
        if isinstance(form, Number):
            if is_letter(form):
                return ("letter",)
            kinds = sorted(form.kinds, key=lambda kind: kind is not int)
            return number_shape(kinds, self._has_grid, True)
        if isinstance(form, Group):
            return "tuple", form.record or tuple, list(map(self._shape, form.items))
        if isinstance(form, Choice):
            return "either", list(map(self._shape, parts_of(form)))
        if isinstance(form, Stored):
            return "sequence", form.kind is str, self._shape(form.item)
        return ("constant", form.held) if isinstance(form, Static) else ("object",)


def _is_uniform(form: Value) -> bool:
    """Whether it is a sequence whose items all have one kind."""
    return isinstance(form, Stored) and not any(
        isinstance(each, Choice) for each in _walk(form.item or form)
    )


def _form_of_start(start: Any) -> Value:
    if isinstance(start, tuple) and is_sequence(start):
        if len(start) > MOST_ITEMS:
            raise NotCompilable(
                f"the start has over {MOST_ITEMS} items; use places in a list that the rules read"
            )
        return Group(
            tuple(map(_form_of_start, start)),
            tuple,
            type(start) if hasattr(start, "_fields") else None,
        )
    if type(start) is str and len(start) > MOST_ITEMS:
        raise NotCompilable(
            f"the start has over {MOST_ITEMS} letters; use places in a string that the rules read"
        )
    if isinstance(start, frozenset):
        raise NotCompilable("a position holds a set; use a sorted tuple, or the bits of an integer")
    if (
        isinstance(value := lift(start), Number)
        and isinstance(value.atom, int)
        and abs(value.atom) >= 2**63
    ):
        raise NotCompilable("the start needs more than 64 bits")
    return value


def _shortened(code: Code, position: Value) -> Value:
    """With each tuple of a short and constant length as a group."""
    position = code.sequences.short(position, MOST_COORDINATES)
    if isinstance(position, Group):
        return dataclasses.replace(
            position, items=tuple(_shortened(code, each) for each in position.items)
        )
    return position


def _walk(form: Value) -> Iterator[Value]:
    yield form
    for part in parts_of(form):
        yield from _walk(part)


def _coordinates(form: Value) -> int:
    inner = sum(map(_coordinates, parts_of(form)))
    return (
        inner + 1
        if isinstance(form, Choice)
        else inner
        if isinstance(form, Group)
        else size_of(form)
    )


def _read(code: Code, form: Value, slots: Iterator[Atom]) -> Value:
    if isinstance(form, Choice):
        which = next(slots)
        options = enumerate(parts_of(form))
        return Choice(
            tuple(
                [
                    Maybe(code.numbers.op("Eq", which, at), _read(code, each, slots))
                    for at, each in options
                ]
            )
        )
    if isinstance(form, Group):
        return dataclasses.replace(
            form, items=tuple([_read(code, each, slots) for each in form.items])
        )
    return with_atoms(form, slots)


def _written(code: Code, form: Value, atoms: Iterator[Atom]) -> list[Atom]:
    """A choice has an atom for each option, and one coordinate for all."""
    if isinstance(form, Group):
        return [atom for each in form.items for atom in _written(code, each, atoms)]
    if not isinstance(form, Choice):
        return list(itertools.islice(atoms, size_of(form)))
    op = code.numbers.op
    which: Atom = 0
    coordinates = []
    for place, option in enumerate(parts_of(form)):
        is_bound = next(atoms)
        which = op("Add", which, op("Mul", is_bound, place))
        coordinates += [op("Mul", is_bound, atom) for atom in _written(code, option, atoms)]
    return [which, *coordinates]
