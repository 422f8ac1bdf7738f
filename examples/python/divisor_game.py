"""The divisor game: a position is one number."""

from collections.abc import Iterator

from gamesolve import Game, Move


def game(n: int) -> Game:
    """Subtract from the number one of its divisors, other than itself."""

    def moves(number: int) -> Iterator[Move]:
        for divisor in range(1, number // 2 + 1):
            if number % divisor == 0:
                yield Move(divisor, to=number - divisor)

    return Game(start=n, moves=moves, grid=range(1, n + 1))
