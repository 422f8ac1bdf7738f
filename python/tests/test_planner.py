"""What the planner chooses, and the limits that hold for each of its questions."""

import dataclasses
import runpy
import time

import numpy as np
import pytest
from conftest import ROOT

from gamesolve import (
    LOSS,
    WIN,
    Game,
    Heaps,
    Move,
    Partizan,
    ScoredGame,
    Sum,
    builtin,
    grundy,
    solve,
)

PROBLEMS = runpy.run_path(str(ROOT / "benches" / "python" / "problems.py"))

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


def take_one_or_two(heap):
    for take in (1, 2):
        if take <= heap:
            yield Move(take, heap - take)


def either_end(count):
    coins = [(7 * index * index + 3) % 101 - 20 for index in range(count)]

    def moves(left, right):
        if left < right:
            yield Move("left", (left + 1, right), coins[left])
            yield Move("right", (left, right - 1), coins[right - 1])

    return ScoredGame((0, count), moves)


@pytest.mark.parametrize("name", PROBLEMS["PROBLEMS"])
def test_a_well_known_problem_has_the_value_of_plain_search(name):
    game = PROBLEMS["game_of"](name, False)
    solver = None if isinstance(game, Heaps) else "negamax"
    expected = solve(game, compile=False, solver=solver)
    try:
        solution = solve(game, compile=True)
    except ValueError as refusal:
        assert "cannot be compiled" in str(refusal)
        solution = solve(game)
    assert (solution.value, solution.best_moves()) == (expected.value, expected.best_moves())


def test_a_long_row_gets_a_table_without_a_grid():
    solution = solve(either_end(2000))
    record = solution.explain()
    assert (record.solver, record.compiled, record.redone) == ("tabulate", True, 0)
    assert "vector" in record
    assert solution.value == solve(either_end(2000), solver="negamax").value


def test_a_grid_that_play_hardly_touches_is_not_filled():
    def moves(a, b):
        if min(a, b) >= 1000:
            yield Move("a", (a - 1000, b - 7))
            yield Move("b", (a - 13, b - 1000))

    game = Game((30_000, 30_000), moves, grid=(range(30_001), range(30_001)))
    solution = solve(game)
    assert solution.explain().positions < 100_000
    assert solution.value == solve(dataclasses.replace(game, grid=None), compile=False).value


def test_a_tiny_game_is_not_worth_compiling():
    record = solve(Game(20, take_one_or_two)).explain()
    assert (record.solver, record.compiled, record.obstacle) == ("negamax", False, None)


def test_the_record_names_the_obstacle():
    def moves(heap):
        for take in (1, 2):
            if take <= heap and time.time():
                yield Move(take, heap - take)

    record = solve(Game(5000, moves)).explain()
    assert not record.compiled
    assert "time" in record.obstacle and record.obstacle in record


def test_a_line_keeps_to_the_memory_limit():
    solution = solve(builtin("last-coin", 10**7), memory_limit="50MiB")
    with pytest.raises(MemoryError):
        solution.line()


def test_listing_positions_has_one_allowance():
    def moves(place):
        time.sleep(0.001)
        if place > 1:
            yield Move("on", place ^ 1)

    solution = solve(Game(0, moves, grid=range(300_000)), time_limit=0.3)
    with pytest.raises(TimeoutError):
        solution.positions()


def test_a_solve_within_the_rules_stops_with_the_outer_one():
    def moves(heap):
        solve(Game(10**15, lambda n: [Move(time.sleep(0.001), n - 1)] if n else []), compile=False)
        return []

    with pytest.raises(TimeoutError):
        solve(Game(1, moves), time_limit=0.2)


def test_the_time_limit_reaches_huge_positions():
    game = Game(tuple(range(10**6)), lambda row: [Move(0, row[1:])] if row else [])
    with pytest.raises(TimeoutError):
        solve(game, time_limit=0.2)


def test_a_time_limit_says_how_far_the_work_got():
    with pytest.raises(TimeoutError, match=r"after .* positions.* would take about"):
        solve(either_end(300_000), time_limit=1, threads=1, solver="tabulate")


