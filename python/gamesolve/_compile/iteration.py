"""Whatever can be looped over. Its loop is written around what is done with each item."""

from __future__ import annotations

import abc
import ast
import builtins
import contextlib
import dataclasses
import functools
import types
from collections.abc import Iterator

from .arithmetic import index_of
from .expressions import Consumer, Expressions, Scope, unsupported
from .values import (
    BOOL,
    MOST_APART,
    Atom,
    Choice,
    Group,
    NotCompilable,
    Number,
    Series,
    Static,
    Value,
    is_sequence,
    lift,
)


class Iteration(Expressions):
    depth = 0
    """How many scopes are open."""
    most_copies = 0
    """Loops are written out while that makes no more copies of their innermost body."""
    _copies = 1

    @abc.abstractmethod
    def assign(self, target: ast.expr, value: Value) -> None: ...

    @abc.abstractmethod
    def iterate_call(self, function: types.FunctionType, node: ast.Call, to: Consumer) -> None: ...

    @contextlib.contextmanager
    def within(self, scope: Scope) -> Iterator[None]:
        outer, self.scope = getattr(self, "scope", scope), scope
        yield
        self.scope = outer

    @contextlib.contextmanager
    def opening(self, scope: Scope) -> Iterator[None]:
        """Enters a new scope, whose depth is the next."""
        self.names = {key: bound for key, bound in self.names.items() if key[0] < scope.depth}
        self.depth += 1
        with self.within(scope):
            yield
        self.depth -= 1
        self.names = {key: bound for key, bound in self.names.items() if key[0] < scope.depth}

    def iterate(self, node: ast.expr, to: Consumer) -> None:
        with self.at(node):
            callee = self._callee(node)
            match node:
                case ast.IfExp(test, then, otherwise):
                    require = functools.partial(self.require, test)
                    self.either(
                        require,
                        *(functools.partial(self.iterate, each, to) for each in (then, otherwise)),
                    )
                case ast.ListComp() | ast.GeneratorExp():
                    if isinstance(node, ast.ListComp) and not to.takes_all:
                        self._require_whole(node, to)
                    self._comprehend(node, to)
                case ast.BinOp(left, ast.Add(), right) if _is_list(left) and _is_list(right):
                    if not to.takes_all:
                        self._require_whole(node, to)
                    for part in (left, right):
                        self.iterate(part, dataclasses.replace(to, takes_all=True))
                case ast.Call() if isinstance(callee, types.FunctionType):
                    self.iterate_call(callee, node, to)
                case _:
                    self.each_of(node, self._iterable(node), to)

    def each_of(self, site: ast.AST, value: Value, to: Consumer) -> None:
        self.for_each_option(value, lambda option: self._each_of(site, option, to))

    def _each_of(self, site: ast.AST, value: Value, to: Consumer) -> None:
        series = self.series(value)
        count = series.count
        if isinstance(count, int) and count * self._copies <= self._most_copies(value):
            copies, self._copies = self._copies, self._copies * max(count, 1)
            for place in range(count):
                if self.is_reached:
                    to.take(series.item(place))
            self._copies = copies
        else:
            self.count(site, to.changed, count, lambda lap: to.take(series.item(lap)))

    def contains(self, item: Value, container: ast.expr) -> Atom:
        def look(other: Value) -> None:
            self.keep(Number(1, BOOL))
            self.exit(done, self.compare(ast.Eq, item, other).atom)

        if isinstance(container, ast.Set):
            whole: Value = Group(tuple([self.value(each) for each in container.elts]))
        else:
            whole = self.value(container)
        if isinstance(whole, Static) and type(whole.held) in (set, frozenset):
            if len(whole.held) > MOST_APART:
                raise NotCompilable("this set is too large to search; index a list of truths")
            whole = Static(list(whole.held))
        if isinstance(getattr(whole, "held", None), str) or getattr(whole, "kind", None) is str:
            raise NotCompilable("this searches a text")
        if not isinstance(whole, Choice) and (series := self.series(whole)).kind is range:
            first, second = index_of(series.item(0)), index_of(series.item(1))
            offset, step = self.op("Sub", index_of(item), first), self.op("Sub", second, first)
            place, is_whole = (
                self.op("FloorDiv", offset, step),
                self.op("Eq", self.op("Mod", offset, step), 0),
            )
            is_inside = self.op("And", self.op("Le", 0, place), self.op("Lt", place, series.count))
            return self.op("And", is_whole, is_inside)
        with self.block() as done:
            self.each_of(container, whole, Consumer(look))
            self.keep(Number(0, BOOL))
        return index_of(self.kept())

    def _most_copies(self, value: Value) -> int:
        """Items that make no column cannot be looped over."""
        held = value.held if isinstance(value, Static) else None
        first = held[0] if held is not None and is_sequence(held) and len(held) else 0
        parts = first if isinstance(first, tuple | list) and len(first) <= MOST_APART else [first]
        is_text = any(isinstance(lift(part), Static) and not is_sequence(part) for part in parts)
        is_apart = isinstance(value, Group) and value.kind is not range
        return max(self.most_copies, MOST_APART if is_text or is_apart else 0)

    def _callee(self, node: ast.expr) -> object:
        """What a call calls, if that is given by a name."""
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            return getattr(self.value(node.func), "held", None)
        match node:
            case ast.Call(ast.Attribute(ast.Name() as owner, name)):
                module = getattr(self.value(owner), "held", None)
                return getattr(module, name, None) if isinstance(module, types.ModuleType) else None
        return None

    def _iterable(self, node: ast.expr) -> Value:
        """Like `value`, but also for the iterators that can be used only once."""
        callee = self._callee(node)
        if not isinstance(node, ast.Call) or callee not in (enumerate, zip, builtins.reversed):
            return self.value(node)
        _refuse_assignment_in(node)
        keywords = {each.arg: self.value(each.value) for each in node.keywords}
        if callee is zip and node.args and set(keywords) <= {"strict"}:
            parts = [self.series(self._iterable(each)) for each in node.args]
            if keywords.get("strict", lift(False)) != lift(False):
                for part in parts[1:]:
                    self.fault(self.op("Ne", part.count, parts[0].count))
            count = functools.reduce(functools.partial(self.op, "Min"), [p.count for p in parts])
            return Series(count, lambda at: Group(tuple([part.item(at) for part in parts])), zip)
        if (
            callee is enumerate
            and 1 <= len(node.args) <= 2 - len(keywords)
            and set(keywords) <= {"start"}
        ):
            inner = self.series(self._iterable(node.args[0]))
            given = [*map(self.value, node.args[1:]), *keywords.values(), Number(0)]
            first = index_of(given[0])

            def pair(at: Atom) -> Value:
                return Group((Number(self.op("Add", first, at)), inner.item(at)))

            return Series(inner.count, pair, enumerate)
        if callee is builtins.reversed and len(node.args) == 1 and not keywords:
            inner = self.series(self.value(node.args[0]))
            last = self.op("Sub", inner.count, 1)
            return Series(inner.count, lambda at: inner.item(self.op("Sub", last, at)), reversed)
        raise unsupported(node)

    def _require_whole(self, node: ast.expr, to: Consumer) -> None:
        """A list is built before its first item is used, so an error in any item comes first."""
        _refuse_assignment_in(node)
        if any(depth == self.scope.depth for depth, name in to.changed if name.isidentifier()):
            raise NotCompilable("a `for` over a list comprehension; use a generator, in ( )")
        self.iterate(node, Consumer(lambda _: None, takes_all=True))

    def _comprehend(self, node: ast.ListComp | ast.GeneratorExp, to: Consumer) -> None:
        outer = self.scope
        targets = [inner for clause in node.generators for inner in ast.walk(clause.target)]
        names = {target.id for target in targets if isinstance(target, ast.Name)}
        scope = Scope(outer.function, self.depth + 1, names, outer.callers, outer)
        changed = to.changed | {(scope.depth, name) for name in names}

        def run(clauses: list[ast.comprehension]) -> None:
            def take(item: Value) -> None:
                with self.within(scope), self.block() as skipped:
                    self.assign(clauses[0].target, item)
                    for test in clauses[0].ifs:
                        self.require(test, skipped)
                    if self.is_reached and clauses[1:]:
                        run(clauses[1:])
                    elif self.is_reached:
                        to.take(self.value(node.elt))

            # Only the first iterable belongs to the enclosing scope.
            with self.within(outer if clauses[0] is node.generators[0] else scope):
                self.iterate(clauses[0].iter, dataclasses.replace(to, take=take, changed=changed))

        with self.opening(scope):
            run(node.generators)


def _refuse_assignment_in(node: ast.expr) -> None:
    """For what is lowered twice, or in another order than CPython's."""
    for inner in ast.walk(node):
        if isinstance(inner, ast.NamedExpr):
            raise NotCompilable(f"`{ast.unparse(inner)}` assigns in here; assign on a line before")


def _is_list(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return _is_list(node.left) and _is_list(node.right)
    return isinstance(node, ast.List | ast.ListComp)
