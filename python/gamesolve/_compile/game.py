"""The functions of a game, as compiled rules."""

from __future__ import annotations

import contextlib
import inspect
import types
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .._grid import Grid
from .._guard import Span
from .._native import Compiled, Move
from .._outcome import Outcome
from .arithmetic import index_of, number_of
from .data import Data
from .expressions import Consumer
from .flow import Lessons, Restart
from .source import definition
from .statements import Statements, signature_of
from .tidy import tidy
from .tree import Plain, finish
from .values import Atom, Group, NotCompilable, Number, Slot, Value, acts_as_tuple

MOST_RESTARTS = 64
# Writing out more loops makes more places constant, which rules such as `pile[:k]` may need.
MOST_COPIES = (12, 200)

Called = tuple[Callable[..., Any], bool]
"""A function of a position, and whether the position is spread over its parameters."""


class Program(NamedTuple):
    compiled: Compiled
    names: list[Span]
    """Where the names of moves stand, which are left to CPython."""
    copies: dict[int, Callable[[], bool]]
    """For the id of each list or array that was copied, whether it still equals its copy."""


def compile_grid(
    moves: Called, end: Called | int, ranges: Sequence[range], grid: Grid, has_points: bool
) -> Program:
    """Rules whose coordinates are the places in the `ranges`."""
    data, is_tuple = Data(), grid.is_tuple
    for kind in set(grid.types) - {int, bool}:
        raise NotCompilable(f"the start has a {kind.__name__}; use plain integers in positions")
    if not acts_as_tuple(grid.tuple_type):
        raise NotCompilable(f"the start is a {grid.tuple_type.__name__}; use a plain tuple")
    # A coordinate has the types that the start and the moves give it.
    kinds = [{int, *grid.types[axis : axis + 1]} for axis in range(len(ranges))]

    def arguments(code: Statements, called: Called) -> dict[str, Value]:
        numbers: list[Value] = []
        for slot, axis in enumerate(ranges):
            offset = code.op("Mul", code.coordinate(slot, len(axis)), axis.step)
            numbers.append(Number(code.op("Add", axis.start, offset), frozenset(kinds[slot])))
        if called[1] and not is_tuple:
            raise NotCompilable("a position of one number cannot be spread over parameters")
        return _bind(called[0], numbers if called[1] or not is_tuple else [Group(tuple(numbers))])

    def write_moves(code: Statements, function: types.FunctionType) -> None:
        def take(move: Value) -> None:
            _write_move(code, move, ranges, is_tuple, has_points, kinds)

        code.items_of(function, arguments(code, moves), Consumer(take, takes_all=has_points))

    def write_end(code: Statements, function: types.FunctionType) -> None:
        assert not isinstance(end, int)
        value = code.result_of(function, arguments(code, end))
        if code.is_reached and not has_points and number_of(value).kinds != {Outcome}:
            raise NotCompilable("`end` must give WIN, LOSS or DRAW")
        code.write(("emit", [], index_of(value) if has_points else number_of(value).atom, False))

    assumed = None
    while assumed != kinds:
        assumed = [set(each) for each in kinds]
        tree = _lower(moves[0], write_moves, data)
    return _compiled(
        moves[0], tree, end if isinstance(end, int) else _lower(end[0], write_end, data), data
    )


def compile_heaps(options: Callable[..., Any]) -> Program:
    """Rules whose moves lead to the heaps that are left."""
    data = Data()

    def write_options(code: Statements, function: types.FunctionType) -> None:
        def take(option: Value) -> None:
            count = 1 if isinstance(option, Number) else code.length(option)
            if not code.is_reached:
                return
            if not isinstance(count, int):
                raise NotCompilable("the number of heaps that a move leaves varies")
            parts = [option] if isinstance(option, Number) else code.unpack(option, count)
            code.write(("emit", [index_of(part) for part in parts], 0, False))

        each_option = Consumer(lambda option: code.for_each_option(option, take), takes_all=True)
        code.items_of(function, _bind(function, [Number(Slot(0))]), each_option)

    return _compiled(options, _lower(options, write_options, data), -1, data)


def _write_move(
    code: Statements,
    move: Value,
    ranges: Sequence[range],
    is_tuple: bool,
    has_points: bool,
    kinds: list[set[type]],
) -> None:
    if not code.is_reached:
        return
    if not isinstance(move, Group) or move.kind is not Move:
        raise NotCompilable("this is no Move")
    to, gain, again = move.items[0], index_of(move.items[1]), index_of(move.items[2])
    if is_tuple and code.series(to).kind is not tuple:
        raise NotCompilable("`to` must be a tuple")
    places: list[Atom] = []
    numbers = code.unpack(to, len(ranges)) if is_tuple else [to]
    for axis, number, own_kinds in zip(ranges, numbers, kinds, strict=True):
        own_kinds |= number_of(number).kinds & {bool}
        offset = code.op("Sub", index_of(number), axis.start)
        if axis.step != 1:
            code.fault(code.op("Mod", offset, axis.step))
        places.append(code.op("FloorDiv", offset, axis.step))
    if not has_points:
        code.fault(gain)
    code.either(
        lambda is_again: code.exit(is_again, again),
        lambda: code.write(("emit", places, gain if has_points else 0, False)),
        lambda: code.write(("emit", places, gain if has_points else 0, True)),
    )


def _bind(function: Any, arguments: list[Value]) -> dict[str, Value]:
    try:
        return signature_of(function).bind(*arguments).arguments
    except TypeError as error:
        raise NotCompilable(f"`{function.__name__}` does not take a position: {error}") from None


def _lower(
    function: Any, write: Callable[[Statements, types.FunctionType], None], data: Data
) -> list[Plain]:
    refusals = []
    for most_copies in MOST_COPIES:
        lessons: Lessons = {}
        try:
            definition(function)
            for _ in range(MOST_RESTARTS):
                code = Statements(lessons, data)
                code.most_copies = most_copies
                with contextlib.suppress(Restart):
                    write(code, function)
                    return tidy(finish(code.body))
            raise NotCompilable("a loop keeps changing the kinds of its variables")
        except RecursionError:
            refusals.append(NotCompilable("they are nested too deeply"))
        except NotCompilable as refusal:
            refusals.append(refusal)
    raise _placed(refusals[0], function)


def _placed(refusal: NotCompilable, function: object) -> NotCompilable:
    if not refusal.file and inspect.isfunction(function):
        refusal.file, refusal.line = function.__code__.co_filename, function.__code__.co_firstlineno
    return refusal


def _compiled(function: object, moves: list[Plain], end: list[Plain] | int, data: Data) -> Program:
    try:
        return Program(Compiled(moves, end, data.columns), data.names, data.copies())
    except OverflowError:
        raise _placed(NotCompilable("a constant needs more than 64 bits"), function) from None