def test_the_memory_limit_sees_into_slots():
    @dataclasses.dataclass(frozen=True, slots=True)
    class Note:
        text: str

    game = ScoredGame(Note(""), lambda note: [Move(0, Note(note.text + "x" * 1000))])
    with pytest.raises(MemoryError):
        solve(game, memory_limit="50MiB")


def test_a_broadcast_array_is_not_copied():
    board = np.broadcast_to(np.arange(6000), (6000, 6000))

    def moves(heap):
        if heap:
            yield Move(1, heap - 1, int(board[heap, heap]))

    assert solve(ScoredGame(5999, moves), memory_limit="20MiB").value == 3000


def test_grundy_numbers_take_the_limits_of_solve():
    heaps = Heaps([], lambda heap: range(heap))
    with pytest.raises(TimeoutError):
        grundy(heaps, 10**7, time_limit=0.1)
    with pytest.raises(MemoryError):
        grundy(heaps, 10**9, memory_limit="10MiB")


def test_an_array_is_a_copy_of_the_table():
    size = 2 * 10**6
    game = Game(size - 1, take_one_or_two, grid=range(size))
    values = solve(game, memory_limit="64MiB").array()
    assert np.array_equal(values == -1, np.arange(size) % 3 == 0)


def test_equal_heaps_are_looked_at_once():
    asked = []

    def options(heap):
        asked.append(heap)
        return range(max(heap - 3, 0), heap)

    solution = solve(Heaps([9] * 1001, options), compile=False)
    assert len(solution.best_moves()) == 1001
    assert len(asked) < 100


def test_a_cell_that_play_never_reaches_may_spin():
    def moves(heap):
        odd = heap
        while odd % 2 == 0:
            odd //= 2
        for take in (1, odd):
            if take < heap:
                yield Move(take, heap - take)

    expected = solve(Game(5000, moves), compile=False).value
    assert solve(Game(5000, moves, grid=range(5001)), time_limit=60).value == expected


def test_a_forced_win_is_found_beside_a_line_without_end():
    def moves(heap):
        if heap:
            yield Move("double", 2 * heap)
        if 0 < heap <= 3:
            yield Move("all", 0)

    assert solve(Game(3, moves), time_limit=60).value == WIN


def test_a_grid_with_a_cycle_compiles():
    def moves(place):
        if place:
            yield Move("round", place % 9 + 1)
            yield Move("down", place - 1)

    solution = solve(Game(9, moves, grid=range(10)), compile=True)
    assert (solution.compiled, solution.solver) == (True, "retrograde")


def test_rules_with_an_assert_and_a_shadowing_comprehension_compile():
    k = 3

    def moves(n):
        assert n >= 0
        return [Move(k, n - k) for k in range(1, min(k, n) + 1)]

    solution = solve(Game(4000, moves), compile=True)
    assert (solution.value, solution.explain().redone) == (LOSS, 0)


def test_distances_need_no_solver_named():
    solution = solve(Game(3000, take_one_or_two))
    assert [heap for heap in range(12) if solution.distance_of(heap) == 3] == [4, 5]


def pins(row):
    for at in range(len(row)):
        for count in (1, 2):
            if row[at : at + count] == "é" * count:
                yield Move((at, count), row[:at] + "-" * count + row[at + count :])


def taking(*takes):
    return lambda heap: [Move(take, heap - take) for take in takes if take <= heap]


@pytest.mark.parametrize(
    "game, larger",
    [
        (Game("é" * 4, pins, split=lambda row: row.split("-")), "é" * 150),
        (Sum([Game(9, taking(1, 3)), Game(5, taking(2))]), (20_001, 30_002)),
        (Partizan(5, taking(1, 4), taking(2, 3)), 3_000),
    ],
)
def test_a_tiny_game_of_parts_is_compiled_only_once_it_outgrows_that(game, larger):
    # A busy machine may use up a tiny game's time.
    solution = next(own for _ in range(20) if not (own := solve(game)).compiled)
    compiled = solve(game, compile=True)
    assert "before compiling would pay" in solution.explain()
    assert (solution.value, solution.line()) == (compiled.value, compiled.line())
    assert solution.value_of(larger) == compiled.value_of(larger)
    assert solution.explain().compiled
