"""A game in the form that the native part takes, with its rules compiled if they can be."""

from __future__ import annotations

import contextlib
import functools
import operator
import threading
import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ._captured import Captured
from ._compile import NotCompilable, Program, compile_grid, compile_heaps
from ._errors import CompilerMistake
from ._functions import Parameters, taking_whole, uncached
from ._games import AnyGame, Builtin, Game, Heaps, ScoredGame, as_number, ranges_of
from ._grid import Grid
from ._guard import Edge, Numbers, Reference, first_difference, parts_of
from ._native import Compiled, Move, Watch
from ._outcome import LOSS, WIN
from ._slips import require_repeatable, require_unchanged
from ._symmetry import Symmetry

# An uncompiled run that lasts this many seconds says why it is not compiled.
LONG_RUN = 2.0

_warned: dict[Any, Any] = {}


class Listing(NamedTuple):
    moves: Callable[..., Iterable[Move]]
    spread: int | None


class Prepared(NamedTuple):
    """Rules for the native part. All functions but `moves` take a position whole."""

    start: Hashable
    listing: Listing
    end: int | Callable[[Any], int]
    canonical: Callable[[Any], Hashable] | None
    show: Callable[[Any], str]
    axes: Grid | None
    compiled: Compiled | None
    watch: Watch
    verify_canonical: Callable[[], object]
    require_unchanged: Callable[[Any], None]


class PreparedHeaps(NamedTuple):
    heaps: Sequence[int] | int
    options: Callable[[int], Iterable[int | tuple[int, ...]]]
    compiled: Compiled | None
    watch: Watch


class Source(NamedTuple):
    kind: str
    rules: Prepared | PreparedHeaps
    has_grid: bool
    refusal: NotCompilable | None
    """Why the rules of a grid or of heaps are not compiled, though that was allowed."""

    @property
    def is_compiled(self) -> bool:
        return self.rules.compiled is not None

    @property
    def watch(self) -> Watch:
        return self.rules.watch


def _guarded(
    compile: bool | None, lower: Callable[[], Program], differs: Callable[[Program], object]
) -> tuple[Program | None, NotCompilable | None]:
    """The compiled rules, or why there are none. `differs` gives a position that they get wrong."""
    if compile is not None and not compile:
        return None, None
    try:
        program = lower()
        if (position := differs(program)) is None:
            return program, None
        mistake = (
            f"gamesolve compiled these rules wrongly: in position {position!r} they differ from "
            "CPython's; please report them"
        )
        if compile:
            raise NotCompilable(mistake)
        warnings.warn(f"{mistake}. They are solved in CPython", CompilerMistake, stacklevel=6)
        return None, None
    except NotCompilable as refusal:
        if compile:
            raise refusal.with_traceback(None) from None
        return None, refusal.with_traceback(None)


def _watch(
    functions: list[Any], program: Program | None, listing: Callable[[], Iterable[object]]
) -> Watch:
    captured = Captured(filter(callable, functions), program.copies if program else {})
    if captured.has_iterator:
        require_repeatable(listing)
    return Watch(captured)


def _prepare_heaps(game: Heaps, compile: bool | None) -> Source:
    options = Parameters(uncached(game.options), "options").function

    def sizes() -> Numbers:
        with contextlib.suppress(Exception):  # The native part says what is wrong.
            return tuple(size for size in parts_of(game.heaps) if 0 <= size < 2**62)
        return ()

    def differs(program: Program) -> int | None:
        reference = Reference(
            lambda at: ((parts_of(option), 0, False) for option in options(at[0])),
            None,
            [max(sizes(), default=64) + 1],
        )
        starts: list[Numbers] = [(size,) for size in sizes()]
        found = first_difference(program.compiled, program.names, reference, starts)
        return None if found is None else found[0]

    program, refusal = _guarded(compile, lambda: compile_heaps(options), differs)
    watch = _watch([options], program, lambda: options(max(sizes(), default=64)))
    heaps = PreparedHeaps(game.heaps, options, program.compiled if program else None, watch)
    return Source("Heaps", heaps, False, refusal)


