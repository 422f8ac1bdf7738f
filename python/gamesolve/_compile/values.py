"""What a name may hold while the rules are lowered."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from .._outcome import Outcome

# A captured sequence of up to this many items may be taken apart.
MOST_APART = 64


class NotCompilable(ValueError):
    """The construct that keeps the rules from being compiled, and where it stands."""

    file = ""
    line = 0

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}: " if self.file else ""
        return f"the rules cannot be compiled: {place}{self.args[0]}"


class Slot(NamedTuple):
    number: int


Atom = int | Slot
Kinds = frozenset[type]
INT: Kinds = frozenset([int])
BOOL: Kinds = frozenset([bool])


@dataclass(frozen=True)
class Number:
    """An integer, a truth or an outcome, with each type that it may have in CPython."""

    atom: Atom
    kinds: Kinds = INT


@dataclass(frozen=True)
class Group:
    """A tuple, list or `Move` whose items are known one by one, or the three numbers of a range."""

    items: tuple[Value, ...]
    kind: type = tuple


@dataclass(frozen=True, eq=False)
class Series:
    """A sequence whose items are worked out from their place."""

    count: Atom
    item: Callable[[Atom], Value]
    kind: type
    total: Callable[[Atom, Atom], Number | None] | None = None
    """Gives the sum from one place up to another without a loop, if it can."""


@dataclass(frozen=True, eq=False)
class Static:
    """An object of the enclosing scope, or a constant that is no number."""

    held: Any

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Static) and self.held is other.held


@dataclass(frozen=True)
class Opaque:
    """Something that only a move's name may use."""

    is_text: bool = False
    """Otherwise it is one of several objects, by the path that leads here."""


@dataclass(frozen=True)
class Maybe:
    """A name that has a value on some paths only."""

    is_bound: Atom
    value: Value


@dataclass(frozen=True)
class Choice:
    """One of several values of different forms. On each path exactly one option is bound."""

    options: tuple[Maybe, ...]


Value = Number | Group | Series | Static | Opaque | Maybe | Choice


def is_array(held: object) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and type(held) is numpy.ndarray


@functools.lru_cache(maxsize=64)
def acts_as_tuple(kind: type) -> bool:
    """Whether it overrides nothing that compiled code does with a tuple, as a NamedTuple."""
    used = [
        "getitem",
        "iter",
        "len",
        "contains",
        "reversed",
        "bool",
        "eq",
        "ne",
        "add",
        "radd",
        "iadd",
        "index",
    ]
    methods = (f"__{name}__" for name in used)
    return all(getattr(kind, name, None) is getattr(tuple, name, None) for name in methods)


def is_sequence(held: Any) -> bool:
    return (
        (isinstance(held, tuple) and acts_as_tuple(type(held)))
        or type(held) in (list, range)
        or (is_array(held) and held.ndim > 0 and held.dtype != object)
    )


def is_number_kind(kind: type) -> bool:
    if kind in (int, bool):
        return True
    numpy = sys.modules.get("numpy")
    is_numpy = numpy is not None and kind.__module__ == "numpy" and issubclass(kind, numpy.generic)
    return numpy is not None and is_numpy and numpy.dtype(kind).kind in "iub"


def lift(held: Any) -> Value:
    if isinstance(held, Outcome):
        return Number(held.value, frozenset([Outcome]))
    return (
        Number(int(held), frozenset([type(held)])) if is_number_kind(type(held)) else Static(held)
    )


def apart(value: Value) -> Value:
    """A short captured tuple or list as a group, and anything else as it is."""
    held = value.held if isinstance(value, Static) else None
    if isinstance(held, tuple | list) and is_sequence(held) and len(held) <= MOST_APART:
        return Group(tuple(map(lift, held)), tuple if isinstance(held, tuple) else list)
    return value


def shape_of(first: Value | None, second: Value | None) -> Value | None:
    """The form that holds either value, with 0 for each atom. None stands for no value."""
    if first is None or second is None or isinstance(first, Maybe) or isinstance(second, Maybe):
        inner = [
            each.value if isinstance(each, Maybe) else each for each in (first, second) if each
        ]
        shape = shape_of(inner[0], inner[-1]) if inner else None
        return shape and Maybe(0, shape)
    firsts, seconds = _options(first), _options(second)
    if None in firsts or None in seconds:
        return first if isinstance(first, Static) and first == second else _opaque(first, second)
    if len(forms := {**firsts, **seconds}) > 1 or isinstance(first, Choice):
        shapes = (shape_of(firsts.get(form), seconds.get(form)) for form in forms)
        return Choice(tuple(shape for shape in shapes if isinstance(shape, Maybe)))
    if isinstance(first, Number) and isinstance(second, Number):
        return Number(0, first.kinds | second.kinds)
    if isinstance(first, Static) and first == second:
        return first
    first, second = apart(first), apart(second)
    assert isinstance(first, Group) and isinstance(second, Group)
    items = map(shape_of, first.items, second.items)
    return Group(tuple(item or Opaque() for item in items), first.kind)


def _opaque(*values: Value) -> Opaque:
    def is_text(value: Value) -> bool:
        return getattr(value, "is_text", False) or isinstance(getattr(value, "held", None), str)

    return Opaque(any(map(is_text, values)))


def _options(value: Value) -> dict[object, Maybe]:
    """What a value may be, by form. The form None is one that no exit can take along."""
    if isinstance(value, Choice):
        return {form: each for each in value.options for form in _options(each.value)}
    whole = apart(value)
    if isinstance(whole, Group):
        return {(whole.kind, len(whole.items)): Maybe(1, value)}
    if isinstance(whole, Static) and is_sequence(whole.held):
        return {id(whole.held): Maybe(1, value)}
    return {Number if isinstance(whole, Number) else None: Maybe(1, value)}


def atoms_of(shape: Value | None, value: Value | None) -> list[Atom]:
    """The atoms of a value that has this shape."""
    if isinstance(shape, Maybe):
        if isinstance(value, Maybe):
            return [value.is_bound, *atoms_of(shape.value, value.value)]
        return [int(value is not None), *atoms_of(shape.value, value)]
    if isinstance(shape, Choice):
        own = _options(value) if value else {}
        return [a for form, each in _options(shape).items() for a in atoms_of(each, own.get(form))]
    if isinstance(shape, Group):
        group = value and apart(value)
        items = group.items if isinstance(group, Group) else [None] * len(shape.items)
        return [atom for pair in zip(shape.items, items, strict=True) for atom in atoms_of(*pair)]
    if isinstance(shape, Number):
        return [value.atom if isinstance(value, Number) else 0]
    return []


def with_atoms(shape: Value, atoms: Iterator[Atom]) -> Value:
    """The value of this shape that has these atoms."""
    if isinstance(shape, Maybe):
        return Maybe(next(atoms), with_atoms(shape.value, atoms))
    if isinstance(shape, Choice):
        options = [Maybe(next(atoms), with_atoms(each.value, atoms)) for each in shape.options]
        return Choice(tuple(options))
    if isinstance(shape, Group):
        return Group(tuple([with_atoms(item, atoms) for item in shape.items]), shape.kind)
    return Number(next(atoms), shape.kinds) if isinstance(shape, Number) else shape
