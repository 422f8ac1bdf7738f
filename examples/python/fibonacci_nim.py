"""Fibonacci nim: the position remembers the last move. `factor` is a flag."""

from collections.abc import Iterator

from gamesolve import Game, Move


def game(n: int, *, factor: int = 2) -> Game:
    """Take at most twice what was taken last; the first move may not take all."""

    def moves(left: int, most: int) -> Iterator[Move]:
        for take in range(1, min(left, most) + 1):
            yield Move(take, to=(left - take, min(factor * take, n)))

    return Game(start=(n, n - 1), moves=moves, grid=(range(n + 1), range(n + 1)))
