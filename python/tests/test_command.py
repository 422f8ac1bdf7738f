"""The `gamesolve` command, with rules files."""

import json
import sys


def test_builtin_games_are_there(command):
    assert command("solve nim 3 4 5 --print best_moves") == "heap 1 take 2\n"
    assert "take-ends" in command("list")


def test_the_parameters_say_what_the_input_is(command):
    answers = {
        "@either_end 3 2 -2 3 --print margin": "4",
        "@euclid 25 7 --print best_moves": "14",
        "@token_on_grid 2 0 1 -4 2 --print margin": "-1",
        "@cat_and_mouse 0-2 0-5 1-3 2-4 2-5 3-4 3-5 --print winner": "tie",
        "@fibonacci_nim 13 --print winner": "second",
        "@fibonacci_nim 13 --factor 1 --print winner": "first",
        "@at_most_half 6 4 --print grundy": "1",
    }
    for arguments, answer in answers.items():
        assert command(f"--threads 1 solve {arguments}") == answer + "\n", arguments
    batch = command(
        "solve @divisor_game --file - --batch numbered --print winner", stdin="2\n4\n7\n"
    )
    assert batch == "first\nsecond\n"
    assert "exactly 2 number" in command("solve @euclid 1", code=2)
    assert "give a whole number" in command("solve @fibonacci_nim 5 --factor x", code=2)


def test_each_command_takes_a_rules_file(command, tmp_path):
    report = json.loads(command("compare @either_end --random 20 --json"))
    assert report["agree"] and [run["solver"] for run in report["runs"]] == [
        "dp",
        "tabulate",
        "negamax",
        "alpha-beta",
        "minimax",
    ]
    assert "Wrote g.svg: 5 positions" in command("graph @chomp 2 2 -o g.svg")
    assert ">X#</text>" in (tmp_path / "g.svg").read_text()
    assert "You win." in command("play @either_end 1 5", stdin="right\n")
    assert "loses 3." in command("positions @divisor_game 6")
    command("positions @fibonacci_nim 20 --plot p.svg --csv p.csv")
    assert "\n13,12,loss,10,0\n" in (tmp_path / "p.csv").read_text()
    assert "Losing heaps:  0 1 3 7 15\n" in command("grundy @at_most_half --up-to 20")

    parity = "print(['first', 'second'][int(input()) % 2])"
    assert "Passed" in command("check @divisor_game --values 1..9 --", sys.executable, "-c", parity)
    failure = json.loads(
        command("check @either_end --json --", sys.executable, "-c", "print(1)", code=1)
    )
    assert (failure["input"], failure["expected"]) == ([2], 2)


def test_flags_come_from_keywords(command, tmp_path):
    (tmp_path / "rules.py").write_text("""
from __future__ import annotations
from gamesolve import *

def game(n: int, *, take_set: list[int], misere: bool = False, line: int = 0):
    moves = lambda left: [Move(take, left - take) for take in take_set if take <= left]
    return Game(n + line, moves, end=WIN if misere else LOSS)
""")
    assert command("solve rules.py 3 --take-set 1,2 --print winner") == "second\n"
    assert command("solve rules.py 3 --take-set 1,2 --misere --print winner") == "first\n"
    assert command("solve rules.py 3 --take-set 1,2 --line 1 --print winner") == "first\n"
    assert "--take-set is missing" in command("solve rules.py 3", code=2)
    assert "game is Heaps" in command("grundy rules.py 3 --take-set 1", code=2)


def test_a_bad_file_has_a_message(command, tmp_path):
    files = {
        "x = 1": "has no function `game`",
        "def game(coins): pass": "annotate it as int",
        "def game(: pass": "SyntaxError",
        "def game(n: int): pass": "None is no Game",
        "from gamesolve import *\ndef game(n: int): return Game(n, lambda n: [1 // 0])": (
            "in position 3"
        ),
    }
    for text, message in files.items():
        (tmp_path / "rules.py").write_text(text)
        assert message in command("solve rules.py 3", code=2)
    assert "cannot be read" in command("solve missing.py 3", code=2)


def test_limits_hold_for_rules_that_never_return(command, tmp_path):
    (tmp_path / "rules.py").write_text("""
from gamesolve import *

def moves(n):
    while True: pass

def game():
    return Game(0, moves)
""")
    assert "time limit" in command("solve rules.py --time-limit 200ms", code=3)


