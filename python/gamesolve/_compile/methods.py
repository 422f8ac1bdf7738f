"""The methods of numbers, sequences, strings, lists and dicts."""

from __future__ import annotations

import dataclasses
from typing import Any

from .aggregates import fold
from .arithmetic import index_of, number_of
from .code import Builtin, Code
from .library import LIBRARY, sort
from .mappings import DICTS
from .values import (
    BOOL,
    LETTER,
    Atom,
    Group,
    NotCompilable,
    Number,
    OneShot,
    Series,
    Static,
    Value,
    is_letter,
    kind_of,
    lift,
)

NONE = Static(None)


def _count(code: Code, site: object, sequence: Value, sought: Value, /) -> Value:
    if isinstance(sequence, Series) and sequence.ones is not None and sought == lift("1"):
        return Number(sequence.ones)
    if kind_of(sequence) is str and not is_letter(sought):
        raise NotCompilable("a string counts only single letters")

    def add(total: Value, item: Value) -> Value:
        return Number(code.numbers.op("Add", index_of(total), code.comparisons.equal(item, sought)))

    return fold(code, site, sequence, add, Number(0))


def _index(code: Code, _: object, sequence: Value, sought: Value, /) -> Value:
    place = code.comparisons.find(sequence, sought)
    code.flow.give_up(code.numbers.op("Lt", place, 0))
    return Number(place)


def _has_end(code: Code, text: Value, part: Value, is_start: bool) -> Value:
    if kind_of(part) is not str:
        raise NotCompilable("this needs a string")
    op, count = code.numbers.op, code.sequences.length(part)
    start = 0 if is_start else op("Max", op("Sub", code.sequences.length(text), count), 0)
    end = code.sequences.slice(text, Number(start), Number(op("Add", start, count)))
    return Number(code.comparisons.equal(end, part), BOOL)


def _join(code: Code, site: object, separator: Value, letters: Value, /) -> Value:
    if separator != Static(""):
        raise NotCompilable('only "" joins strings')
    return code.iteration.text(site, letters)


def _replace(
    code: Code, _: object, text: Value, old: Value, new: Value, count: Value | None = None, /
) -> Value:
    sequences, op = code.sequences, code.numbers.op
    if count == Number(1) and kind_of(new) is str:
        place = code.comparisons.find(text, old)

        def replaced() -> Value:
            rest = sequences.slice(text, Number(op("Add", place, sequences.length(old))), None)
            return sequences.joined([sequences.slice(text, None, Number(place)), new, rest], str)

        return code.flow.select(op("Le", 0, place), replaced, lambda: text)
    if count or not is_letter(old) or not is_letter(new):
        raise NotCompilable("`replace` compiles for single letters, or with a count of 1")
    series, (before, after) = sequences.series(text), (number_of(old).atom, number_of(new).atom)

    def letter(place: Atom) -> Value:
        own = number_of(series.item(place)).atom
        return Number(
            op("Add", own, op("Mul", op("Eq", own, before), op("Sub", after, before))), LETTER
        )

    return Series(series.count, letter, str, series.form)


def _append(code: Code, _: object, owner: Value, item: Value, /) -> Value:
    code.lists.append(owner, item)
    return NONE


def _extend(code: Code, site: object, owner: Value, items: Value, /) -> Value:
    more = (code.early if kind_of(items) is OneShot else code.sequence)(site, items)
    code.lists.replace(owner, lambda old: code.sequences.joined([old, more], list))
    return NONE


def _insert(code: Code, _: object, owner: Value, index: Value, item: Value, /) -> Value:
    place = code.numbers.op("Clip", index_of(index), code.sequences.length(owner))
    code.lists.splice(owner, place, place, Group((item,), list))
    return NONE


def _remove(code: Code, site: object, owner: Value, item: Value, /) -> Value:
    code.lists.pop(owner, _index(code, site, owner, item))
    return NONE


def _sort(
    code: Code,
    site: object,
    owner: Value,
    /,
    *,
    key: Value | None = None,
    reverse: Value | None = None,
) -> Value:
    code.lists.replace(owner, lambda old: sort(code, site, old, key, reverse), is_resized=False)
    return NONE


def _reverse(code: Code, _: object, owner: Value, /) -> Value:
    code.lists.replace(owner, lambda old: code.sequences.stepped(old, -1), is_resized=False)
    return NONE


def _with_fields(code: Code, _: object, owner: Value, /, **fields: Value) -> Value:
    record = code.sequences.short(owner)
    if not isinstance(record, Group) or not fields.keys() <= {
        *getattr(record.record, "_fields", ())
    }:
        raise NotCompilable("this is no named tuple with such fields")
    items = map(fields.get, record.record._fields, record.items)
    return dataclasses.replace(record, items=tuple(items))


def _view(name: str) -> Builtin:
    return lambda code, _, owner, /: code.mappings.view(owner, name)


OF_SEQUENCES: dict[str, Builtin] = {"count": _count, "index": _index}
OF_DICTS: dict[str, Builtin] = {
    "get": lambda code, _, owner, key, default=NONE, /: code.mappings.get(
        owner, key, lambda: default
    ),
    **{name: _view(name) for name in ("keys", "values", "items")},
}
METHODS: dict[Any, dict[str, Builtin]] = {
    int: {
        "bit_count": lambda code, _, number, /: code.numbers.binary("BitCount", number, Number(0)),
        "bit_length": lambda code, _, number, /: code.numbers.binary(
            "BitLength", number, Number(0)
        ),
    },
    tuple: {**OF_SEQUENCES, "_replace": _with_fields},
    str: {
        **OF_SEQUENCES,
        "find": lambda code, _, text, part, /: Number(code.comparisons.find(text, part)),
        "startswith": lambda code, _, text, part, /: _has_end(code, text, part, True),
        "endswith": lambda code, _, text, part, /: _has_end(code, text, part, False),
        "join": _join,
        "replace": _replace,
    },
    list: {
        **OF_SEQUENCES,
        "append": _append,
        "copy": LIBRARY[list],
        "extend": _extend,
        "insert": _insert,
        "pop": lambda code, _, owner, index=None, /: code.lists.pop(owner, index),
        "remove": _remove,
        "reverse": _reverse,
        "sort": _sort,
    },
    **dict.fromkeys(DICTS, OF_DICTS),
}
"""By the owner's kind. Each takes the owner as its first value."""
CHANGING = frozenset(METHODS[list].keys() - {*OF_SEQUENCES, "copy"})
