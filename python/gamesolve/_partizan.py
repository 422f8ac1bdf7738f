"""A `Partizan`, as one `Game` that lists the moves of both sides."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ._functions import Parameters, uncached
from ._games import AnyGame, Builtin, Game, Partizan, Sum
from ._native import Move

Moves = Callable[..., Iterable[Move]]
ONLY_PLAIN_MOVES = "a move of a Partizan has neither `gain` nor `again`; leave them out"


@dataclass(frozen=True)
class BothSides(Game):
    """Left's moves come first, and Right's have `again`. It is no game to be solved by itself."""


def is_partizan(game: AnyGame) -> bool:
    if isinstance(game, Sum):
        return any(map(is_partizan, game.games))
    return isinstance(game, Partizan) or (isinstance(game, Builtin) and game.name == "partizan")


def both_sides(game: Partizan, made: dict[Any, Any]) -> BothSides:
    """Games with the same sides share the moves that are `made`."""
    (left, spreads_left), (right, spreads_right) = (
        (own.function, own.spread(game.start) is not None)
        for own in (
            Parameters(uncached(game.left), "left"),
            Parameters(uncached(game.right), "right"),
        )
    )

    def moves(position: Any) -> Iterator[Move]:
        for move in left(*position) if spreads_left else left(position):
            if move.gain or move.again:
                raise ValueError(ONLY_PLAIN_MOVES)
            yield move
        for move in right(*position) if spreads_right else right(position):
            if move.gain or move.again:
                raise ValueError(ONLY_PLAIN_MOVES)
            yield Move(move.name, move.to, again=True)

    shared = made.setdefault((id(game.left), id(game.right), spreads_left, spreads_right), moves)
    return BothSides(game.start, shared, canonical=game.canonical, show=game.show, split=game.split)
