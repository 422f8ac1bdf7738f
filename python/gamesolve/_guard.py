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
# A slice's sum costs compiled code nothing, and CPython its length. So the moves of a position are
# cut off after this much of the processor's time, too.
SECONDS_A_POSITION = 0.001

Numbers = tuple[int, ...]
Edge = tuple[Numbers, int, bool]
Span = tuple[str, tuple[int, int], tuple[int, int]]
"""A file, and the first and the last line and column of something in it."""


class Reference(NamedTuple):
    """The rules as CPython runs them, on the numbers that compiled code has for a position."""

    edges: Callable[[Numbers], Iterable[Edge]]
    end: Callable[[Numbers], int] | None
    """None for heaps, whose edges lead to several positions each."""
    lens: Sequence[int]
    """How many values each number has, from 0."""


def first_difference(
    compiled: Compiled, names: Sequence[Span], reference: Reference, starts: list[Numbers]
) -> Numbers | None:
    """A position on which the two differ. The `names` of moves are never compiled."""
    chance = random.Random(0)
    waiting, seen, compared = starts[:POSITIONS][::-1], set(), 0
    cells = _cells(reference.lens, chance)
    for _ in range(MOST_TRIED):
        position = waiting.pop() if waiting else next(cells)
        if position in seen:
            continue
        seen.add(position)
        listed = compiled.listing(position, MOST_MOVES, reference.end is None)
        # Where compiled code faults, CPython is asked anyway.
        if listed is None:
            continue
        edges, end = listed
        if not _agree(edges, end, reference, position, names):
            return position
        compared += 1
        if compared == POSITIONS:
            break
        # Half of the positions follow the start, and the others lie anywhere.
        if edges and compared <= POSITIONS // 2 and (to := chance.choice(edges)[0]):
            if all(0 <= number < end for number, end in zip(to, reference.lens, strict=False)):
                waiting.insert(0, to if reference.end else to[:1])
    return None


def _cells(lens: Sequence[int], chance: random.Random) -> Iterator[Numbers]:
    """The two corners, near which games end, and then any cells."""
    yield tuple(0 for _ in lens)
    yield tuple(max(length - 1, 0) for length in lens)
    while True:
        yield tuple(chance.randrange(max(length, 1)) for length in lens)


def _agree(
    edges: list[Edge], end: int | None, reference: Reference, at: Numbers, names: Sequence[Span]
) -> bool:
    deadline = time.thread_time() + SECONDS_A_POSITION
    try:
        theirs = itertools.islice(reference.edges(at), MOST_MOVES)
        for count, (ours, their) in enumerate(itertools.zip_longest(edges, theirs)):
            if ours != their:
                return False
            if count % 8 == 7 and time.thread_time() > deadline:
                return True
        return bool(edges) or reference.end is None or end == reference.end(at)
    except Exception as error:
        return _arose_in(error.__traceback__, names)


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


def parts_of(option: Any) -> Numbers:
    """The heaps that an option leaves."""
    return tuple(map(operator.index, option if hasattr(option, "__len__") else [option]))
