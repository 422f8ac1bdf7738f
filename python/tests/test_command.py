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
    assert "13,12,loss," in (tmp_path / "p.csv").read_text().splitlines()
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
    assert "game is Heaps" in command("grundy rules.py --take-set 1", code=2)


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
