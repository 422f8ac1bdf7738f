"""From rules to proved patterns, and games that fall into parts.

Run it where the package is installed. Each time is the median of three, and covers everything from
compiling the rules on.
"""

import random
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

from gamesolve import WIN, Game, Heaps, Move, builtin, find_pattern, solve

HUGE = 10**18
RANDOM_GAMES = 40

Board = tuple[tuple[int, int], ...]


def wythoff(a: int, b: int) -> Iterator[Move]:
    for k in range(1, a + 1):
        yield Move(f"{k} from a", (a - k, b))
    for k in range(1, b + 1):
        yield Move(f"{k} from b", (a, b - k))
    for k in range(1, min(a, b) + 1):
        yield Move(f"{k} from both", (a - k, b - k))


def nearly_equal(a: int, b: int) -> Iterator[Move]:
    yield from wythoff(a, b)
    for k in range(1, a + 1):
        for other in (k - 1, k + 1):
            if 1 <= other <= b:
                yield Move((k, other), (a - k, b - other))


def nim(heaps: tuple[int, ...]) -> Iterator[Move]:
    for i, heap in enumerate(heaps):
        for left in range(heap):
            yield Move((i, left), (*heaps[:i], left, *heaps[i + 1 :]))


def fibonacci_nim(heap: int, most: int) -> list[Move]:
    return [Move(k, (heap - k, 2 * k)) for k in range(1, min(heap, most) + 1)]


def transfer(a: int, b: int) -> Iterator[Move]:
    for k in range(1, a // 2 + 1):
        yield Move(k, (a - 2 * k, b + k))
    for k in range(1, b // 2 + 1):
        yield Move(-k, (a + k, b - 2 * k))


def at_most_half(n: int) -> list[Move]:
    return [Move(k, n - k) for k in range(1, n // 2 + 1)]


def lasker(heap: int) -> Iterator[int | tuple[int, int]]:
    yield from range(heap)
    for part in range(1, heap):
        yield part, heap - part


def knock(takes: tuple[int, ...], heap: int) -> list[tuple[int, int]]:
    return [(part, heap - take - part) for take in takes for part in range(heap - take + 1)]


def divide(n: int) -> list[Move]:
    return [Move(by, n // by) for by in range(2, 7) if n]


def staircase(a: int, b: int, c: int, d: int) -> Iterator[Move]:
    for k in range(1, a + 1):
        yield Move(k, (a - k, b, c, d))
    for k in range(1, b + 1):
        yield Move(k, (a + k, b - k, c, d))
    for k in range(1, c + 1):
        yield Move(k, (a, b + k, c - k, d))
    for k in range(1, d + 1):
        yield Move(k, (a, b, c + k, d - k))


def no_repeat(heap: int, last: int) -> list[Move]:
    return [Move(k, (heap - k, k)) for k in range(1, 6) if k != last and k <= heap]


GAMES: dict[str, Game | Heaps] = {
    "Nim on 3 heaps": Game((1, 1, 1), nim),
    "Nim on 4 heaps": Game((1, 1, 1, 1), nim),
    "misère Nim on 3 heaps": Game((1, 1, 1), nim, end=WIN),
    "Wythoff": Game((1, 1), wythoff),
    "misère Wythoff": Game((1, 1), wythoff, end=WIN),
    "Wythoff, where the takes may differ by 1": Game((1, 1), nearly_equal),
    "Fibonacci Nim": Game((1, 1), fibonacci_nim),
    "take 2k from one heap, and add k to the other": Game((1, 1), transfer),
    "take at most half": Game(1, at_most_half),
    "Lasker's Nim": Heaps([], lasker),
    "Kayles": Heaps([], partial(knock, (1, 2))),
    "0.07": Heaps([], partial(knock, (2,))),
    "divide by 2 to 6": Game(1, divide),
    "staircase Nim on 4 steps": Game((1, 1, 1, 1), staircase),
    "take 1 to 5, but not as many as last": Game((1, 1), no_repeat),
}
VECTORS = {
    "take (2,1), (1,3) or (4,0)": [[2, 1], [1, 3], [4, 0]],
    "one from each of two of three heaps": [[1, 1, 0], [1, 0, 1], [0, 1, 1]],
}


def pins(row: str) -> Iterator[Move]:
    for at in range(len(row)):
        for count in (1, 2):
            if row[at : at + count] == "|" * count:
                yield Move((at, count), row[:at] + "-" * count + row[at + count :])


def cuts(board: Board) -> Iterator[Move]:
    for at, (height, width) in enumerate(board):
        others = board[:at] + board[at + 1 :]
        for rows in range(1, height):
            yield Move((at, "row", rows), (*others, (rows, width), (height - rows, width)))
        for columns in range(1, width):
            halves = (height, columns), (height, width - columns)
            yield Move((at, "column", columns), others + halves)


def timed(title: str, work: Callable[[], object]) -> None:
    seconds, result = [], None
    for _ in range(3):
        started = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - started)
    print(f"| {title} | {result} | {statistics.median(seconds) * 1000:,.0f} ms |", flush=True)


def proof(game: Game | Heaps | list[list[int]]) -> str:
    subject = builtin("vector", [1] * len(game[0]), take=game) if isinstance(game, list) else game
    pattern = find_pattern(subject)
    return f"{pattern.states} states, {pattern.base}" if pattern and pattern.proved else "unproved"


def random_vectors() -> None:
    chance, seconds = random.Random(0), []
    vectors = [[a, b] for a in range(4) for b in range(4) if a or b]
    for _ in range(RANDOM_GAMES):
        started = time.perf_counter()
        if proof(chance.sample(vectors, chance.choice((3, 4)))) != "unproved":
            seconds.append(time.perf_counter() - started)
    print(
        f"| {RANDOM_GAMES} random games of 3 or 4 vectors with entries up to 3 | "
        f"{len(seconds)} proved | median {statistics.median(seconds) * 1000:,.0f} ms, "
        f"most {max(seconds) * 1000:,.0f} ms |"
    )


def main() -> None:
    huge = Game((HUGE, HUGE + 7), wythoff)
    timed("Wythoff at 10^18: its winning moves", lambda: len(solve(huge).best_moves()))
    timed("its lost positions", lambda: (found := find_pattern(huge)) and found.count(HUGE))
    for title, game in (GAMES | VECTORS).items():
        timed(title, partial(proof, game))
    random_vectors()
    row = Game("|" * 300, pins, split=lambda row: row.split("-"))
    timed("300 pins, as a string", lambda: len(solve(row).best_moves()))
    board = Game(((7, 7),), cuts, split=lambda board: [(piece,) for piece in board])
    timed("a board of 7 by 7", lambda: solve(board).winner)


if __name__ == "__main__":
    main()
