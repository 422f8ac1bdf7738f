"""Well-known two-player problems, each written as it first came to mind.

Each function takes a size and gives a game. None is shaped for the compiler, and none has a grid.
"""

# ruff: noqa: RUF005

import itertools
import math
import random
from collections.abc import Callable, Iterator
from typing import Any

from gamesolve import DRAW, LOSS, WIN, Game, Heaps, Move, Outcome, ScoredGame

Moves = Iterator[Move]
AnyGame = Game | ScoredGame | Heaps

PROBLEMS: dict[str, tuple[Callable[[int], AnyGame], int, int]] = {}
"""Each with a size for the tests, and one for the benchmark."""


def problem(
    small: int, large: int
) -> Callable[[Callable[[int], AnyGame]], Callable[[int], AnyGame]]:
    def register(make: Callable[[int], AnyGame]) -> Callable[[int], AnyGame]:
        PROBLEMS[make.__name__] = make, small, large
        return make

    return register


def numbers(count: int, low: int = 1, high: int = 100) -> list[int]:
    return random.Random(count).choices(range(low, high + 1), k=count)


@problem(12, 1000)
def predict_the_winner(n: int) -> AnyGame:
    nums = numbers(n)

    def moves(i: int, j: int) -> Moves:
        if i <= j:
            yield Move("left", (i + 1, j), nums[i])
            yield Move("right", (i, j - 1), nums[j])

    return ScoredGame((0, n - 1), moves)


@problem(12, 200)
def stone_game_ii(n: int) -> AnyGame:
    piles = numbers(n)

    def moves(i: int, m: int) -> Moves:
        for x in range(1, 2 * m + 1):
            if i + x > n:
                break
            yield Move(x, (i + x, max(m, x)), sum(piles[i : i + x]))

    return ScoredGame((0, 1), moves)


@problem(20, 50_000)
def stone_game_iii(n: int) -> AnyGame:
    values = numbers(n, -1000, 1000)

    def moves(i: int) -> list[Move]:
        return [Move(k, i + k, sum(values[i : i + k])) for k in (1, 2, 3) if i + k <= n]

    return ScoredGame(0, moves)


@problem(50, 100_000)
def stone_game_iv(n: int) -> AnyGame:
    def moves(stones: int) -> Moves:
        for k in range(int(math.sqrt(stones)), 0, -1):
            yield Move(k * k, stones - k * k)

    return Game(n, moves)


@problem(10, 1000)
def stone_game_vii(n: int) -> AnyGame:
    stones = numbers(n)
    prefix = [0, *itertools.accumulate(stones)]

    def moves(i: int, j: int) -> Moves:
        if i < j:
            yield Move("left", (i + 1, j), prefix[j + 1] - prefix[i + 1])
            yield Move("right", (i, j - 1), prefix[j] - prefix[i])

    return ScoredGame((0, n - 1), moves)


@problem(10, 2000)
def stone_game_viii(n: int) -> AnyGame:
    prefix = list(itertools.accumulate(numbers(n, -100, 100)))
    return ScoredGame(0, lambda i: [Move(j, j, prefix[j]) for j in range(i + 1, n)])


@problem(12, 600)
def stone_game_ix(n: int) -> AnyGame:
    stones = numbers(n)
    counts = tuple(sum(1 for stone in stones if stone % 3 == rest) for rest in range(3))

    def moves(left: tuple[int, ...], total: int, is_alice: bool) -> Moves:
        for rest in range(3):
            if left[rest] and (total + rest) % 3:
                after = list(left)
                after[rest] -= 1
                yield Move(rest, (tuple(after), (total + rest) % 3, not is_alice))

    def end(left: tuple[int, ...], total: int, is_alice: bool) -> Outcome:
        return LOSS if any(left) or is_alice else WIN

    return Game((counts, 0, True), moves, end)


