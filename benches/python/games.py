"""The games of the `Tabulate` benchmark and one more, as one would write them in Python.

Each takes its size and an array of coins, of which it needs `COINS` many.
"""

import itertools
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from gamesolve import Game, Heaps, Move, ScoredGame

Coins = NDArray[np.int64]


def two_stacks(n: int, coins: Coins) -> ScoredGame:
    first, second = coins.reshape(2, n).tolist()

    def moves(a: int, b: int) -> Iterator[Move]:
        if a > 0:
            yield Move("first", to=(a - 1, b), gain=first[a - 1])
        if b > 0:
            yield Move("second", to=(a, b - 1), gain=second[b - 1])

    return ScoredGame((n, n), moves, grid=(range(n + 1), range(n + 1)))


def three_stacks(n: int, coins: Coins) -> ScoredGame:
    stacks = coins.reshape(3, n).tolist()

    def moves(a: int, b: int, c: int) -> Iterator[Move]:
        if a > 0:
            yield Move(0, to=(a - 1, b, c), gain=stacks[0][a - 1])
        if b > 0:
            yield Move(1, to=(a, b - 1, c), gain=stacks[1][b - 1])
        if c > 0:
            yield Move(2, to=(a, b, c - 1), gain=stacks[2][c - 1])

    return ScoredGame((n, n, n), moves, grid=(range(n + 1),) * 3)


def token(n: int, coins: Coins, as_lists: bool = True) -> ScoredGame:
    board = coins.reshape(n, n).tolist() if as_lists else coins.reshape(n, n)

    def moves(row: int, column: int) -> Iterator[Move]:
        for down, right in ((0, 1), (1, 0), (1, 1)):
            r, c = row + down, column + right
            if r < n and c < n:
                yield Move((down, right), to=(r, c), gain=board[r][c])

    return ScoredGame((0, 0), moves, grid=(range(n), range(n)))


def listed_takes(n: int, coins: Coins) -> ScoredGame:
    row, takes = coins.tolist(), [1, 3, 4]

    def moves(i: int, j: int) -> Iterator[Move]:
        for take in takes:
            if i + take <= j:
                yield Move(f"left {take}", to=(i + take, j), gain=sum(row[i : i + take]))
                yield Move(f"right {take}", to=(i, j - take), gain=sum(row[j - take : j]))

    return ScoredGame((0, n), moves, grid=(range(n + 1), range(n + 1)))


def any_take(n: int, coins: Coins) -> ScoredGame:
    sums = [0, *itertools.accumulate(coins.tolist())]

    def moves(i: int, j: int) -> Iterator[Move]:
        for take in range(1, j - i + 1):
            yield Move(f"left {take}", to=(i + take, j), gain=sums[i + take] - sums[i])
            yield Move(f"right {take}", to=(i, j - take), gain=sums[j] - sums[j - take])

    return ScoredGame((0, n), moves, grid=(range(n + 1), range(n + 1)))


def stone_game_2(n: int, coins: Coins) -> ScoredGame:
    piles = coins.tolist()

    def moves(i: int, m: int) -> Iterator[Move]:
        for take in range(1, min(2 * m, n - i) + 1):
            yield Move(take, to=(i + take, max(m, take)), gain=sum(piles[i : i + take]))

    return ScoredGame((0, 1), moves, grid=(range(n + 1), range(1, n + 1)))


def two_heaps(n: int, _: Coins) -> Game:
    def moves(a: int, b: int) -> Iterator[Move]:
        for x, y in [(2, 1), (1, 2), (1, 0), (0, 1), (3, 0), (0, 3)]:
            if x <= a and y <= b:
                yield Move((x, y), to=(a - x, b - y))

    return Game((n, n), moves, grid=(range(n + 1), range(n + 1)))


def up_to_three(n: int, coins: Coins) -> ScoredGame:
    def moves(i: int) -> Iterator[Move]:
        for take in range(1, 4):
            if i + take <= n:
                yield Move(take, to=i + take, gain=sum(coins[i : i + take]))

    return ScoredGame(0, moves, grid=range(n + 1))


def at_most_half(n: int, _: Coins) -> Heaps:
    def options(heap: int) -> Iterator[int]:
        for take in range(1, heap // 2 + 1):
            yield heap - take

    return Heaps([n], options)


COINS: dict[str, Callable[[int], int]] = {
    "two_stacks": lambda n: 2 * n,
    "three_stacks": lambda n: 3 * n,
    "token": lambda n: n * n,
}
