"""What a solution answers."""

import dataclasses
import threading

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
    Ply,
    ScoredGame,
    builtin,
    check,
    compare,
    graph,
    grundy,
    solve,
)


def one_or_two(heap):
    return [Move(take, heap - take) for take in (1, 2) if take <= heap]


def test_the_classic_row(example):
    solution = solve(example("either_end")["game"]([3, 2, 2, 3, 1, 2]))
    assert (solution.value, solution.winner, solution.solver) == (3, "first", "tabulate")
    assert (solution.distance, solution.compiled) == (None, True)
    assert (solution.best_moves(), solution.best_moves((4, 6))) == (["left"], ["right"])
    assert solution.line()[0] == Ply("first", "left", 3, (0, 6))
    assert (
        solution.value_of((4, 6)) == dict(solution.positions())[4, 6] == solution.array()[4, 6] == 1
    )


def test_outcomes_have_no_truth_and_retrograde_has_distances():
    solution = solve(Game(10, one_or_two), solver="retrograde")
    assert (solution.value, solution.distance, len(solution.line())) == (WIN, 7, 7)
    assert solve(Game(10, one_or_two, end=WIN)).value is LOSS
    assert (solution.best_moves(0), solution.best_moves(2)) == ([], [2])
    with pytest.raises(TypeError, match="== WIN"):
        bool(solution.value)


@pytest.mark.parametrize("grid", [None, range(1_000_001)])
def test_a_million_plies(grid):
    game = ScoredGame(1_000_000, lambda n: [Move("", n - 1, n % 2)] if n else [], grid=grid)
    assert solve(game).value == -500_000


def test_extra_turns_symmetry_and_any_hashable_position():
    @dataclasses.dataclass(frozen=True)
    class Pair:
        a: int
        b: int

    def moves(pair):
        if pair.a:
            yield Move("a", Pair(pair.a - 1, pair.b), np.int8(1), again=pair.a % 2)
        if pair.b:
            yield Move("b", Pair(pair.a, pair.b - 1), 1, again=pair.b % 2)

    plain = solve(ScoredGame(Pair(3, 3), moves))
    folded = solve(ScoredGame(Pair(3, 3), moves, canonical=lambda p: Pair(*sorted((p.a, p.b)))))
    assert plain.value == folded.value == 2
    assert (len(plain.positions()), len(folded.positions())) == (16, 10)


def test_a_win_is_found_among_endless_moves():
    def moves(heap):
        return (Move(take, 0) for take in range(10**18) if heap) if heap else []

    assert solve(Game(1, moves)).value is WIN


@pytest.mark.parametrize("solver", [None, "negamax"])
def test_cells_on_which_the_rules_fail_have_no_value(solver):
    def moves(x, y):
        if x == 4:
            raise KeyError(y)
        if x > -2:
            yield Move("", to=(x - 2, y + (y == 1)), gain=y)

    solution = solve(ScoredGame((2, 0), moves, grid=(range(6, -4, -2), range(2))), solver=solver)
    assert solution.array().tolist() == [[None, None], [None, None], [0, None], [0, None], [0, 0]]
    assert len(solution.positions()) == 4
    with pytest.raises(KeyError) as raised:
        solution.value_of((6, 0))
    assert raised.value.__notes__ == ["in position (4, 0)"]
    with pytest.raises(ValueError, match=r"\(0, 2\) is outside the grid"):
        solution.value_of((2, 1))
    assert solution.value_of((0, 0)) == 0


def test_a_cycle_that_the_start_does_not_need_is_still_a_draw():
    edges = {3: [0, 2], 2: [1], 1: [2], 0: []}
    for grid in (None, range(4)):
        solution = solve(Game(3, lambda node: [Move(to, to) for to in edges[node]], grid=grid))
        assert dict(solution.positions()) == {3: WIN, 2: DRAW, 1: DRAW, 0: LOSS}
        assert (solution.value_of(2), solution.best_moves()) == (DRAW, [0])


