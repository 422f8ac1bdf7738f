"""Take a coin from either end of a row, with a DP for `gamesolve compare` to race."""

from collections.abc import Iterator

from gamesolve import Move, ScoredGame


def game(coins: list[int]) -> ScoredGame:
    """Take a coin from either end."""
    n = len(coins)

    def moves(i: int, j: int) -> Iterator[Move]:
        if i < j:
            yield Move("left", to=(i + 1, j), gain=coins[i])
            yield Move("right", to=(i, j - 1), gain=coins[j - 1])

    return ScoredGame(start=(0, n), moves=moves, grid=(range(n + 1), range(n + 1)))


def dp(coins: list[int]) -> int:
    margins = [0] * (len(coins) + 1)
    for last in range(len(coins)):
        for i in range(len(coins) - last):
            margins[i] = max(coins[i] - margins[i + 1], coins[i + last] - margins[i])
    return margins[0]
