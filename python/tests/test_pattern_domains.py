"""Patterns of games whose positions are not just natural numbers, and patterns that can be read."""

import functools
import itertools
import math
import random
import re
import xml.etree.ElementTree as ElementTree

import pytest

from gamesolve import LOSS, WIN, Game, Move, Unproved, builtin, find_pattern, prove, solve

HUGE = 10**18
TAKES = ((1, 3, 4), (2, 3, 5))


def brute_force(game):
    @functools.cache
    def is_won(position):
        moves = list(game.moves(*position) if isinstance(position, tuple) else game.moves(position))
        return any(not is_won(move.to) for move in moves) if moves else game.end is WIN

    return lambda position: WIN if is_won(position) else LOSS


def one_less(n, turn):
    for k in TAKES[turn]:
        if k <= n:
            yield Move(k, (n - k, 1 - turn))


def a_truth(n, is_left):
    for k in (1, 4) if is_left else (2, 3):
        if k <= n:
            yield Move(k, (n - k, not is_left))


BY_LETTER = {"L": (1, 4), "R": (2, 3)}


def a_letter(n, turn):
    for k in BY_LETTER[turn]:
        if k <= n:
            yield Move(k, (n - k, "R" if turn == "L" else "L"))


def a_word(n, turn):
    for k in (1, 2, 6) if turn == "Alice" else (1, 3):
        if k <= n:
            yield Move(k, (n - k, "Bob" if turn == "Alice" else "Alice"))


def a_sign(n, sign):
    return [Move(k, (n - k, -sign)) for k in (2 + sign, 4) if k <= n]


def last_or_none(n, last):
    for k in (1, 2, 3):
        if k <= n and k != last:
            yield Move(k, (n - k, k))


def passes(n, used):
    for k in (1, 2):
        if k <= n:
            yield Move(k, (n - k, used))
    if used < 3 and n > 0:
        yield Move("pass", (n, used + 1))


def below_zero(n):
    if n > 0:
        for k in (2, 5):
            yield Move(k, n - k)


def ends_at_one(n):
    if n == 1:
        return []
    return [Move(1, n - 1)] + ([Move(3, n - 3)] if n > 3 else []) + [Move(4, n - 4)] * (n > 4)


def never_takes_the_last(n):
    if n != 1:
        yield Move(1, n - 1)
        if n > 2:
            yield Move(2, n - 2)


def counting_to(target):
    def moves(n):
        if n < target:
            for k in range(1, 8):
                yield Move(k, n + k)

    return moves


@pytest.mark.parametrize(
    ("moves", "state"),
    [
        (one_less, 0),
        (one_less, 1),
        (a_truth, True),
        (a_letter, "L"),
        (a_letter, "R"),
        (a_word, "Bob"),
        (a_sign, 1),
        (last_or_none, None),
        (passes, 0),
    ],
)
@pytest.mark.parametrize("end", [LOSS, WIN])
def test_a_heap_and_a_small_state(moves, state, end):
    game = Game((HUGE, state), moves, end=end)
    solution, right = solve(game, time_limit=120), brute_force(game)
    assert solution.solver == "pattern"
    for n in range(200):
        assert solution.value_of((n, state)) is right((n, state))
    # Each of these has a period that divides 840.
    assert [right((n, state)) for n in range(1000)][HUGE % 840] is solution.value
    winning = [move.name for move in moves(HUGE, state) if solution.value_of(move.to) is LOSS]
    assert solution.best_moves() == winning
    assert solution.explain().solver == "pattern"


@pytest.mark.parametrize(("moves", "least"), [(below_zero, -4), (never_takes_the_last, 1)])
@pytest.mark.parametrize("end", [LOSS, WIN])
def test_an_end_that_is_not_at_zero(moves, least, end):
    game = Game(HUGE + 1, moves, end=end)
    solution, pattern, right = solve(game, time_limit=120), find_pattern(game), brute_force(game)
    assert solution.solver == "pattern" and pattern.proved and f"n >= {least}" in str(pattern)
    for n in range(least, 300):
        assert pattern.value_of(n) is right(n)
        assert eval(pattern.formula, {"n": n}) == (right(n) is LOSS)
    assert solution.value is right((HUGE + 1) % 21 + 210)
    assert pattern.count(250) == sum(right(n) is LOSS for n in range(max(least, 0), 251))
    with pytest.raises(ValueError, match="no position"):
        pattern.value_of(least - 1)


