"""Searches of compiled rules on packed positions, heaps that are tuples, and runs of questions."""

import functools
import itertools
import random
import sys
import threading

import pytest
from conftest import ROOT

from gamesolve import DRAW, LOSS, WIN, Game, Heaps, Move, ScoredGame, Sum, builtin, solve

sys.path.append(str(ROOT / "benches" / "python"))
import boards

PACKED = "packed into 16 bytes"


def answers(solution, positions):
    line = [tuple(ply) for ply in solution.line()]
    return line, [(solution.value_of(at), solution.best_moves(at)) for at in positions]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("solver", ["negamax", "alpha-beta", "retrograde"])
def test_packed_positions_give_the_answers_of_cpython(seed, solver):
    chance = random.Random(seed)
    width, salt = chance.choice([3, 9, 40, 150]), chance.randrange(1, 10**6)
    has_points = solver != "retrograde" and seed % 2
    back = 2 * (solver == "retrograde")

    def moves(left, tag):
        for k in range(width if left > 0 else 0):
            mixed = (left * 7919 + tag * 104729 + k * k * 31 + salt) % 1009
            if mixed % 3:
                to = min(left - 1 - mixed % 4 + back, 30), mixed % 23 - 11
                yield Move(k, to, mixed % 9 - 4 if has_points else 0, again=mixed % 11 == 0)

    def end(left, tag):
        return tag if has_points else (WIN if tag > 5 else DRAW if tag > 2 else LOSS)

    game = (ScoredGame if has_points else Game)((30, 0), moves, end)
    ours, plain = (solve(game, solver=solver, compile=own) for own in (True, False))
    positions = [(30, 0), *(move.to for move in itertools.islice(moves(30, 0), 5))]
    assert answers(ours, positions) == answers(plain, positions)
    assert PACKED in ours.explain() and PACKED not in plain.explain()


def test_a_position_that_outgrows_its_packing_changes_no_answer():
    def moves(left, large):
        for take in (1, 2, 3):
            if take <= left and (large + take) % 5:
                yield Move(take, (left - take, large * 3 + take))

    game = Game((9, 2**50), moves)
    ours, plain = (solve(game, solver="negamax", compile=own) for own in (True, False))
    assert answers(ours, [game.start]) == answers(plain, [game.start])
    assert PACKED not in ours.explain()


def test_costly_cells_are_not_filled_where_play_reaches_few():
    solution = solve(Game(492986837786865, boards.strip_prime))
    assert solution.value == WIN and solution.explain().positions < 1000


def test_the_box_of_a_mask_ends_with_its_bits():
    with pytest.raises(MemoryError, match="MiB"):
        solve(boards.dots_and_boxes(3), solver="tabulate", memory_limit="1MiB")


@functools.cache
def sheet_value(sheet):
    values = {sheet_value(a) ^ sheet_value(b) for a, b in boards.cuts(*sheet)}
    return next(value for value in itertools.count() if value not in values)


@pytest.mark.parametrize("compile", [True, False])
def test_heaps_may_be_tuples(compile):
    solution = solve(Heaps([(20, 13), (7, 9)], boards.cuts), compile=compile)
    assert solution.grundy == sheet_value((20, 13)) ^ sheet_value((7, 9))
    for sheet in itertools.product(range(2, 14), repeat=2):
        assert solution.grundy_of([sheet]) == sheet_value(sheet)
    assert solution.best_moves([(3, 3), (4, 2)]) == ["heap 2 leave (2, 2)+(2, 2)"]
    assert solution.value_of([(5, 9), (9, 5)]) == LOSS
    assert (PACKED in solution.explain()) == compile


@pytest.mark.parametrize("compile", [True, False])
def test_an_option_is_one_tuple_or_several_or_none(compile):
    def options(heap):
        a, b = heap
        if a:
            yield (a - 1, b)
        if a == b == 1:
            yield ()

    solution = solve(Heaps([(1, 1), (3, 0)], options), compile=compile)
    assert [name for name, _ in solution.move_values()] == [
        "heap 1 leave (0, 1)",
        "heap 1 leave nothing",
        "heap 2 leave (2, 0)",
    ]
    assert solve(Sum([Heaps([(3, 0)], options), builtin("nim", [1])])).value == LOSS
    with pytest.raises(TypeError, match="all tuples"):
        solve(Heaps([(1, 1), 3], options))


def test_many_equal_heaps_cost_no_more_than_two():
    two, many = (solve(Heaps([(9, 8)] * count, boards.cuts)) for count in (2, 10_000))
    assert (two.value, many.value) == (LOSS, LOSS)
    assert many.explain().positions <= 2 * two.explain().positions


@pytest.mark.parametrize("compile", [True, False])
def test_runs_of_questions_from_several_threads_get_their_own_answers(compile):
    def moves(heap):
        return [Move(take, heap - take) for take in (1, 2) if take <= heap]

    solution, wrong = solve(Game(9000, moves), compile=compile), []

    def ask(first):
        for heap in range(first, 9000, 4):
            wrong.extend([heap] * ((solution.value_of(heap) == LOSS) != (heap % 3 == 0)))

    threads = [threading.Thread(target=ask, args=(first,)) for first in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert not wrong


def test_a_heap_that_could_be_several_is_refused():
    with pytest.raises(TypeError, match="flatten it"):
        solve(Heaps([((0, 1), (1, 2))], lambda row: [row[1:], row[:-1]]))


def test_equal_options_in_a_sum_are_solved_once():
    games = [Heaps([(side, 12)] * (side % 3 + 1), boards.cuts) for side in range(4, 12)]
    solution = solve(Sum(games))
    expected = [sheet_value(heap) for game in games for heap in game.heaps]
    assert solution.grundy == functools.reduce(int.__xor__, expected)
    assert len(solution._source.sources) == 1
    assert solution.value_of([[(4, 2)]] * 8) == LOSS


@pytest.mark.parametrize("solver", [None, "retrograde"])
def test_a_move_that_is_made_in_shared_data_is_always_taken_back(solver):
    cells = frozenset(itertools.product(range(5), range(3)))
    pairs = [{(x, y), (x + a, y + 1 - a)} for x, y in sorted(cells) for a in (1, 0)]
    dominoes, taken = [pair for pair in pairs if pair <= cells], set()

    def moves(free):
        for place, domino in enumerate(dominoes):
            if domino <= free:
                taken.update(domino)
                yield Move(place, free - taken)
                taken.difference_update(domino)

    assert solve(Game(cells, moves), solver=solver).best_moves() == [0, 2, 4, 11, 13, 15, 17, 19]
