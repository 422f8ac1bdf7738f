"""Writes a call of one of a game's functions, and emits what it gives."""

from __future__ import annotations

from collections.abc import Callable

from .._native import Move
from .._outcome import Outcome
from .arithmetic import index_of, number_of
from .code import Arguments, Code
from .operators import as_number
from .positions import Positions
from .values import Consumer, Group, NotCompilable, Number, Opaque, Static, Value

Write = Callable[[Code, Static, Arguments], None]


def write_moves(
    positions: Positions, has_points: bool, code: Code, function: Static, arguments: Arguments
) -> None:
    def take(move: Value) -> None:
        if not code.flow.is_reached:
            return
        if not isinstance(move, Group) or move.kind is not Move:
            raise NotCompilable("this is no Move")
        gain, again = index_of(move.items[1]), index_of(move.items[2])
        if not has_points:
            code.flow.give_up(gain)
        to = positions.write(code, move.items[0])
        if code.flow.notes and isinstance(name := move.items[3], Opaque):
            to += name.numbers
        code.flow.write(("emit", to, gain if has_points else 0, again))

    each = Consumer(lambda move: code.flow.for_each_option(move, take), takes_all=has_points)
    code.functions.items(function, arguments, each)


def write_twin(positions: Positions, code: Code, function: Static, arguments: Arguments) -> None:
    twin = code.functions.call(function, arguments)
    code.flow.write(("emit", positions.write(code, twin), 0, 0))


def write_parts(positions: Positions, code: Code, function: Static, arguments: Arguments) -> None:
    def take(part: Value) -> None:
        if code.flow.is_reached:
            code.flow.write(("emit", positions.write(code, part), 0, 0))

    code.functions.items(function, arguments, Consumer(take, takes_all=True))


def write_end(has_points: bool, code: Code, function: Static, arguments: Arguments) -> None:
    value = as_number(code, code.functions.call(function, arguments))
    if not code.flow.is_reached:
        return
    if not has_points and number_of(value).kinds != {Outcome}:
        raise NotCompilable("`end` must give WIN, LOSS or DRAW")
    code.flow.write(("emit", [], index_of(value) if has_points else number_of(value).atom, 0))


def write_truth(code: Code, function: Static, arguments: Arguments) -> None:
    value = code.functions.call(function, arguments)
    if code.flow.is_reached:
        code.flow.write(("emit", [], code.comparisons.truth(value), 0))


def write_options(code: Code, function: Static, arguments: Arguments) -> None:
    def take(option: Value) -> None:
        count = 1 if isinstance(option, Number) else code.sequences.length(option)
        if not code.flow.is_reached:
            return
        if not isinstance(count, int):
            raise NotCompilable(
                "the number of heaps that a move leaves varies; yield tuples of set lengths"
            )
        parts = [option] if isinstance(option, Number) else code.sequences.unpack(option, count)
        code.flow.write(("emit", [index_of(part) for part in parts], 0, 0))

    each = Consumer(lambda option: code.flow.for_each_option(option, take), takes_all=True)
    code.functions.items(function, arguments, each)