@pytest.mark.parametrize("target", [100, HUGE, HUGE + 3])
def test_counting_up(target):
    game = Game(0, counting_to(target))
    solution, pattern = solve(game, solver="pattern"), find_pattern(game)
    assert solution.best_moves() == [target % 8][: target % 8]
    right = brute_force(game)
    for n in range(target + 6, target - 90, -1):
        assert pattern.value_of(n) is right(n)
        assert eval(pattern.formula, {"n": n}) == (right(n) is LOSS)


def test_a_formula_is_held_to_the_positions_that_play_reaches():
    def up_to_zero(n):
        return [Move(k, n + k) for k in (1, 2, 3) if n + k <= 0]

    assert prove(Game(-7, up_to_zero), lambda n: n % 4 == 0).proved
    with pytest.raises(Unproved, match="wrong in position -1"):
        prove(Game(-7, up_to_zero), lambda n: True)
    assert prove(Game(0, counting_to(100)), lambda n: n >= 100 or n % 8 == 4).proved


def test_counting_with_a_small_state():
    game = Game((9, 0), one_less)
    pattern, right = find_pattern(game), brute_force(game)
    lost = sum(right(position) is LOSS for position in itertools.product(range(20), (0, 1)))
    assert pattern.count(19) == pattern.count(50, where=lambda n, turn: n * n < 400) == lost
    for game in (Game((9, None), last_or_none), Game((9, "L"), a_letter)):
        with pytest.raises(ValueError, match="only positions of integers"):
            find_pattern(game).count(10)


def test_a_fault_that_play_never_reaches_is_not_proved_away():
    def moves(n):
        assert n != 10**15
        return [Move(k, n - k) for k in (1, 2) if k <= n]

    assert not find_pattern(Game(9, moves)).proved


@pytest.mark.parametrize(("least", "most"), [(1, 10_000), (300, 700), (10**6, 10**9)])
def test_a_long_period(least, most):
    def moves(n):
        for k in range(least, min(n, most) + 1):
            yield Move(k, n - k)

    solution, length = solve(Game(HUGE + 17, moves), time_limit=120), least + most
    assert solution.solver == "pattern"
    assert solution.value is (LOSS if (HUGE + 17) % length < least else WIN)
    pattern = find_pattern(Game(9, moves), time_limit=120)
    assert pattern.period == (0, length)
    assert pattern.count(7 * length) == 7 * least + 1
    assert pattern.formula == (f"n % {length} < {least}" if least > 1 else f"n % {length} == 0")
    assert pattern.best_move(5 * length + 2 * least).name == (least + 1 if least > 1 else 2)


def subtracting(takes, end):
    return Game(9, lambda n: [Move(k, n - k) for k in takes if k <= n], end=end)


@pytest.mark.parametrize("seed", range(8))
def test_long_periods_agree_with_a_table(seed):
    chance = random.Random(seed)
    k, end = chance.randrange(700, 1500), chance.choice([LOSS, WIN])
    takes = chance.choice([(1, k, k + 1), (2, k), (1, 3, 4, k), (k, k + 2, 2 * k)][: 2 + seed % 2])
    pattern = find_pattern(subtracting(takes, end), time_limit=120)
    assert pattern.proved
    is_lost = []
    for n in range(30 * k):
        after = [is_lost[n - take] for take in takes if take <= n]
        is_lost.append(not any(after) if after else end is LOSS)
    start, length = pattern.period
    assert is_lost[start:-length] == is_lost[start + length :]
    assert start == 0 or is_lost[start - 1] != is_lost[start - 1 + length]
    for n in chance.sample(range(30 * k), 40):
        assert (pattern.value_of(n) is LOSS) == is_lost[n]
        assert pattern.formula is None or eval(pattern.formula, {"n": n}) == is_lost[n]
        winning = [take for take in takes if take <= n and is_lost[n - take]]
        assert getattr(pattern.best_move(n), "name", None) == next(iter(winning), None)
    assert pattern.count(30 * k - 1) == sum(is_lost)


