"""Python's expressions."""

from __future__ import annotations

import ast
import dataclasses
import functools
import types
from collections.abc import Callable, Sequence

from .._native import Move
from .aggregates import AGGREGATES
from .arithmetic import index_of
from .calls import attribute, call_builtin, unwrapped
from .code import Arguments, Code
from .flow import Join
from .library import LIBRARY, TAKE_ITERABLES
from .mappings import is_mapping
from .methods import METHODS
from .names import is_text, move_name
from .operators import BINARY, UNARY, as_number, combine, compare
from .scopes import Scope
from .sequences import is_array_kind
from .syntax import nodes_in, targets_of, unsupported
from .values import (
    BOOL,
    VARIES,
    Closure,
    Consumer,
    Distinct,
    Group,
    NotCompilable,
    Number,
    OneShot,
    Opaque,
    Series,
    Static,
    Stream,
    Value,
    constant_of,
    kind_of,
    lift,
)


class Expressions:
    def __init__(self, code: Code) -> None:
        self._code, self._flow, self._scopes = code, code.flow, code.scopes

    def value(self, node: ast.expr) -> Value:
        """What a name can hold."""
        scope, timing = self._scopes.current, self._code.timing
        displaced = len(timing.open)
        try:
            value = self._evaluated(node)
            if kind_of(value) is OneShot:
                raise NotCompilable(
                    "an iterator must be used where it is made; put list(...) around it"
                )
            timing.close(displaced)
            return value
        except NotCompilable as refusal:
            self._scopes.place(refusal, node, scope)
            raise

    def lazy(self, node: ast.expr) -> Value:
        """Like `value`, but it may be an iterator, or a list that is not yet written."""
        timing = self._code.timing
        if isinstance(node, ast.ListComp) and not timing.must_build(node):
            return timing.unbuilt(node, self._comprehension(node, list))
        return self._evaluated(node)

    def items(self, node: ast.expr) -> Value:
        """Like `lazy`, for what is only looped over. A helper's list is then never built."""
        code, scope = self._code, self._scopes.current
        if code.timing.must_build(node):
            return self._evaluated(node)
        match node:
            case ast.IfExp(test, then, otherwise):

                def run(to: Consumer) -> None:
                    branches = [
                        lambda own=own: self.loop_over(own, to) for own in (then, otherwise)
                    ]
                    with self._scopes.within(scope):
                        self._flow.either(functools.partial(self.require, test), *branches)

                return code.timing.unbuilt(node, Stream(run))
            case ast.BinOp(left, ast.Add(), right) if _is_list(node):

                def run_both(to: Consumer) -> None:
                    with self._scopes.within(scope):
                        for part in (left, right):
                            self.loop_over(part, to)

                return code.timing.unbuilt(node, Stream(run_both, list))
            case ast.Call():
                return self._call(node, is_looped_over=True)
        return self.lazy(node)

    def _evaluated(self, node: ast.expr) -> Value:
        """Its value at this time, which may be an iterator."""
        scope, flow = self._scopes.current, self._flow
        if ("name", node) in flow.findings:
            return move_name(self._code, node, flow.findings["name", node])
        try:
            value = self._construct(node)
        except NotCompilable as refusal:
            self._scopes.place(refusal, node, scope)
            if is_text(node):
                flow.find_out(
                    ("name", node), Opaque(f"a text that does not compile: {refusal.args[0]}")
                )
            raise
        if flow.notes and isinstance(value, Opaque) and not value.numbers and is_text(node):
            return move_name(self._code, node, value)
        return value

    def _construct(self, node: ast.expr) -> Value:
        code = self._code
        match node:
            case ast.Name(id=name):
                return self._scopes.read(name)
            case ast.Constant(value=constant):
                return lift(constant)
            case ast.JoinedStr() | ast.BinOp(ast.Constant(str()), ast.Mod()):
                return move_name(code, node)
            case ast.ListComp():
                built = code.iteration.whole(node, self._comprehension(node, list))
                return code.lists.new(node, built)
            case ast.GeneratorExp():
                return self._comprehension(node, OneShot)
            case ast.SetComp():
                return Distinct(code.sequence(node, self._comprehension(node, OneShot)))
            case ast.BinOp(left, op, right) if type(op) in BINARY:
                return code.lists.new(
                    node, combine(code, BINARY[type(op)], self.value(left), self.value(right))
                )
            case ast.BinOp(_, ast.Div(), _):
                raise unsupported(node, "/ gives a float, so use //")
            case ast.UnaryOp(ast.Not(), operand):
                return code.numbers.negation(code.comparisons.truth(self.value(operand)))
            case ast.UnaryOp(op, operand):
                return code.numbers.unary(UNARY[type(op)], as_number(code, self.value(operand)))
            case ast.BoolOp(op, operands):
                return self._first_that(
                    isinstance(op, ast.Or),
                    [functools.partial(self.value, each) for each in operands],
                )
            case ast.Compare():
                return self._first_that(False, self._links(node))
            case ast.IfExp(test, then, otherwise):
                require = functools.partial(self.require, test)
                return self._flow.choose(
                    require, lambda: self.value(then), lambda: self.value(otherwise)
                )
            case ast.Tuple(items) | ast.List(items):
                return code.lists.new(
                    node, self._display(items, tuple if isinstance(node, ast.Tuple) else list)
                )
            case ast.Set(items):
                return Distinct(self._display(items, tuple))
            case ast.Dict():
                return self._dict(node)
            case ast.Subscript():
                return self.subscript(node, self.value(node.value))
            case ast.Attribute(owner, name):
                return self._flow.of_option(
                    self.value(owner), lambda own: attribute(code, node, own, name)
                )
            case ast.NamedExpr(ast.Name(id=name), inner) if self._scopes.current.on_return:
                self._scopes.bind(name, result := self.value(inner))
                return result
            case ast.Lambda():
                return self.closure(node)
            case ast.Call():
                return self._call(node)
        raise unsupported(node)

    def closure(self, node: ast.Lambda | ast.FunctionDef) -> Closure:
        given = node.args
        pairs = [
            *zip(reversed(given.posonlyargs + given.args), reversed(given.defaults), strict=False),
            *zip(given.kwonlyargs, given.kw_defaults, strict=True),
        ]
        return Closure(
            node, self._scopes.current, {each.arg: self.value(own) for each, own in pairs if own}
        )

    def _display(self, items: list[ast.expr], kind: type) -> Value:
        if not any(isinstance(item, ast.Starred) for item in items):
            return Group(tuple([self.value(item) for item in items]), kind)
        parts = [
            self._code.sequence(item, self.lazy(item.value))
            if isinstance(item, ast.Starred)
            else Group((self.value(item),))
            for item in items
        ]
        return self._code.sequences.joined(parts, kind)

    def _dict(self, node: ast.Dict) -> Value:
        constants = [
            [constant_of(self.value(each)) if each else VARIES for each in own]
            for own in (node.keys, node.values)
        ]
        if any(each is VARIES for own in constants for each in own) or not node.keys:
            raise unsupported(node)
        made = dict(zip(*constants, strict=True))
        return Static(self._code.data.derived(node, repr(made), lambda: made))

    def subscript(self, node: ast.Subscript, whole: Value) -> Value:
        code, index = self._code, node.slice
        if is_mapping(whole):
            return code.mappings.get(whole, self.value(index), None)
        if isinstance(index, ast.Tuple) and index.elts:
            if not is_array_kind(code.sequences.series(whole).kind):
                raise unsupported(
                    node, "only a NumPy array or a dict takes several indices, so write [i][j]"
                )
            return self._axes(whole, index.elts)
        part = self._axes(whole, [index])
        return code.lists.new(node, part) if isinstance(index, ast.Slice) else part

    def _axes(self, whole: Value, indices: list[ast.expr]) -> Value:
        """Applies an index or a slice to each axis."""
        sequences, (first, *rest) = self._code.sequences, indices
        if not isinstance(first, ast.Slice):
            item = sequences.item(whole, as_number(self._code, self.value(first)))
            return self._axes(item, rest) if rest else item
        start, stop = (self.value(end) if end else None for end in (first.lower, first.upper))
        step = index_of(self.value(first.step)) if first.step else 1
        if not isinstance(step, int) or step == 0 or (step < 0 and (start or stop)):
            raise NotCompilable("a slice's step must be a constant, and positive if it has ends")
        part = sequences.slice(whole, start, stop)
        part = part if step == 1 else sequences.stepped(part, step)
        if not rest:
            return part
        if len(rest) > 1 or isinstance(rest[0], ast.Slice):
            raise NotCompilable("only one index may follow a slice")
        rows, column = sequences.series(part), self.value(rest[0])
        # NumPy checks the index even if the slice is empty.
        sequences.item(sequences.series(whole).item(0), column)
        return Series(
            rows.count, lambda at: sequences.item(rows.item(at), column), rows.kind, Opaque
        )

    def _call(self, node: ast.Call, is_looped_over: bool = False) -> Value:
        code = self._code
        if isinstance(node.func, ast.Attribute):
            owner, name = as_number(code, self.value(node.func.value)), node.func.attr
            if kind_of(owner) is str and name == "format":
                return move_name(code, node)
            if method := METHODS.get(kind_of(owner), {}).get(name):
                site, positional, keywords = self._arguments(
                    node, self.lazy if name in ("join", "extend") else self.value
                )
                return call_builtin(code, method, Arguments(site, [owner, *positional], keywords))
            if kind_of(owner) in METHODS and kind_of(owner) is not tuple:
                raise unsupported(node)
            callee = attribute(code, node, owner, name)
        else:
            callee = self.value(node.func)
        held = callee.held if isinstance(callee, Static) else None
        if held is Move:
            return self._move(node)
        if isinstance(held, type | types.BuiltinFunctionType) and held in LIBRARY:
            is_aggregate = held in AGGREGATES and len(node.args) == 1 and held is not next
            is_plain = held in (min, max) and not is_aggregate
            read = (
                self.items
                if is_aggregate
                else self.value
                if is_plain or held not in TAKE_ITERABLES
                else self.lazy
            )
            return code.functions.call(callee, self._arguments(node, read))
        plain, arguments = unwrapped(callee, self._arguments(node, self.value))
        if not isinstance(plain, Closure) and not isinstance(
            constant_of(plain), types.FunctionType
        ):
            return code.functions.call(plain, arguments)
        if is_looped_over and not isinstance(plain, Closure):
            items = Stream(functools.partial(code.functions.items, plain, arguments))
            return code.timing.unbuilt(node, items)
        return code.functions.call(plain, arguments)

    def _arguments(self, node: ast.Call, read: Callable[[ast.expr], Value]) -> Arguments:
        code, positional = self._code, []
        for each in node.args:
            if not isinstance(each, ast.Starred):
                positional.append(read(each))
                continue
            spread = code.sequence(each, self.lazy(each.value))
            if not isinstance(count := code.sequences.length(spread), int):
                raise unsupported(each, "pass a sequence whose length varies as one argument")
            positional += code.sequences.unpack(spread, count)
        if any(each.arg is None for each in node.keywords):
            raise unsupported(node, "name the arguments")
        return Arguments(
            node, positional, {each.arg or "": self.value(each.value) for each in node.keywords}
        )

    def _move(self, node: ast.Call) -> Group:
        code, keywords = self._code, {each.arg or "": each.value for each in node.keywords}
        try:
            names = {id(own): name for name, own in _move_arguments(*node.args, **keywords).items()}
        except TypeError as error:
            raise NotCompilable(
                "a Move takes a name, `to`, and perhaps `gain` and `again`"
            ) from error
        parts: dict[str, Value] = {"gain": Number(0), "again": Number(0, BOOL)}
        for each in [*node.args, *keywords.values()]:
            parts[names[id(each)]] = (
                move_name(code, each) if names[id(each)] == "name" else self.value(each)
            )
        gain, again = (
            index_of(as_number(code, parts["gain"])),
            code.comparisons.truth(parts["again"]),
        )
        for_proof = (parts["name"],) if code.flow.notes else ()
        return Group((parts["to"], Number(gain), Number(again), *for_proof), Move)

    def require(self, test: ast.expr, failed: Join, holds: bool = True) -> None:
        """Exits to `failed` unless the truth of `test` is `holds`."""
        flow, code = self._flow, self._code
        if not flow.is_reached:
            return
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                self.require(operand, failed, not holds)
            case ast.BoolOp(op, operands) if isinstance(op, ast.And) == holds:
                for operand in operands:
                    self.require(operand, failed, holds)
            case ast.BoolOp(_, [*first, last]):
                with flow.block() as passed:
                    for operand in first:
                        self.require(operand, passed, not holds)
                    self.require(last, failed, holds)
            case _:
                scope, is_chain = self._scopes.current, isinstance(test, ast.Compare) and holds
                try:
                    for link in (
                        self._links(test)
                        if is_chain and isinstance(test, ast.Compare)
                        else [lambda: self.value(test)]
                    ):
                        if flow.is_reached:
                            atom = code.comparisons.truth(link())
                            flow.exit(failed, code.numbers.negation(atom).atom if holds else atom)
                except NotCompilable as refusal:
                    self._scopes.place(refusal, test, scope)
                    raise

    def _first_that(self, is_true: bool, operands: Sequence[Callable[[], Value]]) -> Value:
        """The first operand that has this truth, or else the last."""
        flow, code = self._flow, self._code
        if len(operands) == 1:
            return operands[0]()
        with flow.block() as done:
            for operand in operands:
                if flow.is_reached:
                    value = operand()
                    atom = (
                        int(is_true) if operand is operands[-1] else code.comparisons.truth(value)
                    )
                    flow.keep(value)
                    flow.exit(done, atom if is_true else code.numbers.negation(atom).atom)
        return flow.kept()

    def _links(self, node: ast.Compare) -> list[Callable[[], Value]]:
        """The comparisons of a chain, to be called in order."""
        operands = [self.value(node.left)]

        def link(op: ast.cmpop, right: ast.expr) -> Value:
            is_search = isinstance(op, ast.In | ast.NotIn) and right is node.comparators[-1]
            operands.append(self.lazy(right) if is_search else self.value(right))
            return compare(self._code, right, op, operands[-2], operands[-1])

        return [
            functools.partial(link, *pair) for pair in zip(node.ops, node.comparators, strict=True)
        ]

    def _comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp, kind: type
    ) -> Stream:
        scopes, flow, outer = self._scopes, self._flow, self._scopes.current
        if any(isinstance(each, ast.NamedExpr) for each in nodes_in(node)):
            raise unsupported(node, "assign on a line of its own, in a `for`")
        self._code.data.builds_lists |= kind is list
        # A generator evaluates its first iterable where it is made.
        first = self.items(node.generators[0].iter) if kind is OneShot else None

        def run(to: Consumer) -> None:
            names = targets_of(node.generators)
            scope = Scope(outer.function, scopes.depth + 1, names, outer.callers, outer)

            def loop(clauses: list[ast.comprehension]) -> None:
                changed = to.changed | {(scope.depth, name) for name in targets_of(clauses)}

                def take(item: Value) -> None:
                    with scopes.within(scope), flow.block() as skipped:
                        self.assign(clauses[0].target, item)
                        for test in clauses[0].ifs:
                            self.require(test, skipped)
                        if flow.is_reached and clauses[1:]:
                            loop(clauses[1:])
                        elif flow.is_reached:
                            to.take(self.value(node.elt))

                each = dataclasses.replace(to, take=take, changed=changed)
                # Only the first iterable belongs to the enclosing scope.
                is_first = clauses[0] is node.generators[0]
                with scopes.within(outer if is_first else scope):
                    self.loop_over(clauses[0].iter, each, first if is_first else None)

            with scopes.opening(scope):
                loop(node.generators)

        return Stream(run, kind)

    def loop_over(self, node: ast.expr, to: Consumer, evaluated: Value | None = None) -> None:
        scope, timing = self._scopes.current, self._code.timing
        displaced = len(timing.open)
        try:
            self._code.each(node, evaluated or self.items(node), to)
            timing.close(displaced)
        except NotCompilable as refusal:
            self._scopes.place(refusal, node, scope)
            raise

    def assign(self, target: ast.expr, value: Value) -> None:
        code = self._code
        match target:
            case ast.Name(id=name):
                self._scopes.bind(name, value)
            case ast.Tuple(targets) | ast.List(targets):
                for inner, item in zip(
                    targets, self._unpack(targets, code.sequence(target, value)), strict=True
                ):
                    self.assign(inner.value if isinstance(inner, ast.Starred) else inner, item)
            case ast.Subscript(owner, ast.Slice(lower, upper, None)):
                whole, op = self.value(owner), code.numbers.op
                first, last = (self.value(end) if end else None for end in (lower, upper))
                count = code.sequences.length(whole)
                start = op("Clip", index_of(first), count) if first else 0
                stop = op("Clip", index_of(last), count) if last else count
                code.lists.splice(
                    whole, start, op("Max", start, stop), code.sequence(target, value)
                )
            case ast.Subscript(owner, index):
                code.lists.set_item(self.value(owner), self.value(index), value)
            case _:
                raise unsupported(target, "rules may change only the lists that they make")

    def _unpack(self, targets: list[ast.expr], whole: Value) -> list[Value]:
        code, sequences = self._code, self._code.sequences
        star = next((at for at, each in enumerate(targets) if isinstance(each, ast.Starred)), None)
        if star is None:
            return sequences.unpack(whole, len(targets))
        after, count, op = len(targets) - star - 1, sequences.length(whole), code.numbers.op
        self._flow.give_up(op("Lt", count, star + after))
        item, end = sequences.series(whole).item, op("Max", op("Sub", count, after), 0)
        middle = LIBRARY[list](
            code, targets[star], sequences.slice(whole, Number(star), Number(end))
        )
        return [*map(item, range(star)), middle, *(item(op("Add", end, at)) for at in range(after))]


def _move_arguments(
    name: object, to: object, gain: object = None, again: object = None
) -> dict[str, object]:
    return {"name": name, "to": to, "gain": gain, "again": again}


def _is_list(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        return _is_list(node.left) and _is_list(node.right)
    return isinstance(node, ast.List | ast.ListComp)
