"""The functions of a game, as compiled rules."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

from .._guard import Span
from .._native import Compiled, Move
from .._outcome import Outcome
from .._shapes import Shape
from .arithmetic import index_of, number_of
from .code import Arguments, Code
from .data import Data
from .flow import Findings, Restart
from .functions import Functions
from .operators import as_number
from .positions import Positions
from .tree import Plain, finish
from .values import Consumer, Group, NotCompilable, Number, Static, Value, kind_of

MOST_RESTARTS = 100
# Writing out more loops makes more places constant, which some rules need.
MOST_COPIES = (12, 200)

backend = "fastest"
"""How the native part runs the rules. Tests set "interpreter", "vectors" or "native"."""


class Called(NamedTuple):
    function: Callable[..., Any]
    is_spread: bool
    """Whether the position is spread over its parameters."""


class Program(NamedTuple):
    compiled: Compiled
    shape: Shape
    names: list[Span]
    """Where the names of moves stand, which are left to CPython."""
    copies: dict[int, Callable[[], bool]]
    """For the id of each list or array that was copied, whether it still equals its copy."""


Write = Callable[[Code, Static, Arguments], None]


class _Lowering:
    def __init__(self, start: object, has_grid: bool, moves: Called) -> None:
        self._moves, self._data, self._memory = moves, Data(), 0
        try:
            self.positions = Positions(start, has_grid)
        except NotCompilable as refusal:
            raise _placed(refusal, moves.function) from None

    def lower(self, called: Called, write: Write) -> list[Plain]:
        refusals, form = [], self.positions.form
        for most_copies in MOST_COPIES:
            self.positions.form = form
            try:
                return self._lower(called, write, most_copies)
            except RecursionError:
                refusals.append(
                    NotCompilable("they are nested too deeply; use fewer nested loops and calls")
                )
            except NotCompilable as refusal:
                refusals.append(refusal)
        raise _placed(refusals[0], called.function)

    def _lower(self, called: Called, write: Write, most_copies: int) -> list[Plain]:
        positions, findings, form = self.positions, Findings(), self.positions.form
        for _ in range(MOST_RESTARTS):
            if positions.form != form:
                findings, form = Findings(), positions.form
            code = Code(findings, self._data, positions.coordinates, positions.items, most_copies)
            code.functions = Functions(code)
            with contextlib.suppress(Restart):
                arguments = [positions.read(code)]
                if called.is_spread:
                    if kind_of(arguments[0]) is not tuple or not isinstance(arguments[0], Group):
                        raise NotCompilable(
                            "each position must be a tuple with an item for each parameter"
                        )
                    arguments = list(arguments[0].items)
                write(code, Static(called.function), Arguments(None, arguments, {}))
                self._memory = max(self._memory, code.memory.size)
                return finish(code.flow.body)
        raise NotCompilable("a loop keeps changing the kinds of its variables; give each one kind")

    def program(self, *functions: list[Plain] | int | None) -> Program:
        data, shape = self._data, self.positions.shape()
        try:
            compiled = Compiled(shape, functions, data.columns, self._memory, backend)
        except OverflowError:
            raise _placed(
                NotCompilable("a constant needs more than 64 bits"), self._moves.function
            ) from None
        return Program(compiled, shape, data.names, data.copies())


def compile_game(
    start: object,
    moves: Called,
    end: Called | int,
    canonical: Called | None,
    has_grid: bool,
    has_points: bool,
) -> Program:
    lowering = _Lowering(start, has_grid, moves)
    positions = lowering.positions

    def write_moves(code: Code, function: Static, arguments: Arguments) -> None:
        def take(move: Value) -> None:
            if not code.flow.is_reached:
                return
            if not isinstance(move, Group) or move.kind is not Move:
                raise NotCompilable("this is no Move")
            gain, again = index_of(move.items[1]), index_of(move.items[2])
            if not has_points:
                code.flow.give_up(gain)
            code.flow.write(
                ("emit", positions.write(code, move.items[0]), gain if has_points else 0, again)
            )

        each = Consumer(lambda move: code.flow.for_each_option(move, take), takes_all=has_points)
        code.functions.items(function, arguments, each)

    def write_twin(code: Code, function: Static, arguments: Arguments) -> None:
        twin = code.functions.call(function, arguments)
        code.flow.write(("emit", positions.write(code, twin), 0, 0))

    def write_end(code: Code, function: Static, arguments: Arguments) -> None:
        value = as_number(code, code.functions.call(function, arguments))
        if not code.flow.is_reached:
            return
        if not has_points and number_of(value).kinds != {Outcome}:
            raise NotCompilable("`end` must give WIN, LOSS or DRAW")
        code.flow.write(("emit", [], index_of(value) if has_points else number_of(value).atom, 0))

    while True:
        of_moves, form = lowering.lower(moves, write_moves), positions.form
        of_twin = canonical and lowering.lower(canonical, write_twin)
        if positions.form == form:
            break
    return lowering.program(
        of_moves, end if isinstance(end, int) else lowering.lower(end, write_end), of_twin
    )


def compile_heaps(options: Callable[..., Any]) -> Program:
    """Rules whose moves lead to the heaps that are left."""
    lowering = _Lowering(0, False, called := Called(options, False))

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

    return lowering.program(lowering.lower(called, write_options), -1, None)


def _placed(refusal: NotCompilable, function: object) -> NotCompilable:
    if not refusal.file and inspect.isfunction(function):
        refusal.file, refusal.line = function.__code__.co_filename, function.__code__.co_firstlineno
    return refusal
