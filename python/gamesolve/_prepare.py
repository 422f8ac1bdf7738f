"""A game in the form that the native part takes, with its rules compiled if they can be."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import functools
import itertools
import random
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ._captured import Captured
from ._compile import Called, NotCompilable, Program, compile_game, compile_heaps
from ._functions import MoveAt, Parameters, taking_whole, uncached
from ._games import AnyGame, Builtin, Game, Heaps, ScoredGame, Sum, as_number, ranges_of
from ._grid import Grid
from ._guard import Edge, Guard, Reference, parts_of
from ._native import Move, Watch
from ._outcome import LOSS, WIN
from ._provable import (
    NO_CLAIMS,
    SMALL,
    Claims,
    Functions,
    Provable,
    integers_of,
    is_listed_slowly,
    small_like,
)
from ._shapes import Shape, plain_shape
from ._slips import MOVES_COMPARED, MOVES_LISTED, require_repeatable, require_unchanged
from ._symmetry import Symmetry
from ._turns import require_no_turn


class Listing(NamedTuple):
    moves: Callable[..., Iterable[Move]]
    spread: int | None


class Prepared(NamedTuple):
    """Rules for the native part. All functions but `moves` take a position whole."""

    start: Hashable
    other_starts: Sequence[Hashable]
    shape: Shape
    listing: Listing
    end: int | Callable[[Any], int]
    canonical: Callable[[Any], Hashable] | None
    split: Callable[[Any], Iterable[Hashable]] | None
    show: Callable[[Any], str]
    axes: list[str]
    grid: Grid | None
    guard: Guard | None
    remark: str
    watch: Watch
    verify_canonical: Callable[[bool], bool]
    require_unchanged: Callable[[Any], None]
    move_at: Callable[[Any, int], Move | None]
    provable: Provable | None


class PreparedHeaps(NamedTuple):
    heaps: Sequence[int] | int
    options: Callable[[int], Iterable[int | tuple[int, ...]]]
    guard: Guard | None
    remark: str
    watch: Watch
    provable: Provable


class Source(NamedTuple):
    kind: str
    rules: Prepared | PreparedHeaps
    refusal: NotCompilable | None
    """Why the rules are not compiled, though that was allowed."""


class SumSource(NamedTuple):
    sources: list[AnySource]
    """One for each kind of rules."""
    parts: list[tuple[int, list[Any]]]
    """Each game's place among those, and its start in a list unless it is the source's own."""
    require_impartial: Callable[[], None]


AnySource = Source | Builtin | SumSource


def sources_in(source: AnySource) -> list[Source]:
    """All the rules in Python that it has."""
    if isinstance(source, SumSource):
        return [inner for part in source.sources for inner in sources_in(part)]
    return [source] if isinstance(source, Source) else []


class Attempt(NamedTuple):
    """What has come of compiling."""

    program: Program | None
    remark: str = ""
    refusal: NotCompilable | None = None


FORBIDDEN = Attempt(None, "The rules ran in CPython, as `compile=False` asks.")
NOT_WORTH_IT = Attempt(
    None, "The rules ran in CPython: the game was solved before compiling would pay."
)


def _attempt(compile: bool | None, lower: Callable[[], Program]) -> Attempt:
    if compile is not None and not compile:
        return FORBIDDEN
    try:
        return Attempt(lower())
    except NotCompilable as refusal:
        if compile:
            raise refusal.with_traceback(None) from None
        return Attempt(
            None, f"The rules ran in CPython, since {refusal}.", refusal.with_traceback(None)
        )


def _watch(
    roots: list[Any],
    program: Program | None,
    listing: Callable[[Any], Iterable[Any]],
    edge: Callable[[Any], Any],
    most_items: int | None = None,
) -> tuple[Watch, Callable[[Any], None]]:
    """With what raises if the rules give a position other moves from time to time."""
    captured = Captured(roots, program.copies if program else {}, most_items)
    most = MOVES_LISTED if captured.has_iterator else MOVES_COMPARED
    repeatable = functools.partial(require_repeatable, listing, edge, most)

    def require_sound(position: Any) -> None:
        require_repeatable(listing, edge, MOVES_LISTED, position)
        captured.settle()

    return Watch(captured, repeatable, captured.has_iterator), require_sound


def _prepare_heaps(game: Heaps, compile: bool | None, claims: Claims) -> Source:
    parameters = Parameters(uncached(game.options), "options")
    options, heaps, sizes = parameters.function, _heaps_of(game), [64]
    with contextlib.suppress(Exception):  # The native part says what is wrong.
        sizes = sorted({size for size in parts_of(heaps) if 0 <= size < 2**62}) or sizes

    def edges(heap: int) -> Iterator[Edge]:
        return ((parts_of(option), 0, False) for option in options(heap))

    def others(chance: random.Random) -> Iterator[int]:
        return (chance.randint(0, top) for top in itertools.cycle([0, SMALL, sizes[-1]]))

    program, remark, refusal = _attempt(compile, lambda: compile_heaps(options))
    watch, require_sound = _watch([options], program, options, parts_of)
    reference = Reference(edges, None, None, others, require_sound)
    guard = program and Guard(program, reference, sizes[-2:], bool(compile))
    functions = Functions(Called(options, False), LOSS.value, None, parameters)
    provable = Provable(0, functions, claims, None, program is not None)
    rules = PreparedHeaps(heaps, options, guard, remark, watch, provable)
    return Source("Heaps", rules, refusal)


class Rules:
    """The functions of a `Game` or a `ScoredGame`, with how each is called."""

    def __init__(
        self,
        game: Game | ScoredGame,
        claims: Claims = NO_CLAIMS,
        other_starts: Sequence[Hashable] = (),
    ) -> None:
        self._other_starts = other_starts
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
        self.is_huge = is_listed_slowly(self._moves.function, self._integers or ())
        # The checks that list moves in CPython begin here.
        self._probe = small_like(game.start) if self.is_huge else game.start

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
        return compile_game(start, moves, end, canonical, has_grid, self._has_points)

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
        reference = Reference(self._edges, self._end_of, self._canonical, others, require_sound)
        # A large position may have too many moves to compare.
        starts = [small_like(self._game.start), self._game.start]
        return Guard(program, reference, starts, is_demanded)

    def require_no_turn(self) -> None:
        require_no_turn([self._probe, *self._other_starts], self._listing)

    def source(self, compile: bool | None) -> Source:
        return self._source(_attempt(compile, self._lower), None, bool(compile))

    def tiny_source(self, compile: bool | None, most_items: int) -> Source:
        """Without compiling. It raises `TooMuchData` if the rules read over `most_items`."""
        return self._source(NOT_WORTH_IT if compile is None else FORBIDDEN, most_items, False)

    def _source(self, attempt: Attempt, most_items: int | None, is_demanded: bool) -> Source:
        game, listing, canonical, (program, remark, refusal) = (
            self._game,
            self._listing,
            self._canonical,
            attempt,
        )
        show = self._whole(game.show, "show") if game.show else _text_of
        starts = [game.start, *self._other_starts]
        roots = [self._moves.function, self._given_end, game.canonical, game.split, *starts]
        watch, require_sound = _watch(roots, program, listing, _edge_of, most_items)
        probes = [self._probe, *self._other_starts]
        uncompiled_shape = self._grid.shape if self._grid else lambda: plain_shape(game.start)
        shape = program.shape if program else uncompiled_shape()
        rules = Prepared(
            game.start,
            self._other_starts,
            shape,
            Listing(self._moves.function, self._spread),
            self._end,
            canonical,
            self._split(),
            lambda position: str(show(position)).encode(errors="backslashreplace").decode(),
            self._moves.names if self._spread or not isinstance(game.start, tuple) else [],
            self._grid,
            program and self._guard(program, require_sound, is_demanded),
            remark,
            watch,
            functools.cache(
                Symmetry(probes, listing, self._end_of, canonical, self._has_points).verify
            )
            if canonical
            else bool,
            functools.partial(require_unchanged, listing),
            MoveAt(listing),
            self._provable(attempt, shape),
        )
        return Source("ScoredGame" if self._has_points else "Game", rules, refusal)


def _edge_of(move: Move) -> Edge:
    return move.to, move.gain, move.again


def _heaps_of(game: Heaps) -> Any:
    """A copy, since a solution reads them again after it has given up its tables."""
    return tuple(game.heaps) if isinstance(game.heaps, Iterator) else copy.copy(game.heaps)


def _text_of(position: object) -> str:
    return position if isinstance(position, str) else repr(position)


def _kind_of(part: AnyGame) -> Hashable:
    """Games that differ only in their starts are of one kind, and share one solution."""
    if isinstance(part, Game):
        functions = part.moves, part.end, part.canonical, part.show, part.split
        items = part.start if isinstance(part.start, tuple) else ()
        return *map(id, functions), type(part.start), *map(type, items)
    if isinstance(part, Heaps):
        return id(part.options)
    return part if isinstance(part, Builtin) else id(part)


def _prepare_sum(game: Sum, compile: bool | None) -> SumSource:
    kinds: dict[Hashable, list[Any]] = {}
    for part in game.games:
        kinds.setdefault(_kind_of(part), []).append(part)
    sources: list[AnySource] = []
    checked: list[Rules] = []
    for first, *others in kinds.values():
        if not isinstance(first, Game):
            sources.append(prepare(first, compile))
            continue
        starts = [other.start for other in others]
        rules = Rules(dataclasses.replace(first, grid=None), other_starts=starts)
        sources.append(rules.source(compile))
        checked += [] if game.own_turns else [rules]

    def start_of(part: AnyGame) -> list[Any]:
        return (
            [part.start]
            if isinstance(part, Game)
            else [_heaps_of(part)]
            if isinstance(part, Heaps)
            else []
        )

    def require_impartial() -> None:
        for rules in checked:
            rules.require_no_turn()

    places = {kind: place for place, kind in enumerate(kinds)}
    parts = [(places[_kind_of(part)], start_of(part)) for part in game.games]
    return SumSource(sources, parts, require_impartial)


def prepare(game: AnyGame, compile: bool | None = None, claims: Claims = NO_CLAIMS) -> AnySource:
    """`game` as the native part takes it."""
    if isinstance(game, Builtin):
        return game
    if isinstance(game, Sum):
        return _prepare_sum(game, compile)
    if isinstance(game, Heaps):
        return _prepare_heaps(game, compile, claims)
    if isinstance(game, Game | ScoredGame):
        return Rules(game, claims).source(compile)
    advice = "; call it with its input first" if callable(game) else ""
    raise TypeError(f"{game!r} is no Game, ScoredGame, Heaps or builtin(...){advice}")


def numbered_dp(dp: Callable[[], object]) -> Callable[[bool], int]:
    """`dp` as the native part takes it, which says whether the game has points."""
    return lambda has_points: as_number(dp_value(dp(), has_points), has_points, "the DP's value")


def dp_value(value: Any, has_points: bool) -> object:
    """A DP for a game without points may say whether the mover wins."""
    is_truth = isinstance(value, bool) or getattr(value, "dtype", None) == "bool"
    return (WIN if value else LOSS) if is_truth and not has_points else value
