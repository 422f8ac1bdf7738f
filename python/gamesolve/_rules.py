"""The functions of a `Game` or a `ScoredGame`, made ready for the native part."""

from __future__ import annotations

import functools
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any

from ._attempt import FORBIDDEN, NOT_WORTH_IT, Attempt, attempted
from ._compile import Called, NotCompilable, Program, compile_game
from ._coordinates import integers_of, is_fixed, small_like
from ._eager import eager_if_changing
from ._errors import NotTiny
from ._functions import MoveAt, Parameters, taking_whole, uncached
from ._games import Game, ScoredGame, as_number, ranges_of
from ._grid import Grid
from ._guard import Edge, Guard, Reference
from ._native import Move
from ._outcome import LOSS
from ._partizan import BothSides
from ._provable import (
    NO_CLAIMS,
    Claims,
    Functions,
    Provable,
    is_listed_slowly,
)
from ._shapes import Shape, plain_shape
from ._slips import require_unchanged, watch_of
from ._source import Listing, Prepared, Source
from ._symmetry import Symmetry
from ._tuple_heaps import TupleHeaps
from ._turns import require_no_turn

# CPython lists the first of these many moves in about the time that compiling takes. A game with
# points gets fewer, since its search never ends early.
MOVES_BEFORE_COMPILING = {False: 6_000, True: 1_000}
# Rules that read more than this are taken to be of no tiny game.
MOST_ITEMS_OF_TINY = 2_000


