"""The built-in functions, which are known by identity and not by name."""

from __future__ import annotations

import dataclasses
import functools
import math
import operator

from .aggregates import AGGREGATES
from .arithmetic import index_of, number_of, small
from .code import Builtin, Code, Library
from .iterators import ITERATORS
from .operators import as_number, combine, root
from .values import (
    BOOL,
    LETTER,
    TEXT,
    Consumer,
    Distinct,
    Group,
    NotCompilable,
    Number,
    OneShot,
    Root,
    Static,
    Stream,
    Value,
    kind_of,
)

# Below this, a float's square root has the same whole part as the true one.
MOST_SQUARE = 2**40


def _binary(name: str) -> Builtin:
    return lambda code, _, left, right, /: combine(code, name, left, right)


def _unary(name: str) -> Builtin:
    return lambda code, _, number, /: code.numbers.binary(name, number, Number(0))


def _int(code: Code, _: object, value: Value, /) -> Value:
    if isinstance(value, Root):
        op = code.numbers.op
        code.flow.give_up(op("Or", op("Lt", value.square, 0), op("Le", MOST_SQUARE, value.square)))
        return Number(op("Isqrt", value.square))
    value = as_number(code, value)
    return code.texts.integer(value) if kind_of(value) is str else code.numbers.unary(int, value)


def _floor(code: Code, site: object, value: Value, /) -> Value:
    return _int(code, site, value) if isinstance(value, Root) else Number(index_of(value))


def _str(code: Code, _: object, value: Value, /) -> Value:
    if kind_of(value) is str:
        return value
    is_integer = isinstance(value, Number) and all(
        hasattr(kind, "__index__") and "bool" not in kind.__name__ for kind in value.kinds
    )
    return code.texts.decimal(index_of(value)) if is_integer else TEXT


def _ord(code: Code, _: object, text: Value, /) -> Value:
    if kind_of(text) is not str:
        raise NotCompilable("this is no letter")
    return Number(number_of(code.sequences.unpack(text, 1)[0]).atom)


def _chr(code: Code, _: object, number: Value, /) -> Value:
    op, atom = code.numbers.op, index_of(number)
    # From there on come the surrogates, which no position's text may hold.
    code.flow.give_up(op("Or", op("Lt", atom, 0), op("Le", 0xD800, atom)))
    return Number(atom, LETTER)


def _len(code: Code, site: object, value: Value, /) -> Value:
    if kind_of(value) is OneShot:
        raise NotCompilable("an iterator has no length")
    if isinstance(value, Distinct):
        value = _sorted(code, site, value)
    return Number(
        code.sequences.length(code.iteration.whole((site, "items"), code.iterable(value)))
    )


def _isinstance(code: Code, _: object, value: Value, kind: Value, /) -> Value:
    def is_tuple(option: Value) -> Value:
        # Compiled code cannot tell the types of numbers apart, nor those of lists and arrays.
        if kind != Static(tuple) or kind_of(option) not in (tuple, int, list, str):
            raise NotCompilable("`isinstance` can only tell a tuple from a number, a list or a str")
        return Number(int(kind_of(option) is tuple), BOOL)

    return code.flow.of_option(value, is_tuple)


def _sequence(kind: type, code: Code, site: object, iterable: Value | None = None, /) -> Value:
    whole = code.sequences.short(code.sequence(site, iterable or Group(())))
    if isinstance(whole, Group) and whole.kind is not range:
        return code.lists.new(site, Group(whole.items, kind))
    series, code.data.builds_lists = code.sequences.series(whole), True
    series = dataclasses.replace(series, count=code.sequences.length(series), kind=kind, site=None)
    return code.lists.new(site, code.sequences.short(series))


def _set(code: Code, site: object, iterable: Value, /) -> Value:
    return Distinct(code.sequence(site, iterable))


def sort(code: Code, site: object, items: Value, key: Value | None, reverse: Value | None) -> Value:
    is_reversed = code.comparisons.truth(reverse or Number(0))
    if not isinstance(is_reversed, int):
        raise NotCompilable("`reverse` must be a constant")
    has_key = key and key != Static(None)
    measure = code.timing.out_of_time(code.function(site, key)) if key and has_key else None
    return code.lists.sorted(items, measure, bool(is_reversed))