def test_heaps_may_split_into_any_number_of_parts():
    def options(heap):
        if heap >= 3:
            yield (1, 1, heap - 2)
        if heap:
            yield heap - 1

    values = grundy(Heaps([], options), 12).tolist()
    assert values[:6] == [0, 1, 0, 2, 1, 0]
    for solver in ("grundy", "minimax"):
        solution = solve(Heaps([5, 3], options), solver=solver)
        assert [solution.value_of((heap, 3)) is WIN for heap in range(13)] == [
            v != 2 for v in values
        ]
    assert solve(Heaps([10**15], lambda heap: [heap // 2] if heap else [])).value is LOSS


BUILTINS = [
    ("take-ends", [3, -2, 5], {}),
    ("take-left", np.array([3, -2, 5]), {}),
    ("last-coin", 7, {}),
    ("circle", [3, -2, 5], {}),
    ("line", [3, -2, 5, 1], {"take": range(1, 3), "ends": "either"}),
    ("line", [3, -2, 5, 1, 4], {"take": "m..m+1", "ends": "own"}),
    ("piles", [], {"row": [[1, -2], [4]], "stack": [9, 1]}),
    ("nim", [3], {"misere": True}),
    ("octal", [5, 2], {"code": 0.77}),
    ("wythoff", (3, 4), {}),
    ("chomp", (2, 3), {}),
]


@pytest.mark.parametrize(("name", "numbers", "flags"), BUILTINS)
def test_the_positions_of_a_builtin_game_can_be_asked_about(name, numbers, flags):
    game = builtin(name, numbers, **flags)
    solution, reference = solve(game), solve(game, solver="minimax")
    for position, value in reference.positions():
        assert solution.value_of(position) == value
    assert all(
        ply.move in solution.best_moves(ply.position) or solution.value_of(ply.position) is LOSS
        for ply in solution.line()
    )
    with pytest.raises(ValueError, match="no position"):
        solution.value_of((-1, 7))


def test_builtin_games_have_arrays_and_sequences():
    lost = np.argwhere(solve(builtin("wythoff", [5, 5])).array() == -1).tolist()
    assert lost == [[0, 0], [1, 2], [2, 1], [3, 5], [5, 3]]
    assert grundy(builtin("octal", code="0.77"), 1000)[[0, 5, 1000]].tolist() == [0, 4, 1]
    assert solve(builtin("subtraction", [10**18], set=range(1, 10**4))).winner == "second"


def test_check_shrinks_a_failure(example):
    rules = example("either_end")
    with pytest.raises(Counterexample) as raised:
        check(
            rules["game"],
            lambda row: rules["dp"](row) + (len(row) >= 9),
            values=range(5, 91),
            cases=60,
        )
    assert (raised.value.row, raised.value.expected, raised.value.got) == ([5] * 9, 5, 6)
    with pytest.raises(Counterexample, match=r"\[1\] the DP raises IndexError"):
        check(rules["game"], lambda row: row[1])
    assert (
        check(
            lambda row: builtin("nim", row), lambda row: row[0] != row[1], length=2, values=(0, 3)
        )
        == 16
    )


def test_compare_says_whether_all_agree(example):
    rules = example("either_end")
    comparison = compare(rules["game"], rules["dp"], [3, 2, 2, 3, 1, 2])
    assert comparison.agree and {run.solver for run in comparison.runs} == {
        "dp",
        "tabulate",
        "negamax",
        "alpha-beta",
        "minimax",
    }
    wrong = compare(lambda row: builtin("circle", row), sum, [1, 2])
    assert "DISAGREE" in str(wrong) and {"dp", "built-in dp"} <= {run.solver for run in wrong.runs}


def test_a_graph_is_svg_in_which_names_stay_text():
    drawn = graph(Game(3, one_or_two, show=lambda heap: f"<{heap}>"))
    assert (drawn.nodes, drawn.edges) == (4, 5)
    assert "&lt;3&gt;" in drawn._repr_svg_() and drawn.dot.startswith("digraph")
    with pytest.raises(ValueError, match="more than 200 positions"):
        graph(Game(300, one_or_two))


def test_many_solutions_live_at_once_and_answer_from_any_thread():
    solutions = [solve(Game(heap, one_or_two)) for heap in range(200)]
    answers = []
    thread = threading.Thread(
        target=lambda: answers.extend(each.best_moves() for each in solutions)
    )
    thread.start()
    thread.join()
    assert answers == [[heap % 3] if heap % 3 else [] for heap in range(200)]


def test_a_built_in_game_keeps_a_table(tmp_path):
    game = builtin("chomp", [4, 5])
    for _ in ("built", "opened"):
        solution = solve(game, table=tmp_path / "t")
        assert (solution.solver, solution.winner) == ("tiers", "first")
        assert solution.best_moves() == solve(game).best_moves()
        assert solution.distance == len(solution.line())
    with pytest.raises(ValueError, match="another game"):
        solve(builtin("chomp", [4, 4]), table=tmp_path / "t")
    with pytest.raises(ValueError, match="no table"):
        solve(builtin("nim", [4, 4]), table=tmp_path / "u")
