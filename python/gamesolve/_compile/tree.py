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
    reads: list[Statement] = field(default_factory=list)
    """What works out its values, if it is taken."""
    writes: list[Statement] = field(default_factory=list)
    """What then overwrites the sequences of a loop's last iteration."""
    spare: tuple[int, Slot] | None = None
    """A label and a slot, to go around those."""


@dataclass
class Block:
    label: int
    body: list[Statement]


@dataclass
class Counter:
    """What a `for` adds to a loop. Its slots are the index, its test, and the next index twice."""

    count: Atom
    slots: tuple[Slot, Slot, Slot, Slot]
    when_done: Exit


@dataclass
class Loop:
    label: int
    body: list[Statement]
    carried: list[tuple[Slot, Atom, Slot]]
    counter: Counter | None
    before: list[Statement] = field(default_factory=list)
    """What works out the first values of the carried names."""


Statement = Plain | Exit | Block | Loop


def finish(body: list[Statement]) -> list[Plain]:
    plain: list[Plain] = []
    for statement in body:
        if isinstance(statement, Exit):
            plain += _finish_exit(statement)
        elif isinstance(statement, Block):
            plain.append(("block", statement.label, finish(statement.body)))
        elif isinstance(statement, Loop):
            plain += finish(statement.before) + _finish_loop(statement)
        else:
            plain.append(statement)
    return plain


def _finish_exit(exit: Exit) -> list[Plain]:
    way_out = finish(exit.reads + exit.writes)
    if not way_out or not exit.spare or exit.when == 1:
        return [*way_out, ("exit", exit.when, exit.label, exit.values)]
    label, stays = exit.spare
    taken = [("exit", stays, label, []), *way_out, ("exit", 1, exit.label, exit.values)]
    return [("let", stays, "Eq", exit.when, 0), ("block", label, taken)]


def _finish_loop(loop: Loop) -> list[Plain]:
    if loop.counter is None:
        return [("loop", loop.label, loop.carried, finish(loop.body))]
    count, (index, is_done, following, next_index) = loop.counter.count, loop.counter.slots
    exits = _exits(loop.body)
    # Labels grow inwards.
    if not loop.carried and all(each.label >= loop.label for each in exits):
        each = ("each", loop.label, index, count, finish(loop.body))
        return [each, *finish([loop.counter.when_done])]
    for exit in exits:
        if exit.label == loop.label:
            exit.values.append((next_index, following))
    loop.counter.when_done.when = is_done
    head: list[Statement] = [
        ("let", is_done, "Le", count, index),
        loop.counter.when_done,
        ("let", following, "Add", index, 1),
    ]
    carried = [*loop.carried, (index, 0, next_index)]
    return [("loop", loop.label, carried, finish(head + loop.body))]


def _exits(body: list[Statement]) -> list[Exit]:
    exits = [each for each in body if isinstance(each, Exit)]
    return exits + [e for each in body if isinstance(each, Block | Loop) for e in _exits(each.body)]
