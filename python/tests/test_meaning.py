"""Rules mean what CPython makes of them, and a slip in them is never taken at its word."""

# ruff: noqa: B023, RUF005

import copy
import decimal
import enum
import functools
import pickle
import runpy
from typing import NamedTuple

import numpy as np
import pytest

from gamesolve import (
    LOSS,
    WIN,
    Game,
    Heaps,
    Move,
    ScoredGame,
    builtin,
    compare,
    graph,
    solve,
)

COINS = [3, 2, 2, 3, 1, 2]
x = 1


def either_end(i, j):
    if i < j:
        yield Move("left", (i + 1, j), COINS[i])
        yield Move("right", (i, j - 1), COINS[j - 1])


def one_or_two(heap):
    yield from (heap - take for take in (1, 2) if take <= heap)


def assert_as_in_cpython(game, compiles):
    ours, theirs = solve(game), solve(game, solver="minimax", compile=False)
    assert ours.compiled == compiles
    assert all(ours.value_of(position) == value for position, value in theirs.positions())
    return ours.value


@pytest.mark.parametrize("grid", [None, (range(7), range(7))])
def test_a_cache_on_the_rules_is_looked_through(grid):
    class Row:
        @functools.cache  # noqa: B019
        def moves(self, i, j):
            yield from either_end(i, j)

    for moves in (functools.cache(either_end), Row().moves):
        assert [solve(ScoredGame((0, 6), moves, grid=grid)).value for _ in range(2)] == [3, 3]
    assert solve(Heaps([100, 200], functools.lru_cache(9)(one_or_two))).value == WIN


def test_an_iterator_that_is_used_up_is_refused():
    kept, cached, takes = {}, functools.cache(one_or_two), iter([1, 2])
    for game in [
        ScoredGame((0, 6), lambda *at: kept.setdefault(at, either_end(*at))),
        Heaps([5], lambda heap: kept.setdefault(heap, map(int, one_or_two(heap)))),
        Game(5, lambda heap: [Move(to, to) for to in cached(heap)]),
        Game(5, lambda heap: [Move(take, heap - take) for take in takes if take <= heap]),
    ]:
        with pytest.raises(TypeError, match="empty"):
            solve(game)


class Side(enum.IntEnum):
    THEIRS = 0
    MINE = 1


class Turn(NamedTuple):
    heap: int
    mine: int


def partisan(is_mine, after):
    def moves(position):
        heap = position[0]
        takes = (1, 2) if is_mine(position) else (2, 3)
        return [Move(k, after(heap - k, position[1])) for k in takes if k <= heap]

    return moves


@pytest.mark.parametrize(
    ("start", "is_mine", "after"),
    [
        (lambda n: (n, True), lambda p: p[1] is True, lambda n, mine: (n, not mine)),
        (lambda n: (n, 0), lambda p: p[1] is True, lambda n, mine: (n, not mine)),
        (lambda n: (n, Side.MINE), lambda p: p[1] is Side.MINE, lambda n, s: (n, Side(1 - s))),
        (lambda n: Turn(n, 1), lambda p: p.mine, lambda n, mine: Turn(n, 1 - mine)),
    ],
)
def test_a_grid_gives_the_rules_their_own_types(start, is_mine, after):
    for heap in range(1, 12):
        moves = partisan(is_mine, after)
        ours = solve(Game(start(heap), moves, grid=(range(heap + 1), range(2))))
        theirs = solve(Game(start(heap), moves))
        assert ours.value == theirs.value
        assert dict(theirs.positions()).items() <= dict(ours.positions()).items()


def test_a_truth_in_a_position_compiles():
    def moves(heap, mine):
        for take in (1, 2) if mine else (2, 3):
            if take <= heap:
                yield Move(f"{mine}", (heap - take, not mine))

    game = Game((1, True), moves, grid=(range(9), range(2)))
    assert assert_as_in_cpython(game, compiles=True) == WIN
    assert solve(game).best_moves() == ["True"]