class Rules:
    """The functions of a `Game` or a `ScoredGame`, with how each is called."""

    def __init__(
        self,
        game: Game | ScoredGame,
        claims: Claims = NO_CLAIMS,
        other_starts: Sequence[Hashable] = (),
    ) -> None:
        self._other_starts, self._split_remark = other_starts, ""
        self._game, self._has_points, self._claims = game, isinstance(game, ScoredGame), claims
        self._moves = Parameters(uncached(game.moves), "moves")
        self._spread = self._moves.spread(game.start)
        self._listing = taking_whole(self._moves.function, self._spread)
        self._given_end: Any = uncached(game.end)
        self._end: int | Callable[[Any], int]
        if callable(self._given_end):
            end = self._whole(self._given_end, "end")
            self._end = lambda position: as_number(end(position), self._has_points, "the `end`")
        else:
            self._end = as_number(self._given_end, self._has_points, "the `end`")
        self._canonical = (
            None if game.canonical is None else self._whole(game.canonical, "canonical")
        )
        ranges = ranges_of(game)
        self._grid = Grid(game.grid, ranges, game.start) if ranges else None
        self._integers = None if self._has_points else integers_of(game.start)
        self._lists_slowly = is_listed_slowly(self._moves.function, self._integers or ())
        # The checks that list moves in CPython begin here.
        self._probe = small_like(game.start) if self._lists_slowly else game.start

    def _spread_of(self, function: Any, name: str) -> int | None:
        return Parameters(function, name).spread(
            self._game.start, self._moves if self._spread else None
        )

    def _whole(self, function: Any, name: str) -> Callable[[Any], Any]:
        return taking_whole(function, self._spread_of(function, name))

    def _end_of(self, position: Any) -> int:
        return self._end if isinstance(self._end, int) else self._end(position)

    def _functions(self) -> Functions:
        def called(function: Any, name: str) -> Called:
            return Called(function, self._spread_of(function, name) is not None)

        game, moves = self._game, Called(self._moves.function, self._spread is not None)
        end = self._end if isinstance(self._end, int) else called(self._given_end, "end")
        canonical = None if game.canonical is None else called(game.canonical, "canonical")
        return Functions(moves, end, canonical, self._moves)

    def _lower(self) -> Program:
        moves, end, canonical, _ = self._functions()
        start, has_grid = self._game.start, bool(self._grid)
        if split := self._game.split and uncached(self._game.split):
            called = Called(split, self._spread_of(split, "split") is not None)
            try:
                return compile_game(
                    start, moves, end, canonical, called, has_grid, self._has_points
                )
            except NotCompilable as refusal:
                self._split_remark = (
                    f"`split` ran in CPython, since it cannot be compiled: {refusal.reason}."
                )
        return compile_game(start, moves, end, canonical, None, has_grid, self._has_points)

    def _split(self) -> Callable[[Any], Iterable[Hashable]] | None:
        if self._game.split is None:
            return None
        if self._has_points or (isinstance(self._end, int) and self._end != LOSS.value):
            cause = "points" if self._has_points else "an `end` other than LOSS"
            raise ValueError(
                f"a game with {cause} cannot be split, since its parts have no Grundy values; "
                "leave out `split`"
            )
        split = self._whole(uncached(self._game.split), "split")

        def parts(position: Any) -> Iterable[Hashable]:
            if isinstance(given := split(position), str) or not isinstance(given, Iterable):
                raise TypeError(
                    f"`split` must give a list of positions, not {given!r}; give [position] for "
                    "one that has no parts"
                )
            return given

        return parts

    def _provable(self, attempt: Attempt, shape: Shape) -> Provable | None:
        if not self._integers or attempt is NOT_WORTH_IT:
            return None
        if attempt.program and not is_fixed(shape):
            return None
        # A start past 64 bits is not compiled, but a smaller one may be.
        is_tried = attempt is not FORBIDDEN and (
            attempt.program is not None or max(self._integers) >= 2**63
        )
        return Provable(self._game.start, self._functions(), self._claims, shape, is_tried)

    def _edges(self, position: Any) -> Iterator[Edge]:
        return map(_edge_of, self._listing(position))

    def _guard(
        self, program: Program, require_sound: Callable[[Any], None], is_demanded: bool
    ) -> Guard:
        others = self._grid.cells if self._grid else None
        reference = Reference(
            self._edges, self._end_of, self._canonical, self._split(), others, require_sound
        )
        # A large position may have too many moves to compare.
        starts = [small_like(self._game.start), self._game.start]
        return Guard(program, reference, starts, is_demanded)

    def require_no_turn(self) -> None:
        require_no_turn([self._probe, *self._other_starts], self._listing)

    def source(self, compile: bool | None, is_tiny: bool = False) -> Source:
        """A game that `is_tiny` is not compiled. It raises `NotTiny` if it plainly is none."""
        if not is_tiny:
            return self._source(attempted(compile, self._lower), False, bool(compile))
        if self._grid or self._lists_slowly:
            raise NotTiny
        return self._source(NOT_WORTH_IT if compile is None else FORBIDDEN, True, False)

    def _source(self, attempt: Attempt, is_tiny: bool, is_demanded: bool) -> Source:
        most_items = MOST_ITEMS_OF_TINY if is_tiny else None
        game, canonical, (program, remark, refusal) = self._game, self._canonical, attempt
        # Rules that compile change nothing.
        moves = self._moves.function if program else eager_if_changing(self._moves.function)
        self._listing = listing = taking_whole(moves, self._spread)
        show = self._whole(game.show, "show") if game.show else _text_of
        starts = [game.start, *self._other_starts]
        roots = [self._moves.function, self._given_end, game.canonical, game.split, *starts]
        watch, require_sound = watch_of(roots, program, listing, _edge_of, most_items)
        probes = [self._probe, *self._other_starts]
        uncompiled_shape = self._grid.shape if self._grid else lambda: plain_shape(game.start)
        shape = program.shape if program else uncompiled_shape()
        rules = Prepared(
            game.start,
            self._other_starts,
            shape,
            Listing(moves, self._spread),
            self._end,
            canonical,
            self._split(),
            isinstance(game, TupleHeaps),
            lambda position: str(show(position)).encode(errors="backslashreplace").decode(),
            self._moves.names if self._spread or not isinstance(game.start, tuple) else [],
            self._grid,
            program and self._guard(program, require_sound, is_demanded),
            self._split_remark if program else remark,
            watch,
            # The solver of partizan games tests their twins itself.
            (lambda _: True)
            if isinstance(game, BothSides)
            else functools.cache(
                Symmetry(probes, listing, self._end_of, canonical, self._has_points).verify
            )
            if canonical
            else bool,
            functools.partial(require_unchanged, listing),
            MoveAt(listing),
            self._provable(attempt, shape),
            MOVES_BEFORE_COMPILING[self._has_points] if is_tiny else None,
        )
        return Source("ScoredGame" if self._has_points else "Game", rules, refusal)


def _edge_of(move: Move) -> Edge:
    return move.to, move.gain, move.again


def _text_of(position: object) -> str:
    return position if isinstance(position, str) else repr(position)
