"""The built-in functions that make one value of many."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import math
from collections.abc import Callable, Iterator

from .code import Code, Library
from .flow import Variable
from .values import (
    BOOL,
    Atom,
    Consumer,
    Distinct,
    Group,
    Maybe,
    NotCompilable,
    Number,
    OneShot,
    Series,
    Static,
    Stream,
    Value,
    is_sequence,
    kind_of,
)

Step = Callable[[Value, Value], Value]


@contextlib.contextmanager
def folding(
    code: Code, site: object, step: Step, first: Value | None
) -> Iterator[tuple[Variable, Callable[[Value], None]]]:
    """A total, and what adds an item to it. Without a `first`, it starts as the first item."""

    def add(item: Value) -> None:
        if not total.is_bound:
            total.set(item)
        elif isinstance(state := total.get(), Maybe):
            total.set(
                code.flow.select(state.is_bound, lambda: step(state.value, item), lambda: item)
            )
        else:
            total.set(step(state, item))

    with code.flow.variable((site, "total"), first) as total:
        yield total, add


def fold(
    code: Code,
    site: object,
    items: Value,
    step: Step,
    first: Value | None,
    default: Value | None = None,
) -> Value:
    """`functools.reduce`, with a `default` for no items at all."""

    def missing() -> Value:
        if default is None:
            code.flow.raises()
        return default or code.flow.no_value()

    with folding(code, site, step, first) as (total, add):
        code.each(site, items, Consumer(add, frozenset([total.key]), takes_all=True))
        if not code.flow.is_reached or not total.is_bound:
            return missing()
        if isinstance(state := total.get(), Maybe):
            return code.flow.select(state.is_bound, lambda: state.value, missing)
        return state


def _sum(code: Code, site: object, items: Value, /, start: Value | None = None) -> Value:
    is_captured = isinstance(items, Static) and is_sequence(items.held)
    if start is None and (is_captured or isinstance(items, Series)):
        whole = code.sequences.series(items)
        if whole.total and (total := whole.total(0, whole.count)):
            return total

    def add(total: Value, item: Value) -> Value:
        if kind_of(total) in (tuple, list) and kind_of(total) is kind_of(item):
            return code.sequences.joined([total, item], kind_of(total))
        return code.numbers.binary("Add", total, item)

    return fold(code, site, items, add, start or Number(0))


def _product(code: Code, site: object, items: Value, /, *, start: Value | None = None) -> Value:
    return fold(
        code, site, items, functools.partial(code.numbers.binary, "Mul"), start or Number(1)
    )


def _extreme(
    name: str,
    code: Code,
    site: object,
    first: Value,
    /,
    *others: Value,
    key: Value | None = None,
    default: Value | None = None,
) -> Value:
    def is_better(own: Value, best: Value) -> Atom:
        return code.comparisons.less(*((own, best) if name == "Min" else (best, own))).atom

    def better(best: Value, item: Value) -> Value:
        if isinstance(best, Number) and isinstance(item, Number):
            return code.numbers.binary(name, best, item)
        return code.flow.select(is_better(item, best), lambda: item, lambda: best)

    if others and default:
        code.flow.raises()
    if not key or key == Static(None):
        if others:
            return functools.reduce(better, others, first)
        items = first.items if isinstance(first, Distinct) else first
        return fold(code, site, items, better, None, default)
    if isinstance(first, Distinct):
        raise NotCompilable("a set has no order by which ties are broken; use sorted(...) of it")
    measure = code.function(site, key)

    def run(to: Consumer) -> None:
        each = dataclasses.replace(to, take=lambda item: to.take(Group((measure(item), item))))
        code.each(site, Group((first, *others)) if others else first, each)

    def better_pair(best: Value, pair: Value) -> Value:
        own, other = (code.sequences.unpack(each, 2)[0] for each in (pair, best))
        return code.flow.select(is_better(own, other), lambda: pair, lambda: best)

    best = fold(
        code, site, Stream(run), better_pair, None, default and Group((Static(None), default))
    )
    return code.sequences.unpack(best, 2)[1]


def _search(wanted: bool, code: Code, site: object, items: Value, /) -> Value:
    flow = code.flow

    def look(item: Value) -> None:
        atom = code.comparisons.truth(item)
        flow.keep(Number(int(wanted), BOOL))
        flow.exit(done, atom if wanted else code.numbers.negation(atom).atom)

    with flow.block() as done:
        code.each(site, items, Consumer(look))
        flow.keep(Number(int(not wanted), BOOL))
    return flow.kept()


def _next(code: Code, site: object, items: Value, default: Value | None = None, /) -> Value:
    flow = code.flow

    def take(item: Value) -> None:
        flow.keep(item)
        flow.exit(done)

    if kind_of(items) is not OneShot:
        flow.raises()
    with flow.block() as done:
        code.each(site, items, Consumer(take))
        if default is None:
            flow.raises()
        flow.keep(default or flow.no_value())
    return flow.kept()


def _reduce(
    code: Code, site: object, function: Value, items: Value, first: Value | None = None, /
) -> Value:
    return fold(code, site, items, code.function(site, function), first)


AGGREGATES: Library = {
    sum: _sum,
    math.prod: _product,
    min: functools.partial(_extreme, "Min"),
    max: functools.partial(_extreme, "Max"),
    any: functools.partial(_search, True),
    all: functools.partial(_search, False),
    next: _next,
    functools.reduce: _reduce,
}