def test_a_variable_that_has_changed_is_named():
    solutions = []
    for k in 2, 4:

        def moves(n):
            return [Move(take, n - take) for take in (1, k) if take <= n]

        solutions.append(solve(Game(9, moves, grid=range(10))))
    with pytest.raises(RuntimeError, match="`k` is different"):
        solutions[0].best_moves(4)
    assert solutions[1].best_moves(4) == [4]


class Holder:
    def __init__(self, row):
        self.row = row

    def moves(self, i):
        return [Move(1, i + 1, int(self.row[i]))] if i < 2 else []


@pytest.mark.parametrize("kind", [list, np.array, lambda row: dict(enumerate(row))])
@pytest.mark.parametrize("grid", [None, range(3)])
def test_data_that_has_changed_is_refused(kind, grid):
    row = kind([5, 1])
    holder = Holder(row)
    for moves in (holder.moves, lambda i: [Move(1, i + 1, row[i])] if i < 2 else []):
        row[0] = 5
        solution = holder.solution = solve(ScoredGame(0, moves, grid=grid))
        assert solution.best_moves() == [1]
        row[0] = 100
        others = [solve(builtin("nim", [1])) for _ in range(32)]
        with pytest.raises(RuntimeError, match=r"rules have changed.*row`"):
            solution.value_of(0)
        row[0] = 5
        assert (solution.value_of(0), len(others)) == (4, 32)


def test_what_the_rules_change_themselves_does_not_count():
    memo, calls = {}, 0

    def moves(n):
        nonlocal calls
        calls += 1
        if n not in memo:
            memo[n] = [Move(take, n - take) for take in (1, 2) if take <= n]
        return memo[n]

    solutions = [solve(ScoredGame(n, moves)) for n in (9, 5, 20)]
    assert [len(solution.line()) for solution in solutions] == [9, 5, 20]


def test_the_compiler_reads_python_as_cpython_does():
    def biggest(i): return max(COINS[i:], key=lambda x: abs(x))  # fmt: skip

    def by_biggest(i):
        return [Move(1, i + 1, biggest(i))] if i < 6 else []

    board = "++-++"

    def by_text(n):
        for k in range(4):
            if n > k and "++" in board[k : k + 2]:
                yield Move(k, n - k - 1, k + 1)

    def by_walrus(n):
        if n < 2:
            return []
        return [Move("a", n := n - 1)] + [Move("b", n - 1)]

    class Backwards(tuple):
        def __iter__(self):
            return iter([2])

    takes = Backwards([1])

    def by_subclass(n):
        return [Move(take, n - take) for take in takes if take <= n]

    assert_as_in_cpython(ScoredGame(0, by_biggest, grid=range(7)), compiles=False)
    assert_as_in_cpython(ScoredGame(6, by_text, grid=range(7)), compiles=True)
    assert_as_in_cpython(Game(6, by_walrus, grid=range(7)), compiles=True)
    assert_as_in_cpython(Game(6, by_subclass, grid=range(7)), compiles=False)


def test_a_private_name_is_mangled(tmp_path):
    (path := tmp_path / "rules.py").write_text("""
from gamesolve import *
__step = 1
class Rules:
    def game(self):
        __step = 2
        def moves(n):
            __left = n - __step
            return [Move(0, __left)] if __left >= 0 else []
        return Game(6, moves, grid=range(7))
""")
    assert assert_as_in_cpython(runpy.run_path(str(path))["Rules"]().game(), compiles=True) == WIN


def test_the_rules_have_the_callers_context():
    def moves(n):
        return [Move(0, 0, int(decimal.Decimal(2) / 3 * 1000))] if n else []

    with decimal.localcontext() as context:
        context.prec = 1
        assert solve(ScoredGame(1, moves)).value == 700


