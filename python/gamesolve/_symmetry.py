"""Holds a game's `canonical` to a brief search without it."""

from __future__ import annotations

import collections
import itertools
import math
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from ._native import Move

# So many moves are searched for a twin whose moves differ, and then for one whose value does.
MOVES_OF_BRIEF_SEARCH = 1_000
MOVES_OF_LONG_SEARCH = 200_000
MOST_MOVES = 1_000

Edge = tuple[Hashable, int, bool]
Bounds = tuple[float, float]
UNKNOWN: Bounds = (-math.inf, math.inf)


class Symmetry(NamedTuple):
    start: Hashable
    moves: Callable[[Any], Iterable[Move]]
    end: Callable[[Any], int]
    canonical: Callable[[Any], Hashable]
    has_points: bool

    def verify(self) -> None:
        """Raises if a position's value is found to differ from that of its canonical twin.

        A true symmetry keeps the moves, which is quick to see. One that does not may still keep
        the value, as dropping two equal heaps of Nim does.
        """
        briefs = (_Search(self, MOVES_OF_BRIEF_SEARCH, is_deep) for is_deep in (False, True))
        if all(brief.has_same_moves(*pair) for brief in briefs for pair in [*brief.twins.items()]):
            return
        search = _Search(self, MOVES_OF_LONG_SEARCH, is_deep=True)
        bounds = search.bounds()
        for position, twin in search.twins.items():
            (low, high), (twins_low, twins_high) = (
                bounds.get(p, UNKNOWN) for p in (position, twin)
            )
            if high < twins_low or twins_high < low:
                raise ValueError(
                    f"`canonical` gives {twin!r} for the position {position!r}, and their values "
                    "differ; it may only join positions that the rules treat alike"
                )


class _Search:
    """The positions that a search lists, with their twins. A deep one orders children first."""

    def __init__(self, rules: Symmetry, budget: int, is_deep: bool) -> None:
        self.rules, self.budget = rules, budget
        self.edges: dict[Hashable, list[Edge]] = {}
        self.ends: dict[Hashable, int] = {}
        self.twins: dict[Hashable, Hashable] = {}
        self.order: list[Hashable] = []
        seen, stack = set(), collections.deque([(rules.start, False)])
        while stack:
            position, is_finished = stack.pop() if is_deep else stack.popleft()
            if is_finished:
                self.order.append(position)
            elif position not in seen and self.budget > 0:
                seen.add(position)
                following = self._list(position)
                stack += [(position, True), *((each, False) for each in following)]

    def _list(self, position: Hashable) -> list[Hashable]:
        """What is to be searched next, in reverse. Where the rules raise, the solver says so."""
        try:
            moves = list(itertools.islice(self.rules.moves(position), MOST_MOVES))
            self.budget -= 1 + len(moves)
            following = [move.to for move in reversed(moves)]
            twin = self.rules.canonical(position)
            hash((twin, *following))
            if not moves:
                self.ends[position] = self.rules.end(position)
            elif len(moves) < MOST_MOVES:
                self.edges[position] = [(move.to, move.gain, move.again) for move in moves]
        except Exception:
            return []
        if twin is None or twin == position:
            return following
        self.twins[position] = twin
        return [twin, *following]

    def has_same_moves(self, position: Hashable, twin: Hashable) -> bool:
        def classes(own: Hashable) -> object:
            if own not in self.edges and own not in self.ends:
                self._list(own)
            edges = {(self.rules.canonical(to), *rest) for to, *rest in self.edges.get(own, ())}
            return edges, self.ends.get(own)

        try:
            return classes(position) == classes(twin)
        except Exception:
            return False

    def bounds(self) -> dict[Hashable, Bounds]:
        """The least and the most that each position is worth, by what was searched."""
        unknown = UNKNOWN if self.rules.has_points else (-1, 1)
        bounds: dict[Hashable, Bounds] = {end: (value, value) for end, value in self.ends.items()}
        inner = [position for position in self.order if position in self.edges]

        def worth(to: Hashable, gain: int, again: bool) -> Bounds:
            low, high = bounds.get(to, unknown)
            return (gain + low, gain + high) if again else (gain - high, gain - low)

        # One pass is enough without cycles, and each further one follows them once more.
        for _ in range(max(2, MOVES_OF_LONG_SEARCH // (MOVES_OF_LONG_SEARCH - self.budget))):
            before = dict(bounds)
            for position in inner:
                lows, highs = zip(*itertools.starmap(worth, self.edges[position]), strict=True)
                bounds[position] = max(lows), max(highs)
            if bounds != before:
                continue
            if not self.rules.has_points and len(bounds) == len(self.order) and self.budget > 0:
                # The whole game was searched, so what nobody can force is a draw.
                return {
                    p: (low, high) if low == high else (0, 0) for p, (low, high) in bounds.items()
                }
            break
        return bounds
