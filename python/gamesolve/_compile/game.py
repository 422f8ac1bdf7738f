"""The functions of a game, as compiled rules."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from .._native import Compiled
from .._shapes import Shape
from .code import Arguments, Code
from .data import Data, Span
from .flow import Findings, Flow, Restart
from .functions import Functions
from .notes import Notes
from .positions import Positions
from .results import Write, write_end, write_moves, write_options, write_parts, write_twin
from .tree import Plain, finish
from .values import Group, NotCompilable, Static, kind_of

MOST_RESTARTS = 100
# Writing out more loops makes more places constant, which some rules need.
MOST_COPIES = (12, 200)

backend = "fastest"
"""How the native part runs the rules. Tests set "interpreter", "vectors", "native" or "ranges"."""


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
    builds_lists: bool


class Lowering:
    def __init__(
        self, start: object, has_grid: bool, moves: Called, takes_notes: bool = False
    ) -> None:
        self._moves, self.data, self._memory = moves, Data(), 0
        self._takes_notes = takes_notes
        self.notes = Notes()
        """Those of the latest function, if it takes any."""
        try:
            self.positions = Positions(start, has_grid)
        except NotCompilable as refusal:
            raise placed(refusal, moves.function) from None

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
            except Exception as error:
                refusals.append(_failure(error))
        raise placed(refusals[0], called.function)

    def _lower(self, called: Called, write: Write, most_copies: int) -> list[Plain]:
        positions, findings, form = self.positions, Findings(), self.positions.form
        for _ in range(MOST_RESTARTS):
            if positions.form != form:
                findings, form = Findings(), positions.form
            self.notes = Notes()
            flow = Flow(findings, positions.coordinates, self.notes if self._takes_notes else None)
            code = Code(flow, self.data, positions.items, most_copies)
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
                code.timing.close(0)
                self._memory = max(self._memory, code.memory.size)
                return finish(code.flow.body)
        raise NotCompilable("a loop keeps changing the kinds of its variables; give each one kind")

    def program(self, *functions: list[Plain] | int | None) -> Program:
        data, shape = self.data, self.positions.shape()
        try:
            compiled = Compiled(shape, functions, data.columns, self._memory, backend)
        except OverflowError:
            raise placed(
                NotCompilable("a constant needs more than 64 bits"), self._moves.function
            ) from None
        except ValueError as error:
            raise placed(_failure(error), self._moves.function) from None
        return Program(compiled, shape, data.names, data.copies(), data.builds_lists)


def compile_game(
    start: object,
    moves: Called,
    end: Called | int,
    canonical: Called | None,
    split: Called | None,
    has_grid: bool,
    has_points: bool,
) -> Program:
    lowering = Lowering(start, has_grid, moves)
    positions = lowering.positions
    while True:
        of_moves = lowering.lower(moves, partial(write_moves, positions, has_points))
        form = positions.form
        of_twin = canonical and lowering.lower(canonical, partial(write_twin, positions))
        of_parts = split and lowering.lower(split, partial(write_parts, positions))
        if positions.form == form:
            break
    of_end = end if isinstance(end, int) else lowering.lower(end, partial(write_end, has_points))
    return lowering.program(of_moves, of_end, of_twin, of_parts)


def compile_heaps(options: Callable[..., Any]) -> Program:
    """Rules whose moves lead to the heaps that are left."""
    lowering = Lowering(0, False, called := Called(options, False))
    return lowering.program(lowering.lower(called, write_options), -1, None, None)


def _failure(error: Exception) -> NotCompilable:
    return NotCompilable(f"the compiler failed with {error!r}; please report it")


def placed(refusal: NotCompilable, function: object) -> NotCompilable:
    if not refusal.file and inspect.isfunction(function):
        refusal.file, refusal.line = function.__code__.co_filename, function.__code__.co_firstlineno
    return refusal
