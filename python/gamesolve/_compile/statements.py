"""Python's statements, and the calls of functions, whose bodies are written in their place."""

from __future__ import annotations

import ast
import functools
import inspect
import types
from collections.abc import Callable, Sequence

from .._functions import signature
from .calls import Calls, bind
from .expressions import Consumer, Scope, unsupported
from .flow import Key
from .source import definition
from .values import Group, NotCompilable, Number, Static, Value, lift

UNUSUAL = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS | inspect.CO_COROUTINE


class Statements(Calls):
    def call_function(self, function: types.FunctionType, node: ast.Call) -> Value:
        if inspect.isgeneratorfunction(function):
            raise NotCompilable("a generator must be looped over where it is called")
        return self.result_of(function, self._arguments(function, node))

    def iterate_call(self, function: types.FunctionType, node: ast.Call, to: Consumer) -> None:
        self.items_of(function, self._arguments(function, node), to)

    def result_of(self, function: types.FunctionType, arguments: dict[str, Value]) -> Value:
        self._inline(
            function, arguments, lambda node: self.keep(self.value(node) if node else Static(None))
        )
        return self.kept()

    def items_of(
        self, function: types.FunctionType, arguments: dict[str, Value], to: Consumer
    ) -> None:
        """Passes on what the function yields, or the items of what it returns."""
        if inspect.isgeneratorfunction(function):
            self._inline(function, arguments, self._end_generator, to)
        else:
            self._inline(
                function, arguments, lambda node: self.iterate(node, to) if node else self.fault()
            )

    def _end_generator(self, result: ast.expr | None) -> None:
        """Moves that a generator returns are a mistake, which the native part names."""
        if result and self.value(result) not in (Static(None), Group(()), Group((), list)):
            self.fault()

    def assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self.names[self.key(target.id)] = value
        elif isinstance(target, ast.Tuple | ast.List):
            for starred in (each for each in target.elts if isinstance(each, ast.Starred)):
                raise unsupported(starred)
            for inner, item in zip(target.elts, self.unpack(value, len(target.elts)), strict=True):
                self.assign(inner, item)
        else:
            raise NotCompilable(f"`{ast.unparse(target)} = ...` changes an object")

    def _arguments(self, function: types.FunctionType, node: ast.Call) -> dict[str, Value]:
        given = {
            id(each): self.value(each) for each in [*node.args, *(k.value for k in node.keywords)]
        }
        return {
            name: given[id(argument)]
            for name, argument in bind(signature_of(function), node).items()
        }

    def _inline(
        self,
        function: types.FunctionType,
        arguments: dict[str, Value],
        on_return: Callable[[ast.expr | None], object],
        on_yield: Consumer | None = None,
    ) -> None:
        code, node = function.__code__, definition(function)
        callers = self.scope.callers if self.depth else ()
        if function in callers:
            raise NotCompilable(f"`{code.co_name}` calls itself")

        def leave(result: ast.expr | None) -> None:
            on_return(result)
            self.exit(returned)

        own_names = {*code.co_varnames, *code.co_cellvars}
        scope = Scope(
            function, self.depth + 1, own_names, (*callers, function), None, leave, on_yield
        )
        with self.opening(scope), self.block() as returned:
            for name, parameter in signature_of(function).parameters.items():
                self.names[self.key(name)] = arguments.get(name) or lift(parameter.default)
            if isinstance(node, ast.Lambda):
                leave(node.body)
            else:
                self._run(node.body)
                if self.is_reached:
                    leave(None)

    def _run(self, body: Sequence[ast.stmt]) -> None:
        match body:
            case [
                *first,
                ast.Assign([ast.Name(id=name)], ast.ListComp() as items),
                ast.Return(ast.Name(id=result)) as last,
            ] if name == result:
                body = [*first, ast.copy_location(ast.Return(items), last)]
        for statement in body:
            if self.is_reached:
                with self.at(statement):
                    self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        scope = self.scope
        match node:
            case ast.Expr(ast.Yield(ast.expr() as item)) if scope.on_yield:
                scope.on_yield.take(self.value(item))
            case ast.Expr(ast.YieldFrom(items)) if scope.on_yield:
                self.iterate(items, scope.on_yield)
            case ast.Expr(expression):
                self.value(expression)
            case ast.Assign(targets, expression):
                value = self.value(expression)
                for target in targets:
                    self.assign(target, value)
            case ast.AnnAssign(ast.Name() as target, _, annotated):
                if annotated:
                    self.assign(target, self.value(annotated))
            case ast.AugAssign(ast.Name() as target, op, operand):
                self.assign(target, self.combine(node, op, self.value(target), self.value(operand)))
            case ast.If(test, then, otherwise):
                other = functools.partial(self._run, otherwise) if otherwise else None
                self.either(functools.partial(self.require, test), lambda: self._run(then), other)
            case ast.For() | ast.While():
                self._repeat(node)
            case ast.Break() | ast.Continue():
                self.exit(scope.loops[-1][isinstance(node, ast.Continue)])
            case ast.Return(result) if scope.on_return:
                scope.on_return(result)
            case ast.Assert(test) if __debug__:
                self.either(functools.partial(self.require, test), lambda: None, self.raises)
            case ast.Raise():
                self.raises()
            case ast.Pass() | ast.Assert():
                pass
            case _:
                raise unsupported(node)

    def _repeat(self, node: ast.For | ast.While) -> None:
        scope = self.scope
        stored = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
        changed: frozenset[Key] = frozenset(
            self.key(each.id) for each in stored if isinstance(each.ctx, ast.Store)
        ) | (scope.on_yield.changed if scope.on_yield else frozenset())

        def lap(item: Value | None = None) -> None:
            with self.within(scope), self.block() as continued:
                if isinstance(node, ast.For):
                    self.assign(node.target, item or Number(0))
                else:
                    self.require(node.test, ended)
                scope.loops.append((broken, continued))
                self._run(node.body)
                scope.loops.pop()

        with self.block() as broken:
            with self.block() as ended:
                if isinstance(node, ast.For):
                    self.iterate(node.iter, Consumer(lap, changed))
                else:
                    self.loop(node, changed, lap)
            self._run(node.orelse)


def signature_of(function: types.FunctionType) -> inspect.Signature:
    """The signature of the function's own code, whatever it says that it wraps."""
    if function.__code__.co_flags & UNUSUAL:
        raise NotCompilable(f"`{function.__code__.co_name}` takes * or **, or is async")
    if hasattr(function, "__signature__"):
        raise NotCompilable(f"`{function.__code__.co_name}` has been given another signature")
    return signature(function)
