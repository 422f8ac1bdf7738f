"""Rules of many shapes, with no grid, against the plain loops of shapes.c.

Run it where the package is installed and `cc` is at hand. Each argument picks the games whose name
contains it. Our time covers all of `solve`, compiling included.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from answers import number

from gamesolve import Game, Move, ScoredGame, solve

ROUNDS = 5
Moves = Iterator[Move]


def coins(n: int) -> list[int]:
    return [i * i % 1009 % 100 + 1 for i in range(n)]


def heap_and_turn(n: int) -> Game:
    def moves(heap: int, turn: int) -> Moves:
        for take in (1, 3, 4) if turn == 0 else (2, 3, 5):
            if take <= heap:
                yield Move(take, (heap - take, 1 - turn))

    return Game((n, 0), moves)


def heap_and_last_take(n: int) -> Game:
    def moves(heap: int, last: int) -> Moves:
        for take in range(1, 5):
            if take != last and take <= heap:
                yield Move(take, (heap - take, take))

    return Game((n, 0), moves)


def digits(n: int) -> Game:
    def moves(heap: int) -> Moves:
        rest = heap
        while rest:
            if rest % 10:
                yield Move(rest % 10, heap - rest % 10)
            rest //= 10

    return Game(n, moves)


def mask_and_vertex(n: int) -> ScoredGame:
    row = coins(n)
    neighbours = [[u for u in range(n) if u != v and (u + v) % 4] for v in range(n)]

    def moves(mask: int, v: int) -> Moves:
        for u in neighbours[v]:
            if not mask >> u & 1:
                yield Move(u, (mask | 1 << u, u), row[u])

    return ScoredGame((1, 0), moves)


def either_end(n: int) -> ScoredGame:
    row = coins(n)

    def moves(i: int, j: int) -> Moves:
        if i < j:
            yield Move("left", (i + 1, j), row[i])
            yield Move("right", (i, j - 1), row[j - 1])

    return ScoredGame((0, n), moves)


def extra_turns(n: int) -> ScoredGame:
    row = coins(n)

    def moves(i: int, j: int) -> Moves:
        if i < j:
            yield Move("left", (i + 1, j), row[i], again=row[i] % 5 == 0)
            yield Move("right", (i, j - 1), row[j - 1], again=row[j - 1] % 5 == 0)

    return ScoredGame((0, n), moves)


def euclid(n: int) -> Game:
    def moves(a: int, b: int) -> Moves:
        if a and b:
            for rest in range(a - b, -1, -b):
                yield Move(rest, (rest, b))
            for rest in range(b - a, -1, -a):
                yield Move(rest, (a, rest))

    return Game((n, n * 5 // 8), moves)


def divisors(n: int) -> ScoredGame:
    def moves(heap: int) -> Moves:
        d = 1
        while heap > 1 and d * d <= heap:
            if heap % d == 0:
                yield Move(d, heap - d, d)
            d += 1

    return ScoredGame(n, moves)


def wide_products(n: int) -> ScoredGame:
    def moves(heap: int) -> Moves:
        for take in (1, 2):
            if take <= heap:
                yield Move(
                    take, heap - take, (heap + take) * 987654321987654321 % (10**18 + 9) % 100
                )

    return ScoredGame(n, moves)


def knight(n: int) -> Game:
    def moves(x: int, y: int) -> Moves:
        for dx, dy in [(-2, 1), (-2, -1), (1, -2), (-1, -2)]:
            if 0 <= x + dx < n and 0 <= y + dy < n:
                yield Move((dx, dy), (x + dx, y + dy))

    return Game((n - 1, n - 1), moves)


def halve_or_count_bits(n: int) -> ScoredGame:
    def moves(heap: int) -> Moves:
        if heap:
            yield Move("halve", heap // 2, heap % 7)
            yield Move("bits", heap - heap.bit_count(), 3)
            yield Move("one", heap - 1)

    return ScoredGame(n, moves)


def passes_left(n: int) -> ScoredGame:
    row = coins(n)

    def moves(i: int, mine: int, theirs: int) -> Moves:
        if i < n:
            yield Move("take", (i + 1, theirs, mine), row[i] - 50)
            if mine:
                yield Move("pass", (i, theirs, mine - 1))

    return ScoredGame((0, 3, 3), moves)


Sizes = dict[Callable[[int], Game | ScoredGame], int]
SECTIONS: dict[str, Sizes] = {
    "Shapes that vector passes do not suit": {
        heap_and_turn: 20_000_000,
        heap_and_last_take: 10_000_000,
        digits: 20_000_000,
        mask_and_vertex: 18,
        extra_turns: 9000,
        euclid: 4000,
        divisors: 200_000,
        wide_products: 5_000_000,
    },
    "Further games": {
        knight: 4000,
        halve_or_count_bits: 20_000_000,
        passes_left: 1_000_000,
    },
    "A long row": {either_end: 9000},
}


def race(program: Path, make: Callable[[int], Game | ScoredGame], size: int) -> float:
    game, ratios, times = make(size), [], []
    for _ in range(ROUNDS):
        answer, theirs = subprocess.check_output([program, make.__name__, str(size)]).split()
        started = time.perf_counter()
        solution = solve(game, threads=1)
        times.append(time.perf_counter() - started)
        assert int(answer) == number(solution.value), make.__name__
        ratios.append(times[-1] / float(theirs))
    ratio = statistics.median(ratios)
    how = "native code" if "by native code" in solution.explain() else solution.solver
    print(
        f"| {make.__name__} | {size} | {how} | {1000 * statistics.median(times):.0f} ms | "
        f"{ratio:.3f} ({min(ratios):.3f} to {max(ratios):.3f}) |",
        flush=True,
    )
    return ratio


def main(parts: list[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "shapes")
        subprocess.run(["cc", "-O2", "-o", program, Path(__file__).with_suffix(".c")], check=True)
        for title, sizes in SECTIONS.items():
            chosen = [
                make for make in sizes if not parts or any(part in make.__name__ for part in parts)
            ]
            if chosen:
                print(
                    f"\n## {title}\n\n| Game | Size | By | Time | Over C |\n|---|--:|---|--:|--:|"
                )
                ratios = [race(program, make, sizes[make]) for make in chosen]
                print(f"\nGeometric mean {statistics.geometric_mean(ratios):.2f}.")


if __name__ == "__main__":
    main(sys.argv[1:])