@problem(6, 20)
def can_i_win(n: int) -> AnyGame:
    goal = n * (n + 1) // 2 - n // 2 - 9

    def moves(used: int, total: int) -> Moves:
        if total < goal:
            for k in range(1, n + 1):
                if not used >> k & 1:
                    yield Move(k, (used | 1 << k, total + k))

    return Game((0, 0), moves)


@problem(6, 17)
def can_i_win_with_a_set(n: int) -> AnyGame:
    goal = n * (n + 1) // 2 - n // 2 - 9

    def moves(used: frozenset[int]) -> Moves:
        if sum(used) < goal:
            for k in range(1, n + 1):
                if k not in used:
                    yield Move(k, used | {k})

    return Game(frozenset(), moves)


@problem(8, 25)
def flip_game(n: int) -> AnyGame:
    def moves(s: str) -> Moves:
        for i in range(len(s) - 1):
            if s[i : i + 2] == "++":
                yield Move(i, s[:i] + "--" + s[i + 2 :])

    return Game("+" * n, moves)


@problem(30, 3000)
def divisor_game(n: int) -> AnyGame:
    return Game(n + 1, lambda m: [Move(x, m - x) for x in range(1, m) if m % x == 0])


@problem(3, 9)
def nim(n: int) -> AnyGame:
    def moves(heaps: tuple[int, ...]) -> Moves:
        for i, heap in enumerate(heaps):
            for take in range(1, heap + 1):
                yield Move((i, take), heaps[:i] + (heap - take,) + heaps[i + 1 :])

    return Game((n, n + 1, n + 2, n + 3, n + 5), moves)


@problem(3, 14)
def misere_nim(n: int) -> AnyGame:
    def moves(heaps: tuple[int, ...]) -> Moves:
        for i in range(len(heaps)):
            for left in range(heaps[i]):
                after = heaps[:i] + (left,) + heaps[i + 1 :]
                yield Move((i, left), tuple(sorted(heap for heap in after if heap)))

    return Game((n, n + 1, n + 2, n + 3, n + 4), moves, WIN)


@problem(9, 250)
def wythoff(n: int) -> AnyGame:
    def moves(a: int, b: int) -> Moves:
        for k in range(1, a + 1):
            yield Move(f"{k} from a", (a - k, b))
        for k in range(1, b + 1):
            yield Move(f"{k} from b", (a, b - k))
        for k in range(1, min(a, b) + 1):
            yield Move(f"{k} from both", (a - k, b - k))

    return Game((n, n + 7), moves)


@problem(13, 610)
def fibonacci_nim(n: int) -> AnyGame:
    def moves(heap: int, last: int | None) -> Moves:
        most = heap - 1 if last is None else min(heap, 2 * last)
        for take in range(1, most + 1):
            yield Move(take, (heap - take, take))

    return Game((n, None), moves)


@problem(3, 9)
def chomp(n: int) -> AnyGame:
    def moves(rows: tuple[int, ...]) -> Moves:
        for r in range(len(rows)):
            for c in range(rows[r]):
                if (r, c) != (0, 0):
                    yield Move(
                        (r, c), tuple(min(w, c) if i >= r else w for i, w in enumerate(rows))
                    )

    return Game((n + 1,) * n, moves)


@problem(7, 30)
def kayles(n: int) -> AnyGame:
    def moves(rows: tuple[int, ...]) -> list[Move]:
        result = []
        for i, row in enumerate(rows):
            for pins in (1, 2):
                for left in range(row - pins + 1):
                    after = [*rows[:i], *rows[i + 1 :], left, row - pins - left]
                    result.append(Move((i, left, pins), tuple(sorted(x for x in after if x))))
        return result

    return Game((n,), moves)


