"""Takes out of a finished tree what would cost each batch time for nothing."""

from __future__ import annotations

from collections.abc import Iterator

from .tree import Plain
from .values import Slot

# These can fault only by overflow, which Python does not have.
HARMLESS = {"Add", "Sub", "Mul", "And", "Or", "Xor", "Min", "Max", "Lt", "Le", "Eq", "Ne", "Clip"}
BODIES = ("block", "loop", "each")


def tidy(body: list[Plain]) -> list[Plain]:
    return _without_unused(_flatten(body, 0), set())


def _flatten(body: list[Plain], label: int) -> list[Plain]:
    """Opens the blocks that nothing exits to, and moves out of loops what all laps share."""
    flat: list[Plain] = []
    for statement in body:
        if statement[0] not in BODIES:
            flat.append(statement)
            continue
        kind, own_label, *fields, inner = statement
        inner = _flatten(inner, own_label)
        if kind == "block" and own_label not in _exit_labels(inner):
            flat += inner
            continue
        if kind != "block":
            varying = {fields[0]} if kind == "each" else {each[0] for each in fields[0]}
            shared, inner = _split_shared(inner, varying)
            flat += shared
        flat.append((kind, own_label, *fields, inner))
    return flat[:-1] if flat[-1:] == [("exit", 1, label, [])] else flat


def _exit_labels(body: list[Plain]) -> Iterator[int]:
    for statement in body:
        if statement[0] == "exit":
            yield statement[2]
        elif statement[0] in BODIES:
            yield from _exit_labels(statement[-1])


def _split_shared(body: list[Plain], varying: set[Slot]) -> tuple[list[Plain], list[Plain]]:
    """The harmless operations that no lap changes, and the rest."""
    shared, rest = [], []
    for statement in body:
        is_harmless = statement[0] == "let" and statement[2] in HARMLESS
        if is_harmless and varying.isdisjoint(statement[3:]):
            shared.append(statement)
        else:
            rest.append(statement)
            varying.update(_written(statement))
    return shared, rest


def _written(statement: Plain) -> Iterator[Slot]:
    if statement[0] in ("let", "load"):
        yield statement[1]
    elif statement[0] == "exit":
        yield from (slot for slot, _ in statement[3])
    elif statement[0] in BODIES:
        for inner in statement[-1]:
            yield from _written(inner)


def _without_unused(body: list[Plain], used: set[Slot]) -> list[Plain]:
    """A `keep` counts as a use, and then goes too."""
    kept = []
    for statement in reversed(body):
        is_harmless = statement[0] == "load" or (statement[0] == "let" and statement[2] in HARMLESS)
        if is_harmless and statement[1] not in used:
            continue
        if statement[0] in BODIES:
            statement = (*statement[:-1], _without_unused(statement[-1], used))
        used.update(_slots(statement[:-1] if statement[0] in BODIES else statement))
        if statement[0] != "keep":
            kept.append(statement)
    return kept[::-1]


def _slots(fields: object) -> Iterator[Slot]:
    if isinstance(fields, Slot):
        yield fields
    elif isinstance(fields, tuple | list):
        for field in fields:
            yield from _slots(field)
