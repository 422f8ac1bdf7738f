"""Rules in Python, compiled and not, against the `functools.cache` recursion that they replace.

Run it where the package is installed. Each run has a process of its own, for its peak memory.
"""

import functools
import random
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator

from gamesolve import Move, ScoredGame, solve

ROUNDS = 5
COINS = random.Random(1).choices(range(1, 101), k=2000)


def by_cache() -> int:
    @functools.cache
    def margin(i: int, j: int) -> int:
        if i == j:
            return 0
        return max(COINS[i] - margin(i + 1, j), COINS[j - 1] - margin(i, j - 1))

    return margin(0, len(COINS))


def by_rules(has_grid: bool, compile: bool = False, count: int = len(COINS)) -> object:
    def moves(i: int, j: int) -> Iterator[Move]:
        if i < j:
            yield Move("left", to=(i + 1, j), gain=COINS[i])
            yield Move("right", to=(i, j - 1), gain=COINS[j - 1])

    ends = range(count + 1)
    game = ScoredGame((0, count), moves, grid=(ends, ends) if has_grid else None)
    return solve(game, compile=compile, threads=1).value


ENTRANTS: dict[str, Callable[[], object]] = {
    "functools.cache": by_cache,
    "compiled rules": lambda: by_rules(True, compile=True),
    "compiled rules, less compiling": lambda: by_rules(True, compile=True),
    "uncompiled, with a grid": lambda: by_rules(True),
    "uncompiled, without one": lambda: by_rules(False),
}


def compiling_seconds() -> float:
    """The time for a game of no coins, once the source has been read."""
    by_rules(True, compile=True, count=0)
    started = time.perf_counter()
    by_rules(True, compile=True, count=0)
    return time.perf_counter() - started


def measure(name: str) -> None:
    apart = compiling_seconds() if name.endswith("less compiling") else 0
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    started = time.perf_counter()
    value = ENTRANTS[name]()
    seconds = time.perf_counter() - started - apart
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    print(value, seconds, peak / (1 << 20 if sys.platform == "darwin" else 1 << 10))


def race() -> None:
    runs: dict[str, list[list[float]]] = {name: [] for name in ENTRANTS}
    for _ in range(ROUNDS):
        for name, own in runs.items():
            printed = subprocess.check_output([sys.executable, __file__, name], text=True)
            own.append([float(word) for word in printed.split()])
    assert len({run[0] for own in runs.values() for run in own}) == 1, "the answers differ"
    print("| Solver | Time | Over the recursion | MiB |\n|---|--:|--:|--:|")
    for name, own in runs.items():
        pairs = zip(own, runs["functools.cache"], strict=True)
        low, ratio, high = statistics.quantiles(ours[1] / theirs[1] for ours, theirs in pairs)
        seconds = statistics.median(run[1] for run in own)
        print(
            f"| {name} | {seconds * 1000:.1f} ms | {ratio:.3g} ({low:.3g} to {high:.3g}) | "
            f"{own[0][2]:.1f} |"
        )


if __name__ == "__main__":
    sys.setrecursionlimit(10 * len(COINS))
    if sys.argv[1:]:
        measure(sys.argv[1])
    else:
        race()
