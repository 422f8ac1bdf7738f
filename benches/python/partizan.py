"""Partizan games, from Python as people first write them. Each time is all of `solve`."""

import statistics
import sys
import time
from collections.abc import Callable, Iterable, Iterator

from gamesolve import Move, Partizan, Sum, solve

ROW = "XOO.OXOXO.OX.XXXOOOXOOXX.XOOXXO.XOOOO.OOX.OXXX.XOOOXXOO"
Moves = Callable[..., Iterable[Move]]


def taking(*takes: int) -> Moves:
    return lambda heap: [Move(take, heap - take) for take in takes if take <= heap]


def five_heaps() -> object:
    left, right = taking(1, 3, 4), taking(2, 3, 5)
    return solve(Sum([Partizan(heap, left, right) for heap in (97, 99, 100, 101, 104)])).winner


def clobbering(own: str, other: str) -> Moves:
    def moves(row: str) -> Iterator[Move]:
        for at in range(len(row) - 1):
            if row[at] == own and row[at + 1] == other:
                yield Move((at, "right"), row[:at] + "." + own + row[at + 2 :])
            if row[at] == other and row[at + 1] == own:
                yield Move((at + 1, "left"), row[:at] + own + "." + row[at + 2 :])

    return moves


def clobber() -> object:
    game = Partizan(ROW, clobbering("X", "O"), clobbering("O", "X"), lambda row: row.split("."))
    return solve(game).winner


def domineering(side: int = 5) -> object:
    """A board is the bits of its free cells, with a spare column between the rows."""
    width = side + 1
    column = sum(1 << width * row for row in range(side))

    def placing(step: int) -> Moves:
        def moves(free: int) -> Iterator[Move]:
            for cell in range(side * width):
                domino = (1 | 1 << step) << cell
                if free & domino == domino:
                    yield Move(cell, free ^ domino)

        return moves

    def regions(free: int) -> Iterator[int]:
        while free:
            region, before = free & -free, 0
            while region != before:
                before = region
                region |= (region << 1 | region >> 1 | region << width | region >> width) & free
            free ^= region
            yield region

    def in_corner(free: int) -> int:
        while free and not free & (1 << side) - 1:
            free >>= width
        while free and not free & column:
            free >>= 1
        return free

    start = column * ((1 << side) - 1)
    return solve(Partizan(start, placing(width), placing(1), regions, in_corner)).form


def main(parts: list[str]) -> None:
    print("| Game | Answer | Time |\n|---|---|--:|")
    for work in (five_heaps, clobber, domineering):
        if not parts or any(part in work.__name__ for part in parts):
            times = []
            for _ in range(3):
                started = time.perf_counter()
                answer = work()
                times.append(time.perf_counter() - started)
            print(f"| {work.__name__} | {answer} | {1000 * statistics.median(times):.0f} ms |")


if __name__ == "__main__":
    main(sys.argv[1:])
