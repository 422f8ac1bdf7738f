"""Mistakes that are planted in the compiler cost time, and no answer."""

import pytest

from gamesolve import LOSS, WIN, Game, Heaps, Move, ScoredGame, Unproved, prove, solve
from gamesolve._compile import Called, arithmetic, define
from gamesolve._errors import CompilerMistake

BACKENDS = ["interpreter", "vectors", "native", "ranges"]
RARE = 654_321


@pytest.fixture
def plant(monkeypatch):
    """Makes the compiler write one operation for another."""
    write = arithmetic.Arithmetic._write

    def plant(right, wrong):
        monkeypatch.setattr(
            arithmetic.Arithmetic,
            "_write",
            lambda self, name, a, b: write(self, wrong if name == right else name, a, b),
        )

    return plant


def test_a_common_mistake_is_found(plant):
    plant("Xor", "Or")
    for game in [
        ScoredGame(30, lambda n: [Move(1, n - 1, n ^ 5)] if n else [], grid=range(31)),
        ScoredGame(30, lambda n: [Move(1, n - 1)] if n else [], lambda n: n + 1 ^ 1, range(31)),
        Heaps([30], lambda heap: [(heap ^ 5) % heap] if heap else []),
    ]:
        with pytest.warns(CompilerMistake, match="please report"):
            solution = solve(game)
        assert (solution.value, solution.compiled) == (solve(game, compile=False).value, False)
        with pytest.raises(ValueError, match="compiled these rules wrongly"):
            solve(game, compile=True)


def wrong_gain(a, b):
    if a:
        yield Move("a", (a - 1, b))
    if a * 1000 + b == RARE:
        yield Move("rare", (0, 0), 5 ^ b)


def dropped_branch(a, b):
    if a:
        yield Move("a", (a - 1, b))
    if a * 1000 + b == RARE:
        for _ in range(b ^ 1, b):
            yield Move("rare", (0, 0), 7)


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("moves", [wrong_gain, dropped_branch])
def test_a_mistake_in_one_cell_of_a_million_is_found(moves, backend, plant, monkeypatch):
    monkeypatch.setattr("gamesolve._compile.game.backend", backend)
    game = ScoredGame((999, 321), moves, grid=(range(1000), range(1000)))
    assert solve(game, compile=True, solver="tabulate").value != 0
    plant("Xor", "Or")
    with pytest.raises(ValueError, match=r"wrongly: in position \(654, 321\)"):
        solve(game, compile=True, solver="tabulate")


@pytest.mark.parametrize("backend", ["interpreter", "native"])
@pytest.mark.parametrize("moves", [wrong_gain, dropped_branch])
def test_a_search_goes_on_in_cpython(moves, backend, plant, monkeypatch):
    monkeypatch.setattr("gamesolve._compile.game.backend", backend)
    game = ScoredGame((20_000, 321), moves)
    expected = solve(game, compile=False).value
    plant("Xor", "Or")
    with pytest.warns(CompilerMistake, match=r"\(654, 321\)"):
        solution = solve(game)
    assert (solution.value, solution.compiled) == (expected, False)


def test_a_later_question_is_guarded_too(plant):
    plant("Xor", "Or")
    solution = solve(ScoredGame((5000, 0), wrong_gain), solver="negamax")
    assert solution.compiled
    with pytest.warns(CompilerMistake):
        assert solution.value_of((654, 321)) == 5 ^ 321


def test_a_loop_on_which_cpython_spins_holds_nobody_up():
    def moves(i, j):
        while i != j:
            i += 1
            yield from ()
        if j:
            yield Move(1, (0, j - 1))

    game = Game((0, 300), moves, grid=(range(301), range(301)))
    assert solve(game, time_limit=30).value == LOSS


def test_an_exception_in_a_name_is_no_difference():
    row = [1]
    named = Game(9, lambda n: [Move(row[99], n - 1)] if 0 < n < 9 else [], grid=range(10))
    assert solve(named, compile=True).value_of(3) == WIN


def test_a_proof_is_held_to_the_rules_far_from_its_table(monkeypatch):
    def moves(n):
        return [Move(k, n - k) for k in (1, 2, 3) if k <= min(n, 2 if n < 2**40 else 3)]

    def as_misread(n):
        return [Move(k, n - k) for k in (1, 2) if k <= n]

    def misread(start, called, role, *form):
        return define(start, Called(as_misread, False) if role == "moves" else called, role, *form)

    monkeypatch.setattr("gamesolve._provable.define", misread)
    with pytest.raises(Unproved, match="its proof and the rules differ"):
        prove(Game(9, moves), lambda n: n % 3 == 0, time_limit=60)


def test_a_mistake_in_split_is_found(plant):
    def moves(a, b):
        for rest in range(a):
            yield Move(0, (rest, b))
        for rest in range(b):
            yield Move(1, (a, rest))

    plant("Xor", "Or")
    game = Game(
        (40, 40), moves, split=lambda a, b: [(a, 0), (0, b ^ 1 ^ 1)] if a and b else [(a, b)]
    )
    with pytest.warns(CompilerMistake):
        assert solve(game).value == LOSS


def test_a_search_that_needs_cpython_goes_back_to_one_thread():
    def moves(free, huge):
        for cell in range(40):
            for domino in (3 << cell, 0x101 << cell):
                # This product needs more than 64 bits, but only far into the search.
                if free & domino == domino and (free % 20011 or huge * huge):
                    yield Move(domino, (free ^ domino, huge))

    solution = solve(Game((0x1F1F1F1F1F, 2**40), moves), solver="negamax", threads=2)
    assert (solution.value, solution.compiled) == (LOSS, True)
    assert "ordered the moves itself" in str(solution.explain())