def test_a_long_period_that_ends_far_out_is_not_proved():
    def moves(n):
        for k in range(1, min(n, 2000 if n < 10**12 else 2001) + 1):
            yield Move(k, n - k)

    pattern = find_pattern(Game(9, moves), time_limit=3)
    assert pattern is None or not pattern.proved or pattern.period != (0, 2001)


def test_an_automaton_becomes_a_formula():
    def moves(a, b, c, d):
        for i in range(a + 1):
            for j in range(b + 1):
                if i + j:
                    yield Move(0, (a - i, b - j, c, d))
        for i in range(b + 1):
            for j in range(c + 1):
                if i + j:
                    yield Move(1, (a, b - i, c - j, d))
        for i in range(c + 1):
            for j in range(d + 1):
                if i + j:
                    yield Move(2, (a, b, c - i, d - j))
        for i in range(d + 1):
            for j in range(a + 1):
                if i + j:
                    yield Move(3, (a - j, b, c, d - i))

    pattern = find_pattern(Game((1, 2, 3, 4), moves), time_limit=300)
    assert (pattern.formula, pattern.formula_proved) == ("a == c and b == d", True)
    assert pattern.period is None


def test_periods():
    assert find_pattern(subtracting((2, 4, 7), LOSS)).period == (4, 3)
    assert find_pattern(builtin("octal", [1], code="0.77")).period == (71, 12)
    halving = Game(9, lambda n: [Move(k, n - k) for k in range(1, n // 2 + 1)])
    assert find_pattern(halving).period is None


def read_walnut(text):
    """The numerations, each state's output, and the transitions."""
    head, *lines = filter(None, text.splitlines())
    outputs, transitions = {}, {}
    for line in lines:
        if found := re.fullmatch(r"(\d+) ([01])", line):
            outputs[state := int(found[1])] = found[2] == "1"
        else:
            digits, target = line.split(" -> ")
            transitions[state, tuple(map(int, digits.split()))] = int(target)
    return head.split(), outputs, transitions


def zeckendorf(number):
    for place in (89, 55, 34, 21, 13, 8, 5, 3, 2, 1):
        digit, number = divmod(number, place)
        yield digit


def test_saved_automata(tmp_path):
    pattern = find_pattern(builtin("wythoff", [1, 1]))
    for name in ("a.txt", "a.dot", "a.svg"):
        pattern.save(tmp_path / name)
    numerations, outputs, transitions = read_walnut((tmp_path / "a.txt").read_text())
    assert numerations == ["msd_fib", "msd_fib"] and next(iter(outputs)) == 0
    for position in itertools.product(range(40), repeat=2):
        letters = zip(*map(zeckendorf, position), strict=True)
        state = functools.reduce(lambda at, letter: transitions.get((at, letter)), letters, 0)
        assert outputs.get(state, False) == (pattern.value_of(position) is LOSS)
    assert (tmp_path / "a.dot").read_text().startswith("digraph")
    assert (tmp_path / "a.svg").read_text() == pattern._repr_svg_()
    assert ElementTree.parse(tmp_path / "a.svg").getroot().tag.endswith("svg")
    with pytest.raises(ValueError, match=r"\.svg, \.dot or \.txt"):
        pattern.save(tmp_path / "a.png")


def test_a_limit_says_what_prevents_a_pattern():
    def moves(n):
        for k in (1, 2):
            if k * n <= n * n and n > 0:
                yield Move(k, n - k)

    obstacle = "since .*line .* is not linear"
    with pytest.warns(RuntimeWarning, match=obstacle), pytest.raises(TimeoutError, match=obstacle):
        solve(Game(math.isqrt(HUGE) * 3, moves), solver=None, time_limit=4)
