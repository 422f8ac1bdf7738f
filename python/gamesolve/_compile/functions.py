"""The calls of functions, whose bodies are written in their place."""

from __future__ import annotations

import ast
import functools
import inspect
import types
from collections.abc import Callable

from .calls import call_builtin, record, unwrapped
from .code import Arguments, Code
from .expressions import Expressions
from .library import LIBRARY
from .scopes import Scope
from .source import definition
from .statements import Statements
from .syntax import REMEDIES, continued, outline
from .values import (
    Closure,
    Consumer,
    Group,
    NotCompilable,
    Static,
    Stream,
    Value,
    constant_of,
    described,
    lift,
)


class Functions:
    def __init__(self, code: Code) -> None:
        self._code, self._flow, self._scopes = code, code.flow, code.scopes
        self._expressions = Expressions(code)
        self._statements = Statements(code, self._expressions)

    def call(self, callee: Value, arguments: Arguments) -> Value:
        callee, arguments = unwrapped(callee, arguments)
        if not (function := _closure(callee)):
            return self._call_other(callee, arguments)
        if outline(function.node).is_generator:
            return Stream(functools.partial(self.items, callee, arguments))

        def keep(node: ast.expr | None) -> None:
            self._flow.keep(self._expressions.value(node) if node else Static(None))

        self._inline(function, arguments, keep)
        return self._flow.kept()

    def _call_other(self, callee: Value, arguments: Arguments) -> Value:
        held = constant_of(callee)
        if (
            isinstance(held, type | types.BuiltinFunctionType | types.MethodDescriptorType)
            and held in LIBRARY
        ):
            return call_builtin(self._code, LIBRARY[held], arguments)
        if made := record(held, arguments):
            return made
        name = getattr(held, "__name__", None)
        what = f"`{name}`" if name else described(callee)
        raise NotCompilable(f"a call of {what} does not compile; {REMEDIES[ast.Call]}")

    def items(self, callee: Value, arguments: Arguments, to: Consumer) -> None:
        callee, arguments = unwrapped(callee, arguments)
        if not (function := _closure(callee)):
            self._code.each(arguments.site, self._call_other(callee, arguments), to)
            return
        shown = outline(function.node)
        if shown.is_generator:
            self._inline(function, arguments, self._end_generator, to)
            return
        self._code.data.builds_lists |= bool(shown.result)

        def run(to: Consumer) -> None:
            def pass_on(node: ast.expr | None) -> None:
                if node is None:
                    self._flow.give_up()
                    return
                name, lists = continued(node)
                for items in lists if name and name == shown.result else [node]:
                    self._expressions.loop_over(items, to)

            self._inline(function, arguments, pass_on, to)

        if shown.result:
            self._code.each(arguments.site, Stream(run, list), to)
        else:
            run(to)

    def _end_generator(self, result: ast.expr | None) -> None:
        """Moves that a generator returns are a mistake, which the native part names."""
        if result and self._expressions.value(result) not in (
            Static(None),
            Group(()),
            Group((), list),
        ):
            self._flow.give_up()

    def _inline(
        self,
        function: Closure,
        arguments: Arguments,
        on_return: Callable[[ast.expr | None], object],
        on_yield: Consumer | None = None,
    ) -> None:
        scopes, flow, node, shown = self._scopes, self._flow, function.node, outline(function.node)
        callers, name = (
            scopes.current.callers if scopes.depth else (),
            getattr(node, "name", "lambda"),
        )
        if node in callers:
            raise NotCompilable(
                f"`{name}` calls itself; write it as a loop, or fill a list before the game is made"
            )
        try:
            given = shown.signature.bind_partial(
                *arguments.positional, **arguments.keywords
            ).arguments
        except TypeError as error:
            raise NotCompilable(f"`{name}` does not take these arguments: {error}") from None

        def leave(result: ast.expr | None) -> None:
            on_return(result)
            flow.exit(returned)

        parent = function.scope if isinstance(function.scope, Scope) else None
        source = parent.function if parent else function.scope
        scope = Scope(
            source,
            scopes.depth + 1,
            shown.own_names,
            (*callers, node),
            parent,
            leave,
            on_yield,
            shown.result,
        )
        caller = flow.notes.place if flow.notes else ("", 0)
        with scopes.opening(scope), flow.block() as returned:
            for each in shown.signature.parameters.values():
                is_rest = each.kind is each.VAR_POSITIONAL
                value = Group(tuple(given.get(each.name, ()))) if is_rest else given.get(each.name)
                if not (value := value or function.defaults.get(each.name)):
                    raise NotCompilable(f"`{name}` gets no `{each.name}`")
                scopes.bind(each.name, value)
            if isinstance(node, ast.Lambda):
                flow.at_line((source.__code__.co_filename, node.lineno))
                leave(node.body)
            else:
                self._statements.run(node.body)
                if flow.is_reached:
                    leave(None)
        flow.at_line(caller)


def _closure(callee: Value) -> Closure | None:
    """A function in Python. The scope of one that was captured is the function itself."""
    if isinstance(callee, Closure) or not inspect.isfunction(function := constant_of(callee)):
        return callee if isinstance(callee, Closure) else None
    code = function.__code__
    positional = reversed(code.co_varnames[: code.co_argcount])
    defaults = dict(zip(positional, reversed(function.__defaults__ or ()), strict=False))
    defaults |= function.__kwdefaults__ or {}
    return Closure(
        definition(function), function, {name: lift(own) for name, own in defaults.items()}
    )