def test_an_exit_in_the_rules_is_a_failure(command, tmp_path):
    for body in ("sys.exit()", "return Game(n, lambda n: sys.exit())"):
        (tmp_path / "rules.py").write_text(
            f"import sys\nfrom gamesolve import *\ndef game(n: int): {body}"
        )
        assert "SystemExit" in command("solve rules.py 3", code=2)


TAKE_UP_TO_K = """
from gamesolve import *
def game(k: int, heaps: list[int]) -> Heaps:
    return Heaps(list(heaps), lambda heap: range(max(0, heap - k), heap))
"""


def test_grundy_takes_the_input_that_the_rules_depend_on(command, tmp_path):
    (tmp_path / "k.py").write_text(TAKE_UP_TO_K)
    assert "needs its `k`" in command("grundy k.py --up-to 8", code=2)
    assert "0 1 2 3 0 1 2 3 0\n" in command("grundy k.py 3 --up-to 8")
    (tmp_path / "n.py").write_text(
        "from gamesolve import *\ndef game(n: int): return Heaps([n], lambda heap: range(heap))"
    )
    assert "0 1 2 3\n" in command("grundy n.py --up-to 3")


def test_solve_reads_the_layout_that_check_writes(command, tmp_path):
    (tmp_path / "k.py").write_text(TAKE_UP_TO_K)
    solve = "solve k.py --file - --print winner --batch numbered --counted"
    assert "--counted=row" in command(solve, stdin="1\n2\n1\n3", code=2)
    assert command(solve + "=row", stdin="1\n2\n1\n3") == "second\n"
    assert command(solve + "=all", stdin="1\n2\n1\n3") == "first\n"
    assert command(solve, stdin="2\n2\n1\n3\n5\n2\n1 2\n") == "second\nfirst\n"


def test_no_output_may_be_a_file_that_the_rules_read(command, tmp_path):
    files = {
        "helper.py": "from gamesolve import *",
        "coins.csv": "3",
        "rules.py": "from helper import *\n"
        "def game(): return Game(int(open('coins.csv').read()), lambda n: [])",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    for name, text in files.items():
        assert "this command reads" in command(f"positions rules.py --csv {name}", code=2)
        assert (tmp_path / name).read_text() == text


def test_a_rules_file_may_return_a_builtin_game(command, tmp_path):
    (tmp_path / "stairs.py").write_text("""
from gamesolve import builtin
def game(steps: list[int]): return builtin("nim", steps[::2])
def dp(steps): return steps[0] != steps[2]
""")
    assert command("solve stairs.py 2 7 2 --print winner") == "second\n"
    report = json.loads(command("compare stairs.py 2 7 3 --json"))
    assert report["agree"] and {"dp", "xor"} <= {run["solver"] for run in report["runs"]}


def test_a_hint_brings_the_win_nearer(command, tmp_path):
    (tmp_path / "rules.py").write_text("""
from gamesolve import *
def game(numbers: list[int]):
    return Game("a", lambda node: [Move(to, to) for to in {"a": "bc", "b": "a", "c": ""}[node]])
""")
    assert command("solve rules.py 1 --print best_moves") == "c\nb\n"
    shown = command("play rules.py 1 2", stdin="hint\n")
    assert "Best: c; b." in shown and "\n    a\n" in shown and "coin" not in shown


def test_a_message_names_the_real_cause(command, tmp_path):
    assert "survey takes no rules file" in command("survey @euclid", code=2)
    assert "input is numbers" in command("check @cat_and_mouse -- true", code=2)
    (tmp_path / "rules.py").write_text(
        "from gamesolve import *\n"
        "def game(): return Game((0, 0, 0), lambda *_: [], grid=[range(2)] * 3)"
    )
    assert "this one has three" in command("positions rules.py --plot p.svg", code=2)


def test_a_matrix_shows_words_as_words(command, tmp_path):
    (tmp_path / "rules.py").write_text("""
from gamesolve import *
def moves(n, side):
    return [Move(1, (n - 1, "R" if side == "L" else "L"))] if n else []
def game(n: int) -> Game:
    return Game((n, "L"), moves)
""")
    lines = command("positions rules.py 3 --matrix").splitlines()
    assert ["L", "R"] in [line.split()[-2:] for line in lines]