def _sorted(
    code: Code,
    site: object,
    iterable: Value,
    /,
    *,
    key: Value | None = None,
    reverse: Value | None = None,
) -> Value:
    match iterable, key, code.comparisons.truth(reverse or Number(0)):
        # A range is in order already, and may be far too long to lie in the memory.
        case Group((_, _, Number(int(step))), kind), None, int(is_reversed) if kind is range:
            ordered = code.sequences.stepped(iterable, -1 if (step < 0) != bool(is_reversed) else 1)
            return _sequence(list, code, site, ordered)
    if not isinstance(iterable, Distinct):
        return code.lists.new(site, sort(code, site, code.sequence(site, iterable), key, reverse))
    if key:
        raise NotCompilable("a set has no order in which ties would stay; sort it without a key")
    series, op = (
        code.sequences.series(sort(code, site, iterable.items, None, reverse)),
        code.numbers.op,
    )

    def run(to: Consumer) -> None:
        def take(index: Value) -> None:
            place = index_of(index)
            item, before = series.item(place), series.item(op("Max", op("Sub", place, 1), 0))
            with code.flow.block() as repeated:
                code.flow.exit(
                    repeated, op("And", op("Lt", 0, place), code.comparisons.equal(item, before))
                )
                to.take(item)

        code.each(
            site, code.sequences.range(0, series.count, 1), dataclasses.replace(to, take=take)
        )

    return code.lists.new(site, code.iteration.whole(site, Stream(run)))


def _range(
    code: Code, _: object, first: Value, stop: Value | None = None, step: Value | None = None, /
) -> Value:
    given = [first, stop, step or Number(1)] if stop else [Number(0), first, Number(1)]
    numbers = [index_of(as_number(code, each)) for each in given]
    code.flow.give_up(code.numbers.negation(numbers[2]).atom)
    return Group(tuple(map(Number, numbers)), range)


def _pow(code: Code, _: object, base: Value, exp: Value, mod: Value | None = None) -> Value:
    if mod is None:
        return combine(code, "Pow", base, exp)
    if not all(number_of(each).kinds <= {int, bool} for each in (base, exp, mod)):
        raise NotCompilable("`pow` with a modulus needs plain integers")
    return Number(
        code.flow.result("wide", "Pow", *(small(index_of(each)) for each in (base, exp, mod)))
    )


def _gcd(code: Code, _: object, /, *numbers: Value) -> Value:
    return Number(code.numbers.chain("Gcd", 0, *map(index_of, numbers)))


def _lcm(code: Code, _: object, first: Value, second: Value, /) -> Value:
    op, a, b = code.numbers.op, index_of(first), index_of(second)
    multiple = op("Mul", op("FloorDiv", a, op("Max", op("Gcd", a, b), 1)), b)
    return code.numbers.unary(abs, Number(multiple))


def _bits(name: str, code: Code, _: object, number: Value, /) -> Value:
    if not number_of(number).kinds <= {int, bool}:
        raise NotCompilable("this needs a plain integer")
    return code.numbers.binary(name, number, Number(0))


LIBRARY: Library = {
    **AGGREGATES,
    **ITERATORS,
    abs: lambda code, _, number, /: code.numbers.unary(abs, as_number(code, number)),
    bin: lambda code, _, number, /: code.texts.binary(index_of(number)),
    bool: lambda code, _, value, /: Number(
        code.numbers.op("Ne", code.comparisons.truth(value), 0), BOOL
    ),
    chr: _chr,
    divmod: lambda code, _, a, b, /: Group(
        (combine(code, "FloorDiv", a, b), combine(code, "Mod", a, b))
    ),
    frozenset: _set,
    int: _int,
    isinstance: _isinstance,
    len: _len,
    list: functools.partial(_sequence, list),
    ord: _ord,
    pow: _pow,
    range: _range,
    set: _set,
    sorted: _sorted,
    str: _str,
    tuple: functools.partial(_sequence, tuple),
    int.bit_count: functools.partial(_bits, "BitCount"),
    int.bit_length: functools.partial(_bits, "BitLength"),
    math.floor: _floor,
    math.gcd: _gcd,
    math.isqrt: _unary("Isqrt"),
    math.lcm: _lcm,
    math.sqrt: lambda _, __, number, /: root(number),
    operator.add: _binary("Add"),
    operator.and_: _binary("And"),
    operator.mul: _binary("Mul"),
    operator.or_: _binary("Or"),
    operator.sub: _binary("Sub"),
    operator.xor: _binary("Xor"),
}
TAKE_ITERABLES = frozenset([*AGGREGATES, *ITERATORS, frozenset, list, set, sorted, tuple])
"""Their arguments may be iterators."""
