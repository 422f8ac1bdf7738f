"""The built-in functions, and those of `itertools`, that give iterators."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import operator
from collections.abc import Callable

from .aggregates import folding
from .arithmetic import index_of, number_of
from .code import Code, Library
from .values import (
    INT,
    Atom,
    Consumer,
    Group,
    NotCompilable,
    Number,
    OneShot,
    Opaque,
    Series,
    Static,
    Stream,
    Value,
    kind_of,
    lift,
)

MOST_NESTED = 8


def _series(code: Code, site: object, iterable: Value) -> Series:
    """A list that changes meanwhile is read as it is then."""
    if isinstance(iterable, Stream):
        iterable = code.early(site, iterable)
    return code.sequences.series(code.iterable(iterable))


def _small_constant(value: Value) -> int:
    if not isinstance(count := index_of(value), int) or not 0 <= count <= MOST_NESTED:
        raise NotCompilable(f"the length of the tuples must be a constant, up to {MOST_NESTED}")
    return count


def _passing(to: Consumer, take: Callable[[Value], None]) -> Consumer:
    return dataclasses.replace(to, take=take)


def _side_by_side(code: Code, parts: list[Series]) -> Series:
    def form() -> Value | None:
        forms = [part.form() for part in parts]
        return Group(tuple(each or Opaque() for each in forms)) if all(forms) else None

    count = code.numbers.chain("Min", *(part.count for part in parts))
    views = tuple(view for part in parts for view in part.views)
    return Series(
        count,
        lambda at: Group(tuple([part.item(at) for part in parts])),
        OneShot,
        form,
        views=views,
    )


def _zip(
    code: Code, site: object, first: Value, /, *others: Value, strict: Value | None = None
) -> Value:
    parts = [_series(code, (site, place), each) for place, each in enumerate([first, *others])]
    if strict and strict != lift(False):
        for part in parts[1:]:
            code.flow.give_up(code.numbers.op("Ne", part.count, parts[0].count))
    return _side_by_side(code, parts)


def _pairwise(code: Code, site: object, iterable: Value, /) -> Value:
    whole = code.early(site, iterable)
    return _zip(code, site, whole, code.sequences.slice(whole, Number(1), None))


def _enumerate(code: Code, site: object, iterable: Value, start: Value | None = None) -> Value:
    first, op = index_of(start or Number(0)), code.numbers.op
    if not isinstance(iterable, Stream):
        inner = _series(code, site, iterable)
        numbers = Series(
            inner.count, lambda at: Number(op("Add", first, at)), range, lambda: Number(0)
        )
        return dataclasses.replace(_side_by_side(code, [numbers, inner]), count=inner.count)

    def run(to: Consumer) -> None:
        def take(item: Value) -> None:
            own, number.atom = number.atom, op("Add", number.atom, 1)
            to.take(Group((Number(own), item)))

        with code.flow.variable((site, "place"), Number(first)) as number:
            code.each(site, iterable, Consumer(take, to.changed | {number.key}, to.takes_all))

    return Stream(run)


def _reversed(code: Code, site: object, sequence: Value, /) -> Value:
    if kind_of(sequence) in (OneShot, set, frozenset):
        code.flow.raises()
    inner = _series(code, site, sequence)
    last = code.numbers.op("Sub", inner.count, 1)

    def item(place: Atom) -> Value:
        return inner.item(code.numbers.op("Sub", last, place))

    return Series(inner.count, item, OneShot, inner.form, views=inner.views)


def _map(code: Code, site: object, function: Value, first: Value, /, *others: Value) -> Value:
    call, items = (
        code.function(site, function),
        _zip(code, site, first, *others) if others else first,
    )

    def apply(item: Value) -> Value:
        return call(*item.items) if others and isinstance(item, Group) else call(item)

    return Stream(
        lambda to: code.each(site, items, _passing(to, lambda item: to.take(apply(item))))
    )


def _filter(code: Code, site: object, function: Value, items: Value, /) -> Value:
    test = code.function(site, Static(bool) if function == Static(None) else function)

    def run(to: Consumer) -> None:
        def take(item: Value) -> None:
            with code.flow.block() as skipped:
                code.flow.exit(
                    skipped, code.numbers.negation(code.comparisons.truth(test(item))).atom
                )
                if code.flow.is_reached:
                    to.take(item)

        code.each(site, items, _passing(to, take))

    return Stream(run)


def _chain(code: Code, site: object, /, *iterables: Value) -> Value:
    # An error in a list comes at once, even if the loop ends before that list.
    parts = [
        code.iteration.whole((site, place), each) if kind_of(each) is list else each
        for place, each in enumerate(iterables)
    ]

    def run(to: Consumer) -> None:
        for place, part in enumerate(parts):
            if code.flow.is_reached:
                code.each((site, place), part, to)

    return Stream(run)


def _count(
    code: Code, site: object, start: Value | None = None, step: Value | None = None
) -> Value:
    if any(number_of(each).kinds != INT for each in (start, step) if each):
        raise NotCompilable("`count` compiles only on plain integers; put int(...) around them")

    def run(to: Consumer) -> None:
        def iteration() -> None:
            own = number.get()
            number.set(code.numbers.binary("Add", own, step or Number(1)))
            to.take(own)

        with code.flow.variable(site, start or Number(0)) as number:
            code.flow.loop(site, to.changed | {number.key}, iteration)

    return Stream(run)


def _accumulate(
    code: Code,
    site: object,
    iterable: Value,
    func: Value | None = None,
    *,
    initial: Value | None = None,
) -> Value:
    step = code.function(site, func if func and func != Static(None) else Static(operator.add))
    has_initial = initial and initial != Static(None)
    items = _chain(code, site, Group((initial,)), iterable) if initial and has_initial else iterable

    def run(to: Consumer) -> None:
        with folding(code, site, step, None) as (total, add):

            def take(item: Value) -> None:
                add(item)
                to.take(total.get())

            code.each(site, items, Consumer(take, to.changed | {total.key}, to.takes_all))

    return Stream(run)


def _tuples(
    code: Code, site: object, pools: list[Value], gap: int | None, are_distinct: bool = False
) -> Stream:
    """One item of each pool. With a `gap`, each place is at least so far after the one before."""
    op, flow = code.numbers.op, code.flow
    series = [code.sequences.series(pool) for pool in pools]

    def run(to: Consumer, places: tuple[Atom, ...] = ()) -> None:
        if len(places) == len(series):
            to.take(Group(tuple([own.item(at) for own, at in zip(series, places, strict=True)])))
            return

        def take(place: Value) -> None:
            with flow.block() as skipped:
                for earlier in places if are_distinct else ():
                    flow.exit(skipped, op("Eq", earlier, index_of(place)))
                if flow.is_reached:
                    run(to, (*places, index_of(place)))

        first = op("Add", places[-1], gap) if places and gap is not None else 0
        code.each(
            (site, len(places)),
            code.sequences.range(first, series[len(places)].count, 1),
            _passing(to, take),
        )

    return Stream(run)


def _product(code: Code, site: object, /, *iterables: Value, repeat: Value | None = None) -> Value:
    pools = [code.sequence((site, "pool", place), each) for place, each in enumerate(iterables)]
    return _tuples(code, site, pools * _small_constant(repeat or Number(1)), None)


def _combinations(gap: int, code: Code, site: object, iterable: Value, r: Value) -> Value:
    return _tuples(code, site, [code.sequence(site, iterable)] * _small_constant(r), gap)


def _permutations(code: Code, site: object, iterable: Value, r: Value | None = None) -> Value:
    pool = code.sequence(site, iterable)
    count = _small_constant(r or Number(code.sequences.length(pool)))
    return _tuples(code, site, [pool] * count, None, are_distinct=True)


ITERATORS: Library = {
    zip: _zip,
    enumerate: _enumerate,
    reversed: _reversed,
    map: _map,
    filter: _filter,
    itertools.accumulate: _accumulate,
    itertools.chain: _chain,
    itertools.combinations: functools.partial(_combinations, 1),
    itertools.combinations_with_replacement: functools.partial(_combinations, 0),
    itertools.count: _count,
    itertools.pairwise: _pairwise,
    itertools.permutations: _permutations,
    itertools.product: _product,
}
