"""Games whose moves are ranges, from Python as people first write them, against the expert's DP.

Run it where the package is installed and `cc` is at hand. Each argument picks the games whose name
contains it. Our time covers all of `solve`, on one thread, with the table named as the solver. The
DPs are in `ranges.c`.
"""

import ctypes
import itertools
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from answers import number

from gamesolve import Game, Heaps, Move, ScoredGame, solve

ROUNDS = int(os.environ.get("ROUNDS", "3"))
Moves = Iterator[Move]


def coins_of(n: int, least: int = 1) -> list[int]:
    return random.Random(n).choices(range(least, 101), k=n)


def take_for_a_fee(n: int) -> ScoredGame:
    coins, most = coins_of(n), n // 5

    def moves(i: int) -> Moves:
        for k in range(1, min(most, n - i) + 1):
            yield Move(k, i + k, sum(coins[i : i + k]) - 50)

    return ScoredGame(0, moves)


def stone_game_viii(n: int) -> ScoredGame:
    prefix = [0, *itertools.accumulate(coins_of(n, -100))]
    return ScoredGame(0, lambda i: [Move(j, j, prefix[j]) for j in range(i + 1, n + 1)])


def either_end(n: int) -> ScoredGame:
    coins = coins_of(n, -100)

    def moves(i: int, j: int) -> Moves:
        for k in range(1, j - i + 1):
            yield Move(("left", k), (i + k, j), sum(coins[i : i + k]))
            yield Move(("right", k), (i, j - k), sum(coins[j - k : j]))

    return ScoredGame((0, n), moves)


def stone_game_ii(n: int) -> ScoredGame:
    piles = coins_of(n)

    def moves(i: int, m: int) -> Moves:
        for x in range(1, 2 * m + 1):
            if i + x > n:
                break
            yield Move(x, (i + x, max(m, x)), sum(piles[i : i + x]))

    return ScoredGame((0, 1), moves)


def usaco_coin_game(n: int) -> ScoredGame:
    coins = coins_of(n)

    def moves(i: int, last: int) -> Moves:
        total = 0
        for k in range(1, min(2 * last, n - i) + 1):
            total += coins[i + k - 1]
            yield Move(k, (i + k, k), total)

    return ScoredGame((0, 1), moves)


def wythoff(n: int) -> Game:
    def moves(a: int, b: int) -> Moves:
        for k in range(1, a + 1):
            yield Move(k, (a - k, b))
        for k in range(1, b + 1):
            yield Move(k, (a, b - k))
        for k in range(1, min(a, b) + 1):
            yield Move(k, (a - k, b - k))

    return Game((n, n), moves)


def three_heaps(n: int) -> Game:
    """Take from one heap, or the same from all three."""

    def moves(a: int, b: int, c: int) -> Moves:
        for k in range(1, a + 1):
            yield Move(k, (a - k, b, c))
        for k in range(1, b + 1):
            yield Move(k, (a, b - k, c))
        for k in range(1, c + 1):
            yield Move(k, (a, b, c - k))
        for k in range(1, min(a, b, c) + 1):
            yield Move(k, (a - k, b - k, c - k))

    return Game((n, n, n), moves)


def up_to_the_root(n: int) -> Game:
    return Game(n, lambda heap: [Move(k, heap - k) for k in range(1, math.isqrt(heap) + 1)])


def at_most_half(n: int) -> Heaps:
    return Heaps([n], lambda heap: [heap - k for k in range(1, heap // 2 + 1)])


def jumps(n: int) -> ScoredGame:
    """Each square says how far one may jump from it, and pays whoever lands on it."""
    squares = coins_of(n)

    def moves(i: int) -> Moves:
        for j in range(i + 1, min(n - 1, i + 100 * squares[i]) + 1):
            yield Move(j, j, squares[j] - 2 * (j - i))

    return ScoredGame(0, moves)


def rook(n: int) -> ScoredGame:
    """A rook goes right or down, and scores the square that it lands on."""
    side, squares = math.isqrt(n), coins_of(n, -100)
    board = [squares[row * side : (row + 1) * side] for row in range(side)]

    def moves(row: int, column: int) -> Moves:
        for below in range(row + 1, side):
            yield Move("down", (below, column), board[below][column])
        for right in range(column + 1, side):
            yield Move("right", (row, right), board[row][right])

    return ScoredGame((0, 0), moves)


def a_third_to_a_half(n: int) -> Game:
    def moves(heap: int) -> Moves:
        for k in range(max(1, heap // 3), heap // 2 + 1):
            yield Move(k, heap - k)

    return Game(n, moves)


def in_c(name: str, n: int, data: list[int] | None = None) -> Callable[[], tuple[int, float]]:
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(__file__).with_name("ranges.c"), f"{folder}/ranges.so"
        subprocess.check_call(["cc", "-O2", "-shared", "-fPIC", source, "-o", library])
        function = ctypes.CDLL(library)[name]
    function.restype, numbers = ctypes.c_long, (ctypes.c_long * len(data or []))(*data or [])
    return lambda: timed(lambda: function(ctypes.c_long(n), numbers))


def timed(work: Callable[[], int]) -> tuple[int, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


# Each with its size, and its coins if it has some.
GAMES: list[tuple[Callable[[int], Any], int, int | None]] = [
    (take_for_a_fee, 10**6, 1),
    (stone_game_viii, 10**6, -100),
    (either_end, 5000, -100),
    (stone_game_ii, 5000, 1),
    (usaco_coin_game, 5000, 1),
    (wythoff, 10_000, None),
    (three_heaps, 500, None),
    (up_to_the_root, 10**8, None),
    (at_most_half, 10**7, None),
    (jumps, 10**6, 1),
    (rook, 4 * 10**6, -100),
    (a_third_to_a_half, 10**8, None),
]


def ours(game: Any) -> int:
    solver = "grundy" if isinstance(game, Heaps) else "tabulate"
    solution = solve(game, solver=solver, threads=1)
    assert "in one step" in solution.explain(), solution.explain()
    return solution.grundy or 0 if isinstance(game, Heaps) else number(solution.value)


def race(make: Callable[[int], Any], n: int, least: int | None) -> tuple[float, list[float]]:
    game, theirs = make(n), in_c(make.__name__, n, None if least is None else coins_of(n, least))
    rounds = [(timed(lambda: ours(game)), theirs()) for _ in range(ROUNDS)]
    assert all(a[0] == b[0] for a, b in rounds), f"the answers to {make.__name__} differ"
    return statistics.median(a[1] for a, _ in rounds), sorted(a[1] / b[1] for a, b in rounds)


def main(parts: list[str]) -> None:
    print("| Game | Size | Time | Over the DP | At a tenth of the size | Over the DP |")
    print("|---|--:|--:|--:|--:|--:|")
    for make, n, least in GAMES:
        if not parts or any(part in make.__name__ for part in parts):
            (seconds, ratios), (small, few) = (race(make, size, least) for size in (n, n // 10))
            print(
                f"| {make.__name__} | {n:,} | {1000 * seconds:.0f} ms | {ratios[ROUNDS // 2]:.1f} "
                f"({ratios[0]:.1f} to {ratios[-1]:.1f}) "
                f"| {1000 * small:.0f} ms | {few[ROUNDS // 2]:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:])
