"""Proved patterns against CPython, on generated games. GAMESOLVE_SEEDS sets how many."""

import itertools
import os
import random
import runpy

import pytest

from gamesolve import LOSS, WIN, find_pattern

SEEDS = int(os.environ.get("GAMESOLVE_SEEDS", "30"))
SIDES = {1: 4000, 2: 40}
# Where the rules may change: within the tables that suggest a pattern, beyond them, and far off.
THRESHOLDS = [3, 10, 33, 700, 3000, 10**6, 2**40]

pytestmark = pytest.mark.filterwarnings("ignore:no pattern")


def source(seed):
    """Rules that are nearly always linear, with few moves, each of which takes something."""
    chance = random.Random(seed)
    axes = ["a", "b"][: chance.choice([1, 1, 2])]

    def pick(*choices):
        return chance.choice(choices)

    def test(*more):
        name, modulus = pick(*axes, *more, " + ".join([*axes, *more])), pick(2, 2, 3, 4)
        return pick(
            f"({name}) % {modulus} {pick('==', '!=', '<')} {chance.randrange(modulus)}",
            f"({name}) & {pick(1, 2, 5)}",
            f"({name}) // 2 % 2 == 0",
            f"{name} {pick('<', '>=', '==', '!=')} {pick(*THRESHOLDS)}",
        )

    def move(take):
        axis = pick(*axes)
        to = ", ".join(f"{each} - ({take})" if each == axis else each for each in axes)
        return f"if 0 < {take} <= {axis}: yield Move(f'{axis} {{{take}}}', ({to}))"

    def loop():
        return f"for k in {pick('range(1, 4)', '(1, 3, 4)', 'range(1, 16)', 'range(1, a % 4)')}:"

    def paragraph():
        return pick(
            lambda: [move(pick(1, 2, 3, 4))],
            lambda: [f"if {test()}:", "    " + move(pick(1, 2, 3, 5))],
            lambda: [
                f"most = 2 if {test()} else 3",
                "for k in range(1, most):",
                "    " + move("k"),
            ],
            lambda: [
                loop(),
                f"    if {test('k')}: {pick('break', 'continue')}",
                "    " + move("k"),
            ],
            lambda: [f"k = next((k for k in range(1, 15) if {test('k')}), 1)", move("k")],
            lambda: [f"k = {pick('min', 'max')}(a % 3, {pick(*axes)} % 4)", move("k")],
            lambda: [
                "count = [0, 0]",
                loop(),
                "    count[0] += 1",
                f"    if {test('k')}: count[1] += 1",
                f"k = {pick('1 + (count[0] == count[1])', 'count[1] % 3', 'count[0] - count[1]')}",
                move("k"),
            ],
        )()

    lines = [line for _ in range(chance.randint(1, 3)) for line in paragraph()]
    parameters = ", ".join(axes)
    end = pick("LOSS", "LOSS", "WIN", f"lambda {parameters}: WIN if {test()} else LOSS")
    return "\n".join(
        [
            "from gamesolve import *",
            f"def moves({parameters}):",
            *["    " + line for line in lines],
            f"game = Game(({', '.join('9' for _ in axes)}), moves, {end})",
        ]
    )


def is_proved_and_right(seed, path, seconds):
    """Each value must follow from those after a move, as CPython lists the moves."""
    path.write_text(source(seed))
    game = runpy.run_path(str(path))["game"]
    pattern, chance = find_pattern(game, time_limit=seconds), random.Random(seed)
    if pattern is None or not pattern.proved:
        assert pattern is None or "has a bug" not in pattern.obstacle, path
        return False
    axes = game.moves.__code__.co_argcount
    near = [own + step for own in THRESHOLDS for step in range(-3, 20)]
    far = [[chance.choice([*near, 10**30, 2]) for _ in range(axes)] for _ in range(200)]
    for place, cell in enumerate([*far, *itertools.product(range(SIDES[axes]), repeat=axes)]):
        position, moves = tuple(cell) if axes > 1 else cell[0], list(game.moves(*cell))
        winning = [(move.name, move.to) for move in moves if pattern.value_of(move.to) is LOSS]
        end = game.end(*cell) if callable(game.end) else game.end
        expected = WIN if winning else LOSS if moves else end
        assert pattern.value_of(position) is expected, (path, position)
        if place < 30:
            best = pattern.best_move(position)
            assert (best.name, best.to) in winning if winning else best is None, (path, position)
    return True


def test_generated_proofs_hold_in_cpython(tmp_path):
    proved = [is_proved_and_right(seed, tmp_path / f"{seed}.py", 1) for seed in range(SEEDS)]
    assert sum(proved) > SEEDS // 4
