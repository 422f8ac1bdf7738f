"""A game in the form that the native part takes, with its rules compiled if they can be."""

from __future__ import annotations

import contextlib
import inspect
import threading
import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from ._compile import NotCompilable, compile_grid, compile_heaps
from ._games import AnyGame, Builtin, Game, Heaps, ScoredGame, as_number, ranges_of
from ._native import Compiled, Move
from ._outcome import LOSS, WIN

# An uncompiled run that lasts this many seconds says why it is not compiled.
LONG_RUN = 2.0

_warned: dict[Any, Any] = {}


class Axes(NamedTuple):
    ranges: list[tuple[int, int, int]]
    is_tuple: bool
    text: str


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
    axes: Axes | None
    compiled: Compiled | None


class PreparedHeaps(NamedTuple):
    heaps: Sequence[int] | int
    options: Callable[[int], Iterable[int | tuple[int, ...]]]
    compiled: Compiled | None


class Source(NamedTuple):
    kind: str
    rules: Prepared | PreparedHeaps
    has_grid: bool
    dp: Callable[[], int] | None
    refusal: NotCompilable | None
    """Why the rules of a grid or of heaps are not compiled, though that was allowed."""

    @property
    def is_compiled(self) -> bool:
        return self.rules.compiled is not None


def _spread(function: object, name: str, start: object) -> int | None:
    """How many parameters of `function` a position is spread over. None if passed whole."""
    if not callable(function):
        raise TypeError(
            f"`{name}` must be a function, not {function!r}; pass it without calling it"
        )
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return None
    positional = [
        each
        for each in parameters
        if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)
    ]
    required = sum(each.default is each.empty for each in positional)
    if any(each.kind is each.VAR_POSITIONAL for each in parameters) and isinstance(start, tuple):
        return len(start)
    if required > 1 and isinstance(start, tuple) and required <= len(start) <= len(positional):
        return len(start)
    return required if required > 1 else None


def _whole(function: Callable[..., Any], name: str, start: object) -> Callable[[Any], Any]:
    if _spread(function, name, start) is None:
        return function
    return lambda position: function(*position)


def _compile(
    game: Game | ScoredGame | Heaps, compile: bool | None
) -> tuple[Compiled | None, NotCompilable | None]:
    ranges = ranges_of(game)
    if compile and not ranges and not isinstance(game, Heaps):
        raise NotCompilable("the game has no `grid`")
    if compile is not None and not compile:
        return None, None
    try:
        if isinstance(game, Heaps):
            return compile_heaps(game.options), None
        if not ranges:
            return None, None
        has_points = isinstance(game, ScoredGame)
        moves = game.moves, _spread(game.moves, "moves", game.start) is not None
        end = (
            (game.end, _spread(game.end, "end", game.start) is not None)
            if callable(game.end)
            else as_number(game.end, has_points, "the `end`")
        )
        return compile_grid(moves, end, ranges, not isinstance(game.grid, range), has_points), None
    except NotCompilable as refusal:
        if compile:
            raise refusal.with_traceback(None) from None
        return None, refusal.with_traceback(None)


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


def prepare(
    game: AnyGame, dp: Callable[[], object] | None = None, compile: bool | None = None
) -> Source | Builtin:
    """`game` as the native part takes it, with a `dp` that gives the value of its start."""
    if isinstance(game, Builtin):
        return game
    if not isinstance(game, Game | ScoredGame | Heaps):
        advice = "; call it with its input first" if callable(game) else ""
        raise TypeError(f"{game!r} is no Game, ScoredGame, Heaps or builtin(...){advice}")
    has_points = isinstance(game, ScoredGame)
    numbered = (
        None
        if dp is None
        else lambda: as_number(dp_value(dp(), has_points), has_points, "the DP's value")
    )
    if isinstance(game, Heaps):
        _spread(game.options, "options", None)
        compiled, refusal = _compile(game, compile)
        heaps = PreparedHeaps(game.heaps, game.options, compiled)
        return Source("Heaps", heaps, False, numbered, refusal)

    start = game.start
    end: int | Callable[[Any], int]
    if callable(game.end):
        end_of = _whole(game.end, "end", start)
        end = lambda position: as_number(end_of(position), has_points, "the `end`")  # noqa: E731
    else:
        end = as_number(game.end, has_points, "the `end`")
    show = _whole(game.show or repr, "show", start)
    ranges = [(axis.start, axis.step, len(axis)) for axis in ranges_of(game)]
    compiled, refusal = _compile(game, compile)
    rules = Prepared(
        start,
        Listing(game.moves, _spread(game.moves, "moves", start)),
        end,
        None if game.canonical is None else _whole(game.canonical, "canonical", start),
        lambda position: str(show(position)),
        Axes(ranges, not isinstance(game.grid, range), repr(game.grid)) if ranges else None,
        compiled,
    )
    return Source("ScoredGame" if has_points else "Game", rules, bool(ranges), numbered, refusal)


def dp_value(value: Any, has_points: bool) -> object:
    """A DP for a game without points may say whether the mover wins."""
    is_truth = isinstance(value, bool) or getattr(value, "dtype", None) == "bool"
    return (WIN if value else LOSS) if is_truth and not has_points else value
