"""The built-in functions that make one value of many."""

from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Callable, Iterator

from .code import Code, Library
from .flow import Variable
from .values import (
    BOOL,
    Consumer,
    Distinct,
    Group,
    Maybe,
    Number,
    OneShot,
    Series,
    Static,
    Value,
    is_sequence,
    kind_of,
)

Step = Callable[[Value, Value], Value]


@contextlib.contextmanager
def folding(
    code: Code, step: Step, first: Value | None
) -> Iterator[tuple[Variable, Callable[[Value], None]]]:
    """A total, and what adds an item to it. Without a `first`, it starts as the first item."""

    def add(item: Value) -> None:
        state = total.get()
        if isinstance(state, Maybe):
            total.set(
                code.flow.select(state.is_bound, lambda: step(state.value, item), lambda: item)
            )
        else:
            total.set(step(state, item) if total.is_bound else item)

    with code.flow.variable(first) as total:
        if first is None:
            del code.flow.names[total.key]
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
        return default or Number(0)

    with folding(code, step, first) as (total, add):
        code.each(site, items, Consumer(add, frozenset([total.key]), takes_all=True))
        state = total.get() if code.flow.is_reached else Number(0)
        if isinstance(state, Maybe):
            return code.flow.select(state.is_bound, lambda: state.value, missing)
        return state if not code.flow.is_reached or total.is_bound else missing()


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
    items = (
        Group((first, *others)) if others else first.items if isinstance(first, Distinct) else first
    )
    measure = code.function(site, key) if key and key != Static(None) else None

    def better(best: Value, item: Value) -> Value:
        if not measure and isinstance(best, Number) and isinstance(item, Number):
            return code.numbers.binary(name, best, item)
        own, other = (measure(item), measure(best)) if measure else (item, best)
        is_better = code.comparisons.less(*((own, other) if name == "Min" else (other, own)))
        return code.flow.select(is_better.atom, lambda: item, lambda: best)

    if others:
        return functools.reduce(better, others, first)
    best = fold(code, site, items, better, None, default)
    if measure and not default:
        # The key of a single item may raise too.
        measure(best)
    return best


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
        flow.keep(default or Number(0))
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
