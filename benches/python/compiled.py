"""Compiled rules against plain DPs in Rust and, if it is installed, in Numba.

Run it where the package is installed and cargo is at hand. Each argument picks the games whose name
contains it. Our time covers all of `solve`: compiling, and copying the coins.
"""

import functools
import importlib
import importlib.util
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import games
import loops
import numpy as np
from answers import number

from gamesolve import Game, Heaps, ScoredGame, solve

ROUNDS = 5
SIZES = {
    "two_stacks": 15_000,
    "three_stacks": 400,
    "token": 5000,
    "listed_takes": 10_000,
    "any_take": 800,
    "stone_game_2": 700,
    "two_heaps": 10_000,
    "up_to_three": 10_000_000,
}
PLAIN_DP = ["cargo", "run", "--quiet", "--release", "--package", "benches", "--example", "plain-dp"]

Timed = tuple[int, float]


def timed(work: Callable[[], int]) -> Timed:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def by_rules(game: Game | ScoredGame | Heaps) -> int:
    return number(solve(game, compile=True, threads=1).value)


def ratio(ours: list[Timed], theirs: list[Timed]) -> tuple[float, str]:
    assert len({run[0] for run in ours + theirs}) == 1, "the answers differ"
    low, median, high = statistics.quantiles(a[1] / b[1] for a, b in zip(ours, theirs, strict=True))
    return median, f"{median:.2f} ({low:.2f} to {high:.2f})"


def race(name: str, size: int, highest: int, **options: bool) -> tuple[float, float | None]:
    """Prints a row, and returns our time over that of Rust and of Numba."""
    count = games.COINS.get(name, int)(size)
    coins = np.random.default_rng(1).integers(1, highest, count, endpoint=True)
    game = getattr(games, name)(size, coins, **options)
    jitted, jit_seconds = None, 0.0
    if importlib.util.find_spec("numba"):
        jitted = importlib.import_module("numba").njit(getattr(loops, name))
        jit_seconds = timed(lambda: jitted(2, coins[: games.COINS.get(name, int)(2)]))[1]
    ours, rust, numba = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        coins.astype("<i8").tofile(path := Path(folder, "coins"))
        command = [*PLAIN_DP, "--", name, str(size), str(path)]
        for _ in range(ROUNDS):
            printed = subprocess.check_output(command, cwd=Path(__file__).parent).split()
            rust.append((int(printed[0]), float(printed[1])))
            ours.append(timed(functools.partial(by_rules, game)))
            numba += [timed(functools.partial(jitted, size, coins))] if jitted else []
    over_rust, over_numba = ratio(ours, rust), ratio(ours, numba) if numba else (None, "")
    title = name + " in an array" * bool(options)
    milliseconds = 1000 * statistics.median(run[1] for run in ours)
    print(
        f"| {title} | {size} | {milliseconds:.0f} ms | {over_rust[1]} | {over_numba[1]} | "
        f"{1000 * jit_seconds:.0f} ms |",
        flush=True,
    )
    return over_rust[0], over_numba[0]


def is_chosen(name: str) -> bool:
    return not sys.argv[1:] or any(part in name for part in sys.argv[1:])


def main() -> None:
    # Compiling is timed on games so small that solving takes no time, before anything is cached.
    for name in filter(is_chosen, [*SIZES, "at_most_half"]):
        game = getattr(games, name)(2, np.ones(games.COINS.get(name, int)(2), np.int64))
        print(f"{name} compiles in {1000 * timed(functools.partial(by_rules, game))[1]:.1f} ms")
    for highest in (100, 10**9):
        print(f"\n## Coins up to {highest}\n")
        print("| Game | Size | Time | Over Rust | Over Numba | Numba compiles in |")
        print("|---|--:|--:|--:|--:|--:|")
        rows = [race(name, size, highest) for name, size in SIZES.items() if is_chosen(name)]
        means = [[ratio for ratio in column if ratio] for column in zip(*rows, strict=True)]
        shown = [f"{statistics.geometric_mean(own):.2f}" if own else "" for own in means]
        print(f"| geometric mean | | | {' | '.join(shown)} | |")
        if is_chosen("token"):
            race("token", SIZES["token"], highest, as_lists=False)
        if is_chosen("at_most_half") and highest == 100:
            race("at_most_half", 30_000, highest)


if __name__ == "__main__":
    main()
