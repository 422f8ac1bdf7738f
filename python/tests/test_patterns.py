"""`find_pattern`, `prove` and the solver `pattern`, held to plain recursions in CPython."""

import functools
import itertools
import json
import math
import pickle
import random
from typing import NamedTuple

import numpy as np
import pytest

from gamesolve import (
    DRAW,
    LOSS,
    WIN,
    Counterexample,
    Game,
    Heaps,
    Move,
    ScoredGame,
    Unproved,
    builtin,
    find_pattern,
    grundy,
    prove,
    solve,
)

HUGE = 10**18
UNHURRIED = {"time_limit": 200}


def wythoff(a, b):
    for k in range(1, a + 1):
        yield Move(f"{k} from a", (a - k, b))
    for k in range(1, b + 1):
        yield Move(f"{k} from b", (a, b - k))
    for k in range(1, min(a, b) + 1):
        yield Move(f"{k} from both", (a - k, b - k))


def one_or_two(n):
    return [Move(k, n - k) for k in (1, 2) if k <= n]


def kayles(heap):
    for take in (1, 2):
        for part in range(heap - take + 1):
            yield part, heap - take - part


def unproved(game, formula, **keywords):
    with pytest.raises(Unproved) as raised:
        prove(game, formula, **keywords)
    return raised.value.pattern


def held_to_cpython(game, side, **keywords):
    """The proved pattern, after its values and moves are compared with a recursion's."""
    pattern = find_pattern(game, **UNHURRIED, **keywords)
    assert pattern.proved, str(pattern)
    is_spread = game.moves.__code__.co_argcount > 1

    def listed(position):
        return list(game.moves(*position) if is_spread else game.moves(position))

    @functools.cache
    def wins(position):
        moves = listed(position)
        return any(not wins(move.to) for move in moves) if moves else game.end is WIN

    is_tuple, where = isinstance(game.start, tuple), keywords.get("where", lambda *_: True)
    for cell in itertools.product(range(side), repeat=len(game.start) if is_tuple else 1):
        position = getattr(game.start, "_make", tuple)(cell) if is_tuple else cell[0]
        if where(*cell):
            assert pattern.value_of(position) is (WIN if wins(position) else LOSS), position
            expected = next((move for move in listed(position) if not wins(move.to)), None)
            found = pattern.best_move(position)
            assert (found and (found.name, found.to)) == (expected and (expected.name, expected.to))
    return pattern


def test_wythoffs_game_from_its_rules():
    pattern = held_to_cpython(Game((9, 9), wythoff), 25)
    assert pattern.count(HUGE) == 763932022500210305
    assert pattern.count(HUGE, where=lambda a, b: a < b) == 763932022500210304 // 2
    assert pattern.count(20, where=lambda a, b: a * b > 50) == 10
    assert (pattern.base, pattern.states, pattern.formula_proved) == ("fibonacci", 8, False)
    assert "Conjecture: the mover loses" in str(pattern)
    k = 10**60
    lower = (k + math.isqrt(5 * k * k)) // 2
    assert eval(pattern.formula, {"math": math, "a": lower, "b": lower + k})
    assert pattern.best_move((lower + 5, lower + k)).name == "5 from a"
    for outside in [(-1, 3), (1, 2, 3), 4, "ab", (1.5, 2)]:
        with pytest.raises(ValueError, match="no position"):
            pattern.value_of(outside)


@pytest.mark.parametrize("size", [HUGE, 10**40])
def test_the_planner_answers_at_any_size(size):
    def as_list(a, b):
        moves = [Move(("a", k), (a - k, b)) for k in range(1, a + 1)]
        moves += [Move(("b", k), (a, b - k)) for k in range(1, b + 1)]
        return moves + [Move(("both", k), (a - k, b - k)) for k in range(1, min(a, b) + 1)]

    for moves, name in [(wythoff, f"{size - 11} from both"), (as_list, ("both", size - 11))]:
        solution = solve(Game((size, size + 7), moves))
        assert (solution.winner, solution.solver) == ("first", "pattern")
        assert solution.best_moves()[-1] == name
        assert solution.value_of((11, 18)) is LOSS
    assert "pattern" not in solve(Game((90, 90), wythoff), compile=True).explain()


