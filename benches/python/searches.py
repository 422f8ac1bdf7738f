"""Hashed searches from Python against the same rules in Rust, and the cost of a tiny game.

Run it where the package is installed and cargo is at hand. Our time covers all of `solve`.
"""

import functools
import statistics
import subprocess
import time
import timeit
from collections.abc import Callable, Iterator
from pathlib import Path

from answers import number

from gamesolve import Game, Move, ScoredGame, solve

ROUNDS = 5
IN_RUST = ["cargo", "run", "--quiet", "--release", "--package", "benches", "--example", "searches"]
COINS = [3, 2, 2, 3, 1, 2, 9, 4]


def cram(side: int) -> Game:
    """Each places a domino, either way round, on a board of 5 by `side`."""
    dominoes = [3 << cell for cell in range(5 * side) if (cell + 1) % side]
    dominoes += [(1 << side | 1) << cell for cell in range(4 * side)]

    def moves(taken: int) -> Iterator[Move]:
        for domino in dominoes:
            if not taken & domino:
                yield Move(domino, taken | domino)

    return Game(0, moves)


def picks(count: int) -> ScoredGame:
    """Each picks a number that is left, and gains more the less it has in common with the last."""

    def moves(used: int, last: int) -> Iterator[Move]:
        for k in range(count):
            if not used >> k & 1:
                yield Move(k, (used | 1 << k, k), k ^ last)

    return ScoredGame((0, 0), moves)


def tiny_by_cache() -> int:
    @functools.cache
    def margin(i: int, j: int) -> int:
        return max(COINS[i] - margin(i + 1, j), COINS[j - 1] - margin(i, j - 1)) if i < j else 0

    return margin(0, len(COINS))


def tiny_by_rules() -> object:
    def moves(i: int, j: int) -> Iterator[Move]:
        if i < j:
            yield Move("left", (i + 1, j), COINS[i])
            yield Move("right", (i, j - 1), COINS[j - 1])

    return solve(ScoredGame((0, len(COINS)), moves)).value


def sparse_on_a_large_grid() -> object:
    def moves(a: int, b: int) -> Iterator[Move]:
        if a and b:
            for times in range(1, max(a, b) // min(a, b) + 1):
                yield Move(times, (max(a, b) - times * min(a, b), min(a, b)))

    return solve(Game((9001, 5555), moves, grid=(range(9002), range(9002))), threads=1).value


def show(name: str, pairs: list[tuple[float, float]]) -> None:
    ratios = sorted(ours / theirs for ours, theirs in pairs)
    seconds, ratio = statistics.median(ours for ours, _ in pairs), statistics.median(ratios)
    print(
        f"| {name} | {1000 * seconds:.3g} ms | {ratio:.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f}) |",
        flush=True,
    )


def against_rust(make: Callable[[int], Game | ScoredGame], size: int) -> tuple[float, float]:
    command = [*IN_RUST, "--", make.__name__, str(size)]
    answer, theirs = subprocess.check_output(command, cwd=Path(__file__).parent).split()
    started = time.perf_counter()
    value = solve(make(size), solver="negamax", threads=1).value
    seconds = time.perf_counter() - started
    assert int(answer) == number(value), "the answers differ"
    return seconds, float(theirs)


def main() -> None:
    seconds = timeit.timeit(sparse_on_a_large_grid, number=1)
    print(f"A sparse game on a large grid takes {1000 * seconds:.1f} ms.")
    print("\n| Work | Time | Ours over theirs |\n|---|--:|--:|")
    assert tiny_by_rules() == tiny_by_cache()
    tiny = [
        [timeit.timeit(own, number=500) / 500 for own in (tiny_by_rules, tiny_by_cache)]
        for _ in range(ROUNDS)
    ]
    show("8 coins, over `functools.cache`", [(ours, theirs) for ours, theirs in tiny])
    show("cram 5 by 6, over Rust", [against_rust(cram, 6) for _ in range(ROUNDS)])
    show("picks 17, over Rust", [against_rust(picks, 17) for _ in range(ROUNDS)])


if __name__ == "__main__":
    main()
