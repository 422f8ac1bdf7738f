"""Python's operators, on values of any kind."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from typing import Any

from .._outcome import Outcome
from .arithmetic import PLAIN, index_of, result_kinds
from .code import Code
from .forms import options_of
from .mappings import is_mapping
from .values import (
    BOOL,
    Choice,
    Kinds,
    NotCompilable,
    Number,
    Opaque,
    Root,
    Static,
    Value,
    is_word,
    kind_of,
)

BINARY: dict[type, str] = {
    ast.Add: "Add",
    ast.Sub: "Sub",
    ast.Mult: "Mul",
    ast.FloorDiv: "FloorDiv",
    ast.Mod: "Mod",
    ast.Pow: "Pow",
    ast.LShift: "Shl",
    ast.RShift: "Shr",
    ast.BitAnd: "And",
    ast.BitOr: "Or",
    ast.BitXor: "Xor",
}
UNARY: dict[type, Callable[[Any], object]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}
JOINABLE = (tuple, list, str)


def as_number(code: Code, value: Value) -> Value:
    """A value that may be None is an error where it is, and otherwise the other thing."""
    options = value.options if isinstance(value, Choice) else ()
    others = [option for option in options if option.value != Static(None)]
    if len(others) != 1:
        return value
    code.flow.give_up(code.numbers.negation(others[0].is_bound).atom)
    return others[0].value


def combine(code: Code, name: str, left: Value, right: Value) -> Value:
    left, right = as_number(code, left), as_number(code, right)
    if Static(None) in (left, right):
        code.flow.raises()
    if not code.flow.is_reached:
        return Number(0)
    kinds = kind_of(left), kind_of(right)
    if name == "Add" and kinds[0] is kinds[1] and kinds[0] in JOINABLE:
        return code.sequences.joined([left, right], kinds[0])
    if name == "Add" and str in kinds and Opaque in map(type, (left, right)):
        return next(Opaque(each.description) for each in (left, right) if isinstance(each, Opaque))
    for sequence, times in ((left, right), (right, left)):
        is_plain = isinstance(times, Number) and times.kinds <= {int, bool}
        if name == "Mul" and kind_of(sequence) in JOINABLE and is_plain:
            return code.sequences.repeated(sequence, index_of(times))
    if (
        name == "Pow"
        and isinstance(right, Static)
        and type(right.held) is float
        and right.held == 0.5
    ):
        return root(left)
    return code.numbers.binary(name, left, right)


def root(square: Value) -> Root:
    if isinstance(square, Number) and not square.kinds <= PLAIN:
        raise NotCompilable("this is the root of a NumPy number; use math.isqrt")
    return Root(index_of(square))


def _kinds_in(*values: Value) -> Kinds:
    """Those of the numbers that any of these may be."""
    options = (each.value for value in values for each in options_of(value).values())
    return frozenset(kind for own in options if isinstance(own, Number) for kind in own.kinds)


def compare(code: Code, site: object, op: ast.cmpop, left: Value, right: Value) -> Number:
    comparisons, negation = code.comparisons, code.numbers.negation
    if isinstance(op, ast.In | ast.NotIn):
        if is_mapping(right):
            holds = code.mappings.contains(right, left)
        else:
            holds = comparisons.contains(site, right, left)
        return Number(holds, BOOL) if isinstance(op, ast.In) else negation(holds)
    if isinstance(op, ast.Is | ast.IsNot):
        if not any(map(_is_one_of_a_kind, (left, right))):
            raise NotCompilable(
                "`is` compiles only with None, an outcome or a member of an enum; use =="
            )
        if any(isinstance(each, Static) and not is_word(each) for each in (left, right)):
            return Number(int(isinstance(op, ast.IsNot)), BOOL)
    if isinstance(op, ast.Eq | ast.NotEq | ast.Is | ast.IsNot):
        is_equal = isinstance(op, ast.Eq | ast.Is)
        if (
            isinstance(left, Number)
            and isinstance(right, Number)
            and kind_of(left) is kind_of(right)
        ):
            return code.numbers.binary("Eq" if is_equal else "Ne", left, right)
        holds = comparisons.equal(left, right)
        # NumPy's numbers give NumPy's truths, which add up otherwise.
        wrapping = _kinds_in(left, right) - PLAIN if isinstance(op, ast.Eq | ast.NotEq) else BOOL
        kinds = BOOL | result_kinds(operator.eq, wrapping, wrapping)
        return Number(holds if is_equal else negation(holds).atom, kinds)
    if isinstance(op, ast.Gt | ast.GtE):
        left, right = right, left
    return comparisons.less(left, right, or_equal=isinstance(op, ast.LtE | ast.GtE))


def _is_one_of_a_kind(value: Value) -> bool:
    is_outcome = isinstance(value, Number) and value.kinds == {Outcome}
    return is_outcome or (is_word(value) and kind_of(value) is not str)
