"""Nothing is called proved that is not, and a pattern's moves are the rules' own."""

import functools
import itertools

import pytest

from gamesolve import (
    LOSS,
    WIN,
    Game,
    Heaps,
    Move,
    Unproved,
    builtin,
    find_pattern,
    grundy,
    prove,
    solve,
)

HUGE = 10**18
UNHURRIED = {"time_limit": 200}


def one_or_two(n):
    return [Move(k, n - k) for k in (1, 2) if k <= n]


def most_of(n):
    count = [0, 0]
    for k in range(n):
        count[0] += 1
        if k < 50_000:
            count[1] += 1
    return 2 if count[0] == count[1] else 3


def test_two_items_that_a_loop_changes_are_not_taken_for_equal():
    def moves(n):
        return [Move(k, n - k) for k in range(1, min(n, most_of(n)) + 1)]

    pattern = find_pattern(Game(9, moves), **UNHURRIED)
    assert not pattern.proved
    assert "carried from one iteration to the next" in pattern.obstacle
    with pytest.raises(ValueError, match="carried from one iteration to the next"):
        find_pattern(Game(9, one_or_two)).count(HUGE, where=lambda n: most_of(n) == 2)


def test_a_name_leaves_a_loop_with_its_numbers():
    def moves(n):
        if n > 0:
            yield Move("take 1", n - 1)
        if n > 20:
            yield next(Move(f"take {k}", n - k) for k in range(2, 16) if (n - k) % 3 == 0)

    solution = solve(Game(HUGE + 1, moves), **UNHURRIED)
    winning = [move.name for move in moves(HUGE + 1) if solution.value_of(move.to) == LOSS]
    assert (solution.solver, solution.best_moves()) == ("pattern", winning)
    assert "take 2" in winning


def test_moves_with_one_target_have_their_own_names():
    def moves(n):
        for verb, k in (("sell", 1), ("burn", 1), ("take", 2)):
            if k <= n:
                name = verb + f" {k}"
                yield Move(name, n - k)

    assert solve(Game(HUGE, moves), **UNHURRIED).best_moves() == ["sell 1", "burn 1"]


def test_a_name_is_not_sought_in_a_list_without_end():
    def nim(a, b):
        listed = []
        for k in range(1, a + 1):
            name = "a" + f"{k}"
            listed.append(Move(name, (a - k, b)))
        return listed + [Move(f"b{k}", (a, b - k)) for k in range(1, b + 1)]

    solution = solve(Game((HUGE + 1, HUGE), nim), memory_limit="100MiB", **UNHURRIED)
    assert solution.best_moves() == ["a1"]


@pytest.mark.parametrize("digits", [18, 19, 30])
def test_where_and_canonical_hold_past_63_bits(digits, command, tmp_path):
    (tmp_path / "rules.py").write_text("""
from gamesolve import *
def moves(a, b):
    if a: yield Move("a", (a - 1, b))
    if b: yield Move("b", (a, b - 1))
def where(a, b):
    return a <= b
def game(digits: int) -> Game:
    return Game((10**digits, 2), moves, canonical=lambda a, b: (min(a, b), max(a, b)))
""")
    assert '"winner":"second"' in command(f"pattern rules.py {digits} --json").replace(" ", "")


def test_rules_that_are_slow_to_read_are_left_to_a_table():
    def moves(n):
        divisors = 0
        for d in range(1, 31):
            if n % d == 0:
                divisors += 1
        for k in (1, 2, 3):
            if k <= n and k <= divisors:
                yield Move(k, n - k)

    game = Game(500_000, moves)
    assert solve(game, **UNHURRIED).value == solve(game, solver="tabulate").value


def test_a_formula_is_shown_with_its_own_variables():
    n = 3
    assert prove(Game(9, one_or_two), lambda x: x % n == 0).formula == "n % 3 == 0"


def test_the_largest_take_is_no_infinity():
    with pytest.warns(RuntimeWarning, match=f"fails in position {2**64}"):
        assert not find_pattern(builtin("subtraction", [1], set=f"1..{2**64 - 1}"), **UNHURRIED)


