"""Partizan games: published forms, and sums against a plain search."""

import copy
import functools
import random
import re

import pytest

from gamesolve import LOSS, WIN, Form, Game, Move, Partizan, Sum, SumMove, builtin, solve

STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def cells_of(board):
    if size := re.fullmatch(r"(\d+)x(\d+)", board):
        board = "|".join(["." * int(size[2])] * int(size[1]))
    rows = enumerate(board.split("|"))
    return {(r, c): letter for r, row in rows for c, letter in enumerate(row)}


def regions(cells):
    left = set(cells)
    while left:
        region = [left.pop()]
        for r, c in region:
            near = {(r + down, c + across) for down, across in STEPS} & left
            region += near
            left -= near
        yield frozenset(region)


def domineering(board):
    def placing(down, across):
        return lambda free: [
            Move((r, c), free - {(r, c), (r + down, c + across)})
            for r, c in sorted(free)
            if (r + down, c + across) in free
        ]

    def in_corner(free):
        top, side = (min((cell[axis] for cell in free), default=0) for axis in (0, 1))
        return frozenset((r - top, c - side) for r, c in free)

    free = frozenset(cell for cell, letter in cells_of(board).items() if letter == ".")
    return Partizan(free, placing(1, 0), placing(0, 1), regions, in_corner)


def toads_and_frogs(strip):
    def moving(*changes):
        def moves(strip):
            for at in range(len(strip)):
                for before, after in changes:
                    if strip[at : at + len(before)] == before:
                        yield Move(at, strip[:at] + after + strip[at + len(before) :])

        return moves

    return Partizan(
        strip, moving(("t.", ".t"), ("tf.", ".ft")), moving((".f", "f."), (".tf", "ft."))
    )


def clobber(board):
    def captures(own, others):
        for r, c in sorted(own):
            for target in sorted({(r + down, c + across) for down, across in STEPS} & others):
                yield target, own - {(r, c)} | {target}, others - {target}

    cells = cells_of(board)
    return Partizan(
        tuple(frozenset(cell for cell in cells if cells[cell] == side) for side in "xo"),
        lambda x, o: [Move(name, (own, others)) for name, own, others in captures(x, o)],
        lambda x, o: [Move(name, (others, own)) for name, own, others in captures(o, x)],
    )


# From the tests of CGSuite, of cgt-tools, and of pycgt, whose author checked them against CGSuite.
PUBLISHED = [
    (domineering, "4x4", "+-{0,{{2|0},2Tiny(2)|{2|0},Miny(2)}}"),
    (domineering, "2x1", "1"),
    (domineering, "2x2", "+-1"),
    (domineering, "2x3", "{2|-1/2}"),
    (domineering, "2x4", "Miny(2)"),
    (domineering, "2x5", "1/2"),
    (domineering, "2x6", "{1Miny(2)|-1}"),
    (domineering, "2x7", "{3/2|-1/2}"),
    (domineering, "2x8", "{2Miny(2)|0||-1/2|-2}"),
    (domineering, "2x9", "{5/2|1/2||0|-3/2}"),
    (domineering, "11x2", "{1|||1/2|-1||-3/2|-7/2}"),
    (domineering, "2x13", "0"),
    (domineering, "4x5", "1"),
    (domineering, "3x3", "+-1"),
    (domineering, "..#|..#|...", "{1/2|-2}"),
    (domineering, ".#|..", "*"),
    (domineering, ".#.#|.#..", "1*"),
    (domineering, "#...|....|....|....", "+-(1*)"),
    (toads_and_frogs, "tftft.f", "*"),
    (toads_and_frogs, "tft.tff", "^"),
    (toads_and_frogs, "t.tftff", "^^*"),
    (clobber, "xox|ox.", "{^^*|*,v}"),
    (clobber, "xxo", "^"),
    (clobber, "xoxo", "+-{*,^}"),
    (clobber, "xoxoxo", "0"),
    (clobber, "xxo|oxx", "^"),
    (clobber, "xoxo|oxox", "*"),
]


