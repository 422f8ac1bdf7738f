"""Compiled rules against CPython, on generated games. GAMESOLVE_SEEDS sets how many."""

import dataclasses
import functools
import os
import runpy
from typing import NamedTuple

import pytest
import random_shapes
from random_rules import Writer

from gamesolve import Heaps, grundy, solve
from gamesolve._compile import NotCompilable
from gamesolve._errors import CycleError
from gamesolve._prepare import prepare

SEEDS = int(os.environ.get("GAMESOLVE_SEEDS", "60"))
BACKENDS = ["interpreter", "vectors", "native", "ranges"]

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::SyntaxWarning")


class Failure(NamedTuple):
    kind: type
    text: str


def attempt(question):
    try:
        return question()
    except (ArithmeticError, LookupError, NameError, TypeError, ValueError) as error:
        assert not isinstance(error, NotCompilable)
        return Failure(type(error), " ".join([str(error), *getattr(error, "__notes__", [])]))


class Answers(NamedTuple):
    solver: str
    """A search stands in where no order of loops fits, or a margin passes 2**60."""
    values: object


def answers(game, compile):
    """The values of all positions, from a solver that has run the rules as `compile` says."""

    def solved(game, solver):
        solution = solve(game, compile=compile, solver=solver)
        assert solution.compiled == compile
        return solution

    if isinstance(game, Heaps):
        values = attempt(lambda: grundy(game, game.heaps[0], compile=compile).tolist())
        if isinstance(values, Failure):
            return values
        solution = solved(game, "grundy")
        assert solution.solver == "grundy"
        return Answers("grundy", (values, solution.best_moves()))
    # If the start has no value, the opposite corner may have one, and other cells with it.
    ranges = [game.grid] if isinstance(game.grid, range) else game.grid
    ends = zip(ranges, game.start if len(ranges) > 1 else [game.start], strict=True)
    corner = tuple(axis[-1] - number for axis, number in ends)
    easy = dataclasses.replace(game, start=corner if len(ranges) > 1 else corner[0])
    for each in (game, easy):
        solution = attempt(lambda each=each: solved(each, "tabulate"))
        if not isinstance(solution, Failure):
            return Answers(solution.solver, (each.start, solution.value, solution.array().tolist()))
    return solution


def compared(kind, seed, path, set_backend):
    """Holds a generated game to CPython, and says how far that got."""
    writer = Writer(f"{kind} {seed}", kind)
    path.write_text(writer.source())
    game = runpy.run_path(str(path))["game"]
    if refusal := prepare(game).refusal:
        assert "the compiler failed" not in str(refusal), path
        assert writer.has_iterators or "more than 64 bits" in str(refusal), path
        return "refused"
    expected, solvers = answers(game, False), set()
    for backend in BACKENDS:
        set_backend(backend)
        got = answers(game, True)
        if isinstance(expected, Failure) and isinstance(got, Failure):
            # Of a cycle and an error beside it, either may be met first.
            kinds = {got.kind, expected.kind}
            assert len(kinds) == 1 or CycleError in kinds, (backend, path, got, expected)
        else:
            assert (type(got), got[1]) == (type(expected), expected[1]), (backend, path)
            solvers.add(got.solver)
    return (
        "failed" if not solvers else "solved" if solvers <= {"tabulate", "grundy"} else "searched"
    )


@pytest.mark.parametrize("kind", ["ScoredGame", "Game", "Heaps"])
def test_generated_rules_give_the_answers_of_cpython(kind, tmp_path, monkeypatch):
    set_backend = functools.partial(monkeypatch.setattr, "gamesolve._compile.game.backend")
    results = [compared(kind, seed, tmp_path / f"{seed}.py", set_backend) for seed in range(SEEDS)]
    assert results.count("solved") > SEEDS // 2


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
