"""Python's statements."""

from __future__ import annotations

import ast
import contextlib
import dataclasses
import functools
from collections.abc import Iterator, Sequence

from .calls import call_builtin
from .code import Arguments, Code
from .expressions import Expressions
from .methods import METHODS
from .operators import BINARY, as_number, combine
from .syntax import addition, beginning, names_in, unsupported
from .values import Buffer, Consumer, Group, NotCompilable, Number, Value, kind_of


class Statements:
    def __init__(self, code: Code, expressions: Expressions) -> None:
        self._code, self._flow, self._scopes, self._expressions = (
            code,
            code.flow,
            code.scopes,
            expressions,
        )

    def run(self, body: Sequence[ast.stmt]) -> None:
        scope = self._scopes.current
        for statement in body:
            self._flow.at_line((scope.function.__code__.co_filename, statement.lineno))
            try:
                if self._flow.is_reached and not self._adds_to_result(statement):
                    self._statement(statement)
            except NotCompilable as refusal:
                self._scopes.place(refusal, statement, scope)
                raise

    def _adds_to_result(self, statement: ast.stmt) -> bool:
        """Passes on the items that it adds to the list which the function returns, if it does."""
        scope = self._scopes.current
        if not scope.result or not (to := scope.on_yield):
            return False
        passing = dataclasses.replace(to, take=lambda item: to.take(self._unchanging(item)))
        first = beginning(statement, scope.result)
        added, is_single = addition(statement, scope.result) or (first, False)
        if added and is_single:
            passing.take(self._expressions.value(added))
        elif added:
            self._expressions.loop_over(added, passing)
        return added is not None

    def _unchanging(self, item: Value) -> Value:
        if isinstance(item, Group):
            return dataclasses.replace(item, items=tuple(map(self._unchanging, item.items)))
        return self._code.sequences.standing_in(item) if isinstance(item, Buffer) else item

    def _statement(self, node: ast.stmt) -> None:
        scope, flow, expressions = self._scopes.current, self._flow, self._expressions
        match node:
            case ast.Expr(ast.Yield(ast.expr() as item)) if scope.on_yield:
                scope.on_yield.take(expressions.value(item))
            case ast.Expr(ast.YieldFrom(items)) if scope.on_yield:
                expressions.loop_over(items, scope.on_yield)
            case ast.Expr(expression):
                expressions.value(expression)
            case ast.Assign([ast.Tuple() | ast.List() as target], expression):
                with self._using_up():
                    whole = self._code.sequence(target, expressions.lazy(expression))
                expressions.assign(target, whole)
            case ast.Assign(targets, expression):
                value = expressions.value(expression)
                for each in targets:
                    expressions.assign(each, value)
            case ast.AnnAssign(ast.Name() as name, _, annotated):
                if annotated:
                    expressions.assign(name, expressions.value(annotated))
            case ast.AugAssign(ast.Name() | ast.Subscript(), op) if type(op) in BINARY:
                self._update(node)
            case ast.Delete([ast.Subscript(owner, index) as item]):
                if isinstance(index, ast.Slice):
                    expressions.assign(item, Group((), list))
                else:
                    self._code.lists.pop(expressions.value(owner), expressions.value(index))
            case ast.If(test, then, otherwise):
                other = functools.partial(self.run, otherwise) if otherwise else None
                flow.either(
                    functools.partial(expressions.require, test), lambda: self.run(then), other
                )
            case ast.For() | ast.While():
                self._repeat(node)
            case ast.Break() | ast.Continue():
                flow.exit(scope.loops[-1][isinstance(node, ast.Continue)])
            case ast.Return(result) if scope.on_return:
                scope.on_return(result)
            case ast.Assert(test) if __debug__:
                flow.either(functools.partial(expressions.require, test), lambda: None, flow.raises)
            case ast.Raise():
                flow.raises()
            case ast.FunctionDef(name=function, decorator_list=[]):
                self._scopes.bind(function, expressions.closure(node))
            case ast.Pass() | ast.Assert():
                pass
            case _:
                raise unsupported(node)

    @contextlib.contextmanager
    def _using_up(self) -> Iterator[None]:
        """No iterator that is made within outlasts it."""
        displaced = len(self._code.timing.open)
        yield
        self._code.timing.close(displaced)

    def _update(self, node: ast.AugAssign) -> None:
        code, expressions, target, name = (
            self._code,
            self._expressions,
            node.target,
            BINARY[type(node.op)],
        )
        if isinstance(target, ast.Subscript):
            owner, index = expressions.value(target.value), expressions.value(target.slice)
            code.lists.changing(owner)
            if kind_of(old := as_number(code, code.sequences.item(owner, index))) is list:
                raise unsupported(node, "make a new list")
            code.lists.set_item(
                owner, index, combine(code, name, old, expressions.value(node.value))
            )
        elif kind_of(old := as_number(code, expressions.value(target))) is not list:
            expressions.assign(target, combine(code, name, old, expressions.value(node.value)))
        elif name == "Add":
            with self._using_up():
                arguments = Arguments(node, [old, expressions.lazy(node.value)], {})
                call_builtin(code, METHODS[list]["extend"], arguments)
        else:
            raise unsupported(node, "make a new list")

    def _repeat(self, node: ast.For | ast.While) -> None:
        scopes, flow, expressions = self._scopes, self._flow, self._expressions
        scope, stored = scopes.current, names_in(node, ast.Store)
        changed = frozenset(map(scopes.key, stored)) | (
            scope.on_yield.changed if scope.on_yield else frozenset()
        )

        def iteration(item: Value | None = None) -> None:
            with scopes.within(scope), flow.block() as continued:
                if isinstance(node, ast.For):
                    expressions.assign(node.target, item or flow.no_value())
                else:
                    expressions.require(node.test, ended)
                    has_run.atom = 1
                scope.loops.append((broken, continued))
                self.run(node.body)
                scope.loops.pop()

        with flow.variable(node, Number(0)) as has_run, flow.block() as broken:
            with flow.block() as ended:
                if isinstance(node, ast.For):
                    expressions.loop_over(node.iter, Consumer(iteration, changed))
                else:
                    flow.loop(node, changed | {has_run.key}, iteration)
            if flow.is_reached:
                flow.note(has_run.atom)
            self.run(node.orelse)
