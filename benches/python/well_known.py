"""Well-known problems, against a `functools.cache` recursion over the same moves in the same order.

Run it where the package is installed. Each argument picks the problems whose name contains it. Each
run has a process of its own, so our time covers all of compiling. The recursion gets its moves as
plain tuples, and stops at the first win.
"""

import functools
import operator
import os
import statistics
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Callable
from typing import Any

import problems
from answers import number

from gamesolve import Heaps, ScoredGame, solve

ROUNDS = int(os.environ.get("ROUNDS", "3"))


def by_cache(game: Any) -> int:
    if isinstance(game, Heaps):
        return heaps_by_cache(game)
    moves, end, is_scored = game.moves, game.end, isinstance(game, ScoredGame)
    is_spread = moves.__code__.co_argcount - hasattr(moves, "__self__") > 1

    @functools.cache
    def value(position: Any) -> int:
        best: int | None = None
        for to, gain, again in moves(*position) if is_spread else moves(position):
            worth = gain + value(to) if again else gain - value(to)
            if best is None or worth > best:
                best = worth
                if worth == 1 and not is_scored:
                    break
        if best is None:
            return number(
                (end(*position) if is_spread else end(position)) if callable(end) else end
            )
        return best

    return value(game.start)


def heaps_by_cache(game: Any) -> int:
    @functools.cache
    def grundy(heap: int) -> int:
        seen = {grundy(a) ^ grundy(b) for a, b in game.options(heap)}
        return next(value for value in range(len(seen) + 1) if value not in seen)

    return 1 if functools.reduce(operator.xor, map(grundy, game.heaps)) else -1


def measure(name: str, entrant: str) -> None:
    warnings.simplefilter("ignore")
    if entrant == "cache":
        vars(problems)["Move"] = lambda name, to, gain=0, again=False: (to, gain, again)
    game, started = problems.game_of(name, True), time.perf_counter()
    if entrant == "cache":
        print(by_cache(game), time.perf_counter() - started, "", "")
        return
    solution = solve(game, threads=1)
    print(number(solution.value), time.perf_counter() - started, solution.solver, solution.compiled)


def on_a_large_stack(work: Callable[[], None]) -> None:
    sys.setrecursionlimit(10**7)
    threading.stack_size(2**30)
    (thread := threading.Thread(target=work)).start()
    thread.join()


def race(name: str) -> tuple[float, bool]:
    def run(entrant: str) -> list[str]:
        return subprocess.check_output(
            [sys.executable, __file__, "--", name, entrant], text=True
        ).split()

    rounds = [(run("ours"), run("cache")) for _ in range(ROUNDS)]
    assert len({each[0] for pair in rounds for each in pair}) == 1, f"the answers to {name} differ"
    ratios = sorted(float(ours[1]) / float(theirs[1]) for ours, theirs in rounds)
    seconds, (*_, solver, compiled) = (
        statistics.median(float(ours[1]) for ours, _ in rounds),
        rounds[0][0],
    )
    ratio = statistics.median(ratios)
    spread = f"{ratio:.3f} ({ratios[0]:.3f} to {ratios[-1]:.3f})"
    print(f"| {name} | {solver} | {compiled} | {1000 * seconds:.1f} ms | {spread} |", flush=True)
    return ratio, compiled == "True"


def main(parts: list[str]) -> None:
    print("| Problem | Solver | Compiled | Time | Over the recursion |\n|---|---|---|--:|--:|")
    names = [name for name in problems.PROBLEMS if not parts or any(part in name for part in parts)]
    ratios, compiled = zip(*map(race, names), strict=True)
    print(
        f"\n{sum(compiled)} of {len(names)} ran compiled, and {sum(ratio > 1 for ratio in ratios)} "
        f"are slower. Geometric mean {statistics.geometric_mean(ratios):.3f}, "
        f"median {statistics.median(ratios):.3f}."
    )


if __name__ == "__main__":
    if sys.argv[1:2] != ["--"]:
        main(sys.argv[1:])
    elif sys.argv[3] == "cache":
        on_a_large_stack(lambda: measure(*sys.argv[2:]))
    else:
        measure(*sys.argv[2:])
