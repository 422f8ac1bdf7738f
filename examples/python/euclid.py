"""Euclid's game. Play reaches few of the pairs, so for large numbers `solve` searches instead."""

from collections.abc import Iterator

from gamesolve import Game, Move


def game(a: int, b: int) -> Game:
    """Subtract a multiple of the smaller number from the larger; whoever makes a 0 wins."""

    def moves(small: int, large: int) -> Iterator[Move]:
        if small > 0:
            for rest in range(large % small, large, small):
                yield Move(large - rest, to=(min(small, rest), max(small, rest)))

    start = min(a, b), max(a, b)
    return Game(start, moves, grid=(range(start[0] + 1), range(start[1] + 1)))
