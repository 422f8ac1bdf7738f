"""Python's expressions, other than calls."""

from __future__ import annotations

import abc
import ast
import contextlib
import functools
import operator
import types
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from .._outcome import Outcome
from .arithmetic import index_of, number_of
from .flow import Join, Key, value_in
from .sequences import SEQUENCES, Sequences, is_array_kind
from .values import (
    BOOL,
    Atom,
    Group,
    Maybe,
    NotCompilable,
    Number,
    Opaque,
    Series,
    Static,
    Value,
    apart,
    is_array,
    lift,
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
# Each comparison's operation, and whether that takes the operands the other way round.
ORDERS: dict[type, tuple[str, bool]] = {
    ast.Lt: ("Lt", False),
    ast.LtE: ("Le", False),
    ast.Gt: ("Lt", True),
    ast.GtE: ("Le", True),
    ast.Eq: ("Eq", False),
    ast.NotEq: ("Ne", False),
}
OPPOSITES: dict[type, type] = {ast.Lt: ast.GtE, ast.LtE: ast.Gt, ast.Eq: ast.NotEq}
OPPOSITES |= {opposite: own for own, opposite in OPPOSITES.items()}


@dataclass
class Scope:
    """A call of a function, or a comprehension within its `parent`."""

    function: types.FunctionType
    depth: int
    own_names: set[str]
    callers: tuple[types.FunctionType, ...]
    """The functions whose calls are open, with its own."""
    parent: Scope | None = None
    on_return: Callable[[ast.expr | None], None] | None = None
    on_yield: Consumer | None = None
    loops: list[tuple[Join, Join]] = field(default_factory=list)
    """Where `break` and `continue` lead."""


@dataclass(frozen=True)
class Consumer:
    """What is done with each item of an iterable."""

    take: Callable[[Value], None]
    changed: frozenset[Key] = frozenset()
    """The names that it changes."""
    takes_all: bool = False


def unsupported(node: ast.AST) -> NotCompilable:
    text = ast.unparse(node).partition("\n")[0]
    return NotCompilable(
        f"`{text if len(text) <= 60 else text[:57] + '...'}` is not plain integer Python"
    )


class Expressions(Sequences, abc.ABC):
    scope: Scope

    @abc.abstractmethod
    def call(self, node: ast.Call) -> Value: ...

    @abc.abstractmethod
    def contains(self, item: Value, container: ast.expr) -> Atom: ...

    @contextlib.contextmanager
    def at(self, node: ast.expr | ast.stmt) -> Iterator[None]:
        """Gives a refusal the place of the innermost construct."""
        file = self.scope.function.__code__.co_filename
        try:
            yield
        except NotCompilable as refusal:
            if not refusal.file:
                refusal.file, refusal.line = file, node.lineno
                if "`" not in refusal.args[0]:
                    text = ast.unparse(node).partition("\n")[0]
                    refusal.args = (f"in `{text}`, {refusal.args[0]}",)
            raise

    def value(self, node: ast.expr) -> Value:
        with self.at(node):
            return self._value(node)

    def _value(self, node: ast.expr) -> Value:
        match node:
            case ast.Constant(value=constant):
                return lift(constant)
            case ast.Name(id=name):
                return self._read(name)
            case ast.JoinedStr() | ast.BinOp() | ast.Call() if _is_text(node):
                return self.name_of_move(node)
            case ast.ListComp() | ast.GeneratorExp():
                raise NotCompilable(
                    "a comprehension must be returned, summed or looped over where it stands"
                )
            case ast.BinOp(left, op, right):
                return self.combine(node, op, self.value(left), self.value(right))
            case ast.UnaryOp(ast.Not(), operand):
                return self.negation(self.truth(self.value(operand)))
            case ast.UnaryOp(op, operand):
                return self.unary(UNARY[type(op)], self.value(operand))
            case ast.BoolOp(op, operands):
                lazy = [functools.partial(self.value, each) for each in operands]
                return self._first_that(isinstance(op, ast.Or), lazy)
            case ast.Compare():
                return self._first_that(False, self._links(node))
            case ast.IfExp(test, then, otherwise):
                require = functools.partial(self.require, test)
                return self.choose(require, lambda: self.value(then), lambda: self.value(otherwise))
            case ast.Tuple(items) | ast.List(items):
                kind = tuple if isinstance(node, ast.Tuple) else list
                return Group(tuple([self.value(item) for item in items]), kind)
            case ast.Subscript(sequence, ast.Tuple(indices)) if indices:
                if not is_array_kind(self.series(array := self.value(sequence)).kind):
                    raise unsupported(node)
                return self._subscript(array, indices)
            case ast.Subscript(sequence, index):
                return self._subscript(self.value(sequence), [index])
            case ast.Attribute(owner, name):
                return self.attribute(node, self.value(owner), name)
            case ast.NamedExpr(ast.Name(id=name), inner) if self.scope.parent is None:
                result = self.names[self.key(name)] = self.value(inner)
                return result
            case ast.Call():
                return self.call(node)
        raise unsupported(node)

    def _subscript(self, whole: Value, indices: list[ast.expr]) -> Value:
        """Applies an index or a slice to each axis."""
        first, *rest = indices
        if not isinstance(first, ast.Slice):
            item = self.item(whole, self.value(first))
            return self._subscript(item, rest) if rest else item
        start, stop = (self.value(end) if end else None for end in (first.lower, first.upper))
        step = index_of(self.value(first.step)) if first.step else 1
        if not isinstance(step, int) or step == 0 or (step < 0 and (start or stop)):
            raise NotCompilable("a slice's step must be a constant, and positive if it has ends")
        part = self.slice(whole, start, stop)
        part = part if step == 1 else self.stepped(part, step)
        if not rest:
            return part
        if len(rest) > 1 or isinstance(rest[0], ast.Slice):
            raise NotCompilable("only one index may follow a slice")
        rows, column = self.series(part), self.value(rest[0])
        # NumPy checks the index even if the slice is empty.
        self.item(self.series(whole).item(0), column)
        return Series(rows.count, lambda at: self.item(rows.item(at), column), rows.kind)

    def name_of_move(self, node: ast.expr) -> Opaque:
        """It is never evaluated, and so must not bind or yield."""
        for inner in ast.walk(node):
            if isinstance(inner, ast.NamedExpr | ast.Yield | ast.YieldFrom | ast.Starred):
                raise unsupported(inner)
        first, last = (
            (node.lineno, node.col_offset),
            (node.end_lineno or 0, node.end_col_offset or 0),
        )
        self.data.names.append((self.scope.function.__code__.co_filename, first, last))
        return Opaque(is_text=True)

    def key(self, name: str) -> Key:
        return self.scope.depth, name

    def combine(self, node: ast.AST, op: ast.AST, left: Value, right: Value) -> Value:
        if isinstance(op, ast.Add) and not isinstance(left, Number):
            a, b = apart(left), apart(right)
            if isinstance(a, Group) and isinstance(b, Group) and a.kind is b.kind is tuple:
                return Group(a.items + b.items)
        if type(op) not in BINARY:
            raise unsupported(node)
        return self.binary(BINARY[type(op)], left, right)

    def attribute(self, node: ast.AST, owner: Value, name: str) -> Value:
        held = owner.held if isinstance(owner, Static) else None
        is_plain = isinstance(held, types.ModuleType) or held is Outcome or held is int
        if (is_plain and name in dir(held)) or (is_array(held) and name in ("shape", "size")):
            return lift(getattr(held, name))
        raise unsupported(node)

    def truth(self, value: Value) -> Atom:
        """A number that is 0 where the value is false."""
        if isinstance(value, Number):
            if Outcome in value.kinds:
                raise NotCompilable("an outcome is neither true nor false")
            return value.atom
        if _is_word(value):
            return int(bool(getattr(value, "held", None)))
        if is_array_kind(self.series(value).kind):
            raise NotCompilable("an array is neither true nor false")
        return self.length(value)

    def require(self, test: ast.expr, failed: Join, holds: bool = True) -> None:
        """Exits to `failed` unless the truth of `test` is `holds`."""
        if not self.is_reached:
            return
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                self.require(operand, failed, not holds)
            case ast.BoolOp(op, operands) if isinstance(op, ast.And) == holds:
                for operand in operands:
                    self.require(operand, failed, holds)
            case ast.BoolOp(_, [*first, last]):
                with self.block() as passed:
                    for operand in first:
                        self.require(operand, passed, not holds)
                    self.require(last, failed, holds)
            case ast.Compare() if holds:
                with self.at(test):
                    for link in self._links(test, is_negated=True):
                        self.exit(failed, self.truth(link()) if self.is_reached else 0)
            case _:
                with self.at(test):
                    atom = self.truth(self.value(test))
                self.exit(failed, self.negation(atom).atom if holds else atom)

    def _first_that(self, is_true: bool, operands: Sequence[Callable[[], Value]]) -> Value:
        """The first operand that has this truth, or else the last."""
        if len(operands) == 1:
            return operands[0]()
        with self.block() as done:
            for operand in operands:
                if self.is_reached:
                    value = operand()
                    atom = int(is_true) if operand is operands[-1] else self.truth(value)
                    self.keep(value)
                    self.exit(done, atom if is_true else self.negation(atom).atom)
        return self.kept()

    def _links(self, node: ast.Compare, is_negated: bool = False) -> list[Callable[[], Value]]:
        """The comparisons of a chain, to be called in order."""
        operands = [self.value(node.left)]

        def link(op: ast.cmpop, right: ast.expr) -> Value:
            if isinstance(op, ast.In | ast.NotIn) and len(node.ops) == 1:
                found = self.contains(operands[-1], right)
                is_in = isinstance(op, ast.In) != is_negated
                return Number(found, BOOL) if is_in else self.negation(found)
            if type(op) not in ORDERS:
                raise unsupported(node)
            operands.append(self.value(right))
            kind = OPPOSITES[type(op)] if is_negated else type(op)
            return self.compare(kind, operands[-2], operands[-1])

        pairs = zip(node.ops, node.comparators, strict=True)
        return [functools.partial(link, op, right) for op, right in pairs]

    def compare(self, kind: type, left: Value, right: Value) -> Number:
        if _is_word(left) and _is_word(right) and kind in (ast.Eq, ast.NotEq):
            is_same = getattr(left, "held", None) == getattr(right, "held", None)
            return Number(int(is_same == (kind is ast.Eq)), BOOL)
        a, b = apart(left), apart(right)
        if isinstance(a, Group) and isinstance(b, Group) and kind in (ast.Eq, ast.NotEq):
            same: Atom = int(a.kind is b.kind in SEQUENCES and len(a.items) == len(b.items))
            if a.kind not in SEQUENCES or b.kind not in SEQUENCES:
                raise NotCompilable("this compares moves or ranges")
            for pair in zip(a.items, b.items, strict=False):
                same = self.op("And", same, self.compare(ast.Eq, *pair).atom)
            return Number(same, BOOL) if kind is ast.Eq else self.negation(same)
        name, is_swapped = ORDERS[kind]
        left, right = number_of(left), number_of(right)
        return self.binary(name, right, left) if is_swapped else self.binary(name, left, right)

    def _read(self, name: str) -> Value:
        scope: Scope | None = self.scope
        while scope and name not in scope.own_names:
            scope = scope.parent
        if scope is None:
            return lift(_captured(self.scope.function, name))
        value = value_in(self.names, (scope.depth, name))
        if isinstance(value, Maybe):
            self.fault(self.negation(value.is_bound).atom)
            return value.value
        if value is None:
            self.fault()
        return value or Number(0)


def _is_text(node: ast.expr) -> bool:
    """Whether it builds a text, which can serve only as a move's name."""
    match node:
        case (
            ast.JoinedStr()
            | ast.Constant(str())
            | ast.Call(ast.Attribute(ast.Constant(str()), "format"))
        ):
            return True
        case ast.BinOp(left, ast.Add() | ast.Mod(), right):
            return _is_text(left) or _is_text(right)
    return False


def _is_word(value: Value) -> bool:
    """Whether it is a text or None that is the same in all positions, as a flag's value is."""
    return isinstance(value, Static) and (value.held is None or type(value.held) is str)


def _captured(function: types.FunctionType, name: str) -> object:
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or (), strict=True))
    with contextlib.suppress(ValueError, KeyError):
        if name in cells:
            return cells[name].cell_contents
        if name in function.__globals__:
            return function.__globals__[name]
        return cast(Any, function).__builtins__[name]
    raise NotCompilable(f"the name `{name}` is not defined")
