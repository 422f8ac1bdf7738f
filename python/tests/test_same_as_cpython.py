"""Python that is easy to compile wrongly, on a branch that few positions take."""

# ruff: noqa: C417, C419

import functools
import itertools
import operator
import runpy
import subprocess
import sys
import warnings
from typing import NamedTuple

import numpy as np
import pytest

from gamesolve import LOSS, WIN, Game, Move, ScoredGame, solve

COINS = [7, 7, 2, 2, 50, 50, 60]


def least_in_a_comprehension(n):
    heaps = (n % 7, 3, n % 11)[: 2 + n % 2]
    return sum(tuple(x - min(heaps) for x in heaps if x > min(heaps)))


def reduced_in_a_comprehension(n):
    row = COINS[n % 3 :]
    return sum(tuple(x for x in row if x < functools.reduce(operator.add, row) // 4))


def accumulated_in_a_comprehension(n):
    row = COINS[n % 3 :]
    return len(tuple(x for x in row if x * 4 < max(itertools.accumulate(row))))


def tie_in_a_set(n):
    hand = COINS[n % 501 :][:4]
    return max(set(hand), key=lambda coin: hand.count(coin))


class Card(NamedTuple):
    rank: int
    suit: int

    def __gt__(self, other):
        return (self.rank - 2) % 13 > (other.rank - 2) % 13

    def count(self, _):
        return 9


CARDS = [Card(5, 0), Card(1, 0)]


def own_order(n):
    return 10 if CARDS[n % 2] > CARDS[0] else 1


def own_method(n):
    return CARDS[n % 2].count(0)


def extended_by_a_generator(n):
    distinct = []
    distinct.extend(coin for coin in COINS[n % 3 :] if coin not in distinct)
    return sum(distinct)


def effect_under_all(n):
    hand = COINS[n % 3 :]
    return sum(hand) if all([hand.pop() > 10 for _ in range(2)]) else 0


def pairs_of_a_changing_list(n):
    row = [n, 1, 2]
    for a, b in itertools.pairwise(row):
        row[2] += a + b
    return row[2]


def closure_in_a_list(n):
    bonus = 0

    def cost(i):
        return i + bonus

    for x in [cost(i) for i in range(3)]:
        bonus += x + 1
    return bonus


def zipped_map(n):
    total = 0
    for x, _ in zip(map(lambda v: v + total, (n, 1, 2)), range(3), strict=False):
        total += x
    return total


def optional_alias(n):
    row = [n]
    alias = row if n % 2 else None
    if alias is not None:
        alias += [1]
    return len(row)


def key_with_an_effect(n):
    calls = []

    def key(coin):
        calls.append(coin)
        return -coin

    return sorted(COINS[n % 3 :], key=key)[0] + len(calls)


def yield_from_a_list(n):
    row = [n % 7, 1, 2]

    def items():
        yield from [coin + row[2] for coin in row]

    for item in items():
        row[2] += item
    return row[2]


def chained_generator(n):
    row = [n % 7, 1, 2]
    for item in itertools.chain((coin + row[0] for coin in (1, 2)), (3,)):
        row[0] += item
    return row[0]


def empty_text(n):
    return (""[::-1] * (n % 3)).count("a") + 1


ROW = np.array([3, 5, 5, 1])


def numpy_truths_of_an_option(n):
    last = None if n % 2 == 0 else n % 8
    return int((last == ROW[n % 4]) + (last == ROW[n % 4 + 1]))


def numpy_truths_of_tuples(n):
    return int(((ROW[n % 4], 1) > (3, 0)) + ((ROW[n % 3], 1) > (3, 0)))


def sum_as_an_index_of_a_joined_range(n):
    row, total = list(range(20)) + [0] * 30, 0
    for i in range(14):
        for j in range(14):
            if (k := i + j) == n % 31 + 20 and i == j:
                total += row[k] + max(20, k)
    return total


def outcome_as_a_key(n):
    return {1: 2, 0: 3}.get(WIN if n % 2 else LOSS, 7)


def slice_end_that_pops(n):
    row = [n, 2, 3, 4]
    row[-2 : row.pop()] = [7]
    return len(row)


@pytest.mark.parametrize(
    "gain",
    [
        least_in_a_comprehension,
        reduced_in_a_comprehension,
        accumulated_in_a_comprehension,
        tie_in_a_set,
        own_order,
        own_method,
        extended_by_a_generator,
        effect_under_all,
        pairs_of_a_changing_list,
        closure_in_a_list,
        zipped_map,
        optional_alias,
        key_with_an_effect,
        yield_from_a_list,
        chained_generator,
        empty_text,
        numpy_truths_of_an_option,
        numpy_truths_of_tuples,
        sum_as_an_index_of_a_joined_range,
        outcome_as_a_key,
        slice_end_that_pops,
    ],
)
def test_a_rare_branch_means_what_it_does_in_cpython(gain):
    def moves(n):
        if n:
            yield Move(1, n - 1, gain(n) if n == 501 else 0)

    solution = solve(ScoredGame(5001, moves))
    assert solution.value == gain(501)
    if gain.__name__.endswith("comprehension"):
        assert solution.compiled


TAKES = np.array([1, 2, 5])


class State(NamedTuple):
    n: int
    who: str


def numpy_position(n):
    for k in TAKES:
        if k <= n:
            yield Move(int(k), n - k, int((n > 100) + (n % 3 == 0)))


def named_and_plain(position):
    n, who = position
    if n > 0:
        yield Move(1, State(n - 1, who), n % 3)
        yield Move(2, (n - 2, who), n % 4)


def truth_and_number(n, flag):
    if n > 1:
        yield Move(1, (n - 1, n % 2 == 0), 3 if flag is True else 1)
        yield Move(2, (n - 2, 2), 2)


def named_from_a_dict(position):
    if position[0]:
        yield Move(1, {0: State(0, "cat"), 1: State(1, "cat")}[int(position[0] > 1)], 1)
        yield Move(2, (position[0] - 1, "mouse"))


def counted_from_a_truth(n, flag):
    if n:
        yield Move(1, (n - 1, next(itertools.count(n > 2))), 1)


@pytest.mark.parametrize(
    "game",
    [
        ScoredGame((2000, "mouse"), named_from_a_dict),
        ScoredGame((2000, True), counted_from_a_truth),
        ScoredGame(1001, numpy_position),
        ScoredGame(State(2000, "cat"), named_and_plain),
        ScoredGame((2000, True), truth_and_number),
    ],
)
def test_positions_keep_their_types(game):
    ours, theirs = (solve(game, compile=compile).positions() for compile in (None, False))
    assert sorted(map(repr, ours)) == sorted(map(repr, theirs))


def test_a_failure_of_the_compiler_leaves_the_rules_to_cpython(monkeypatch):
    monkeypatch.setattr("gamesolve._compile.game.finish", lambda body: body[10**6])
    solution = solve(Game(5001, lambda n: [Move(1, n - 1)] if n else []))
    assert (solution.winner, solution.compiled) == ("first", False)
    assert "the compiler failed with IndexError" in solution.explain()


def test_a_syntax_warning_is_not_repeated(tmp_path):
    (path := tmp_path / "rules.py").write_text("""
from gamesolve import *
pattern = "\\d"
def other(n): return n is 1
game = Game(9, lambda n: [Move(1, n - 1)] if n else [])
""")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        game = runpy.run_path(str(path))["game"]
        warnings.simplefilter("error")
        assert solve(game, compile=True).compiled


@pytest.mark.parametrize("way", ["-c", "-i"])
def test_typed_rules_compile_wherever_their_source_is_found(way):
    typed = """
import inspect
from gamesolve import *
def moves(n):
    return [Move(1, n - 1)] if n else []

try: print("found", bool(inspect.getsource(moves)))
except OSError: print("lost")

print(solve(Game(5001, moves)).explain())
"""
    command = [sys.executable, way, typed] if way == "-c" else [sys.executable, way]
    said = subprocess.run(command, input=typed, capture_output=True, text=True, timeout=60).stdout
    assert ("The rules are compiled" if "found" in said else "save it in a file") in said


@pytest.mark.parametrize("letter", ["\x00", "é", "\ud800", "\U0001f600"])
def test_any_letter_may_be_in_a_position(letter):
    def moves(text):
        if len(text) < 30:
            yield Move("add", text + letter)

    plies = solve(Game("a", moves), compile=True).line()
    assert [ply.position for ply in plies] == ["a" + letter * count for count in range(29)]