@pytest.mark.filterwarnings("ignore:no pattern")
def test_grundy_values_may_outgrow_the_heap():
    def mock_turtles(heap):
        yield ()
        for first in range(heap):
            yield first
            for second in range(first):
                yield first, second

    # The odious numbers: Berlekamp, Conway and Guy, Winning Ways, chapter 14.
    odious = [number for number in range(200) if number.bit_count() % 2]
    assert grundy(Heaps([], mock_turtles), 99).tolist() == odious
    pattern = find_pattern(Heaps([], mock_turtles), time_limit=2)
    assert pattern is None or [pattern.grundy(heap) for heap in range(20)] == odious[:20]


def with_a_float(n):
    return [Move(k, n - k) for k in (1, 2) if k / 1 <= n]


def test_a_conjecture_answers_only_within_its_table():
    pattern = find_pattern(Game(9, with_a_float), **UNHURRIED)
    assert (pattern.value_of(9), pattern.best_move(10).to) == (LOSS, 9)
    assert pattern.guess(HUGE) == WIN
    for question in (pattern.value_of, pattern.best_move):
        with pytest.raises(Unproved, match="gives a float"):
            question(HUGE)
    heaps = find_pattern(Heaps([], lambda n: [move.to for move in with_a_float(n)]), **UNHURRIED)
    assert heaps.grundy(8) == 2
    with pytest.raises(Unproved, match="gives a float"):
        heaps.grundy(HUGE)


def test_prove_raises_where_it_has_not_proved():
    with pytest.raises(Unproved, match="gives a float") as caught:
        prove(Game(9, with_a_float), lambda n: n % 3 == 0)
    assert isinstance(caught.value, ValueError)
    assert (caught.value.pattern.proved, caught.value.pattern.guess(HUGE)) == (False, WIN)


@pytest.mark.filterwarnings("ignore:no pattern")
@pytest.mark.parametrize("beyond", [0, 10**6])
def test_a_canonical_that_changes_the_winner_is_not_proved(beyond):
    def uneven(a, b):
        if a:
            yield Move("a", (a - 1, b))
        if b > 1 or (b and a + b <= beyond):
            yield Move("b", (a, b - 1 if a + b <= beyond else b - 2))

    game = Game((0, 0), uneven, canonical=lambda a, b: (min(a, b), max(a, b)))
    try:
        pattern = find_pattern(game, where=lambda a, b: a <= b, time_limit=3)
    except ValueError as error:
        assert "canonical" in str(error)
    else:
        assert pattern is None or not pattern.proved


def test_a_true_canonical_is_proved():
    def nim(a, b):
        yield from (Move(k, (k, b)) for k in range(a))
        yield from (Move(k, (a, k)) for k in range(b))

    game = Game((0, 0), nim, canonical=lambda a, b: (min(a, b), max(a, b)))
    pattern = find_pattern(game, where=lambda a, b: a <= b, **UNHURRIED)
    wins = functools.cache(lambda *at: any(not wins(*move.to) for move in nim(*at)))
    assert pattern.proved
    for at in itertools.product(range(9), repeat=2):
        assert (pattern.value_of(at) == WIN) == wins(*at)


def test_a_move_may_have_thousands_of_digits():
    pattern = find_pattern(builtin("nim", [1]), **UNHURRIED)
    assert pattern.best_move([10**5000 + 1, 1]).to == (1, 1)


def test_a_conjecture_does_not_answer_through_a_false_canonical():
    def moves(a, b):
        yield from (Move(k, (a - k, b)) for k in (1, 2) if k <= a)
        yield from (Move(-k, (a, b - k)) for k in (1, 2, 3) if k <= b and (k < 3 or a > b > 15))

    game = Game((3, 4), moves, canonical=lambda a, b: (min(a, b), max(a, b)))
    with pytest.raises(Unproved) as unproved:
        prove(game, lambda a, b: a % 3 == b % 3, where=lambda a, b: a <= b, **UNHURRIED)
    with pytest.raises(Unproved, match="canonical"):
        unproved.value.pattern.value_of((19, 16))
