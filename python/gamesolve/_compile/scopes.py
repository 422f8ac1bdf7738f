"""Where each name belongs."""

from __future__ import annotations

import ast
import contextlib
import types
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, cast

from .flow import Flow, Join, value_in
from .syntax import excerpt
from .timing import Timing
from .values import Consumer, Key, Maybe, NotCompilable, Value, lift


@dataclass(eq=False)
class Scope:
    """A call of a function; or within its `parent`, a comprehension or a call of a closure."""

    function: types.FunctionType
    """The function whose source it is in."""
    depth: int
    own_names: Collection[str]
    callers: tuple[ast.AST, ...]
    """The functions whose calls are open, with its own."""
    parent: Scope | None = None
    on_return: Callable[[ast.expr | None], None] | None = None
    on_yield: Consumer | None = None
    result: str | None = None
    """The list whose items go to `on_yield` as they are added."""
    loops: list[tuple[Join, Join]] = field(default_factory=list)
    """Where `break` and `continue` lead."""
    is_open: bool = True


class Scopes:
    current: Scope

    def __init__(self, flow: Flow, timing: Timing) -> None:
        self._flow, self._timing = flow, timing
        self.depth = 0
        """How many are open."""

    @contextlib.contextmanager
    def within(self, scope: Scope) -> Iterator[None]:
        outer, self.current = getattr(self, "current", scope), scope
        yield
        self.current = outer

    @contextlib.contextmanager
    def opening(self, scope: Scope) -> Iterator[None]:
        """Enters a new scope, whose depth is the next."""
        self._forget(scope.depth)
        self._timing.note_made(scope)
        self.depth += 1
        with self.within(scope):
            yield
        self.depth, scope.is_open = self.depth - 1, False
        self._forget(scope.depth)

    def _forget(self, depth: int) -> None:
        self._flow.names = {key: own for key, own in self._flow.names.items() if key[0] < depth}

    def place(self, refusal: NotCompilable, node: ast.expr | ast.stmt, scope: Scope) -> None:
        """Gives a refusal the place of the innermost construct."""
        if not refusal.file:
            refusal.file, refusal.line = scope.function.__code__.co_filename, node.lineno
            if "`" not in refusal.args[0]:
                refusal.args = (f"in {excerpt(node)}, {refusal.args[0]}",)

    def key(self, name: str) -> Key:
        return self.current.depth, name

    def bind(self, name: str, value: Value) -> None:
        self._timing.note_change(self.current, name)
        self._flow.names[self.key(name)] = value

    def owner(self, name: str) -> Scope | None:
        """The scope that has this name, unless it is captured."""
        scope: Scope | None = self.current
        while scope and name not in scope.own_names:
            scope = scope.parent
        return scope

    def read(self, name: str) -> Value:
        flow, scope = self._flow, self.owner(name)
        if scope is None:
            return lift(captured(self.current.function, name))
        if not scope.is_open:
            raise NotCompilable(
                f"`{name}` belongs to a call that has ended; pass it as an argument"
            )
        self._timing.note_read(scope, name)
        value = value_in(flow.names, (scope.depth, name))
        if isinstance(value, Maybe):
            flow.give_up(flow.result("let", "Eq", value.is_bound, 0))
            return value.value
        return value or flow.no_value()


def captured(function: types.FunctionType, name: str) -> object:
    with contextlib.suppress(ValueError, KeyError):
        if name in (free := function.__code__.co_freevars) and function.__closure__:
            return function.__closure__[free.index(name)].cell_contents
        if name in function.__globals__:
            return function.__globals__[name]
        return cast(Any, function).__builtins__[name]
    raise NotCompilable(f"the name `{name}` is not defined")