def test_a_position_is_spread_as_the_parameters_say():
    def moves(i, j):
        return [Move(0, (i + 1, j))] if i < 2 else []

    @functools.wraps(moves)
    def whole(position):
        return moves(*position)

    def with_default(i, j=0):
        return moves(i, j)

    goal = (2, 0)
    for rules, end in [
        (moves, lambda i, j=0: 7 if i == 2 else 0),
        (moves, lambda a, b=0: 7 if a == 2 else 0),
        (moves, lambda position, x=x: 7 * x if position == goal else 0),
        (moves, lambda position, prize=7: prize if position[0] == 2 else 0),
        (whole, 7),
        (with_default, 7),
        (lambda position, stop=2: moves(*position)[:stop], 7),
    ]:
        for grid in (None, (range(3), range(1))):
            assert solve(ScoredGame((0, 0), rules, end, grid)).value == 7


def test_the_rules_are_not_called_to_learn_their_parameters():
    firsts = set()

    def moves(i, j=5):
        firsts.add(type(i))
        return [Move(0, (i + 1, j), gain=1)] if i < 2 else []

    assert solve(ScoredGame((0, 0), moves)).value == 0
    assert firsts == {int}
    with pytest.raises(TypeError, match="`a` could be the whole position or its first item"):
        solve(ScoredGame((0, 0), moves, end=lambda a, b=7: hash(a) + b))


def test_a_tiny_game_is_solved_once_and_may_outgrow_its_thread():
    listed = []

    def moves(heap):
        listed.append(heap)
        return [Move(to, to) for to in one_or_two(heap)]

    solution = solve(Game(20, moves))
    listed.clear()
    assert solution.best_moves() == [18]
    assert 0 not in listed
    assert solution.value_of(30_000) == LOSS
    assert solution.best_moves() == [18]


def uneven(a, b):
    return [Move("a", (a - 1, b))] * (a > 0) + [Move("b", (a, b - 2))] * (b > 1)


@pytest.mark.parametrize("start", [(1, 0), (3000, 3000)])
def test_a_false_symmetry_is_refused(start):
    with pytest.raises(ValueError, match=r"for the position \(\d+, \d+\), and their values differ"):
        solve(Game(start, uneven, canonical=lambda a, b: (min(a, b), max(a, b))))
    with pytest.raises(TypeError, match="returned None for the position"):
        solve(Game(start, lambda p: uneven(*p) if p else [], canonical=lambda p: None))


def test_a_canonical_that_keeps_only_the_value_is_taken():
    def moves(heap):
        return [Move(to, to) for to in one_or_two(heap)]

    assert solve(Game(30, moves, canonical=lambda heap: heap % 3)).value == LOSS


def test_one_solver_of_compare_does_without_canonical():
    def moves(heap):
        return [Move(to, to) for to in one_or_two(heap)] if heap < 10**6 else [Move(0, 0)] * 1000

    def game(row):
        return Game(10**6, moves, canonical=lambda heap: 3 if heap == 10**6 else heap)

    comparison = compare(game, lambda row: False, [])
    assert not comparison.agree
    assert "minimax" in [run.solver for run in comparison.runs if run.value == WIN]


class Pile:
    def __init__(self, size):
        self.size = size


class HashedPile(Pile):
    def __hash__(self):
        return self.size

    def __eq__(self, other):
        return self.size == other.size


@pytest.mark.parametrize("kind", [Pile, HashedPile])
def test_moves_that_change_their_position_are_refused(kind):
    def lazily(pile, wrap=lambda pile: pile):
        for take in (1, 3, 4):
            if take <= pile.size:
                pile.size -= take
                yield Move(take, wrap(pile))
                pile.size += take

    for game in [
        Game(kind(7), lazily),
        Game(kind(7), lambda pile: list(lazily(pile))),
        Game((kind(7), 0), lambda pile, turn: lazily(pile, lambda pile: (pile, 1 - turn))),
    ]:
        with pytest.raises(ValueError, match="`moves` changed a position"):
            solve(game)
    copied = Game(kind(7), lambda pile: lazily(pile, lambda pile: kind(pile.size)))
    passing = Game(kind(7), lambda pile: [Move("pass", pile)])
    assert (solve(copied).winner, solve(passing).winner) == ("second", "tie")


