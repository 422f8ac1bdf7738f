"""A value as the atoms of a form, which is how it leaves a body or enters the memory."""

from __future__ import annotations

from .flow import Flow
from .forms import options_of, size_of
from .sequences import Sequences
from .tree import Statement
from .values import (
    Atom,
    Buffer,
    Choice,
    Group,
    Maybe,
    Number,
    Opaque,
    Stored,
    Value,
    apart,
    kind_of,
)


class Packing:
    def __init__(self, flow: Flow, sequences: Sequences) -> None:
        self._flow, self._sequences = flow, sequences

    def atoms(
        self, form: Value | None, value: Value | None, writes: list[Statement] | None
    ) -> list[Atom]:
        """On a loop's way back, sequences go to room of their own by the `writes`."""
        if value is None and isinstance(form, Maybe | None):
            return [0] * size_of(form)
        if value is None or form is None:
            return self._misfit(form)
        if isinstance(form, Number):
            return [value.atom] if isinstance(value, Number) else self._misfit(form)
        if isinstance(form, Opaque):
            numbers = value.numbers if isinstance(value, Opaque) else ()
            return [*numbers, *form.numbers][: len(form.numbers)]
        if isinstance(form, Maybe):
            is_bound, inner = (
                (value.is_bound, value.value) if isinstance(value, Maybe) else (1, value)
            )
            return [is_bound, *self.atoms(form.value, inner, writes)]
        if isinstance(form, Choice):
            return self._of_choice(form, value, writes)
        if isinstance(form, Group):
            group = apart(value)
            if not isinstance(group, Group) or len(group.items) != len(form.items):
                return self._misfit(form)
            pairs = zip(form.items, group.items, strict=True)
            return [atom for pair in pairs for atom in self.atoms(*pair, writes)]
        return self._of_sequence(form, value, writes) if isinstance(form, Stored) else []

    def _misfit(self, form: Value | None) -> list[Atom]:
        self._flow.give_up()
        return [0] * size_of(form)

    def _of_choice(self, form: Choice, value: Value, writes: list[Statement] | None) -> list[Atom]:
        keys, own = options_of(form), options_of(value)
        for key in own.keys() - keys.keys():
            # The form holds all sequences of its kind as one.
            option = own.pop(key)
            if (other := own.setdefault((Stored, kind_of(option.value)), option)) is not option:
                own[Stored, kind_of(option.value)] = self._either(option, other)
        if own.keys() - keys.keys():
            return self._misfit(form)
        return [
            atom for key, each in keys.items() for atom in self.atoms(each, own.get(key), writes)
        ]

    def _either(self, first: Maybe, second: Maybe) -> Maybe:
        is_bound = self._flow.result("let", "Or", first.is_bound, second.is_bound)
        others = second.value.options if isinstance(second.value, Choice) else (second,)
        return Maybe(is_bound, Choice((first, *others)))

    def _of_sequence(
        self, form: Stored, value: Value, writes: list[Statement] | None
    ) -> list[Atom]:
        sequences = self._sequences
        if isinstance(value, Buffer):
            value = sequences.standing_in(value)
        if writes is not None or not isinstance(value, Stored) or value.item != form.item:
            value = sequences.store(value, form.kind, form.item)
        if writes is not None:
            # The next iteration runs the same statements, which would overwrite it where it is.
            with self._flow.inserting(writes):
                value = sequences.store(value, form.kind, form.item)
        return [value.address, value.count]
