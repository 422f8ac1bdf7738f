"""Searches with many moves, parts, cycles, rules in CPython, and many questions.

Run it where the package is installed and `cc` is at hand. Each argument picks the rows whose name
contains it. Our time covers all of `solve`, on one thread.
"""

import ctypes
import functools
import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from answers import number
from well_known import by_cache, on_a_large_stack

from gamesolve import Game, Heaps, Move, ScoredGame, solve

ROUNDS = int(os.environ.get("ROUNDS", "3"))
Moves = Iterator[Move]
Sheet = tuple[int, int]
Cells = frozenset[tuple[int, int]]


def primes_of(n: int) -> Iterator[int]:
    p = 2
    while n > 1:
        if p * p > n:
            p = n
        if n % p == 0:
            yield p
            while n % p == 0:
                n //= p
        p += 1


def strip_prime(n: int) -> Moves:
    digits = sum(map(int, str(n)))
    if any(digits % k == 0 for k in range(2, digits)):
        for p in primes_of(n):
            rest = n
            while rest % p == 0:
                rest //= p
            yield Move(p, rest)


def euclid(x: int, y: int) -> Moves:
    x, y = min(x, y), max(x, y)
    for k in range(1, (y - 1) // x + 1):
        yield Move(k, (x, y - k * x))


def chomp(a: int, b: int, c: int) -> Moves:
    for x in range(1, a):
        yield Move((1, x), (x, min(b, x), min(c, x)))
    for x in range(b):
        yield Move((2, x), (a, x, min(c, x)))
    for x in range(c):
        yield Move((3, x), (a, b, x))


def cram(height: int, width: int, has_split: bool) -> Game:
    cells = range(height * width)
    dominoes = [3 << cell for cell in cells if (cell + 1) % width]
    dominoes += [(1 | 1 << width) << cell for cell in cells[:-width]]
    inner = sum(1 << cell for cell in cells if cell % width)

    def moves(free: int) -> Moves:
        for domino in dominoes:
            if free & domino == domino:
                yield Move(domino, free ^ domino)

    def split(free: int) -> Iterator[int]:
        while free:
            part, grown = 0, free & -free
            while grown != part:
                part = grown
                beside = part << 1 & inner | (part & inner) >> 1 | part << width | part >> width
                grown = (part | beside) & free
            free ^= part
            yield part

    return Game(2 ** len(cells) - 1, moves, split=split if has_split else None)


def dots_and_boxes(side: int) -> ScoredGame:
    half = side * (side + 1)
    boxes = [
        (1 | 1 << side) << row * side + column | 3 << half + row * (side + 1) + column
        for row in range(side)
        for column in range(side)
    ]
    near = [[box for box in boxes if box >> line & 1] for line in range(2 * half)]

    def moves(drawn: int) -> Moves:
        for line in range(2 * half):
            if not drawn >> line & 1:
                after = drawn | 1 << line
                closed = sum(after & box == box for box in near[line])
                yield Move(line, after, closed, again=closed > 0)

    return ScoredGame(0, moves)


def cuts(width: int, height: int) -> Iterator[tuple[Sheet, Sheet]]:
    for left in range(2, width - 1):
        yield (left, height), (width - left, height)
    for top in range(2, height - 1):
        yield (width, top), (width, height - top)


def sheets(side: int) -> Game:
    def moves(pieces: tuple[Sheet, ...]) -> Moves:
        for i, (width, height) in enumerate(pieces):
            for halves in cuts(width, height):
                yield Move((i, halves), pieces[:i] + halves + pieces[i + 1 :])

    return Game(((side, side),), moves, split=lambda pieces: [(piece,) for piece in pieces])


def ring(position: int) -> Moves:
    """Jump by a square round a ring of 10,000. Every thousandth place has no move."""
    if position % 1000 != 999:
        for k in range(1, 3001):
            yield Move(k, (position + 2 * k * k + (k == 7)) % 10_000)


def ring_in_c() -> Callable[[], int]:
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(__file__).with_name("ring.c"), f"{folder}/ring.so"
        subprocess.check_call(["cc", "-O2", "-shared", "-fPIC", source, "-o", library])
        return ctypes.CDLL(library).ring


def cram_on_a_set(height: int, width: int, has_split: bool) -> Game:
    def moves(free: Cells) -> Moves:
        for row, column in sorted(free):
            for other in ((row, column + 1), (row + 1, column)):
                if other in free:
                    yield Move((row, column, other), free - {(row, column), other})

    def split(free: Cells) -> Iterator[Cells]:
        left = set(free)
        while left:
            part = [left.pop()]
            for r, c in part:
                beside = left & {(r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)}
                part += beside
                left -= beside
            yield frozenset(part)

    cells = frozenset((row, column) for row in range(height) for column in range(width))
    return Game(cells, moves, split=split if has_split else None)


def domineering_on_a_set(height: int, width: int) -> Game:
    def moves(free: Cells, down: int) -> Moves:
        for row, column in sorted(free):
            if (other := (row + down, column + 1 - down)) in free:
                yield Move((row, column), (free - {(row, column), other}, 1 - down))

    return Game((cram_on_a_set(height, width, False).start, 1), moves)


def cards_in_a_set(count: int) -> ScoredGame:
    def moves(left: frozenset[int]) -> Moves:
        for card in left:
            yield Move(card, left - {card}, card * len(left) % 11)

    return ScoredGame(frozenset(range(count)), moves)


def ours(game: Any, **options: Any) -> Callable[[], int]:
    return lambda: number(solve(game, threads=1, **options).value)


def by_recursion(game: Any) -> Callable[[], int]:
    """The recursion gets its moves as plain tuples."""

    def run() -> int:
        globals()["Move"], move = lambda name, to, gain=0, again=False: (to, gain, again), Move
        try:
            return by_cache(game)
        finally:
            globals()["Move"] = move

    return run


def many_questions() -> Callable[[], int]:
    def moves(i: int, j: int) -> Moves:
        if i < j:
            yield Move("left", (i + 1, j), i % 7)
            yield Move("right", (i, j - 1), j % 5)

    solution = solve(ScoredGame((0, 500), moves))
    asked = [(i, j) for i in range(200) for j in range(200, 500)] * 2
    return lambda: sum(number(solution.value_of(position)) for position in asked[:100_000])


def rows() -> Iterator[tuple[str, Callable[[], int], Callable[[], int] | None]]:
    three_rows = Game((300, 300, 300), chomp)
    yield "dividing out primes", ours(Game(492986837786865, strip_prime)), None
    yield "Euclid's game from (60001, 3)", ours(Game((60001, 3), euclid)), None
    yield "Chomp 3 by 300, over its table", ours(three_rows), ours(three_rows, solver="tabulate")
    yield "Dots and Boxes 3 by 3", ours(dots_and_boxes(3)), None
    yield "Cram 5 by 6 with `split`, over without", ours(cram(5, 6, True)), ours(cram(5, 6, False))
    yield "a sheet of 200 by 200, with `split`", ours(sheets(200)), None
    yield "that sheet as `Heaps`", ours(Heaps([(200, 200)], cuts)), None
    yield "a ring of 10,000 with 3,000 moves, over C", ours(Game(0, ring)), ring_in_c()
    yield "100,000 calls of `value_of`", many_questions(), None
    for name, game in {
        "16 cards": cards_in_a_set(16),
        "Cram 4 by 6": cram_on_a_set(4, 6, False),
        "Cram 4 by 6 with `split`": cram_on_a_set(4, 6, True),
        "Domineering 5 by 6": domineering_on_a_set(5, 6),
    }.items():
        yield f"{name}, on a set, over `functools.cache`", ours(game), by_recursion(game)


def timed(work: Callable[[], int]) -> tuple[int, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


def main(parts: list[str]) -> None:
    warnings.simplefilter("ignore")
    print("| Work | Time | Ratio |\n|---|--:|--:|")
    for name, own, other in rows():
        if parts and not any(part in name for part in parts):
            continue
        rounds = [(timed(own), other and timed(other)) for _ in range(ROUNDS)]
        assert all(a[0] == b[0] for a, b in rounds if b), f"the answers to {name} differ"
        ratios = sorted(a[1] / b[1] for a, b in rounds if b)
        spread = ratios and f"{ratios[ROUNDS // 2]:.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"
        seconds = statistics.median(a[1] for a, _ in rounds)
        print(f"| {name} | {1000 * seconds:.0f} ms | {spread or ''} |", flush=True)


if __name__ == "__main__":
    on_a_large_stack(functools.partial(main, sys.argv[1:]))
