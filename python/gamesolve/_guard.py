"""Holds compiled rules to CPython, so that a mistake of the compiler costs time and no answer.

The native part asks for `Guard.positions` before it solves, and again before an answer if a branch
has run for the first time. It stops a `Guard.compare` in which CPython spins.
"""

from __future__ import annotations

import itertools
import operator
import random
import time
import types
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ._compile import NotCompilable, Program, Span
from ._errors import CompilerMistake

RANDOM_POSITIONS = 9
# A slice's sum costs compiled code nothing, and CPython its length. So a comparison is cut off
# after this much of the processor's time: at a random position, and at least at a branch's witness.
SECONDS_AT_RANDOM = 0.0003
SECONDS_A_WITNESS = 0.001
# Beyond that, the witnesses share this part of the time since the last look, up to a most.
SHARE, MOST_SECONDS = 0.03, 1.0
# About what CPython takes for a move, and for an iteration of a loop.
SECONDS_A_MOVE, SECONDS_AN_ITERATION = 3e-7, 5e-8
# Random play is followed for this many plies between two positions that are compared.
PLIES_APART = (1, 1, 2, 4, 8)
MOVES_OF_PLAY, ITERATIONS_OF_PLAY = 24, 400

Edge = tuple[Any, int, bool]


class Reference(NamedTuple):
    """The rules as CPython runs them."""

    edges: Callable[[Any], Iterable[Edge]]
    end: Callable[[Any], int] | None
    """None for heaps, whose edges lead to several positions each."""
    canonical: Callable[[Any], Any] | None
    split: Callable[[Any], Iterable[Any]] | None
    others: Callable[[random.Random], Iterator[Any]] | None
    """Positions from anywhere, if it is known which there are."""
    require_sound: Callable[[Any], None]
    """Raises if the rules themselves are at fault in a position."""


class Guard:
    def __init__(
        self, program: Program, reference: Reference, starts: Sequence[Any], is_demanded: bool
    ) -> None:
        """If compiling `is_demanded`, a mistake is an error and no warning."""
        self.compiled, self._program, self._reference = program.compiled, program, reference
        self._starts, self._is_demanded = starts, is_demanded
        self._compared: set[Any] = set()
        self._seconds = SECONDS_AT_RANDOM
        self._last_look: float | None = None

    def positions(self) -> Iterator[Any]:
        """Some random ones at first, and then one for each way that a test has newly gone."""
        elapsed = 0.0 if self._last_look is None else time.monotonic() - self._last_look
        if self._last_look is None:
            yield from dict.fromkeys(itertools.islice(self._at_random(), RANDOM_POSITIONS))
        deadline = time.monotonic() + min(SHARE * elapsed, MOST_SECONDS)
        # Comparing one may run further branches.
        while witnesses := dict.fromkeys(self.compiled.take_witnesses()):
            for left, position in zip(itertools.count(len(witnesses), -1), witnesses):
                self._seconds = max(SECONDS_A_WITNESS, (deadline - time.monotonic()) / left)
                yield position
        self._last_look = time.monotonic()

    def compare(self, position: Any) -> None:
        """Withdraws the compiled rules if they differ from CPython's in this position."""
        if position in self._compared or self._agree(position):
            return
        self._reference.require_sound(position)
        if split := self._reference.split:
            # What it raises is no mistake of the compiler.
            list(split(position))
        self.compiled.withdraw()
        mistake = (
            f"gamesolve compiled these rules wrongly: in position {position!r} they differ "
            "from CPython's; please report them"
        )
        if self._is_demanded:
            raise NotCompilable(mistake)
        warnings.warn(f"{mistake}. They are solved in CPython", CompilerMistake, stacklevel=1)

    def _at_random(self) -> Iterator[Any]:
        chance, others = random.Random(0), self._reference.others
        yield from self._starts
        met = self._met(self._starts[-1], chance)
        # Half of the positions follow the start, and the others lie anywhere.
        yield from itertools.islice(met, RANDOM_POSITIONS // 3) if others else met
        yield from others(chance) if others else ()

    def _met(self, start: Any, chance: random.Random) -> Iterator[Any]:
        """Positions of random play, which starts again where it ends."""
        position, is_of_heaps = start, self._reference.end is None
        for plies in itertools.cycle(PLIES_APART):
            for _ in range(plies):
                listed = self.compiled.moves(
                    position, MOVES_OF_PLAY, ITERATIONS_OF_PLAY, is_of_heaps
                )
                if not (edges := listed[0] if listed else []):
                    yield position
                position = chance.choice(edges)[0] if edges else start
                if is_of_heaps and edges:
                    position = position[0] if position and position[0] >= 0 else start
            yield position

    def _agree(self, at: Any) -> bool:
        compiled, reference = self.compiled, self._reference
        iterations = int(self._seconds / SECONDS_AN_ITERATION)
        most = int(self._seconds / SECONDS_A_MOVE)
        # Where compiled code faults, CPython is asked anyway.
        if (listed := compiled.moves(at, most, iterations, reference.end is None)) is None:
            return True
        (edges, are_all), deadline = listed, time.thread_time() + self._seconds
        try:
            end = compiled.end(at, iterations)
            if reference.end and end not in (None, -(2**63)) and end != reference.end(at):
                return False
            twins = compiled.twin(at, iterations)
            if reference.canonical and twins and twins != [reference.canonical(at)]:
                return False
            parts = compiled.parts(at, iterations)
            if reference.split and parts is not None and parts != list(reference.split(at)):
                return False
            # Before its first move, CPython might build a list of all the others.
            if not are_all and self._program.builds_lists:
                return True
            theirs = itertools.islice(reference.edges(at), len(edges) + are_all)
            for count, (ours, their) in enumerate(itertools.zip_longest(edges, theirs)):
                if ours != their:
                    return False
                if count % 8 == 7 and time.thread_time() > deadline:
                    return True
        except (MemoryError, TimeoutError):
            raise
        except Exception as error:
            return _arose_in(error.__traceback__, self._program.names)
        if are_all:
            self._compared.add(at)
        return True


def _arose_in(traceback: types.TracebackType | None, spans: Sequence[Span]) -> bool:
    while traceback:
        code, line = traceback.tb_frame.f_code, traceback.tb_lineno
        # Python 3.10 knows no columns.
        places: Iterable[tuple[Any, ...]] = getattr(code, "co_positions", tuple)()
        column = next(itertools.islice(places, traceback.tb_lasti // 2, None), (None,) * 4)[2]
        for file, first, last in spans:
            is_in_lines = file == code.co_filename and first[0] <= line <= last[0]
            if is_in_lines and (column is None or first <= (line, column) <= last):
                return True
        traceback = traceback.tb_next
    return False


def parts_of(option: Any) -> tuple[int, ...]:
    """The heaps that an option leaves."""
    return tuple(map(operator.index, option if hasattr(option, "__len__") else [option]))
