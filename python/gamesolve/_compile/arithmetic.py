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
from .flow import Flow
from .values import BOOL, Atom, Kinds, NotCompilable, Number, Slot, Value, described, is_number_kind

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
PLAIN = frozenset([int, bool, str, Outcome])
"""The types that never wrap."""

Sum = dict[Slot | None, int]
"""The factor of each slot, and under None a constant."""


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
        except (TypeError, AttributeError, ValueError):
            kind = object
        if kind is not Outcome and not is_number_kind(kind):
            names = " and ".join(type(each).__name__ for each in sample)
            raise NotCompilable(f"this gives no integer for {names}")
    return frozenset(results)


def limits_of(kinds: Kinds) -> tuple[int, int]:
    """The range in which none of these types wraps, as far as that lies within 64 bits."""
    low, high = -(2**63), 2**63 - 1
    for kind in kinds - PLAIN:
        import numpy as np

        own = (0, 1) if kind is np.bool_ else (np.iinfo(kind).min, np.iinfo(kind).max)
        low, high = max(low, own[0]), min(high, own[1])
    return low, high


def number_of(value: Value) -> Number:
    if isinstance(value, Number):
        return value
    raise NotCompilable(f"this needs an integer, and has {described(value)}")


def small(atom: Atom) -> Atom:
    if isinstance(atom, int) and not -(2**63) <= atom < 2**63:
        raise NotCompilable("a constant here needs more than 64 bits")
    return atom


def index_of(value: Value) -> Atom:
    """A number that Python would take as an index."""
    number = number_of(value)
    result_kinds(operator.index, number.kinds)
    return number.atom


class Arithmetic:
    """The native part simplifies. This only keeps constants constant, such as a tuple's length."""

    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._sums: dict[Slot, Sum] = {}
        self._bounds: dict[Slot, tuple[float, float]] = {}

    def op(self, name: str, a: Atom, b: Atom = 0) -> Atom:
        """An operation on integers of any size."""
        if isinstance(a, int) and isinstance(b, int):
            if name not in ("Pow", "Shl") or 0 <= b <= LARGEST_FOLDED:
                try:
                    return int(FUNCTIONS[name](a, b))
                except (ArithmeticError, ValueError, IndexError):
                    self._flow.give_up()
                    return 0
        elif name in ("Add", "Sub"):
            return self._add(name, a, b)
        elif name == "Mul" and 1 in (a, b):
            return b if a == 1 else a
        elif (name == "Max" and self._gap(b, a) >= 0) or (
            name in ("Index", "Clip")
            and min(self._gap(0, a), self._gap(a, b) - (name == "Index")) >= 0
        ):
            return a
        return self._write(name, a, b)

    def chain(self, name: str, first: Atom, *others: Atom) -> Atom:
        return functools.reduce(functools.partial(self.op, name), others, first)

    def note_range(self, atom: Atom, start: Atom, stop: Atom) -> None:
        """Takes note that, wherever it has a value, it lies in `range(start, stop)`."""
        if isinstance(atom, Slot) and atom not in self._bounds:
            self._bounds[atom] = self._bounds_of(start)[0], self._bounds_of(stop)[1] - 1

    def _bounds_of(self, atom: Atom) -> tuple[float, float]:
        if isinstance(atom, int):
            return atom, atom
        if atom in self._bounds or atom not in self._sums:
            return self._bounds.get(atom, (-math.inf, math.inf))
        terms = self._sums[atom]
        if len(terms.keys() - {None}) == 1:
            return self._least(terms), -self._least({slot: -by for slot, by in terms.items()})
        return -math.inf, math.inf

    def _least(self, terms: Sum) -> float:
        unknown = -math.inf, math.inf
        return sum(
            by * (1 if slot is None else self._bounds.get(slot, unknown)[by < 0])
            for slot, by in terms.items()
        )

    def _gap(self, a: Atom, b: Atom) -> float:
        """The least that `b - a` can be."""
        apart = self._bounds_of(b)[0] - self._bounds_of(a)[1]
        return max(apart, self._least(self._combined(b, a, -1)))

    def _combined(self, a: Atom, b: Atom, sign: int) -> Sum:
        def terms(atom: Atom) -> Sum:
            return {None: atom} if isinstance(atom, int) else self._sums.get(atom, {atom: 1})

        total = dict(terms(a))
        for slot, by in terms(b).items():
            total[slot] = total.get(slot, 0) + sign * by
        return {slot: by for slot, by in total.items() if by}

    def _add(self, name: str, a: Atom, b: Atom) -> Atom:
        if b == 0 or (a == 0 and name == "Add"):
            return b if a == 0 and name == "Add" else a
        total = self._combined(a, b, 1 if name == "Add" else -1)
        if total.keys() <= {None}:
            return total.get(None, 0)
        self._sums[result := self._write(name, a, b)] = total
        if isinstance(b, int) and a in self._bounds:
            low, high = self._bounds_of(a)
            change = b if name == "Add" else -b
            self._bounds[result] = low + change, high + change
        return result

    def _write(self, name: str, a: Atom, b: Atom) -> Slot:
        return self._flow.result("let", name, small(a), small(b))

    def binary(self, name: str, left: Value, right: Value) -> Number:
        a, b = number_of(left), number_of(right)
        if name in ("Min", "Max"):
            result_kinds(operator.lt, a.kinds, b.kinds)
            return Number(self.op(name, a.atom, b.atom), a.kinds | b.kinds)
        if str in a.kinds | b.kinds and name not in COMPARISONS:
            raise NotCompilable("this needs an integer, and has a letter; use int() or ord()")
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
        if kinds <= PLAIN:
            return Number(atom, kinds)
        low, high = limits_of(kinds)
        if isinstance(atom, Slot):
            # Its overflow must fault even if later sums are folded past it.
            self._flow.write(("fits", atom))
        if low > -(2**63):
            self._flow.give_up(self.op("Lt", atom, low))
        if high < 2**63 - 1:
            self._flow.give_up(self.op("Lt", high, atom))
        if isinstance(atom, int) and not low <= atom <= high:
            self._flow.give_up()
        return Number(atom, kinds)
