"""What a name may hold while the rules are lowered."""

from __future__ import annotations

import collections
import enum
import functools
import sys
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .._outcome import Outcome

# A captured sequence of up to this many items may be taken apart.
MOST_APART = 64


class NotCompilable(ValueError):
    """The construct that keeps the rules from being compiled, and where it stands."""

    file = ""
    line = 0

    @property
    def reason(self) -> str:
        place = f"{self.file}, line {self.line}: " if self.file else ""
        return f"{place}{self.args[0]}"

    def __str__(self) -> str:
        return f"the rules cannot be compiled: {self.reason}"


class Slot(NamedTuple):
    number: int


Atom = int | Slot
Kinds = frozenset[type]
INT: Kinds = frozenset([int])
BOOL: Kinds = frozenset([bool])
LETTER: Kinds = frozenset([str])

Key = tuple[int, Hashable]
"""A name, after the depth of its scope."""


@dataclass(frozen=True)
class Number:
    """An integer, a truth, an outcome or a letter's code, with each type that it may have."""

    atom: Atom
    kinds: Kinds = INT


@dataclass(frozen=True)
class Group:
    """A tuple, list or `Move` whose items are known one by one, or the three numbers of a range."""

    items: tuple[Value, ...]
    kind: type = tuple
    record: Any = None
    """The class of a named tuple."""
    site: object = field(default=None, compare=False)
    """Where a list was made, for as long as it is known to be that one."""


@dataclass(frozen=True, eq=False)
class Series:
    """A sequence whose items are worked out from their place."""

    count: Atom
    """That of a range or an iterator may be negative, which means none."""
    item: Callable[[Atom], Value]
    kind: type
    form: Callable[[], Value | None]
    """Gives the form of its items; None if it can have none."""
    total: Callable[[Atom, Atom], Number | None] | None = None
    """Gives the sum from one place up to another without a loop, if it can."""
    pieces: tuple[Series, ...] = ()
    """What it is joined from, if it is."""
    views: tuple[tuple[Buffer, Atom], ...] = ()
    """The lists whose items it reads as they are at the time, each with the length that it had."""
    ones: Atom | None = None
    """How many of its letters are "1", if it is a number in binary."""
    site: object = None


@dataclass(frozen=True)
class Stored:
    """A sequence that lies in the memory, and does not change."""

    address: Atom
    count: Atom
    item: Value | None
    """The form of its items."""
    kind: type
    site: object = field(default=None, compare=False)


@dataclass(frozen=True, eq=False)
class Buffer:
    """A list that the rules change. Before its items lie its length, and whether it has a copy."""

    address: int
    count: int | None
    """None if its length changes."""
    item: Value | None
    site: object
    kind: type = list


@dataclass(frozen=True)
class Consumer:
    """What is done with each item of an iterable."""

    take: Callable[[Value], None]
    changed: frozenset[Key] = frozenset()
    """The names that it changes."""
    takes_all: bool = False


class OneShot:
    """The kind of an iterator, which can be used only once."""


@dataclass(frozen=True, eq=False)
class Stream:
    """An iterable that writes its loops around what is done with each item."""

    run: Callable[[Consumer], None]
    kind: type = OneShot


@dataclass(frozen=True, eq=False)
class Static:
    """An object of the enclosing scope, or a constant that is no number."""

    held: Any

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Static):
            return False
        is_text = type(self.held) is type(other.held) is str
        return self.held is other.held or (is_text and self.held == other.held)


@dataclass(frozen=True, eq=False)
class Closure:
    """A function that the rules define."""

    node: Any
    scope: Any
    defaults: dict[str, Value]


@dataclass(frozen=True)
class Opaque:
    """Something that only a move's name may use."""

    description: str = (
        "a value whose kind depends on the branch that was taken; give it the same kind and "
        "length in every branch"
    )
    numbers: tuple[Atom, ...] = ()
    """For a proof: the number of a text's `Recipe`, and then the atoms that that reads."""


TEXT = Opaque("a formatted text, which can serve only as a move's name; join strings with +")


@dataclass(frozen=True)
class Root:
    """A square root, of which only the whole part can be taken."""

    square: Atom


@dataclass(frozen=True)
class Distinct:
    """A set that the rules make. Its order is unknown, so it can only be counted or sorted."""

    items: Value


@dataclass(frozen=True)
class Maybe:
    """A name that has a value on some paths only."""

    is_bound: Atom
    value: Value


@dataclass(frozen=True)
class Choice:
    """One of several values of different forms. On each path exactly one option is bound."""

    options: tuple[Maybe, ...]


