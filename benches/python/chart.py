"""Draws the README's chart, to the path that is given.

Run it where the package and Matplotlib are installed, and cargo is at hand. A player takes a coin
from either end of a row, or both ends for a fee. Our times cover all of `solve`, on one thread.
"""

import importlib
import random
import statistics
import subprocess
import sys
import timeit
from collections.abc import Iterator
from pathlib import Path

from answers import number

from gamesolve import Move, ScoredGame, solve

FEE = 60
SIZES = [10, 30, 100, 300, 1000, 3000, 10_000, 30_000]
# On more coins, its hash map takes gigabytes.
MOST_FOR_RECURSION = 3000
IN_RUST = ["cargo", "run", "--quiet", "--release", "--package", "benches", "--example", "chart"]
STYLES = {
    "rules": ("plain Rust rules", "#c0392b", "-"),
    "python": ("Python rules", "#2166ac", "-"),
    "dp": ("a DP by hand, in Rust", "#222222", "--"),
    "recursion": ("a recursion with a hash map, in Rust", "#888888", ":"),
}


def by_rules(coins: list[int]) -> int:
    def moves(i: int, j: int) -> Iterator[Move]:
        if i < j:
            yield Move("left", (i + 1, j), coins[i])
            yield Move("right", (i, j - 1), coins[j - 1])
        if i + 1 < j:
            yield Move("both", (i + 1, j - 1), coins[i] + coins[j - 1] - FEE)

    return number(solve(ScoredGame((0, len(coins)), moves), threads=1).value)


def timed(series: str, coins: list[int]) -> tuple[int, float]:
    if series == "python":
        margin = by_rules(coins)
        return margin, statistics.median(timeit.repeat(lambda: by_rules(coins), number=1))
    command = [*IN_RUST, "--", series, *map(str, coins)]
    printed = subprocess.check_output(command, cwd=Path(__file__).parent).split()
    return int(printed[0]), float(printed[1])


def draw(times: dict[str, list[float]], path: str) -> None:
    plot = importlib.import_module("matplotlib.pyplot")
    plot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "", "font.size": 11})
    figure, axes = plot.subplots(figsize=(8, 4.2), layout="constrained")
    for series, (label, colour, dashes) in STYLES.items():
        own = times[series]
        axes.loglog(SIZES[: len(own)], own, dashes, color=colour, marker=".", label=label)
    axes.set_title("Take a coin from either end, or both ends for a fee")
    axes.set_xticks(SIZES, [f"{size:,}" for size in SIZES])
    axes.set_yticks([1e-6, 1e-3, 1], ["1 µs", "1 ms", "1 s"])
    axes.set(xlabel="coins", ylabel="time to solve")
    axes.minorticks_off()
    axes.grid(color="#e5e5e5")
    axes.legend(loc="lower right")
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main(path: str) -> None:
    times: dict[str, list[float]] = {series: [] for series in STYLES}
    for size in SIZES:
        coins = random.Random(1).choices(range(1, 101), k=size)
        entered = (own for own in STYLES if own != "recursion" or size <= MOST_FOR_RECURSION)
        runs = {series: timed(series, coins) for series in entered}
        assert len({margin for margin, _ in runs.values()}) == 1, "the answers differ"
        for series, (_, seconds) in runs.items():
            times[series].append(seconds)
        print(size, *(f"{series} {1000 * run[1]:.4g} ms" for series, run in runs.items()), sep=", ")
    draw(times, path)


if __name__ == "__main__":
    main(*sys.argv[1:])
