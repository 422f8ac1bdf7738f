"""`check`, `compare` and the reasons for a move."""

import functools
import json
import math
import sys

import pytest

from gamesolve import LOSS, WIN, Counterexample, Game, Move, ScoredGame, check, compare, solve


def take_ends(coins):
    def moves(i, j):
        if i < j:
            yield Move("left", to=(i + 1, j), gain=coins[i])
            yield Move("right", to=(i, j - 1), gain=coins[j - 1])

    return ScoredGame(start=(0, len(coins)), moves=moves)


def first_total(coins):
    @functools.cache
    def best(i, j):
        return sum(coins[i:j]) - min(best(i + 1, j), best(i, j - 1)) if i < j else 0

    return best(0, len(coins))


def wythoff(a, b):
    def moves(a, b):
        for k in range(1, max(a, b) + 1):
            for to in [(a - k, b), (a, b - k), (a - k, b - k)]:
                if min(to) >= 0:
                    yield Move(to, to)

    return Game((a, b), moves)


def take_up_to(k: int, coins: list[int]):
    def moves(i):
        for end in range(i + 1, min(i + k, len(coins)) + 1):
            yield Move(end - i, end, sum(coins[i:end]))

    return ScoredGame(0, moves)


SHORT = {"length": range(1, 13), "values": range(-5, 9), "cases": 150}


def test_a_dp_may_give_a_total_or_a_truth():
    assert check(take_ends, first_total, answer="first", **SHORT) == 150
    assert check(take_ends, lambda row: sum(row) - first_total(row), answer="second", **SHORT)

    def wins(row):
        return 2 * first_total(row) >= sum(row)

    passed = check(take_ends, wins, answer="winner", tie="first", **SHORT)
    plain = check(take_ends, first_total, answer="first", **SHORT).winners
    assert min(plain.values()) > 0
    assert passed.winners == {**plain, "first": plain["first"] + plain["tie"], "tie": 0}
    with pytest.raises(Counterexample, match='right with answer="winner", tie="first"'):
        check(take_ends, wins, answer="winner", **SHORT)
    with pytest.raises(Counterexample, match='right with answer="first"'):
        check(take_ends, first_total, **SHORT)

    assert compare(take_ends, wins, [2, 2], answer="winner", tie="first").agree
    assert not compare(take_ends, wins, [2, 2], answer="winner", tie="second").agree
    runs = compare(take_ends, first_total, [8, 15, 3, 7], answer="first").runs
    assert {run.value for run in runs} == {22} and runs[0].ratio == 1


def test_lost_positions_are_sought_out():
    def golden(a, b):
        d = abs(a - b)
        return min(a, b) != (d + math.isqrt(5 * d * d)) // 2

    passed = check(wythoff, golden, values=range(8, 26), cases=60)
    assert min(passed.winners["first"], passed.winners["second"]) >= 10
    with pytest.raises(Counterexample) as found:
        check(wythoff, lambda a, b: True, values={"a": (8, 25), "b": range(12, 26)}, cases=20)
    assert found.value.arguments == {"a": 8, "b": 13} and "on a=8, b=13" in str(found.value)


@pytest.mark.parametrize("game", [take_up_to, lambda k, coins: take_up_to(k, coins)])
def test_each_parameter_has_its_range(game):
    def at_most_three(k, row):
        assert 1 <= k <= 5 and all(10 <= coin < 100 for coin in row)
        return solve(take_up_to(min(k, 3), row)).value

    with pytest.raises(Counterexample) as found:
        check(game, at_most_three, values={"k": range(1, 6), "coins": range(10, 100)}, cases=200)
    assert found.value.arguments == {"k": 4, "coins": [10] * 4}


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"values": {"n": range(3)}}, "no parameter 'n'; it has k, coins"),
        ({"values": {"k": range(3, 1)}}, r"values\['k'\] is empty"),
        ({"answer": "total"}, "one of margin"),
        ({"tie": "first"}, 'give answer="winner"'),
        ({"answer": "grundy"}, "no Grundy value"),
    ],
)
def test_bad_keywords_are_named(keywords, message):
    with pytest.raises(ValueError, match=message):
        check(take_up_to, lambda k, coins: 0, **keywords)


def test_totals_and_the_worth_of_each_move():
    solution = solve(take_ends([8, 15, 3, 7]))
    assert (solution.first, solution.second) == (22, 11)
    assert solution.move_values() == [("left", -3), ("right", 11)]
    assert solution.move_values((2, 4)) == [("left", -4), ("right", 4)]
    won = solve(wythoff(0, 2))
    assert won.move_values() == [((0, 1), LOSS), ((0, 0), WIN)] and won.first is None

    both_gain = {0: [Move("stop", 2), Move("trade", 1, 5)], 1: [Move("back", 2, 5)], 2: []}
    with pytest.raises(ValueError, match="differ in their totals"):
        solve(ScoredGame(0, both_gain.get)).first  # noqa: B018


RULES = """
from gamesolve import Move, ScoredGame

def game(k: int, coins: list[int]):
    def moves(gone):
        for end in range(gone + 1, min(gone + k, len(coins)) + 1):
            yield Move(end - gone, end, sum(coins[gone:end]))
    return ScoredGame(0, moves)
"""


def test_a_rules_file_has_a_range_for_each_parameter(command, tmp_path):
    (tmp_path / "k.py").write_text(RULES)
    ranges = ["--values", "k=2..5", "--values", "coins=50..60", "--answer", "first"]
    command("", "generate", "k.py", "-o", "tests", *ranges)
    assert (tmp_path / "tests/01.in").read_text() == "2\n1\n50\n"
    assert (tmp_path / "tests/20.in").read_text() == "5\n40\n" + " ".join(["60"] * 40) + "\n"
    assert (tmp_path / "tests/20.out").read_text() == "1200\n"

    program = [sys.executable, "-c", "input(); input(); print(sum(map(int, input().split())))"]
    report = command("", "check", "k.py", "--json", *ranges, "--", *program, code=1)
    assert json.loads(report)["input"] == [2, 50, 50, 50]
    assert "gone" in command("", "positions", "k.py", "2", "5", "6", "7", "--matrix=first")
