"""The ways to state a game."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, SupportsIndex

from ._native import Move
from ._outcome import LOSS, Outcome

MOST_AXES = 8

Grid = range | Sequence[range]


@dataclass(frozen=True)
class Game:
    """A game that is won, lost or drawn. Play may go round in cycles, which is a draw.

    A position is any hashable value. If `moves` has several parameters, a position is a tuple that
    is spread over them; so too for `end`, `canonical`, `show` and `split`.
    """

    start: Hashable
    moves: Callable[..., Iterable[Move]]
    """Yields each `Move` of a position, always the same ones in the same order."""
    end: Outcome | Callable[..., Outcome] = LOSS
    """The outcome for a player who has no move."""
    grid: Grid | None = None
    """A range, or a tuple of them, that holds every position that play can reach.
    None is needed to solve the game. With one, `positions` and `array` cover all its cells."""
    canonical: Callable[..., Hashable] | None = None
    """Gives the one position that stands for all its symmetric twins."""
    show: Callable[..., object] | None = None
    """Gives a position as text, for `graph` and `play`."""
    split: Callable[..., Iterable[Hashable]] | None = None
    """Gives the positions that, side by side, are this one; or only itself, if it has no parts.
    Each part is then solved once. The game must be in normal play, without `again` or cycles."""


@dataclass(frozen=True)
class ScoredGame:
    """A game with points, whose value is the mover's margin. Its fields are those of `Game`."""

    start: Hashable
    moves: Callable[..., Iterable[Move]]
    end: SupportsIndex | Callable[..., SupportsIndex] = 0
    """What a player who has no move still gains."""
    grid: Grid | None = None
    canonical: Callable[..., Hashable] | None = None
    show: Callable[..., object] | None = None
    split: None = None
    """A game with points cannot be split."""


@dataclass(frozen=True)
class Heaps:
    """A sum of heaps: move in any one, and lose when you cannot. It is solved by Grundy values."""

    heaps: Sequence[int] | Sequence[tuple[Any, ...]] | int
    """Their sizes; or a tuple for each, such as a sheet's width and height."""
    options: Callable[..., Iterable[Any]]
    """Yields what each move may leave of a heap: a heap, or a tuple of heaps."""

    def __post_init__(self) -> None:
        if isinstance(self.heaps, Iterator):
            object.__setattr__(self, "heaps", tuple(self.heaps))


@dataclass(frozen=True)
class Partizan:
    """A game in which Left and Right each have their own moves, and whoever cannot move loses.

    A position does not say whose turn it is; Left moves first. Play must end, even if one side
    makes many moves in a row. The other fields are those of `Game`.
    """

    start: Hashable
    left: Callable[..., Iterable[Move]]
    """Yields each `Move` of Left."""
    right: Callable[..., Iterable[Move]]
    split: Callable[..., Iterable[Hashable]] | None = None
    canonical: Callable[..., Hashable] | None = None
    show: Callable[..., object] | None = None


@dataclass(frozen=True)
class Builtin:
    """A built-in game, as `builtin` returns it."""

    name: str
    numbers: tuple[int, ...]
    flags: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Sum:
    """Several games side by side: move in any one, and lose when you can move in none.

    Each is a `Game` in normal play, `Heaps`, a `Partizan` or a built-in game without points. A
    position is a tuple with one of each game, and a move's name is a `SumMove`.

    Each but a `Partizan` must be impartial: both players have the same moves. One whose position
    seems to say whose turn it is raises ValueError.
    """

    games: Iterable[AnyGame]
    own_turns: bool = False
    """Says that a game may keep a turn of its own, which passes only with the moves made in it."""

    def __post_init__(self) -> None:
        if not isinstance(self.games, Iterable):
            raise TypeError("a Sum takes a list of games, as in Sum([first, second])")
        object.__setattr__(self, "games", tuple(self.games))


class SumMove(NamedTuple):
    """The name of a move in a `Sum`."""

    game: int
    """The index of the game that it is made in, from 0."""
    name: Any
    """What that game calls it."""


AnyGame = Game | ScoredGame | Heaps | Partizan | Builtin | Sum


def builtin(
    name: str, numbers: Iterable[SupportsIndex] | SupportsIndex = (), **flags: object
) -> Builtin:
    """A built-in game on these numbers, with the flags that `gamesolve list` shows.

    A flag's value is text, a number, a bool, a range or a list of numbers. One that may be repeated
    takes a list of lists.

    >>> from gamesolve import solve
    >>> solve(builtin("line", [1, 2, 3, 7], take="1..3")).value
    -1
    """
    given = numbers if isinstance(numbers, Iterable) else [numbers]
    pairs = [(flag, text) for flag, value in flags.items() for text in _flag_texts(value)]
    return Builtin(
        name, tuple(integer(number, "a game's number") for number in given), tuple(pairs)
    )


def _flag_texts(value: Any) -> list[str]:
    """One text for each time that the flag would be given on a command line."""
    if getattr(value, "ndim", None) == 0:
        value = value.item()
    if isinstance(value, bool):
        return [str(value).lower()]
    # A long range of takes need not be written out.
    if isinstance(value, range) and value.step == 1 and value.stop - value.start > 1000:
        return [f"{value.start}..{value.stop - 1}"]
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [str(value)]
    items = list(value)

    def is_single(item: object) -> bool:
        if isinstance(item, str):
            return not re.search(r"[\s,;]", item.strip())
        return not isinstance(item, Iterable)

    if all(map(is_single, items)):
        return [" ".join(map(str, items))]
    return [text for item in items for text in _flag_texts(item)]


def integer(number: Any, what: str) -> int:
    try:
        return operator.index(number)
    except TypeError as error:
        if type(error) is not TypeError:
            raise
        is_infinite = isinstance(number, float) and math.isinf(number)
        remedy = (
            "use a Game with WIN, or a large integer"
            if is_infinite
            else "divide with //, or scale up"
        )
        raise TypeError(f"{what} must be an integer, not {number!r}; {remedy}") from None


def as_number(value: object, has_points: bool, what: str) -> int:
    """A margin as it is, and an outcome as 1, 0 or -1."""
    if has_points:
        margin = integer(value, f"{what} of a ScoredGame")
        if abs(margin) >= 2**63:
            raise OverflowError(f"{what} must fit in 64 bits; use smaller numbers")
        return margin
    if not isinstance(value, Outcome):
        raise TypeError(
            f"{what} of a Game must be WIN, LOSS or DRAW, not {value!r}; use ScoredGame for points"
        )
    return value.value


def ranges_of(game: AnyGame) -> tuple[range, ...]:
    """The ranges of a game's grid; none if it has no grid."""
    if not isinstance(game, Game | ScoredGame) or game.grid is None:
        return ()
    ranges = tuple(game.grid) if isinstance(game.grid, tuple | list) else (game.grid,)
    checked = tuple(axis for axis in ranges if isinstance(axis, range))
    if len(checked) < len(ranges) or not 1 <= len(ranges) <= MOST_AXES:
        raise TypeError(
            f"a grid is a range or a tuple of 1 to {MOST_AXES} ranges, such as (range(5), "
            f"range(9)), not {game.grid!r}"
        )
    if any(max(abs(axis.start), abs(axis.stop), abs(axis.step)) >= 2**62 for axis in checked):
        raise OverflowError("a grid's numbers must stay below 2**62; leave the grid out")
    return checked
