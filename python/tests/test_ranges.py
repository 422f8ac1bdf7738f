"""Ranges of moves, as people write them in Python, against the loops that they replace."""

import random
import sys

import pytest
from conftest import ROOT

from gamesolve import DRAW, LOSS, Game, Heaps, Move, ScoredGame, grundy, solve

sys.path.append(str(ROOT / "benches" / "python"))
import ranges

IN_ONE_STEP = "answered in one step"
N = 70


@pytest.fixture(autouse=True)
def _however_short(monkeypatch):
    monkeypatch.setattr("gamesolve._compile.game.backend", "ranges")


def on_a_line(seed):
    chance = random.Random(seed)
    coins, reach = chance.choices(range(-30, 31), k=N), chance.choices(range(40), k=N + 1)
    most, fee = chance.randint(15, 50), chance.randint(-5, 5)

    def skipping(i):
        for k in range(1, most + 1):
            if i + k <= N:
                yield Move(k, i + k, sum(coins[i : i + k]) - fee * k)

    def taking_more_than_is_left(i):
        for k in range(1, most + 1 if i < N else 0):
            yield Move(k, min(i + k, N), sum(coins[i : i + k]) - fee * k)

    def adding_up(i):
        total = 0
        for j in range(i, N):
            total += coins[j] - fee
            yield Move(j, j + 1, total)
            if j - i >= reach[i]:
                return
        yield from [Move("resign", N, -99)] if i < N else []

    def adding_up_backwards(i):
        total, j = 7, N - i
        while j > 0 and N - i - j < most:
            j -= 1
            total -= 2 * coins[j]
            yield Move(j, N - j, total, again=N - i - j > 3)

    def in_steps(i):
        return [Move(j, j, coins[j] * j + reach[i]) for j in range(N - 1, i, -3) if coins[j] % 4]

    def up_to_the_root(i):
        k = 1
        while k * k <= N - i:
            yield Move(k, i + k, coins[-k - i])
            k += 1

    def but_one(i):
        for k in range(reach[i] // 4 + 1, N - i + 1):
            if k != most:
                yield Move(k, i + k, reach[i + k] + max(k, 5))

    def raising(i):
        for j in range(i + 1, min(i + most, N)):
            assert j != 30 or i > 10
            yield Move(j, j, 100 // coins[j])

    return [
        skipping,
        taking_more_than_is_left,
        adding_up,
        adding_up_backwards,
        in_steps,
        up_to_the_root,
        but_one,
        raising,
    ]


def cells(game, **options):
    solution = solve(game, solver="tabulate", **options)
    return dict(solution.positions()), solution.explain()


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("shape", range(8))
def test_every_cell_has_the_value_that_cpython_gives(seed, shape):
    moves = on_a_line(seed)[shape]
    game = ScoredGame(N - 2, moves, lambda i: i % 3, grid=range(N + 1))
    (ours, record), (theirs, _) = (cells(game, compile=own) for own in (True, False))
    assert ours == theirs
    assert IN_ONE_STEP in record, record


def test_nested_loops_lose_the_innermost():
    coins = ranges.coins_of(30, -100)

    def both_ends(i, j):
        for left in range(j - i + 1):
            for right in range(0 if left else 1, j - i - left + 1):
                taken = sum(coins[i : i + left]) + sum(coins[j - right : j])
                yield Move((left, right), (i + left, j - right), taken - 60)

    def circular_nim(a, b, c):
        for x in range(a + 1):
            for y in range(b + 1):
                if x + y > 0:
                    yield Move((x, y), (a - x, b - y, c))
        for z in range(1, c + 1):
            yield Move(z, (a, b, c - z))

    def end(a, b, c):
        return DRAW if a else LOSS

    for game in (
        ScoredGame((0, 30), both_ends, grid=(range(31), range(31))),
        Game((8, 9, 10), circular_nim, end, grid=(range(9), range(10), range(11))),
    ):
        (ours, record), (theirs, _) = (cells(game, compile=own) for own in (True, False))
        assert ours == theirs and IN_ONE_STEP in record


@pytest.mark.parametrize("make", [own[0] for own in ranges.GAMES])
def test_the_benchmarks_give_the_answers_of_a_search(make):
    game = make(9 if make is ranges.three_heaps else 60)
    ours = solve(game, compile=True, solver="grundy" if isinstance(game, Heaps) else "tabulate")
    theirs = solve(game, compile=False)
    assert (ours.value, ours.best_moves()) == (theirs.value, theirs.best_moves())
    assert IN_ONE_STEP in ours.explain()


@pytest.mark.parametrize("seed", range(8))
def test_grundy_values_of_windows(seed):
    chance = random.Random(seed)
    least, part, far = chance.randint(1, 4), chance.randint(2, 5), chance.randint(5, 300)

    def options(heap):
        for take in range(least, heap // part + 1):
            yield heap - take
        yield from range(heap % 7, min(heap - far, heap % 50 + heap // 9))
        if heap > 3 and seed % 2:
            yield (1, heap - 3)

    game = Heaps([1500], options)
    assert list(grundy(game, 1500, compile=True)) == list(grundy(game, 1500, compile=False))
    ours = solve(game, compile=True, solver="grundy")
    assert ours.grundy == solve(game, compile=False).grundy and IN_ONE_STEP in ours.explain()


def test_a_target_that_has_a_coordinate_and_a_function_of_it():
    def moves(x, y):
        for k in range(1, min(x, y) + 1):
            yield Move(k, (x - k, min(x, y) - k), k * k)

    assert solve(ScoredGame((300, 140), moves), solver="tabulate", compile=True).value == 19600
