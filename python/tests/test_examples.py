"""Each example against a brute force that shares no code with it."""

import functools
import itertools
import random

import pytest

from gamesolve import WIN, check, grundy, solve


def rows(count, lengths, low, high):
    rng = random.Random(7)
    return [rng.choices(range(low, high + 1), k=rng.choice(lengths)) for _ in range(count)]


@pytest.mark.parametrize("solver", [None, "negamax", "minimax"])
def test_either_end(example, solver):
    def margin(row):
        return max(row[0] - margin(row[1:]), row[-1] - margin(row[:-1])) if row else 0

    rules = example("either_end")
    for row in rows(40, range(13), -3, 3):
        solution = solve(rules["game"](row), solver=solver)
        assert solution.value == margin(row) == rules["dp"](row)
        assert sum(
            ply.gain * (1 if ply.player == "first" else -1) for ply in solution.line()
        ) == margin(row)


def test_the_dp_of_either_end_passes_check(example):
    rules = example("either_end")
    assert check(rules["game"], rules["dp"], range(20), (-9, 9), cases=200) == 200


def test_divisor_game(example):
    wins = [False, False]
    for n in range(2, 61):
        wins.append(any(n % d == 0 and not wins[n - d] for d in range(1, n)))
    solution = solve(example("divisor_game")["game"](60))
    assert [solution.value_of(n) == WIN for n in range(1, 61)] == wins[1:]


def test_at_most_half(example):
    @functools.cache
    def wins(heaps):
        return any(
            not wins((*heaps[:i], left, *heaps[i + 1 :]))
            for i, heap in enumerate(heaps)
            for left in range((heap + 1) // 2, heap)
        )

    game = example("at_most_half")["game"]
    for heaps in rows(40, range(4), 0, 14):
        assert (solve(game(heaps)).value == WIN) == wins(tuple(heaps))
    assert [value > 0 for value in grundy(game([]), 40)] == [wins((heap,)) for heap in range(41)]


def test_fibonacci_nim(example):
    @functools.cache
    def wins(left, most):
        return left <= most or any(not wins(left - take, 2 * take) for take in range(1, most + 1))

    game = example("fibonacci_nim")["game"]
    lost = [n for n in range(2, 40) if solve(game(n)).value != WIN]
    assert lost == [n for n in range(2, 40) if not wins(n, n - 1)] == [2, 3, 5, 8, 13, 21, 34]


def test_euclid(example):
    @functools.cache
    def wins(a, b):
        a, b = sorted((a, b))
        return a > 0 and any(not wins(a, b - k * a) for k in range(1, b // a + 1))

    game = example("euclid")["game"]
    for a, b in itertools.product(range(1, 25, 2), range(1, 30)):
        assert (solve(game(a, b)).value == WIN) == wins(a, b)


def test_can_i_win(example):
    def wins(unused, need):
        return any(n >= need or not wins([m for m in unused if m != n], need - n) for n in unused)

    game = example("can_i_win")["game"]
    for largest in range(1, 8):
        numbers = list(range(1, largest + 1))
        for goal in range(1, sum(numbers) + 1):
            assert (solve(game(largest, goal)).value == WIN) == wins(numbers, goal)
        assert solve(game(largest, sum(numbers) + 1)).winner == "tie"


def test_token_on_grid(example):
    def margin(board):
        down = [board[1][0] - margin(board[1:])] if len(board) > 1 else []
        right = [board[0][1] - margin([row[1:] for row in board])] if len(board[0]) > 1 else []
        return max(down + right, default=0)

    for width in range(1, 5):
        for squares in rows(10, range(width, 6 * width, width), -5, 5):
            board = [squares[i : i + width] for i in range(0, len(squares), width)]
            assert solve(example("token_on_grid")["game"](width, squares)).value == margin(board)


def test_cat_and_mouse(example):
    def winner(edges):
        def around(node):
            return [b if a == node else a for a, b in edges if node in (a, b)]

        @functools.cache
        def for_mouse(mouse, cat, ply):
            if mouse == 0 or mouse == cat or ply == 80:
                return 1 if mouse == 0 else -1 if mouse == cat else 0
            if ply % 2 == 0:
                return max((for_mouse(to, cat, ply + 1) for to in around(mouse)), default=-1)
            return min((for_mouse(mouse, to, ply + 1) for to in around(cat) if to), default=1)

        return ["tie", "first", "second"][for_mouse(1, 2, 0)]

    rng, seen = random.Random(3), set()
    for _ in range(150):
        edges = rng.sample(list(itertools.combinations(range(6), 2)), rng.randint(4, 8))
        solution = solve(example("cat_and_mouse")["game"](" ".join(f"{a}-{b}" for a, b in edges)))
        assert solution.winner == winner(edges), edges
        assert all(
            ply.player == ["first", "second"][i % 2] for i, ply in enumerate(solution.line())
        )
        seen.add((solution.winner, solution.solver))
    assert {("tie", "retrograde"), ("first", "negamax"), ("second", "negamax")} <= seen


def test_chomp(example):
    @functools.cache
    def wins(cells):
        bites = cells - {(0, 0)}
        return any(
            not wins(frozenset((r, c) for r, c in cells if r < y or c < x)) for y, x in bites
        )

    for bar in rows(40, range(1, 6), 1, 5):
        bar.sort(reverse=True)
        cells = frozenset((r, c) for r, length in enumerate(bar) for c in range(length))
        assert (solve(example("chomp")["game"](bar)).value == WIN) == wins(cells)