@problem(20, 1500)
def grundys_game(n: int) -> AnyGame:
    return Heaps([n], lambda heap: [(a, heap - a) for a in range(1, (heap + 1) // 2)])


@problem(50, 100_000)
def stones(n: int) -> AnyGame:
    takes = set(numbers(30, 20, 500))
    return Game(n, lambda k: [Move(a, k - a) for a in takes if a <= k])


@problem(60, 100_000)
def digit_game(n: int) -> AnyGame:
    def moves(number: int) -> Moves:
        for digit in str(number):
            if digit != "0":
                yield Move(digit, number - int(digit))

    return Game(n, moves)


@problem(40, 20_000)
def prime_subtraction(n: int) -> AnyGame:
    primes = [p for p in range(2, n + 1) if all(p % q for q in range(2, math.isqrt(p) + 1))]

    def moves(heap: int) -> Moves:
        for p in primes:
            if p > heap:
                return
            yield Move(p, heap - p)

    return Game(n, moves)


@problem(1, 1)
def tic_tac_toe(_: int) -> AnyGame:
    lines = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]

    def is_won(board: str) -> bool:
        return any(board[a] == board[b] == board[c] != "." for a, b, c in lines)

    def moves(board: str, mark: str) -> Moves:
        if not is_won(board):
            for i, cell in enumerate(board):
                if cell == ".":
                    yield Move(i, (board[:i] + mark + board[i + 1 :], "O" if mark == "X" else "X"))

    return Game(("." * 9, "X"), moves, lambda board, _: LOSS if is_won(board) else DRAW)


@problem(6, 400)
def game_on_a_grid(n: int) -> AnyGame:
    chance = random.Random(n)
    board = ["".join(chance.choices(".#", [19, 1], k=n)) for _ in range(n)]

    def moves(r: int, c: int) -> Moves:
        for dr, dc in ((1, 0), (0, 1), (1, 1)):
            if r + dr < n and c + dc < n and board[r + dr][c + dc] != "#":
                yield Move((dr, dc), (r + dr, c + dc))

    return Game((0, 0), moves)


@problem(6, 600)
def plus_and_minus_squares(n: int) -> AnyGame:
    chance = random.Random(n)
    board = ["".join(chance.choices("+-", k=n)) for _ in range(n)]
    worth = {"+": 1, "-": -1}

    def moves(r: int, c: int) -> Moves:
        if r + 1 < n:
            yield Move("down", (r + 1, c), worth[board[r + 1][c]])
        if c + 1 < n:
            yield Move("right", (r, c + 1), worth[board[r][c + 1]])

    return ScoredGame((0, 0), moves)


@problem(7, 21)
def geography(n: int) -> AnyGame:
    chance = random.Random(n)
    neighbours = {v: chance.sample([u for u in range(n) if u != v], 6) for v in range(n)}

    def moves(visited: int, v: int) -> Moves:
        for u in neighbours[v]:
            if not visited & (1 << u):
                yield Move(u, (visited | (1 << u), u))

    return Game((1, 0), moves)


@problem(5, 16)
def shiritori(n: int) -> AnyGame:
    chance = random.Random(n)
    words = ["".join(chance.choices("ab", k=4)) for _ in range(n)]

    def moves(used: int, last: int) -> Moves:
        for i, word in enumerate(words):
            if not used >> i & 1 and (last < 0 or words[last][-1] == word[0]):
                yield Move(word, (used | 1 << i, i))

    return Game((0, -1), moves)


@problem(2, 4)
def domineering(n: int) -> AnyGame:
    rows, columns = n + 1, n + 1

    def moves(taken: int, player: str) -> Moves:
        dr, dc = (1, 0) if player == "vertical" else (0, 1)
        for r, c in itertools.product(range(rows - dr), range(columns - dc)):
            domino = 1 << (r * columns + c) | 1 << ((r + dr) * columns + c + dc)
            if not taken & domino:
                yield Move((r, c), (taken | domino, "horizontal" if dr else "vertical"))

    return Game((0, "vertical"), moves)


@problem(4, 14)
def toads_and_frogs(n: int) -> AnyGame:
    def moves(row: str, is_toad: bool) -> Moves:
        own, other, way = ("T", "F", 1) if is_toad else ("F", "T", -1)
        for i in range(len(row)):
            for to in (i + way, i + 2 * way):
                if row[i] == own and 0 <= to < len(row) and row[to] == ".":  # noqa: SIM102
                    if to == i + way or row[i + way] == other:
                        cells = list(row)
                        cells[i], cells[to] = ".", own
                        yield Move((i, to), ("".join(cells), not is_toad))

    return Game(("T" * (n // 4) + "." * (n // 2) + "F" * (n // 4), True), moves)


@problem(1, 2)
def kalah(n: int) -> AnyGame:
    def moves(pits: tuple[int, ...]) -> Moves:
        for start in range(4):
            if pits[start]:
                board = [*pits[:4], 0, *pits[4:]]
                seeds, board[start], place = board[start], 0, start
                while seeds:
                    place = (place + 1) % 9
                    board[place] += 1
                    seeds -= 1
                mine, theirs = board[:4], board[5:]
                after = mine + theirs if place == 4 else theirs + mine
                yield Move(start, tuple(after), board[4], again=place == 4)

    return ScoredGame((n,) * 8, moves, lambda pits: -sum(pits))


@problem(5, 15)
def pairs_with_a_gcd(n: int) -> AnyGame:
    nums = numbers(n, 1, 1000)

    def moves(used: int) -> Moves:
        free = [i for i in range(n) if not used >> i & 1]
        for i, j in itertools.combinations(free, 2):
            turn = bin(used).count("1") // 2 + 1
            yield Move((i, j), used | 1 << i | 1 << j, turn * math.gcd(nums[i], nums[j]))

    return ScoredGame(0, moves)


@problem(8, 1000)
def game_on_sum(n: int) -> AnyGame:
    cards = numbers(n)

    class Rules:
        def __init__(self) -> None:
            self.cards, self.modulus = cards, 10**18 + 9

        def moves(self, i: int, j: int) -> Moves:
            if i < j:
                for name, place, to in (("left", i, (i + 1, j)), ("right", j - 1, (i, j - 1))):
                    yield Move(name, to, self.cards[place] * 10**16 * (i + j) % self.modulus % 100)

    return ScoredGame((0, n), Rules().moves)


@problem(20, 1500)
def two_heaps_to_a_goal(n: int) -> AnyGame:
    def moves(a: int, b: int) -> list[Move]:
        if a + b >= n:
            return []
        return [Move(to, to) for to in [(a + 1, b), (a, b + 1), (a * 2, b), (a, b * 2)]]

    return Game((5, 3), moves)


@problem(10, 10_000)
def euclid(n: int) -> AnyGame:
    def moves(a: int, b: int) -> Moves:
        if a:
            for rest in range(b - a, -1, -a):
                yield Move(b - rest, (min(a, rest), max(a, rest)))

    return Game((7, n), moves)


@problem(3, 13)
def silver_dollar(n: int) -> AnyGame:
    def moves(coins: tuple[int, ...]) -> Moves:
        for i, coin in enumerate(coins):
            for to in range(coins[i - 1] + 1 if i else 0, coin):
                yield Move((coin, to), (*coins[:i], to, *coins[i + 1 :]))

    return Game(tuple(range(n, n + 12, 2)), moves)


@problem(6, 24)
def taking_factors(n: int) -> AnyGame:
    def moves(left: tuple[int, ...]) -> Moves:
        for x in left:
            yield Move(x, tuple(y for y in left if x % y))

    return Game(tuple(range(2, n + 1)), moves)


@problem(30, 10**6)
def halving_with_floats(n: int) -> AnyGame:
    def moves(heap: int) -> Moves:
        if heap > 1:
            yield Move("one", heap - 1)
            yield Move("half", math.ceil(heap / 2))

    return Game(n // 10 + 2, moves)


def game_of(name: str, is_large: bool) -> Any:
    make, small, large = PROBLEMS[name]
    return make(large if is_large else small)
