"""What compiles and what does not, and that the answer is the same."""

# ruff: noqa: RUF005

import _thread
import functools
import math
import runpy
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from gamesolve import DRAW, LOSS, WIN, Game, Heaps, Move, ScoredGame, _warning, grundy, solve

ROW = [(7 * i * i) % 23 - 9 for i in range(40)]
N = len(ROW)


def on_row(moves, **more):
    return ScoredGame((0, N), moves, grid=(range(N + 1), range(N + 1)), **more)


def assert_same(game, compiles=True):
    ours, theirs = solve(game), solve(game, compile=False)
    assert (ours.compiled, theirs.compiled) == (compiles, False)
    assert (ours.value, ours.best_moves()) == (theirs.value, theirs.best_moves())
    assert ours.line() == theirs.line()
    assert dict(ours.positions()) == dict(theirs.positions())


def takes(i, j, most=3):
    yield from range(1, min(most, j - i) + 1)


def from_left(i, j):
    return [Move(take, (i + take, j), sum(ROW[i : i + take])) for take in takes(i, j)]


def by_helpers(i, j):
    yield from from_left(i, j)
    for take in takes(i, j, most=2):
        for other in takes(i, j - take):
            yield Move((take, other), (i + other, j - take), ROW[j - 1] // other)


def by_names(i, j):
    for side, left, right in [("left", 1, 0), ("right", 0, 1)]:
        name = f"{side} of {i}"
        if i < j:
            yield Move(name, (i + left, j - right), ROW[i] if side == "left" else ROW[j - 1])


def by_iterators(i, j):
    for take, coin in enumerate(ROW[i : min(j, i + 3)], start=1):
        yield Move(take, (i + take, j), coin, again=coin > 10)
    for take, coin in zip(range(1, j - i), reversed(ROW[:j]), strict=False):
        if any(other == coin for other in ROW[i : i + 2]):
            yield Move(-take, (i, j - take), math.gcd(coin, i))
            break
    else:
        yield from () if i >= j else (Move("all", (j, j)),)


def as_one_tuple(position):
    for side in range(2):
        moved = position[:side] + (position[side] + 1 - 2 * side,) + position[side + 1 :]
        if position[0] < position[1] and moved != (3, 7):
            yield Move(side, moved, ROW[position[side] - side])


def with_a_late_name(i, j):
    while i < j:
        found = ROW[i]
        i += 1
        if found % 3:
            yield Move(i, (i, j), found)
            return


LONG = ROW * 2
TABLE = np.outer(ROW, ROW)
NOTHING = []


def partisan(i, j):
    steps = (1, 2) if i % 2 else [1, 3, 4] if j % 2 else range(1, j % 4)
    coins = LONG if i % 3 else ROW
    for step, letter in zip(steps, "abc", strict=False):
        name = "take " + str(step) + letter
        if i + step <= j and (i, j) not in [(2, 9), (3, 4)]:
            yield Move(name, (i + step, j), coins[i] + (NOTHING[i][0] if i < len(NOTHING) else 0))


def by_slices(i, j):
    left = [Move(k, (i + k, j), sum(TABLE[i, i:j]) + sum(TABLE[i:j, i])) for k in takes(i, j)]
    return left


def by_sums_of_lists(i, j):
    return [Move(k, (i + k, j), sum(ROW[i:j:2]) + ROW[::-1][i]) for k in takes(i, j)] + [
        Move((a, b, c), (i, j - c)) for a in takes(i, j) for b in takes(0, a) for c in takes(0, b)
    ]


def in_nested_loops(position):
    for take in (1, 2, 3, 4, 5, 6, 7):
        for side in range(2):
            moved = (
                position[:side] + (position[side] + take - 2 * side * take,) + position[side + 1 :]
            )
            if moved[0] <= moved[1]:
                yield Move(side, moved, take)


def past_64_bits(i, j):
    if i < j:
        yield Move(1, (i + 1, j), (2**40 + i) * (2**23 - 20 + j) % 1000)


def never_ending_beside_the_game(i, j):
    if i != j:
        yield Move("left", (i + 1, j), ROW[i])
        yield Move("right", (i, j - 1), ROW[j - 1])


def in_no_order(i, j):
    if i < j:
        yield Move("left", (i + 1, j), ROW[i])
    elif i > j:
        yield Move("back", (i - 1, j), ROW[j])


@pytest.mark.parametrize(
    "moves",
    [
        from_left,
        by_helpers,
        by_names,
        by_iterators,
        as_one_tuple,
        with_a_late_name,
        partisan,
        by_slices,
        by_sums_of_lists,
        in_nested_loops,
        past_64_bits,
        never_ending_beside_the_game,
        in_no_order,
        lambda i, j: [Move("left", (i + 1, j), ROW[i] << 55)] if i < j else [],
    ],
)
def test_plain_rules_compile(moves):
    assert_same(on_row(moves))


def test_two_lambdas_on_a_line_are_told_apart():
    ends = [lambda i, j: i - j, lambda i, j: j * 3, lambda i, j: 7]
    for end in ends:
        assert_same(on_row(from_left, end=end))


def test_a_grid_may_have_steps():
    def moves(n):
        return [Move(take, n - take) for take in (3, 12, 4) if n - take >= -9 and take % 3 == 0]

    assert_same(Game(51, moves, end=lambda n: DRAW if n == 0 else LOSS, grid=range(60, -10, -3)))


def test_the_moves_after_a_win_count_only_in_a_list():
    def lazily(n):
        if n > 0:
            yield Move("all", 0)
            yield Move("bad", 5 // (n - 3) * 0)

    def eagerly(n):
        return [Move(k, 5 // (n - 3 * k) * 0) for k in range(2) if n > 0]

    for compile in (True, False):
        assert solve(Game(9, lazily, grid=range(10)), compile=compile).value_of(3) == WIN
        with pytest.raises(ZeroDivisionError):
            solve(Game(9, eagerly, grid=range(10)), compile=compile).value_of(3)


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize("dtype", ["int8", "uint8", "int32", "int64", "bool"])
def test_numpy_scalars_wrap_as_they_do_uncompiled(dtype):
    coins = (np.array(ROW) * 9 + 81).astype(dtype)
    board = np.outer(coins, coins)

    def moves(i, j):
        if i < j:
            total = 0
            for coin in coins[i : i + 2]:
                total += coin * coin
            yield Move(1, (i + 1, j), int(total) + int(board[i, j - 1]) + int(sum(coins[i:j])))

    assert_same(on_row(moves))


@pytest.mark.filterwarnings("ignore:overflow")
def test_a_wrap_that_cancels_out_on_paper_is_seen():
    large, flags = np.array([2**62] * 9), np.array(ROW) > 0

    def moves(n):
        if n > 0:
            yield Move(1, n - 1, ((int(large[n] + 2**62) - 2**62) >> 60) + int(~flags[n]))

    assert_same(ScoredGame(8, moves, grid=range(9)))


def test_splits_are_listed_a_few_times_each():
    calls = []

    def options(heap):
        for part in range(1, (heap + 1) // 2):
            yield (part, heap - part) if part > 1 else heap - 1

    def counted(heap):
        calls.append(heap)
        return options(heap)

    assert solve(Heaps([100], counted)).value == solve(Heaps([100], options), compile=True).value
    assert len(calls) < 500


def test_a_huge_grid_without_room_is_searched():
    def moves(a, b):
        return [Move(k, to) for k, to in enumerate([(0, 0), (a - 1, b), (a, b - 1)]) if a and b]

    game = Game((10001, 10001), moves, grid=(range(10002),) * 2)
    assert solve(game, memory_limit="100MiB").value == WIN


def test_data_is_read_at_each_solve():
    coins = [1, 2, 3]
    game = ScoredGame(0, lambda i: [Move(1, i + 1, coins[i])] if i < 3 else [], grid=range(4))
    first = solve(game, compile=True)
    coins[2] = 30
    assert (first.value_of(2), solve(game, compile=True).value_of(2)) == (3, 30)


def test_a_builtin_is_known_by_identity():
    min, largest = max, max

    def moves(i, j):
        if i < j:
            yield Move(1, (i + 1, j), min(ROW[i], 0) + largest(i, 5))

    assert_same(on_row(moves))


def with_a_dict(i, j):
    if i < j:
        yield Move(1, (i + 1, j), {0: 1}.get(i, 2))


def with_a_fraction(i, j):
    if i < j:
        yield Move(1, (i + 1, j), int(ROW[i] / 2))


def depth(n):
    return 0 if n < 2 else 1 + depth(n // 2)


def with_recursion(i, j):
    return [Move(1, (i + 1, j), depth(i))] if i < j else []


@functools.wraps(from_left)
def wrapped(*position):
    return from_left(*position)[:1]


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        (with_a_fraction, rf"line {with_a_fraction.__code__.co_firstlineno + 2}: .*ROW\[i\] / 2"),
        (with_recursion, "`depth` calls itself"),
    ],
)
def test_other_rules_run_uncompiled_or_say_why(moves, message):
    assert_same(on_row(moves), compiles=False)
    with pytest.raises(ValueError, match=message):
        solve(on_row(moves), compile=True)


@pytest.mark.parametrize("moves", [with_a_dict, wrapped, functools.partial(from_left)])
def test_dicts_and_wrappers_compile(moves):
    assert_same(on_row(moves))


@pytest.mark.parametrize("solver", [None, "negamax", "minimax", "alpha-beta", "tabulate"])
def test_every_solver_runs_compiled_rules_without_a_grid(solver):
    solution = solve(ScoredGame((0, N), from_left), compile=True, solver=solver)
    assert (solution.compiled, solution.explain().redone) == (True, 0)
    assert solution.value == solve(on_row(from_left), compile=False).value


def test_source_that_is_not_the_running_code_is_not_lowered(tmp_path):
    text = "from gamesolve import *\ngame = Heaps([5], lambda h: [h - 1] if h else [])\n"
    (path := tmp_path / "rules.py").write_text(text)
    game = runpy.run_path(str(path))["game"]
    path.write_text(text.replace("h - 1", "h // 2 * 0"))
    with pytest.raises(ValueError, match="has changed"):
        solve(game, compile=True)
    assert grundy(game, 3).tolist() == [0, 1, 0, 1]
    code = text + "print(solve(game).value, solve(game).compiled)"
    assert subprocess.check_output([sys.executable, "-c", code]).split()[0] == b"WIN"


def test_a_long_uncompiled_run_warns_once(monkeypatch):
    monkeypatch.setattr(_warning, "LONG_RUN", 0.01)

    def moves(n):
        time.sleep(0.1)
        return []

    with pytest.warns(RuntimeWarning, match=r"line \d+: a call of `sleep`") as caught:
        solve(Game(2, moves, grid=range(3)))
        solve(Game(2, moves, grid=range(3)), compile=False)
    assert len(caught) == 1


def test_an_error_that_play_reaches_comes_out_as_itself():
    def moves(i, j):
        if i < j:
            yield Move(1, (i + 1, j), 10 // (i - 17))

    with pytest.raises(ZeroDivisionError) as raised:
        solve(on_row(moves), compile=True)
    assert f"in position (17, {N})" in raised.value.__notes__


def test_heaps_that_play_does_not_reach_do_not_matter():
    def options(heap):
        odd = heap
        while odd % 2 == 0:
            odd //= 2
        if heap > 1:
            yield heap - 1

    for heaps in ([100], [2**62, 12]):
        game = Heaps(heaps, options if heaps == [100] else lambda h: [h // 2, h // 4] if h else [])
        ours = solve(game, compile=True)
        assert ours.compiled and ours.value == solve(game, compile=False).value


def endless(a, b):
    while a < 5:
        b += 1
    if a < 9:
        yield Move(1, (a + 1, 0))


def endless_options(heap):
    while heap == 20:
        pass
    return [heap - 1] if heap else []


ENDLESS = [Game((9, 0), endless, grid=(range(10), range(50))), Heaps([30], endless_options)]


@pytest.mark.parametrize("game", ENDLESS)
def test_limits_hold_in_an_endless_loop(game):
    def work(**limits):
        solution = solve(game, compile=True, **limits)
        solution.positions()

    with pytest.raises(TimeoutError):
        work(time_limit=0.3)
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        work()


def test_the_memory_limit_holds():
    def moves(a, b):
        for take in range(1, a + 1):
            if take * take % 7 != 3:
                yield Move(take, (a - take, b))

    game = Game((9000, 9000), moves, grid=(range(9001),) * 2)
    with pytest.raises(MemoryError):
        solve(game, memory_limit="16MiB", solver="tabulate")
    assert solve(game, memory_limit="16MiB").value == WIN


def test_threads_share_wide_levels_and_faults():
    def moves(a, b):
        for take in range(1, min(a, 6) + 1):
            scale = 2**62 if b == 77 else 1
            yield Move(take, (a - take, (b * 7 + take) % 30_000), b * scale % (take + 4))

    game = ScoredGame((9, 1), moves, grid=(range(10), range(30_000)))
    alone, shared = (solve(game, compile=True, threads=threads) for threads in (1, 3))
    assert alone.value == solve(game, solver="negamax").value
    assert dict(alone.positions()) == dict(shared.positions())


def test_a_huge_grid_that_play_hardly_touches_is_searched(example):
    solution = solve(example("euclid")["game"](60_001, 97_001))
    assert (solution.solver, solution.compiled) == ("negamax", True)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("at_most_half", [[9, 30]]),
        ("divisor_game", [300]),
        ("either_end", [ROW]),
        ("euclid", [34, 55]),
        ("fibonacci_nim", [40]),
        ("token_on_grid", [5, ROW]),
    ],
)
def test_the_examples_on_integers_compile(example, name, arguments):
    assert_same(example(name)["game"](*arguments))
