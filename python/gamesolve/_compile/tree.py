"""The statements that the lowering writes, and their form for the native part.

An exit learns only later which values it must take along, so the final form is made at the end.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from .values import Atom, Slot

Plain = tuple[Any, ...]
"""A statement in its final form: its name, and the fields of `game_rules::Statement`."""


@dataclass
class Exit:
    when: Atom
    label: int
    values: list[tuple[Slot, Atom]] = field(default_factory=list)


@dataclass
class Block:
    label: int
    body: list[Statement]


@dataclass
class Counter:
    """What a `for` adds to a loop. Its slots are for the lap, its test, and the next lap twice."""

    laps: Atom
    slots: tuple[Slot, Slot, Slot, Slot]
    when_done: Exit


@dataclass
class Loop:
    label: int
    body: list[Statement]
    carried: list[tuple[Slot, Atom, Slot]]
    counter: Counter | None


Statement = Plain | Exit | Block | Loop


def finish(body: list[Statement]) -> list[Plain]:
    plain: list[Plain] = []
    for statement in body:
        if isinstance(statement, Exit):
            plain.append(("exit", statement.when, statement.label, statement.values))
        elif isinstance(statement, Block):
            plain.append(("block", statement.label, finish(statement.body)))
        elif isinstance(statement, Loop):
            plain += _finish_loop(statement)
        else:
            plain.append(statement)
    return plain


def _finish_loop(loop: Loop) -> list[Plain]:
    if loop.counter is None:
        return [("loop", loop.label, loop.carried, finish(loop.body))]
    laps, (lap, is_done, following, next_lap) = loop.counter.laps, loop.counter.slots
    exits = _exits(loop.body)
    # Labels grow inwards.
    if not loop.carried and all(each.label >= loop.label for each in exits):
        each = ("each", loop.label, lap, laps, finish(loop.body))
        return [each, *finish([loop.counter.when_done])]
    for exit in exits:
        if exit.label == loop.label:
            exit.values.append((next_lap, following))
    loop.counter.when_done.when = is_done
    head: list[Statement] = [
        ("let", is_done, "Le", laps, lap),
        loop.counter.when_done,
        ("let", following, "Add", lap, 1),
    ]
    carried = [*loop.carried, (lap, 0, next_lap)]
    return [("loop", loop.label, carried, finish(head + loop.body))]


def _exits(body: list[Statement]) -> list[Exit]:
    exits = [each for each in body if isinstance(each, Exit)]
    return exits + [e for each in body if isinstance(each, Block | Loop) for e in _exits(each.body)]