def _reference(
    grid: Grid, ranges: Sequence[range], moves: Callable[[Any], Any], end: Callable[[Any], int]
) -> tuple[Reference, Callable[[Numbers], Any], Callable[[Any], Numbers]]:
    """The rules on the places in a grid, with the ways from those to a position and back."""

    def position(places: Numbers) -> Any:
        numbers = tuple(
            axis.start + axis.step * place for axis, place in zip(ranges, places, strict=True)
        )
        return grid.typed(numbers if grid.is_tuple else numbers[0])

    def places(position: Any) -> Numbers:
        pairs = zip(ranges, position if grid.is_tuple else [position], strict=True)
        return tuple((operator.index(number) - axis.start) // axis.step for axis, number in pairs)

    def edges(at: Numbers) -> Iterator[Edge]:
        return ((places(move.to), move.gain, move.again) for move in moves(position(at)))

    lens = [len(axis) for axis in ranges]
    return Reference(edges, lambda at: end(position(at)), lens), position, places


def _prepare_game(game: Game | ScoredGame, compile: bool | None) -> Source:
    start, has_points, ranges = game.start, isinstance(game, ScoredGame), ranges_of(game)
    moves = Parameters(uncached(game.moves), "moves")
    spread = moves.spread(start)
    listing = taking_whole(moves.function, spread)

    def spread_of(function: Any, name: str) -> int | None:
        return Parameters(function, name).spread(start, moves if spread else None)

    def whole(function: Any, name: str) -> Callable[[Any], Any]:
        return taking_whole(function, spread_of(function, name))

    given_end: Any = uncached(game.end)
    is_end_constant = not callable(given_end)
    end_of = (lambda _: given_end) if is_end_constant else whole(given_end, "end")

    def end(position: Any) -> int:
        return as_number(end_of(position), has_points, "the `end`")

    constant_end = end(start) if is_end_constant else None
    grid = Grid(game.grid, ranges, start) if ranges else None
    program, refusal = None, None
    if grid:
        reference, position, places = _reference(grid, ranges, listing, end)

        def lower() -> Program:
            ending = (
                (given_end, spread_of(given_end, "end") is not None)
                if constant_end is None
                else constant_end
            )
            return compile_grid(
                (moves.function, spread is not None), ending, ranges, grid, has_points
            )

        def differs(program: Program) -> object:
            try:
                starts = [places(start)]
            except (TypeError, ValueError):  # The native part says what is wrong.
                return None
            found = first_difference(program.compiled, program.names, reference, starts)
            return None if found is None else position(found)

        program, refusal = _guarded(compile, lower, differs)
        grid.takes_truth_for_number = program is not None
    elif compile:
        raise NotCompilable("the game has no `grid`")
    canonical = None if game.canonical is None else whole(game.canonical, "canonical")
    show = whole(game.show, "show") if game.show else _text_of
    rules = Prepared(
        start,
        Listing(moves.function, spread),
        end if constant_end is None else constant_end,
        canonical,
        lambda position: str(show(position)),
        grid,
        program.compiled if program else None,
        _watch([moves.function, given_end, game.canonical], program, lambda: listing(start)),
        functools.cache(Symmetry(start, listing, end, canonical, has_points).verify)
        if canonical
        else tuple,
        functools.partial(require_unchanged, listing),
    )
    return Source("ScoredGame" if has_points else "Game", rules, bool(ranges), refusal)


def _text_of(position: object) -> str:
    return position if isinstance(position, str) else repr(position)


def start_warning(source: Source | Builtin) -> threading.Timer | None:
    """Unless the timer is cancelled, it soon says what keeps the rules from being compiled."""
    if isinstance(source, Builtin) or source.refusal is None:
        return None
    refusal = source.refusal
    place = refusal.file or "gamesolve", refusal.line
    arguments = f"{refusal}; so they run far slower", RuntimeWarning, *place
    timer = threading.Timer(LONG_RUN, warnings.warn_explicit, arguments, {"registry": _warned})
    timer.daemon = True
    timer.start()
    return timer


@contextlib.contextmanager
def warning_if_long(source: Source | Builtin) -> Iterator[None]:
    timer = start_warning(source)
    try:
        yield
    finally:
        if timer:
            timer.cancel()


def prepare(game: AnyGame, compile: bool | None = None) -> Source | Builtin:
    """`game` as the native part takes it."""
    if isinstance(game, Builtin):
        return game
    if isinstance(game, Heaps):
        return _prepare_heaps(game, compile)
    if isinstance(game, Game | ScoredGame):
        return _prepare_game(game, compile)
    advice = "; call it with its input first" if callable(game) else ""
    raise TypeError(f"{game!r} is no Game, ScoredGame, Heaps or builtin(...){advice}")


def numbered_dp(dp: Callable[[], object]) -> Callable[[bool], int]:
    """`dp` as the native part takes it, which says whether the game has points."""
    return lambda has_points: as_number(dp_value(dp(), has_points), has_points, "the DP's value")


def dp_value(value: Any, has_points: bool) -> object:
    """A DP for a game without points may say whether the mover wins."""
    is_truth = isinstance(value, bool) or getattr(value, "dtype", None) == "bool"
    return (WIN if value else LOSS) if is_truth and not has_points else value
