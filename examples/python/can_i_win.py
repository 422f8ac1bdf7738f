"""LeetCode 464, Can I Win: a position is the set of unused numbers."""

from collections.abc import Iterator

from gamesolve import DRAW, LOSS, Game, Move, Outcome


def game(largest: int, goal: int) -> Game:
    """Add an unused number to the total; whoever reaches the goal wins."""
    numbers = frozenset(range(1, largest + 1))

    def is_reached(unused: frozenset[int]) -> bool:
        return sum(numbers - unused) >= goal

    def moves(unused: frozenset[int]) -> Iterator[Move]:
        if not is_reached(unused):
            for number in sorted(unused, reverse=True):
                yield Move(number, to=unused - {number})

    def end(unused: frozenset[int]) -> Outcome:
        return LOSS if is_reached(unused) else DRAW

    return Game(start=numbers, moves=moves, end=end, show=sorted)