@pytest.mark.parametrize(("rules", "board", "text"), PUBLISHED)
def test_published_forms(rules, board, text):
    solution = solve(rules(board))
    assert str(solution.form) == text and solution.form == Form(text)
    assert (solution.value is WIN) == (solution.form.outcome in "LN")


def taking(*takes):
    return lambda heap: [Move(take, heap - take) for take in takes if take <= heap]


@pytest.mark.parametrize("seed", range(12))
def test_sums_agree_with_a_plain_search(seed):
    chance = random.Random(seed)
    takes = [[sorted(chance.sample(range(1, 7), 2)) for _ in "LR"] for _ in range(3)]
    takes += [[[1, 2]] * 2]
    heaps = tuple(chance.randrange(14) for _ in takes)
    parts = [
        Partizan(heap, taking(*left), taking(*right))
        for heap, (left, right) in zip(heaps, takes[:3], strict=False)
    ]
    solution = solve(Sum([*parts, Game(heaps[3], taking(1, 2))]), compile=seed % 2 == 0)

    def moves(heaps, side):
        for at, heap in enumerate(heaps):
            for take in takes[at][side]:
                if take <= heap:
                    yield SumMove(at, take), (*heaps[:at], heap - take, *heaps[at + 1 :])

    @functools.cache
    def winning(heaps, side):
        return [name for name, after in moves(heaps, side) if not winning(after, 1 - side)]

    assert solution.solver == "forms" and solution.compiled == (seed % 2 == 0)
    assert solution.best_moves() == winning(heaps, 0)
    assert solution.form.outcome == "PRLN"[2 * bool(winning(heaps, 0)) + bool(winning(heaps, 1))]
    assert solution.form == sum(solve(part).form for part in parts) + Form(f"*{heaps[3] % 3}")
    line = solution.line()
    for ply, (name, position) in enumerate((ply.move, ply.position) for ply in line):
        assert name in (winning(position, ply % 2) or dict(moves(position, ply % 2)))
    assert (len(line) % 2 == 1) == (solution.value is WIN)


def test_one_game_has_its_own_positions_and_names():
    solution = solve(Partizan(6, taking(1, 3), taking(2, 3)))
    assert str(solution.form) == "{1|1,{1|0}||0,{1|0}|0|||0,{1|0}|0}"
    assert solution.form_of(2) == Form("{1|0}") and solution.value_of(0) is LOSS
    assert solution.best_moves(3) == [3] and solution.line()[0].position == 6
    assert solve(builtin("partizan", [6], left=[1, 3], right=[2, 3])).form == solution.form


def test_a_huge_nim_heap_beside_a_partizan_game():
    def winner(heap):
        return solve(Sum([Partizan(9, taking(1, 2), taking(1, 3)), builtin("nim", [heap])])).winner

    assert winner(10**18) == winner(40)


def test_forms():
    up, star = Form("^"), Form("*")
    assert up + up + star == Form("^^*") and up - up == Form(0) and -up == Form("v")
    assert Form(0) < up <= up and not up <= star and not up >= star and up != star
    assert len({Form("{0|0}"), star, copy.deepcopy(star)}) == 1 and star != "*"
    with pytest.raises(ValueError, match="no form"):
        Form("{1|2|3}")


def test_what_is_refused():
    with pytest.raises(ValueError, match="must end"):
        solve(Partizan(1, lambda n: [Move("pass", n)], taking(1)))
    with pytest.raises(ValueError, match="by `split`"):
        solve(Partizan(20, taking(1), taking(2), lambda n: [n // 2, n - n // 2] if n > 1 else [n]))
    with pytest.raises(ValueError, match="neither `gain` nor `again`"):
        solve(Partizan(3, lambda n: [Move(1, n - 1, again=True)] * (n > 0), taking(1)))
    with pytest.raises(ValueError, match="one Sum"):
        solve(Sum([builtin("partizan", [3], left=[1], right=[2])]))
    with pytest.raises(ValueError, match="no Grundy value"):
        solve(Partizan(3, taking(1), taking(2))).grundy_of(3)
    with pytest.raises(MemoryError):
        solve(Partizan(0, taking(1, 3), taking(2, 3)), memory_limit="8MiB").form_of(10**7)