def test_only_a_proof_answers():
    def squares(n):
        for k in range(1, math.isqrt(n) + 1):
            yield Move(k, n - k * k)

    with pytest.raises(ValueError, match=r"test_patterns.py, line \d+: a square root"):
        solve(Game(50, squares), solver="pattern")
    with pytest.raises(TimeoutError):
        solve(Game(HUGE, squares), time_limit=0.3)


class Piles(NamedTuple):
    left: int
    right: int


def copied_list(heaps):
    for i, heap in enumerate(heaps):
        for take in range(1, heap + 1):
            after = list(heaps)
            after[i] -= take
            yield Move(f"{take} from {heap} at {i}", tuple(after))


def with_break(n):
    for k in range(1, n + 1):
        if k > 1 and (n - k) % 4 == 0:
            break
        label = f"take {k}"
        yield Move(label, n - k)


def signed(a, b):
    if (a - b) % 3 == 1 and a:
        yield Move("a", (a - 1, b))
    for k in range(-2, 0):
        if b + k >= 0 and not (a and -b // 2 == -1):
            yield Move(("b", abs(k)), (a, b + k))


def on_bits(n):
    if n:
        yield Move("lowest bit", n & (n - 1))
        yield Move("halve", n >> 1)


TAKES = [1, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 17]


def from_data(n):
    for take in TAKES:
        if take > n:
            return
        yield Move(take if take % 2 else str(take), n - take)


def by_fields(piles):
    if any(piles.left >= k > 0 for k in range(piles.right + 1)):
        yield Move(piles, Piles(piles.left - 1, piles.right - 1))
    for k in range(2, piles.left + 1, 2):
        yield Move("even", Piles(piles.left - k, piles.right))


@pytest.mark.parametrize(
    ("game", "side"),
    [
        (Game((3, 4, 5), copied_list), 7),
        (Game((3, 4), copied_list, end=WIN), 12),
        (Game(9, with_break), 200),
        (Game((4, 4), signed), 20),
        (Game(9, on_bits), 300),
        (Game(9, from_data), 200),
        (Game(Piles(2, 2), by_fields), 14),
    ],
)
def test_the_prover_believes_the_moves_of_cpython(game, side):
    held_to_cpython(game, side)


def test_few_moves_are_those_of_cpython_in_huge_positions():
    pattern, chance = find_pattern(Game((4, 4), signed), **UNHURRIED), random.Random(1)
    for _ in range(200):
        position = chance.getrandbits(90), chance.getrandbits(90)
        best = next((mv for mv in signed(*position) if pattern.value_of(mv.to) is LOSS), None)
        found = pattern.best_move(position)
        assert (found and (found.name, found.to)) == (best and (best.name, best.to))


def test_where_and_canonical():
    def guarded(low, high):
        assert low <= high
        for k in range(1, high + 1):
            yield Move(k, (min(low, high - k), max(low, high - k)))

    def is_sorted(a, b):
        return a <= b

    pattern = held_to_cpython(Game((1, 2), guarded), 15, where=is_sorted)
    with pytest.raises(ValueError, match="no position"):
        pattern.value_of((2, 1))
    with pytest.warns(RuntimeWarning, match="`where`"):
        assert find_pattern(Game((1, 2), guarded)) is None

    game = Game((1, 2), wythoff, canonical=lambda a, b: tuple(sorted((a, b))))
    pattern = find_pattern(game, where=is_sorted, **UNHURRIED)
    assert pattern.proved and pattern.value_of((610, 377)) is LOSS and pattern.count(20) == 9


def test_heaps():
    def lasker(heap):
        yield from range(heap)
        for part in range(1, heap):
            yield part, heap - part

    for options in (lasker, kayles):
        pattern = find_pattern(Heaps([], options), **UNHURRIED)
        assert pattern.proved and pattern.formula_proved
        values = grundy(Heaps([], options), 3000).tolist()
        assert [pattern.grundy(heap) for heap in range(3001)] == values
        assert [eval(pattern.formula, {"heap": heap}) for heap in range(3001)] == values
        assert pattern.count(HUGE) == 1
        move = pattern.best_move([HUGE, 10**30 + 1, 7])
        assert pattern.value_of(move.to) is LOSS and move.name.startswith("heap ")
    solution = solve(Heaps([HUGE + 3, 5], lasker))
    assert (solution.solver, solution.grundy) == ("pattern", (HUGE + 4) ^ 5)
    assert solution.best_moves()[0] == "heap 1 leave 5"


def test_built_in_games():
    assert find_pattern(builtin("nim")).formula == "n"
    misere = find_pattern(builtin("nim", [1, 1, 1], misere=True), **UNHURRIED)
    assert misere.proved and misere.best_move((1, 1, 10**30)).name == f"heap 3 take {10**30 - 1}"
    dawson = find_pattern(builtin("octal", [9], code="0.07"), **UNHURRIED)
    assert (dawson.proved, dawson.states) == (True, 74)
    assert dawson.best_move(7).name == solve(builtin("octal", [7], code="0.07")).best_moves()[0]
    game = builtin("vector", [HUGE, HUGE + 7], multiples=[[1, 0], [0, 1], [1, 1]])
    assert solve(game).best_moves()[-1] == f"take {HUGE - 11},{HUGE - 11}"
    for other in [builtin("chomp", [3, 3]), ScoredGame(3, one_or_two), Game("ab", list)]:
        with pytest.raises(ValueError, match="a pattern needs"):
            find_pattern(other)


def test_prove():
    game = Game(9, one_or_two)
    pattern = prove(game, lambda heap: heap % 3 == 0)
    assert (pattern.proved, pattern.formula_proved, pattern.formula) == (True, True, "n % 3 == 0")
    assert prove(Heaps([], lambda n: range(max(0, n - 3), n)), lambda n: n & 3).proved

    # The recurrence also fails just after the first mistake, where the formula is right.
    for far in (30, 10**6 + 2, HUGE + 2):
        with pytest.raises(Counterexample) as raised:
            prove(game, lambda n: n % 3 == 0 and n != far)  # noqa: B023
        wrong = pickle.loads(pickle.dumps(raised.value))
        assert (wrong.position, wrong.expected, wrong.got) == (far, True, False)
    with pytest.raises(Counterexample, match=f"position {HUGE} the formula gives 0"):
        prove(Heaps([], range), lambda n: n if n < HUGE else 0)


def test_a_formula_that_is_not_linear_stays_a_conjecture():
    def by_root(a, b):
        return min(a, b) == (abs(a - b) + math.isqrt(5 * (a - b) ** 2)) // 2

    pattern = unproved(Game((1, 1), wythoff), by_root, **UNHURRIED)
    assert not pattern.proved and "is not linear" in pattern.obstacle and pattern.checked > 1000
    assert str(pattern).startswith("Conjecture") and pattern.best_move((4, 4)).to == (0, 0)
    with pytest.raises(ValueError, match="only a proved pattern"):
        pattern.count(9)
    with pytest.raises(Counterexample):
        prove(Game((1, 1), wythoff), lambda a, b: min(a, b) == abs(a - b) * 1618 // 1000)


def changing(how, far):
    def moves(n):
        for k in range(1, n + 1):
            if k > 2 or (how == "break" and n == far + 1):
                break
            if how == "raise" and n == far:
                raise ValueError(n)
            yield Move(k, n - k, again=how == "again" and n == far)
        if how == "move" and n == far:
            yield Move("all", 0)

    def stuck(n):
        return [Move(k, n - k) for k in (1, 2) if k <= n != far]

    if how == "draw":
        return Game(9, stuck, end=lambda n: DRAW if n == far else LOSS)
    return Game(9, moves)


@pytest.mark.filterwarnings("ignore:no pattern")
@pytest.mark.parametrize("far", [10**6 + 2, HUGE + 2])
@pytest.mark.parametrize("how", ["move", "break", "again", "draw", "raise"])
def test_rules_that_change_far_away_are_not_proved(how, far):
    game = changing(how, far)
    if how in ("move", "break"):
        with pytest.raises(Counterexample) as raised:
            prove(game, lambda n: n % 3 == 0)
        assert raised.value.position == far + (how == "break")
    else:
        assert unproved(game, lambda n: n % 3 == 0).obstacle.endswith(f"in position {far}")
    found = find_pattern(game, time_limit=0.5)
    assert not (found and found.proved and found.value_of(far + 1) is found.value_of(1) is WIN)
    assert not (found and found.formula_proved)


@pytest.mark.parametrize("step", [1, -1])
def test_a_game_that_never_ends_is_not_proved(step):
    game = Game(5, lambda n: [Move("on", n + step)])
    with pytest.warns(RuntimeWarning, match="cannot all be solved"):
        assert find_pattern(game) is None
    assert not unproved(game, lambda n: n % 2 == 0).proved


def doubling(n):
    take = 1
    while take <= n:
        yield Move(take, n - take)
        take *= 2


def carried(n):
    take = 0
    for _ in range(min(n, 2)):
        take += 1  # noqa: SIM113
        yield Move(take, n - take)


NUMPY_TAKES = np.array([1, 2])


def wrapping(n):
    return [Move(take, int(n - take)) for take in NUMPY_TAKES if take <= n]


@pytest.mark.parametrize(
    ("moves", "lines", "why"),
    [(doubling, [2], "`while`"), (carried, [2, 3], "carried"), (wrapping, [1], "NumPy")],
)
def test_an_obstacle_is_named_with_its_line(moves, lines, why):
    pattern = find_pattern(Game(9, moves), **UNHURRIED)
    assert (pattern.proved, pattern.formula) == (False, "n % 3 == 0") and why in pattern.obstacle
    assert any(f"line {moves.__code__.co_firstlineno + at}:" in pattern.obstacle for at in lines)
    assert pattern.guess(3**50) is LOSS and pattern.best_move(100).to == 99


def test_captured_data_is_read_anew():
    takes = [1, 2]
    game = Game(9, lambda n: [Move(k, n - k) for k in takes if k <= n])
    assert find_pattern(game).formula == "n % 3 == 0"
    takes.append(3)
    assert find_pattern(game).formula == "n % 4 == 0"


def test_a_rules_file(command, tmp_path):
    rules = """
from gamesolve import *

def game(n: int):
    return Game(n, lambda n: [Move(k, n - k) for k in range(1, min(n, 3) + 1)])
"""
    (tmp_path / "plain.py").write_text(rules)
    report = json.loads(command(f"pattern plain.py {HUGE} --count {10**30} --json"))
    assert (report["formula"], report["winner"]) == ("n % 4 == 0", "second")
    assert report["count"] == 10**30 // 4 + 1
    assert command(f"solve plain.py {HUGE + 3} --print best_moves") == "3\n"
    (tmp_path / "wrong.py").write_text(rules + "\ndef formula(n): return n % 4 == 0 and n < 10**9")
    assert "wrong in position 1000000000" in command("pattern wrong.py 5", code=1)


def test_lambdas_that_nest_in_one_line_are_told_apart():
    takes = lambda most: lambda n: [Move(k, n - k) for k in range(1, min(n, most) + 1)]  # noqa: E731
    multiple = lambda period: lambda n: n % period == 0 and n < HUGE  # noqa: E731
    with pytest.raises(Counterexample, match=f"position {HUGE + 2} "):
        prove(Game(9, takes(2)), multiple(3))
    assert prove(Game(9, takes(3)), lambda n: (lambda n: n % 4)(n) == 0).proved


def test_a_comprehension_of_two_loops_is_linear():
    def knock(heap):
        return [(part, heap - take - part) for take in (1, 2) for part in range(heap - take + 1)]

    def from_either(a, b):
        return [
            Move(k, (a - k * x, b - k * y))
            for x, y in [(1, 0), (0, 1)]
            for k in range(1, a * x + b * y + 1)
        ]

    assert find_pattern(Heaps([], knock), **UNHURRIED).proved
    held_to_cpython(Game((1, 1), from_either), 12)
