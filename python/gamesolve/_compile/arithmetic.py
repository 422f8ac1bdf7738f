"""Operations on numbers.

CPython and NumPy are asked which type an operation gives. Where that is a type that wraps, the
compiled code faults before it would.
"""

from __future__ import annotations

import functools
import math
import operator
from collections.abc import Callable
from typing import Any

from .._outcome import Outcome
from .flow import Flow, Lessons
from .values import (
    BOOL,
    Atom,
    Choice,
    Kinds,
    NotCompilable,
    Number,
    Opaque,
    Slot,
    Static,
    Value,
    is_number_kind,
)

# A larger shift or power of constants is left for the run, where it faults.
LARGEST_FOLDED = 256

FUNCTIONS: dict[str, Callable[[Any, Any], Any]] = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mul": operator.mul,
    "FloorDiv": operator.floordiv,
    "Mod": operator.mod,
    "Pow": operator.pow,
    "Shl": operator.lshift,
    "Shr": operator.rshift,
    "And": operator.and_,
    "Or": operator.or_,
    "Xor": operator.xor,
    "Min": min,
    "Max": max,
    "Lt": operator.lt,
    "Le": operator.le,
    "Eq": operator.eq,
    "Ne": operator.ne,
    "Gcd": math.gcd,
    "Index": lambda index, count: range(count)[index],
    "Clip": lambda index, count: len(range(count)[:index]),
    "Isqrt": lambda number, _: math.isqrt(number),
    "BitCount": lambda number, _: number.bit_count(),
    "BitLength": lambda number, _: number.bit_length(),
}
COMPARISONS = ("Lt", "Le", "Eq", "Ne")


@functools.cache
def result_kinds(function: Callable[..., object], *operands: Kinds) -> Kinds:
    """The types that `function` gives for operands of these types."""
    samples: list[tuple[object, ...]] = [()]
    for kinds in operands:
        samples = [(*sample, kind(1)) for sample in samples for kind in kinds]
    results = set()
    for sample in samples:
        try:
            results.add(kind := type(function(*sample)))
        except (TypeError, AttributeError):
            kind = object
        if kind is not Outcome and not is_number_kind(kind):
            names = " and ".join(type(each).__name__ for each in sample)
            raise NotCompilable(f"this gives no integer for {names}")
    return frozenset(results)


def limits_of(kinds: Kinds) -> tuple[int, int]:
    """The range in which none of these types wraps, as far as that lies within 64 bits."""
    low, high = -(2**63), 2**63 - 1
    for kind in kinds - {int, bool, Outcome}:
        import numpy as np

        own = (0, 1) if kind is np.bool_ else (np.iinfo(kind).min, np.iinfo(kind).max)
        low, high = max(low, own[0]), min(high, own[1])
    return low, high


def number_of(value: Value) -> Number:
    if isinstance(value, Number):
        return value
    raise NotCompilable(f"this needs an integer, and has {described(value)}")


def described(value: Value) -> str:
    if isinstance(value, Opaque) and value.is_text:
        return "a text, which can serve only as a move's name; use numbers in its place"
    if isinstance(value, Opaque | Choice):
        return (
            "a value whose kind depends on the branch that was taken; give it the same kind and "
            "length in every branch"
        )
    kind = type(value.held) if isinstance(value, Static) else getattr(value, "kind", int)
    return f"a value of type {kind.__name__}"


def small(atom: Atom) -> Atom:
    if isinstance(atom, int) and not -(2**63) <= atom < 2**63:
        raise NotCompilable("a constant here needs more than 64 bits")
    return atom


def index_of(value: Value) -> Atom:
    """A number that Python would take as an index."""
    number = number_of(value)
    result_kinds(operator.index, number.kinds)
    return number.atom


class Arithmetic(Flow):
    def __init__(self, lessons: Lessons) -> None:
        super().__init__(lessons)
        self._sums: dict[Slot, tuple[Slot, int]] = {}
        """The slots that are another plus a constant."""
        self._lens: dict[Slot, int] = {}

    def coordinate(self, axis: int, length: int) -> Slot:
        """The position's place on an axis."""
        self._lens[Slot(axis)] = length
        return Slot(axis)

    def op(self, name: str, a: Atom, b: Atom = 0) -> Atom:
        """An operation on integers of any size."""
        if isinstance(a, int) and isinstance(b, int):
            if name not in ("Pow", "Shl") or 0 <= b <= LARGEST_FOLDED:
                try:
                    return int(FUNCTIONS[name](a, b))
                except (ArithmeticError, ValueError, IndexError):
                    self.fault()
                    return 0
        elif name in ("Add", "Mul") and isinstance(a, int):
            return self.op(name, b, a)
        elif isinstance(a, Slot) and isinstance(b, int):
            if name in ("Add", "Sub"):
                return self._plus(a, b if name == "Add" else -b)
            if name in ("Mul", "FloorDiv") and b == 1:
                return a
            if name in ("Index", "Clip") and self._lens.get(a, math.inf) <= b + (name == "Clip"):
                return a
        return self._write(name, a, b)

    def _plus(self, slot: Slot, constant: int) -> Slot:
        base, offset = self._sums.get(slot, (slot, 0))
        offset += constant
        if not -(2**63) <= offset < 2**63:
            return (
                self._write("Sub", slot, -constant)
                if constant == 2**63
                else self._write("Add", slot, constant)
            )
        if offset == 0:
            return base
        result = self._write("Add", base, offset)
        self._sums[result] = base, offset
        return result

    def _write(self, name: str, a: Atom, b: Atom) -> Slot:
        return self.result("let", name, small(a), small(b))

    def binary(self, name: str, left: Value, right: Value) -> Number:
        a, b = number_of(left), number_of(right)
        if name in ("Min", "Max"):
            result_kinds(operator.lt, a.kinds, b.kinds)
            return Number(self.op(name, a.atom, b.atom), a.kinds | b.kinds)
        if Outcome in a.kinds | b.kinds and a.kinds | b.kinds != {Outcome}:
            raise NotCompilable("this mixes an outcome and a number")
        kinds = result_kinds(FUNCTIONS[name], a.kinds, b.kinds)
        if name not in COMPARISONS:
            for operand in (a, b):
                if int in operand.kinds:
                    self._within(operand.atom, kinds)
        return self._within(self.op(name, a.atom, b.atom), kinds)

    def unary(self, function: Callable[[Any], object], value: Value) -> Number:
        """One of `neg`, `pos`, `invert`, `abs` and `int`."""
        number = number_of(value)
        kinds, atom = result_kinds(function, number.kinds), number.atom
        if function is operator.neg:
            atom = self.op("Sub", 0, atom)
        elif function is operator.invert:
            atom = self.op("Sub", 1 if limits_of(kinds) == (0, 1) and len(kinds) == 1 else -1, atom)
        elif function is abs:
            atom = self.op("Max", atom, self.op("Sub", 0, atom))
        return self._within(atom, kinds)

    def negation(self, atom: Atom) -> Number:
        return Number(self.op("Eq", atom, 0), BOOL)

    def _within(self, atom: Atom, kinds: Kinds) -> Number:
        low, high = limits_of(kinds)
        if isinstance(atom, Slot) and not kinds <= {int, bool, Outcome}:
            # Its overflow must fault even if later sums are folded past it.
            self.write(("keep", atom))
        if low > -(2**63):
            self.fault(self.op("Lt", atom, low))
        if high < 2**63 - 1:
            self.fault(self.op("Lt", high, atom))
        if isinstance(atom, int) and not kinds <= {int, bool} and not low <= atom <= high:
            self.fault()
        return Number(atom, kinds)
