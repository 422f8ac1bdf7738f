"""`split`, `Sum` and Grundy values, held to searches of whole positions and to published values."""

import csv
import enum
import functools
import itertools
import random

import numpy as np
import pytest

from gamesolve import LOSS, WIN, Game, Heaps, Move, Partizan, ScoredGame, Sum, builtin, solve


def knocking(takes):
    """The moves on a row of pins, of which each knocks down so many that stand side by side."""

    def moves(row):
        for take in takes:
            for at in range(len(row) - take + 1):
                if "-" not in row[at : at + take]:
                    yield Move((take, at), row[:at] + "-" * take + row[at + take :])

    return moves


def at_gaps(row):
    return row.split("-")


def mex(values):
    values = set(values)
    return next(value for value in itertools.count() if value not in values)


def by_recursion(moves):
    value = functools.cache(lambda position: mex(value(move.to) for move in moves(position)))
    return value


def test_published_sequences():
    # OEIS A002186, and A002187 from its second term on.
    kayles = [0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6, 4, 1, 2, 7, 1, 4, 3, 2, 1, 4, 6, 7, 4, 1, 2, 8]
    dawson = [0, 0, 1, 1, 2, 0, 3, 1, 1, 0, 3, 3, 2, 2, 4, 0, 5, 2, 2, 3, 3, 0, 1, 1, 3, 0, 2, 1]
    for takes, values in [((1, 2), kayles), ((2,), dawson)]:
        solution = solve(Game("|" * 100, knocking(takes), split=at_gaps))
        assert solution.solver == "grundy" and solution.explain().positions < 300
        assert [solution.grundy_of("|" * pins) for pins in range(28)] == values

    def unequal(heaps):
        for at, heap in enumerate(heaps):
            for part in range(1, (heap + 1) // 2):
                yield Move((heap, part), (*heaps[:at], part, heap - part, *heaps[at + 1 :]))

    solution = solve(Game((60,), unequal, split=lambda heaps: [(heap,) for heap in heaps]))
    # OEIS A036685.
    zeros = [heap for heap in range(61) if solution.value_of((heap,)) is LOSS]
    assert zeros == [0, 1, 2, 4, 7, 10, 20, 23, 26, 50, 53]


@pytest.mark.parametrize("seed", range(40))
def test_split_and_whole_solves_agree(seed):
    chance = random.Random(seed)
    moves = knocking(chance.sample([1, 2, 3, 4], chance.randint(1, 3)))
    row = "".join(chance.choices("|||||-", k=chance.randint(0, 13)))
    split = chance.choice(
        [at_gaps, lambda row: row.split("-", 1), lambda row: row.split("-")[::-1]]
    )
    canonical = chance.choice([None, lambda row: min(row, row[::-1])])
    parts = solve(Game(row, moves, split=split, canonical=canonical), compile=seed % 2 == 0 or None)
    whole, value = solve(Game(row, moves)), by_recursion(moves)
    assert (parts.value, parts.grundy, whole.grundy) == (whole.value, value(row), value(row))
    for ply in parts.line():
        assert parts.best_moves(ply.position) == whole.best_moves(ply.position)
        assert parts.grundy_of(ply.position) == value(ply.position)


@pytest.mark.parametrize("pins", [6, 300])
@pytest.mark.parametrize(
    "split",
    [
        list,
        lambda row: row.split("-")[:1],
        lambda row: [row[: len(row) // 2], row[len(row) // 2 :]],
        lambda row: [row.replace("-", "")],
    ],
)
def test_a_false_split_is_refused(pins, split):
    with pytest.raises(ValueError, match=r"in position '[|-]+': its Grundy value is \d+, but"):
        solve(Game("|" * pins, knocking((1, 2)), split=split))


def test_a_game_that_cannot_be_split_says_why():
    moves = knocking((1, 2))

    def again(row):
        return [Move(move.name, move.to, again=move.name[0] == 2) for move in moves(row)]

    for game, why in [
        (ScoredGame("|||", moves, split=at_gaps), "points"),
        (Game("|||", moves, end=WIN, split=at_gaps), "`end` other than LOSS"),
        (Game("|||", moves, end=lambda row: WIN, split=at_gaps), "the end is a win"),
        (Game("|||", again, split=at_gaps), "keeps the turn"),
        (Game("|||", lambda row: [*moves(row), Move("pass", row)], split=at_gaps), "can return"),
    ]:
        with pytest.raises(ValueError, match=why):
            solve(game)
    with pytest.raises(TypeError, match="must give a list"):
        solve(Game("|||", moves, split=lambda row: row))


def take_one_or_three(n):
    return [Move(f"take {k}", n - k) for k in (1, 3) if k <= n]


def halves(heap):
    return range(heap // 2, heap)


@pytest.mark.parametrize("seed", range(25))
def test_a_sum_agrees_with_a_search_of_the_whole(seed):
    chance, pins = random.Random(seed), knocking((1, 2))
    kinds = [
        lambda size: Game(size, take_one_or_three),
        lambda size: Game("|" * size, pins, split=at_gaps),
        lambda size: Heaps([size, 2], halves),
        lambda size: builtin("nim", [size]),
        lambda size: builtin("octal", [size], code="0.137"),
        lambda size: builtin("wythoff", [size, 1]),
        lambda size: Sum([Game(size, take_one_or_three), builtin("last-coin", 2)]),
    ]
    game = Sum(chance.choice(kinds)(chance.randint(0, 4)) for _ in range(chance.randint(0, 3)))
    parts, whole = solve(game), solve(game, solver="minimax")
    assert parts.solver == "grundy" and parts.value == whole.value
    assert parts.grundy == functools.reduce(
        int.__xor__, (solve(own).grundy for own in game.games), 0
    )
    for ply in parts.line():
        assert parts.best_moves(ply.position) == whole.best_moves(ply.position)


def test_a_sum_costs_its_parts():
    listed = []

    def counted(n):
        listed.append(n)
        return take_one_or_three(n)

    solution = solve(Sum(Game(200 + size, counted) for size in range(51)))
    assert solution.grundy == 1 and len(listed) < 3000
    solution = solve(Sum([builtin("nim", [10**18]), Game(10**5 + 1, take_one_or_three)]))
    assert solution.best_moves() == [(0, f"heap 1 take {10**18 - 1}")]
    assert solution.value_of(([0], 4)) is LOSS and solution.best_moves((0, 1))[0].name == "take 1"
    for part, why in [
        (ScoredGame(3, take_one_or_three), "points"),
        (Game(3, take_one_or_three, end=WIN), "the end is a win"),
        (builtin("nim", [3], misere=True), "the end is a win"),
    ]:
        with pytest.raises(ValueError, match=why):
            solve(Sum([part, Game(2, take_one_or_three)]))


def test_the_command(command, tmp_path):
    (tmp_path / "sum.py").write_text("""
from gamesolve import *

def game(a: int, b: int):
    return Sum([builtin("nim", [a]), Game(b, lambda n: [Move("one", n - 1)] if n else [])])
""")
    assert command("solve sum.py 4 3 --print grundy") == "5\n"
    assert command("solve sum.py 4 3 --print best_moves") == "game 1: heap 1 take 3\n"
    rows = csv.DictReader(command("positions sum.py 2 1 --csv -").splitlines())
    assert sorted(row["grundy"] for row in rows) == list("001123")


def wythoff(a, b):
    yield from (Move(k, (a - k, b)) for k in range(1, a + 1))
    yield from (Move(k, (a, b - k)) for k in range(1, b + 1))
    yield from (Move(k, (a - k, b - k)) for k in range(1, min(a, b) + 1))


def king(a, b):
    return [Move(0, (a - i, b - j)) for i, j in ((1, 0), (0, 1), (1, 1)) if i <= a and j <= b]


def apart(a, b):
    return [(a, 0), (0, b)]


@pytest.mark.parametrize(("moves", "size"), [(wythoff, 70), (king, 100_001)])
def test_a_split_is_compared_on_two_live_parts(moves, size):
    with pytest.raises(ValueError, match="split"):
        solve(Game((size, size), moves, split=apart), time_limit=100)


@pytest.mark.parametrize("order", [1, -1])
def test_hints_are_tested_from_each_start(order):
    def uneven(a, b):
        return [Move("a", (a - 1, b))] * (a > 0) + [Move("b", (a, b - 2))] * (b > 1)

    def ordered(a, b):
        return min(a, b), max(a, b)

    with pytest.raises(ValueError, match="split"):
        solve(Sum([Game(at, wythoff, split=apart) for at in [(3, 0), (1, 2)][::order]]))
    with pytest.raises(ValueError, match="canonical"):
        solve(Sum([Game(at, uneven, canonical=ordered) for at in [(0, 4), (1, 0)][::order]]))


def test_a_canonical_in_a_sum_must_keep_the_grundy_value():
    nim = Game(5, lambda n: [Move(k, k) for k in range(n)], canonical=lambda n: min(n, 1))
    assert solve(nim).value == WIN
    with pytest.raises(ValueError, match="Grundy values differ"):
        solve(Sum([nim, builtin("nim", [1])]))


@pytest.mark.parametrize(
    "games",
    [
        [builtin("grundys-game", [10]), builtin("nim", [10**18])],
        [Heaps([10**18], lambda heap: range(heap)), builtin("nim", [3])],
    ],
)
def test_a_sum_with_a_huge_heap_has_its_best_move(games):
    assert len(solve(Sum(games), time_limit=100).best_moves()) == 1


Side = enum.Enum("Side", "LEFT RIGHT")


@pytest.mark.parametrize(
    "sides",
    [
        ("L", "R"),
        (True, False),
        (0, 1),
        (1, -1),
        (1, 2),
        tuple(Side),
        tuple(np.arange(2)),
        (("L", "R"), ("R", "L")),
    ],
)
def test_a_part_with_a_turn_of_its_own_is_refused(sides):
    left, right = sides

    def moves(heap, side):
        takes, other = ((1, 4), right) if side == left else ((2, 3), left)
        return [Move(take, (heap - take, other)) for take in takes if take <= heap]

    games = [Game((1, left), moves)] * 2
    with pytest.raises(ValueError, match=r"whose turn.*Sum\(games, own_turns=True\)"):
        solve(Sum(games))
    assert solve(Sum(games, own_turns=True)).winner == "second"


def by_plies(heap, plies):
    return [Move(k, (heap - k, plies + 1)) for k in (1, 2 + plies % 2) if k <= heap]


def hackenbush(stalk, colour):
    other = "R" if colour == "B" else "B"
    return [Move(at, (stalk[:at], other)) for at, edge in enumerate(stalk) if edge == colour]


def in_one_text(text):
    takes, other = ((1, 4), "R") if text[0] == "L" else ((2, 3), "L")
    return [Move(take, other + text[1 + take :]) for take in takes if take + 1 < len(text)]


@pytest.mark.parametrize(
    ("moves", "starts"),
    [
        (by_plies, [(5, 0), (5, 0)]),
        (hackenbush, [("B", "B"), ("RRR", "B")]),
        (in_one_text, ["L|||||||", "L||||"]),
    ],
)
def test_a_turn_in_another_form_is_refused(moves, starts):
    with pytest.raises(ValueError, match="whose turn"):
        solve(Sum(Game(start, moves) for start in starts))


def test_what_is_no_turn_passes():
    def not_as_last(heap, last):
        return [Move(k, (heap - k, k)) for k in (1, 2) if k <= heap and k != last]

    def ignoring_the_side(heap, side):
        return [Move(k, (heap - k, not side)) for k in (1, 2) if k <= heap]

    for moves, flag in [(not_as_last, 0), (not_as_last, 1), (ignoring_the_side, True)]:
        value = by_recursion(lambda at, moves=moves: moves(*at))
        for heap in range(9):
            games = [Game((heap, flag), moves), Game((7, flag), moves)]
            assert (solve(Sum(games)).value == WIN) == (value((heap, flag)) != value((7, flag)))


def test_a_hint_that_could_not_be_compared_is_not_used():
    def moves(n):
        return [Move(k, n - k) for k in (1, 2) if k <= n]

    far = 3 * 10**5 + 1
    for hint in [
        {"split": lambda n: [1, 1] if n == far // 2 else [n]},
        {"canonical": lambda n: 0 if n == far // 2 + 1 else n},
    ]:
        solution = solve(Game(far, moves, **hint), compile=False)
        assert solution.value_of(far // 2 + 1) == WIN == solution.value
        assert solution.value_of(far // 2 + 2) == WIN
        assert f"`{next(iter(hint))}`" in solution.explain()


def cram(rows, columns, split_of=lambda split: split):
    cells = [8 * row + column for row in range(rows) for column in range(columns)]
    dominoes = [shape << cell for cell in cells for shape in (3, 0x101)]

    def moves(free):
        for domino in dominoes:
            if free & domino == domino:
                yield Move(domino, free ^ domino)

    def split(free):
        parts = []
        while free:
            part, grown = 0, free & -free
            while grown != part:
                part = grown
                grown = (part | part << 1 | part >> 1 | part << 8 | part >> 8) & free
            free ^= part
            parts.append(part)
        return parts

    return Game(sum(1 << cell for cell in cells), moves, split=split_of(split))


def test_a_board_s_split_is_compiled_and_only_its_small_parts_are_valued():
    solution = solve(cram(4, 5))
    # Lemoine and Viennot, "Nimbers are inevitable".
    assert (solution.grundy, solution.compiled) == (2, True)
    assert "Only small parts" in str(solution.explain())
    assert "`split` ran in CPython" not in str(solution.explain())


def test_a_split_that_does_not_compile_leaves_the_moves_compiled():
    solution = solve(cram(3, 6, lambda split: lambda free: list(frozenset(split(free)))))
    assert (solution.grundy, solution.compiled) == (4, True)
    assert "`split` ran in CPython, since" in str(solution.explain())


@pytest.mark.parametrize("compile", [False, True])
@pytest.mark.parametrize("least", [2, 6])
def test_a_small_game_has_its_split_tested_in_every_position(least, compile):
    def split(row):
        return row.split("-")[row.count("|") >= least and "-" in row :]

    row = "|" * (least + 1)
    for game in (
        Game(row, knocking([1, 2]), split=split),
        Partizan(row, knocking([1, 3]), knocking([1]), split=split),
    ):
        with pytest.raises(ValueError, match="`split`"):
            solve(game, compile=compile)


def test_a_sum_keeps_the_heaps_that_it_was_solved_with():
    def options(a, b):
        return [(a - k, b) for k in (1, 2) if k <= a] + [(a, b - k) for k in (1, 2) if k <= b]

    heaps = [(1, 0)]
    solution = solve(Sum([Heaps(heaps, options)]))
    heaps[0] = (3, 0)
    assert solution.value_of(([(120, 131)],)) == WIN
    assert (solution.grundy, len(solution.best_moves())) == (1, 1)
