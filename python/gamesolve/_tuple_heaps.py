"""`Heaps` whose heaps are tuples, as a `Game` that splits into them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ._functions import Parameters, uncached
from ._games import AnyGame, Game, Heaps, Sum
from ._native import Move

Heap = tuple[Any, ...]


@dataclass(frozen=True)
class TupleHeaps(Game):
    """Its `split` is true by its making, and so is not tested."""


def as_game(game: AnyGame, made: dict[Hashable, Any] | None = None) -> AnyGame:
    """`game` with a `TupleHeaps` for each `Heaps` of tuples, also within a `Sum`.

    Those with the same options share the `made` moves.
    """
    made = {} if made is None else made
    if isinstance(game, Sum):
        return Sum([as_game(part, made) for part in game.games], game.own_turns)
    if not isinstance(game, Heaps) or not isinstance(game.heaps, Sequence) or not game.heaps:
        return game
    if not isinstance(first := game.heaps[0], tuple):
        return game
    parameters = Parameters(uncached(game.options), "options")
    is_spread = parameters.spread(first) is not None
    moves = _moves_of(parameters.function, is_spread)
    moves = made.setdefault((id(game.options), is_spread), moves)
    return TupleHeaps(_position_of(game.heaps), moves, split=_singly)


def position_in(game: AnyGame, position: Any) -> Any:
    """The same position, with a tuple in place of any list of such heaps."""
    if isinstance(game, Sum) and isinstance(position, tuple | list):
        parts = list(game.games)
        return tuple(map(position_in, parts, position)) if len(parts) == len(position) else position
    return _position_of(position) if type(game) is TupleHeaps else position


def _position_of(heaps: Any) -> tuple[Heap, ...]:
    if not isinstance(heaps, Sequence) or not all(isinstance(heap, tuple) for heap in heaps):
        raise TypeError(f"{heaps!r} must be a list of heaps that are all tuples, as in [(3, 4)]")
    if any(not heap or isinstance(heap[0], tuple) for heap in heaps):
        raise TypeError(
            f"a heap of {heaps!r} is empty or begins with a tuple, and so could be taken for "
            "several heaps; flatten it, or write a Game with `split`"
        )
    return tuple(heaps)


def _moves_of(options: Callable[..., Any], is_spread: bool) -> Callable[..., Iterator[Move]]:
    def moves(heaps: tuple[Heap, ...]) -> Iterator[Move]:
        for place, heap in enumerate(heaps):
            for option in options(*heap) if is_spread else options(heap):
                if not isinstance(option, tuple):
                    raise TypeError("an option must be a heap or a tuple of heaps, and so a tuple")
                is_single = len(option) > 0 and not isinstance(option[0], tuple)
                parts = (option,) if is_single else option
                # As with sizes, the first part keeps the heap's place.
                after = heaps[:place] + parts[:1] + heaps[place + 1 :] + parts[1:]
                yield Move(
                    f"heap {place + 1} leave {'+'.join(map(str, parts)) or 'nothing'}", after
                )

    return moves


def _singly(heaps: tuple[Heap, ...]) -> Iterator[tuple[Heap]]:
    for heap in heaps:
        yield (heap,)
