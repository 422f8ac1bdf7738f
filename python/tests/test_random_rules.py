"""Compiled rules against CPython, on generated games. GAMESOLVE_SEEDS sets how many."""

import dataclasses
import os
import runpy

import pytest
import random_shapes
from random_rules import Writer

from gamesolve import Heaps, grundy, solve
from gamesolve._prepare import prepare

SEEDS = int(os.environ.get("GAMESOLVE_SEEDS", "60"))
BACKENDS = ["interpreter", "vectors", "native"]

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::SyntaxWarning")


def attempt(question):
    """Which of several errors comes first may differ, so all are alike here."""
    try:
        return question()
    except (ArithmeticError, LookupError, NameError, TypeError, ValueError) as error:
        assert "cannot be compiled" not in str(error)
        return "an error"


def answers(game, compile):
    if isinstance(game, Heaps):
        values = attempt(lambda: grundy(game, game.heaps[0], compile=compile).tolist())
        solution = attempt(lambda: solve(game, compile=compile, solver="grundy"))
        # On a cycle, `grundy` raises or has a stand-in. Either way it has no answer of its own.
        has_answer = solution != "an error" and solution.solver == "grundy"
        return values, attempt(solution.best_moves) if has_answer else "an error"
    solution = attempt(lambda: solve(game, compile=compile, solver="tabulate"))
    if solution != "an error":
        assert solution.compiled == compile
        return solution.value, solution.array().tolist()
    # Other cells may have values.
    ranges = [game.grid] if isinstance(game.grid, range) else game.grid
    ends = zip(ranges, game.start if len(ranges) > 1 else [game.start], strict=True)
    corner = tuple(axis[-1] - number for axis, number in ends)
    easy = dataclasses.replace(game, start=corner if len(ranges) > 1 else corner[0])
    return attempt(lambda: solve(easy, compile=compile, solver="tabulate").array().tolist())


@pytest.mark.parametrize("kind", ["ScoredGame", "Game", "Heaps"])
def test_generated_rules_give_the_answers_of_cpython(kind, tmp_path, monkeypatch):
    solved = 0
    for seed in range(SEEDS):
        path = tmp_path / f"rules_{seed}.py"
        path.write_text(Writer(f"{kind} {seed}", kind).source())
        game = runpy.run_path(str(path))["game"]
        if "more than 64 bits" in str(prepare(game).refusal):
            continue
        expected = answers(game, False)
        for backend in BACKENDS:
            monkeypatch.setattr("gamesolve._compile.game.backend", backend)
            assert answers(game, True) == expected, (backend, path)
        solved += isinstance(expected, tuple) and "an error" not in expected
    assert solved > SEEDS // 3


@pytest.mark.parametrize("number", random_shapes.NUMBERS)
@pytest.mark.parametrize("position", random_shapes.POSITIONS)
def test_generated_shapes_give_the_answers_of_cpython(position, number, tmp_path, monkeypatch):
    def told(solution):
        return solution.value, solution.best_moves(), list(solution.line()), solution.positions()

    for seed in range(1 + SEEDS // 20):
        path = tmp_path / f"rules_{seed}.py"
        path.write_text(random_shapes.source(seed, position, number))
        game = runpy.run_path(str(path))["game"]
        expected = told(solve(game, compile=False, solver="negamax"))
        for backend in ("interpreter", "native"):
            monkeypatch.setattr("gamesolve._compile.game.backend", backend)
            solution = solve(game, compile=True, solver="negamax")
            assert told(solution) == expected, (backend, path)
            assert ("native code" in solution.explain()) == (backend == "native")
            assert solution.explain().redone == 0, (backend, path)


def test_a_sequence_outgrows_a_byte():
    assert grundy(Heaps([], lambda heap: range(heap)), 600).tolist() == list(range(601))
