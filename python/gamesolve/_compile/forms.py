"""A value's form is that value with 0 for each atom. Where paths meet, a name gets one form."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Iterable, Iterator

from .values import (
    LETTER,
    MOST_APART,
    Atom,
    Buffer,
    Choice,
    Group,
    Maybe,
    Number,
    Opaque,
    Series,
    Static,
    Stored,
    Value,
    apart,
    is_letter,
    is_sequence,
    is_word,
    kind_of,
    lift,
)

# More constant strings than this are held letter by letter.
MOST_WORDS = 8
STORABLE = (tuple, list, str)


def form_of(first: Value | None, second: Value | None) -> Value | None:
    """The form that holds either value. None stands for no value."""
    if first is None or second is None or isinstance(first, Maybe) or isinstance(second, Maybe):
        inner = [
            each.value if isinstance(each, Maybe) else each for each in (first, second) if each
        ]
        form = form_of(inner[0], inner[-1]) if inner else None
        return form and Maybe(0, form)
    if isinstance(first, Number) and isinstance(second, Number):
        if is_letter(first) == is_letter(second):
            return Number(0, first.kinds | second.kinds)
    elif isinstance(first, Opaque) and isinstance(second, Opaque):
        sizes = len(first.numbers), len(second.numbers)
        return Opaque(first.description, (0,) * max(sizes) if all(sizes) else ())
    elif first == second and isinstance(first, Static | Buffer):
        return first
    by_key: dict[object, list[Value]] = {}
    for value in (first, second):
        for key, option in options_of(value).items():
            by_key.setdefault(key, []).append(option.value)
    if None in by_key:
        known = (Opaque(each.description) for each in by_key[None] if isinstance(each, Opaque))
        return next(known, Opaque())
    words = [own for own, *_ in by_key.values() if isinstance(own, Static) and kind_of(own) is str]
    for kind in STORABLE:
        if (Stored, kind) in by_key or (kind is str and len(words) > MOST_WORDS):
            keys = [key for key, own in by_key.items() if kind_of(own[0]) is kind]
            by_key[Stored, kind] = [stored_form([v for key in keys for v in by_key.pop(key)], kind)]
    forms = [_alike(own[0], own[-1]) for own in by_key.values()]
    if len(forms) == 1 or any(isinstance(form, Opaque) for form in forms):
        return forms[0] if len(forms) == 1 else Opaque()
    return Choice(tuple(Maybe(0, form) for form in forms))


def _alike(first: Value, second: Value) -> Value:
    """The form of two values that have one key."""
    if isinstance(first, Number) and isinstance(second, Number):
        return Number(0, first.kinds | second.kinds)
    if isinstance(first, Static) and first == second:
        return first
    first, second = apart(first), apart(second)
    if not isinstance(first, Group) or not isinstance(second, Group):
        return first
    items = map(form_of, first.items, second.items)
    return Group(tuple(item or Opaque() for item in items), first.kind, first.record)


def common_form(values: Iterable[Value | None]) -> Value | None:
    """The form that holds all that are not None."""
    present = [value for value in values if value]
    return functools.reduce(form_of, present, present[0]) if present else None  # type: ignore[arg-type]


def item_form(sequence: Value) -> Value | None:
    whole = apart(sequence)
    if kind_of(whole) is str:
        return Number(0, LETTER)
    if isinstance(whole, Series):
        return whole.form()
    if isinstance(whole, Stored | Buffer):
        return whole.item
    if isinstance(whole, Group):
        return Number(0) if whole.kind is range else common_form(whole.items)
    if isinstance(whole, Choice):
        return common_form(item_form(option.value) for option in whole.options)
    if isinstance(whole, Static) and is_sequence(whole.held) and len(whole.held) <= 8 * MOST_APART:
        return common_form(map(lift, whole.held))
    return Opaque()


def stored_form(sequences: list[Value], kind: type) -> Stored | Opaque:
    """The form that holds these sequences in the memory, whatever their lengths."""
    if any(getattr(apart(each), "record", None) for each in sequences):
        return Opaque("a named tuple on some paths only; use the same type on all")
    item = common_form(map(item_form, sequences))
    if item and not is_flat(item):
        return Opaque("a sequence of sequences whose lengths vary; make it one flat tuple")
    return Stored(0, 0, item, kind)


def parts_of(form: Value) -> tuple[Value, ...]:
    if isinstance(form, Choice):
        return tuple(option.value for option in form.options)
    return (
        form.items if isinstance(form, Group) else (form.value,) if isinstance(form, Maybe) else ()
    )


def is_flat(form: Value) -> bool:
    """Whether a value of this form is no more than its atoms."""
    return isinstance(form, Number | Static | Group | Choice) and all(map(is_flat, parts_of(form)))


def options_of(value: Value) -> dict[object, Maybe]:
    """What a value may be, each with a key. The key None is for what no exit can take along."""
    if isinstance(value, Choice):
        return {key: each for each in value.options for key in options_of(each.value)}
    whole = apart(value)
    key: object = None
    if isinstance(whole, Number):
        key = Number, is_letter(whole)
    elif isinstance(whole, Group):
        key = (whole.kind, whole.record), len(whole.items)
    elif isinstance(whole, Static) and (is_word(whole) or is_sequence(whole.held)):
        key = Static, whole.held if is_word(whole) else id(whole.held)
    elif isinstance(whole, Series | Stored | Buffer) and whole.kind in STORABLE:
        key = Stored, whole.kind
    return {key: Maybe(1, value)}


def size_of(form: Value | None) -> int:
    """How many atoms it has."""
    if form is None or isinstance(form, Number | Stored):
        return 0 if form is None else 1 + isinstance(form, Stored)
    if isinstance(form, Opaque):
        return len(form.numbers)
    flags = len(form.options) if isinstance(form, Choice) else isinstance(form, Maybe)
    return flags + sum(map(size_of, parts_of(form)))


def with_atoms(form: Value, atoms: Iterator[Atom]) -> Value:
    """The value of this form that has these atoms."""
    if isinstance(form, Number):
        return Number(next(atoms), form.kinds)
    if isinstance(form, Maybe):
        return Maybe(next(atoms), with_atoms(form.value, atoms))
    if isinstance(form, Choice):
        options = [Maybe(next(atoms), with_atoms(each.value, atoms)) for each in form.options]
        return Choice(tuple(options))
    if isinstance(form, Group):
        items = tuple([with_atoms(item, atoms) for item in form.items])
        return dataclasses.replace(form, items=items)
    if isinstance(form, Opaque):
        return Opaque(form.description, tuple([next(atoms) for _ in form.numbers]))
    return (
        Stored(next(atoms), next(atoms), form.item, form.kind) if isinstance(form, Stored) else form
    )
