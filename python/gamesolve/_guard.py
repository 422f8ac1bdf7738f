"""Holds compiled rules to CPython, so that a mistake of the compiler costs time and no answer."""

from __future__ import annotations

import itertools
import operator
import random
import time
import types
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ._native import Compiled

POSITIONS = 9
MOST_TRIED = 48
MOST_MOVES = 1_000
MOST_ITERATIONS = 16_000
# A slice's sum costs compiled code nothing, and CPython its length. So the moves of a position are
# cut off after this much of the processor's time, too.
SECONDS_A_POSITION = 0.0003
# Random play is followed for this many plies between two positions that are compared.
PLIES_APART = (1, 1, 2, 4, 8)
MOVES_OF_PLAY = 24

Edge = tuple[Any, int, bool]
Span = tuple[str, tuple[int, int], tuple[int, int]]
"""A file, and the first and the last line and column of something in it."""


class Reference(NamedTuple):
    """The rules as CPython runs them."""

    edges: Callable[[Any], Iterable[Edge]]
    end: Callable[[Any], int] | None
    """None for heaps, whose edges lead to several positions each."""
    canonical: Callable[[Any], Any] | None
    others: Callable[[random.Random], Iterator[Any]] | None
    """Positions from anywhere, if it is known which there are."""


def first_difference(
    compiled: Compiled, names: Sequence[Span], reference: Reference, starts: Sequence[Any]
) -> list[Any]:
    """A position on which the two differ, in a list. The `names` of moves are never compiled."""
    chance, is_of_heaps = random.Random(0), reference.end is None
    met = _met(compiled, starts[-1], chance, is_of_heaps) if starts else iter(())
    if reference.others:
        # Half of the positions follow the start, and the others lie anywhere.
        met = itertools.chain(itertools.islice(met, POSITIONS // 2), reference.others(chance))
    seen, compared = set(), 0
    for position in itertools.islice(itertools.chain(starts[:POSITIONS], met), MOST_TRIED):
        if position in seen:
            continue
        seen.add(position)
        # Where compiled code faults, CPython is asked anyway.
        if (edges := compiled.moves(position, MOST_MOVES, is_of_heaps)) is not None:
            if not _agree(compiled, edges, reference, position, names):
                return [position]
            compared += 1
        if compared == POSITIONS:
            break
    return []


def _met(compiled: Compiled, start: Any, chance: random.Random, is_of_heaps: bool) -> Iterator[Any]:
    """Positions of random play, which starts again where it ends."""
    position = start
    for plies in itertools.cycle(PLIES_APART):
        for _ in range(plies):
            edges = compiled.moves(position, MOVES_OF_PLAY, is_of_heaps)
            if not edges:
                yield position
            position = chance.choice(edges)[0] if edges else start
            if is_of_heaps and edges:
                position = position[0] if position and position[0] >= 0 else start
        yield position


def _agree(
    compiled: Compiled, edges: list[Edge], reference: Reference, at: Any, names: Sequence[Span]
) -> bool:
    deadline = time.thread_time() + SECONDS_A_POSITION
    try:
        end = compiled.end(at, MOST_ITERATIONS)
        if reference.end and end not in (None, -(2**63)) and end != reference.end(at):
            return False
        twins = compiled.twin(at, MOST_ITERATIONS)
        if reference.canonical and twins and twins != [reference.canonical(at)]:
            return False
        theirs = itertools.islice(reference.edges(at), MOST_MOVES)
        for count, (ours, their) in enumerate(itertools.zip_longest(edges, theirs)):
            if ours != their:
                return False
            if count % 8 == 7 and time.thread_time() > deadline:
                break
    except Exception as error:
        return _arose_in(error.__traceback__, names)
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
