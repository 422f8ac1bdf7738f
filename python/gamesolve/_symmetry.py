"""Holds a game's `canonical` to a brief search without it."""

from __future__ import annotations

import collections
import contextlib
import itertools
import math
import random
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from ._native import Move

# So many moves are searched for a twin whose moves differ, and then for one whose value does.
MOVES_OF_BRIEF_SEARCH = 1_000
MOVES_OF_LONG_SEARCH = 200_000
MOST_MOVES = 1_000
# If that compares nothing, a random game of so many moves is played, and searched from its end.
MOVES_OF_PLAY = 100_000
PLIES_FROM_THE_END = (4, 16, 64)

Edge = tuple[Hashable, int, bool]
Bounds = tuple[float, float]
UNKNOWN: Bounds = (-math.inf, math.inf)


class Symmetry(NamedTuple):
    starts: Sequence[Hashable]
    moves: Callable[[Any], Iterable[Move]]
    end: Callable[[Any], int]
    canonical: Callable[[Any], Hashable]
    has_points: bool

    def verify(self, for_grundy: bool) -> bool:
        """Whether any position could be compared with its canonical twin.

        It raises if their values, or their Grundy values, are found to differ.
        """
        verdicts = [self._verdict(start, for_grundy) for start in dict.fromkeys(self.starts)]
        if True not in verdicts or False in verdicts:
            verdicts = [self._verdict(root, for_grundy) for root in self._endings()]
        # One that raises, or forgets to return, is a slip to report and no hint to drop.
        return True in verdicts or self.canonical(self.starts[0]) is None

    def _verdict(self, root: Hashable, for_grundy: bool) -> bool | None:
        """Whether the twins that follow `root` could be compared; None if there are none.

        A true symmetry keeps the moves, which is quick to see. One that does not may still keep
        the value, as dropping two equal heaps of Nim does.
        """
        briefs = [_Search(self, root, MOVES_OF_BRIEF_SEARCH, deep) for deep in (False, True)]
        alike = {own.has_same_moves(*pair) for own in briefs for pair in [*own.twins.items()]}
        if False not in alike:
            return True in alike if alike else None
        search = _Search(self, root, MOVES_OF_LONG_SEARCH, is_deep=True)
        bounds, has_compared = search.grundy_values() if for_grundy else search.bounds(), False
        for position, twin in search.twins.items():
            (low, high), (twins_low, twins_high) = (
                bounds.get(p, UNKNOWN) for p in (position, twin)
            )
            if high < twins_low or twins_high < low:
                raise ValueError(
                    f"`canonical` gives {twin!r} for the position {position!r}, and their "
                    f"{'Grundy ' * for_grundy}values differ; it may only join positions that the "
                    "rules treat alike"
                )
            has_compared |= low == high and twins_low == twins_high
        return has_compared

    def _endings(self) -> list[Hashable]:
        """Positions near the end of a random game, where twins have few moves and known values."""
        chance, line, budget = random.Random(0), [self.starts[-1]], MOVES_OF_PLAY
        with contextlib.suppress(Exception):  # The solver says what is wrong with the rules.
            while budget > 0 and (moves := [*itertools.islice(self.moves(line[-1]), MOST_MOVES)]):
                line.append(chance.choice(moves).to)
                budget -= len(moves)
        return [line[at] for at in {max(len(line) - plies, 0) for plies in PLIES_FROM_THE_END}]


class _Search:
    """The positions that a search lists, with their twins. A deep one orders children first."""

    def __init__(self, rules: Symmetry, root: Hashable, budget: int, is_deep: bool) -> None:
        self.rules, self.budget = rules, budget
        self.edges: dict[Hashable, list[Edge]] = {}
        self.ends: dict[Hashable, int] = {}
        self.twins: dict[Hashable, Hashable] = {}
        self.order: list[Hashable] = []
        seen, stack = set(), collections.deque([(root, False)])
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

    def has_same_moves(self, position: Hashable, twin: Hashable) -> bool | None:
        """None if they have too many to tell."""

        def classes(own: Hashable) -> object:
            edges = {(self.rules.canonical(to), *rest) for to, *rest in self.edges.get(own, ())}
            return edges, self.ends.get(own)

        for own in (position, twin):
            if own not in self.edges and own not in self.ends:
                self._list(own)
        if all(own not in self.edges and own not in self.ends for own in (position, twin)):
            return None
        try:
            return classes(position) == classes(twin)
        except Exception:
            return False

    def grundy_values(self) -> dict[Hashable, Bounds]:
        """Those that the search has found, each as its least and its most."""
        values = dict.fromkeys(self.ends, 0)
        for position in self.order:
            options = {values.get(to) for to, _, _ in self.edges.get(position, ())}
            if options and None not in options:
                values[position] = next(own for own in itertools.count() if own not in options)
        return {position: (value, value) for position, value in values.items()}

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