@pytest.mark.parametrize("grid", [None, range(4)])
def test_a_move_that_a_generator_returns_is_refused(grid):
    def moves(n):
        if n == 0:
            return []
        if n == 1:
            return [Move("last", 0)]
        yield Move(1, n - 1)

    def options(heap):
        if heap == 1:
            return [0]
        yield from one_or_two(heap)

    for game in (Game(3, moves, grid=grid), Heaps([3], options)):
        with pytest.raises(TypeError, match="yields and also returns"):
            solve(game)
    assert solve(Game(0, moves, grid=grid)).value == LOSS


def test_the_flags_of_a_builtin_game_lose_nothing():
    assert solve(builtin("subtraction", [2], set=["2", "3"])).value == WIN
    assert solve(builtin("piles", row=["1", "9", "2"])).value == -6
    assert solve(builtin("piles", row=["1 9", "2"])).value == 8
    assert solve(builtin("nim", [1], misere=np.True_)).value == LOSS
    long = solve(builtin("piles", row=range(1, 1100)))
    assert long.value == solve(builtin("take-ends", range(1, 1100))).value
    with pytest.raises(TypeError, match="takes one value"):
        solve(builtin("subtraction", [2], set=[[2], [3]]))


def test_equal_positions_are_one():
    takes = np.array([1, 2])

    def moves(n):
        return [Move(k, to) for k, to in enumerate([n - 1, n - takes[1], n - 3.0]) if to >= 0]

    def in_pairs(n, side):
        return [Move(0, Turn(move.to, side)) for move in moves(n)] + [Move(1, (0, False))] * int(n)

    assert len(solve(Game(9, moves)).positions()) == graph(Game(9, moves)).nodes == 10
    assert len(solve(Game((9, 0), in_pairs)).positions()) == 10


def test_none_may_be_a_position():
    def on(edges):
        return solve(Game("a", lambda node: [Move(to, to) for to in edges.get(node, [])]))

    assert on({"a": ["b", None], None: ["c"]}).best_moves(None) == ["c"]
    assert on({"a": ["b"]}).best_moves(None) == ["b"]


@pytest.mark.parametrize("solver", [None, "retrograde"])
def test_with_cycles_the_fastest_win_comes_first(solver):
    # In the second, the search knows c before it comes to a, and never meets the cycle.
    edges = {"a": "bc", "b": "a", "c": "", "s": "da", "d": "c"}
    for start in "as":
        game = Game(start, lambda node: [Move(to, to) for to in edges[node]])
        assert solve(game, solver=solver).best_moves("a") == ["c", "b"]


def test_a_move_can_be_copied_and_pickled():
    move = Move("left", (1, 2), gain=3, again=True)
    for twin in (copy.copy(move), copy.deepcopy(move), pickle.loads(pickle.dumps(move))):
        assert repr(twin) == repr(move)


@pytest.mark.parametrize(
    ("game", "message"),
    [
        (ScoredGame(1, lambda n: [Move(0, 0, float("inf"))]), "use a Game with WIN"),
        (ScoredGame(1, lambda n: [], end=-np.inf), "use a Game with WIN"),
        (Game(1, lambda n: [Move(0, len(f"{n}"))], grid=range(2)), "has a formatted text, which"),
        (Game(1, lambda n: [Move(0, (0 if n else (0, 0)) + 0)], grid=range(2)), "every branch"),
    ],
)
def test_a_message_names_the_real_cause(game, message):
    with pytest.raises((TypeError, ValueError), match=message):
        solve(game, compile=game.grid is not None)
