"""Calls of `Move` and of the built-in functions, which are known by identity, not by name."""

from __future__ import annotations

import abc
import ast
import functools
import inspect
import math
import types

from .._native import Move
from .arithmetic import index_of, number_of
from .expressions import Consumer, unsupported
from .flow import value_in
from .iteration import Iteration
from .values import BOOL, MOST_APART, Group, NotCompilable, Number, Opaque, Static, Value

MOVE = inspect.signature(lambda name, to, gain=None, again=None: None)
METHODS = {"bit_count": "BitCount", "bit_length": "BitLength"}
OF_INT = {getattr(int, name): op for name, op in METHODS.items()}


def bind(signature: inspect.Signature, node: ast.Call) -> dict[str, ast.expr]:
    """The argument for each parameter that has one."""
    if any(each.arg is None for each in node.keywords):
        raise unsupported(node)
    try:
        keywords = {each.arg or "": each.value for each in node.keywords}
        return signature.bind(*node.args, **keywords).arguments
    except TypeError as error:
        raise NotCompilable(str(error)) from None


class Calls(Iteration):
    @abc.abstractmethod
    def call_function(self, function: types.FunctionType, node: ast.Call) -> Value: ...

    def call(self, node: ast.Call) -> Value:
        if isinstance(node.func, ast.Attribute):
            owner, name = self.value(node.func.value), node.func.attr
            if isinstance(owner, Number) and name in METHODS and not node.args + node.keywords:
                return self.binary(METHODS[name], owner, Number(0))
            callee = self.attribute(node, owner, name)
        else:
            callee = self.value(node.func)
        function = callee.held if isinstance(callee, Static) else None
        if isinstance(function, types.FunctionType):
            return self.call_function(function, node)
        if function is Move:
            return self._move(node)
        is_builtin = isinstance(
            function, type | types.BuiltinFunctionType | types.MethodDescriptorType
        )
        if not is_builtin or node.keywords:
            raise unsupported(node)
        if len(node.args) == 1 and function in (sum, min, max, any, all):
            return self._aggregate(function, node.args[0])
        result = self._builtin(function, [self.value(each) for each in node.args])
        if result is None:
            raise unsupported(node)
        return result

    def _move(self, node: ast.Call) -> Group:
        parts: dict[str, Value] = {"gain": Number(0), "again": Number(0, BOOL)}
        names = {id(argument): name for name, argument in bind(MOVE, node).items()}
        for argument in [*node.args, *(each.value for each in node.keywords)]:
            name = names[id(argument)]
            parts[name] = self.name_of_move(argument) if name == "name" else self.value(argument)
        gain, again = Number(index_of(parts["gain"])), Number(self.truth(parts["again"]))
        return Group((parts["to"], gain, again), Move)

    def _builtin(self, function: object, arguments: list[Value]) -> Value | None:
        match arguments:
            case [value] if function is abs:
                return self.unary(abs, value)
            case [value] if function is int:
                return self.unary(int, value)
            case [value] if function is bool:
                return Number(self.op("Ne", self.truth(value), 0), BOOL)
            case [value] if function is len:
                return Number(self.length(value))
            case [value] if function is tuple:
                count = self.length(value)
                if isinstance(count, int) and count <= MOST_APART:
                    return Group(tuple(self.unpack(value, count)))
            case [Number()] if function is str:
                return Opaque(is_text=True)
            case [value] if function is math.isqrt:
                return self.binary("Isqrt", value, Number(0))
            case [value] if function in OF_INT and number_of(value).kinds <= {int, bool}:
                return self.binary(OF_INT[function], value, Number(0))
            case [a, b] if function is divmod:
                return Group((self.binary("FloorDiv", a, b), self.binary("Mod", a, b)))
            case [a, b] if function is pow:
                return self.binary("Pow", a, b)
            case [_, _, *_] if function in (min, max):
                name = "Min" if function is min else "Max"
                return functools.reduce(functools.partial(self.binary, name), arguments)
            case _ if function is math.gcd:
                return functools.reduce(functools.partial(self.binary, "Gcd"), arguments, Number(0))
            case [stop] if function is range:
                return self._range(Number(0), stop)
            case [start, stop, *step] if function is range and len(step) < 2:
                return self._range(start, stop, *step)
        return None

    def _range(self, start: Value, stop: Value, *step: Value) -> Group:
        numbers = [index_of(each) for each in (start, stop, *step, Number(1))][:3]
        self.fault(self.negation(numbers[2]).atom)
        return Group(tuple(map(Number, numbers)), range)

    def _aggregate(self, function: object, items: ast.expr) -> Value:
        if function in (any, all):
            return self._search(function is any, items)
        is_lazy = isinstance(items, ast.GeneratorExp | ast.ListComp | ast.Call | ast.IfExp)
        whole = None if is_lazy else self.series(self.value(items))
        if whole and function is sum and whole.total and (total := whole.total(0, whole.count)):
            return total
        result, seen = self.key(f"result {id(items)}"), self.key(f"seen {id(items)}")
        self.names[result] = self.names[seen] = Number(0)

        def get(key: tuple[int, str]) -> Number:
            return number_of(value_in(self.names, key) or Number(0))

        def take(item: Value) -> None:
            name = "Add" if function is sum else "Min" if function is min else "Max"
            if function is sum or get(seen).atom == 1:
                self.names[result] = self.binary(name, get(result), item)
                return
            self.names[result] = self.choose(
                lambda failed: self.exit(failed, get(seen).atom),
                lambda: number_of(item),
                lambda: self.binary(name, get(result), item),
            )
            self.names[seen] = Number(1)

        to = Consumer(take, frozenset([result, seen]), takes_all=True)
        if whole:
            self.each_of(items, whole, to)
        else:
            self.iterate(items, to)
        if function is not sum:
            self.fault(self.negation(get(seen).atom).atom)
        total = get(result)
        del self.names[result], self.names[seen]
        return total

    def _search(self, wanted: bool, items: ast.expr) -> Value:
        def look(item: Value) -> None:
            atom = self.truth(item)
            self.keep(Number(int(wanted), BOOL))
            self.exit(done, atom if wanted else self.negation(atom).atom)

        with self.block() as done:
            self.iterate(items, Consumer(look))
            self.keep(Number(int(not wanted), BOOL))
        return self.kept()