Value = (
    Number
    | Group
    | Series
    | Stored
    | Buffer
    | Stream
    | Static
    | Closure
    | Opaque
    | Root
    | Distinct
    | Maybe
    | Choice
)
VARIES: Any = object()


def is_array(held: object) -> bool:
    numpy = sys.modules.get("numpy")
    return numpy is not None and type(held) is numpy.ndarray


_OF_EVERY_RECORD = frozenset(vars(collections.namedtuple("Record", "")))
_NEVER_COMPILED = frozenset(["__repr__", "__str__", "__format__", "__dict__", "__weakref__"])


@functools.lru_cache(maxsize=64)
def acts_as_tuple(kind: type) -> bool:
    """Whether it is `tuple`, or a named tuple that puts no method in the place of a tuple's."""
    fields = getattr(kind, "_fields", ())
    for base in kind.__mro__:
        if base.__module__ in ("builtins", "typing"):
            continue
        usual = _OF_EVERY_RECORD | {*fields} if "_fields" in vars(base) else frozenset()
        for name in vars(base).keys() - usual - _NEVER_COMPILED:
            is_used = name.startswith("_") or hasattr(tuple, name)
            is_method = hasattr(vars(base)[name], "__get__") and "annotate" not in name
            if name in fields or (is_used and is_method):
                return False
    return kind is tuple or bool(fields)


def is_sequence(held: Any) -> bool:
    return (
        (isinstance(held, tuple) and acts_as_tuple(type(held)))
        or type(held) in (list, range, str)
        or (is_array(held) and held.ndim > 0 and held.dtype != object)
    )


def is_number_kind(kind: type) -> bool:
    if kind in (int, bool):
        return True
    numpy = sys.modules.get("numpy")
    is_numpy = numpy is not None and kind.__module__ == "numpy" and issubclass(kind, numpy.generic)
    return numpy is not None and is_numpy and numpy.dtype(kind).kind in "iub"


def is_word(value: Value) -> bool:
    """Whether it is a constant that stands for itself: a string, None or a member of an enum."""
    if not isinstance(value, Static):
        return False
    held = value.held
    is_member = isinstance(held, enum.Enum) and type(held).__eq__ is object.__eq__
    return held is None or type(held) is str or is_member


def is_letter(value: Value) -> bool:
    return isinstance(value, Number) and value.kinds == LETTER


def lift(held: Any) -> Value:
    if type(held) is int:
        return Number(held)
    if isinstance(held, Outcome):
        return Number(held.value, frozenset([Outcome]))
    if type(held) is str and len(held) == 1:
        return Number(ord(held), LETTER)
    if is_number_kind(type(held)):
        return Number(int(held), frozenset([type(held)]))
    return Static(held)


def constant_of(value: Value) -> Any:
    """The object that it always is, or else `VARIES`."""
    if isinstance(value, Static):
        return value.held
    if isinstance(value, Number) and isinstance(value.atom, int) and len(value.kinds) == 1:
        (kind,) = value.kinds
        if kind in (int, bool, str, Outcome):
            return chr(value.atom) if kind is str else kind(value.atom)
    if isinstance(value, Group) and value.kind is tuple:
        items = tuple(map(constant_of, value.items))
        if all(item is not VARIES for item in items):
            return value.record._make(items) if value.record else items
    return VARIES


def apart(value: Value) -> Value:
    """A short captured tuple or list as a group, and anything else as it is."""
    held = value.held if isinstance(value, Static) else None
    if isinstance(held, tuple | list) and is_sequence(held) and len(held) <= MOST_APART:
        record = type(held) if hasattr(held, "_fields") else None
        return Group(tuple(map(lift, held)), tuple if isinstance(held, tuple) else list, record)
    return value


def kind_of(value: Value) -> type:
    """Its type, with `tuple` for what acts as one, and `object` where it is not known."""
    if isinstance(value, Static):
        is_tuple = isinstance(value.held, tuple) and is_sequence(value.held)
        return tuple if is_tuple else type(value.held)
    if isinstance(value, Number):
        return str if is_letter(value) else int
    if isinstance(value, Choice):
        kinds = {kind_of(option.value) for option in value.options}
        return kinds.pop() if len(kinds) == 1 else object
    return getattr(value, "kind", object)


def described(value: Value) -> str:
    if isinstance(value, Opaque):
        return value.description
    if isinstance(value, Choice):
        return Opaque().description
    if isinstance(value, Root) or kind_of(value) is float:
        return "a float; use // and math.isqrt, or scale up"
    if isinstance(value, Distinct):
        return "a set; use a sorted tuple, or the bits of an integer"
    if isinstance(value, Closure):
        return "a function"
    if kind_of(value) is OneShot:
        return "an iterator; put list(...) around it"
    return f"a value of type {kind_of(value).__name__}"
