"""Mistakes in the rules, limits and Ctrl-C."""

import signal
import subprocess
import sys
import threading
import time
import traceback

import pytest

from gamesolve import Game, Heaps, Move, ScoredGame, builtin, solve


def forgets_to_yield(n):
    if n:
        Move("take", n - 1)


def down(**fields):
    return lambda n: [Move("take", n - 1, **fields)] if n else []


PAIRS = (range(3), range(3))
MISTAKES = [
    (Game(3, forgets_to_yield), TypeError, "returned None; it must yield"),
    (Game(3, forgets_to_yield, grid=range(4)), TypeError, "returned None; it must yield"),
    (Game(3, lambda n: Move("take", n - 1)), TypeError, "it must yield"),
    (Game(3, lambda n: [n - 1]), TypeError, "2, which is no Move"),
    (Game([1, 2], lambda _: []), TypeError, "use a tuple in place of a list"),
    (Game((1, 2), lambda a, b: [Move("", [a, b])]), TypeError, "use a tuple in place of a list"),
    (ScoredGame(3, down(gain=0.5)), TypeError, "must be an integer, not 0.5"),
    (Game(3, down(gain=1)), TypeError, "use ScoredGame"),
    (Game(3, down(gain=1), grid=range(4)), TypeError, "use ScoredGame"),
    (Game(3, down(), end=0), TypeError, "must be WIN, LOSS or DRAW"),
    (ScoredGame(3, down(), end=lambda n: n / 2), TypeError, "must be an integer"),
    (Game(3, down(), grid=range(3)), ValueError, "3 is outside the grid range"),
    (Game(3, down(), grid=range(1, 4)), ValueError, "0 is outside the grid"),
    (Game(3, down(), grid=4), TypeError, "a grid is a range"),
    (Game((2, 2), lambda a, b: [Move("", (a,))]), TypeError, "tuple of length 2"),
    (Game((2, 2), lambda a, b: [Move("", (a, b, 0))], grid=PAIRS), TypeError, "tuple of length 2"),
    (Game((2, 2), lambda a, b: [Move("", (a / 2, b))], grid=PAIRS), TypeError, "of integers"),
    (Game(2, lambda a, b: []), TypeError, "tuple of length 2"),
    (ScoredGame(0, lambda n: [Move("", 1 - n)]), ValueError, "can return to position 0"),
    (
        ScoredGame(0, lambda n: [Move("", 1 - n)], grid=range(2)),
        ValueError,
        "can return to position 0",
    ),
    (ScoredGame(3, down(gain=2**63)), OverflowError, "64 bits"),
    (ScoredGame(3, down(gain=2**62, again=True)), OverflowError, "in position 2"),
    (ScoredGame(3, down(gain=2**62, again=True), grid=range(4)), OverflowError, "in position 2"),
    (Heaps([3], lambda heap: [heap - 2]), TypeError, "-1 is neither a heap's size"),
    (Heaps([3], lambda heap: None), TypeError, "it must yield"),
    (forgets_to_yield, TypeError, "call it with its input first"),
    (builtin("nom", [1]), ValueError, "use one of take-ends"),
    (builtin("line", [1], takes=2), ValueError, "no flag `takes`"),
    (builtin("line", [1], ends="up"), ValueError, 'ends="up": use one of'),
    (builtin("subtraction", [1]), ValueError, "`set` is missing"),
]


@pytest.mark.parametrize(("game", "error", "message"), MISTAKES)
def test_a_mistake_has_a_message(game, error, message, capfd):
    with pytest.raises(error, match=message):
        solve(game)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("grid", [None, range(6)])
def test_an_exception_comes_out_as_itself(grid):
    def moves(n):
        yield Move("", n - 1, 6 // (n - 2))

    with pytest.raises(ZeroDivisionError) as raised:
        solve(ScoredGame(5, moves, grid=grid))
    shown = "".join(traceback.format_exception(raised.value))
    assert "6 // (n - 2)" in shown and "in position 2" in shown


def test_bad_options_are_named():
    for options in [
        {"solver": "fast"},
        {"memory_limit": "much"},
        {"threads": 0},
        {"time_limit": -1},
        {"compile": True},
        {"table": "t"},
    ]:
        with pytest.raises(ValueError, match=next(iter(options))):
            solve(Game(3, down()), **options)


def for_ever(n):
    while True:
        pass


@pytest.mark.parametrize(
    "game",
    [
        Game(0, lambda n: [Move("", n + 1)]),
        Game(0, for_ever),
        builtin("octal", [10**12], code="0.6"),
    ],
)
def test_time_runs_out(game):
    with pytest.raises(TimeoutError, match="raise time_limit"):
        solve(game, time_limit=0.1)


def test_the_memory_limit_counts_positions():
    calls = []

    def moves(text):
        calls.append(text[10_000:])
        yield Move("", text[:10_000] + str(int(text[10_000:] or 0) + 1))

    with pytest.raises(MemoryError, match="raise memory_limit"):
        solve(ScoredGame("x" * 10_000, moves), memory_limit="5MiB")
    assert 400 < len(set(calls)) < 600
    with pytest.raises(MemoryError):
        solve(builtin("take-ends", range(3000)), solver="minimax", memory_limit=1 << 20)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGINT to send")
@pytest.mark.parametrize(
    "game",
    [
        "Game(0, lambda n: [Move('', n + 1)])",
        "Game(0, for_ever)",
        "builtin('octal', [10**12], code='0.6')",
    ],
)
def test_ctrl_c_leaves_python_usable(game):
    script = f"""
import signal
from gamesolve import *
signal.signal(signal.SIGINT, signal.default_int_handler)
def for_ever(n):
    while True: pass
try:
    print(flush=True)
    solve({game})
except KeyboardInterrupt:
    print(solve(builtin("nim", [1])).winner)
"""
    child = subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True)
    child.stdout.readline()
    time.sleep(0.3)
    child.send_signal(signal.SIGINT)
    assert (child.communicate(timeout=30)[0], child.returncode) == ("first\n", 0)


def test_a_builtin_game_lets_other_threads_run():
    def work():
        with pytest.raises(TimeoutError):
            solve(builtin("octal", [10**12], code="0.6"), time_limit=1)

    thread = threading.Thread(target=work)
    thread.start()
    naps = 0
    while thread.is_alive():
        time.sleep(0.01)
        naps += 1
    assert naps > 10


def test_heaps_that_may_pass_for_ever_are_drawn():
    solution = solve(Heaps([3], lambda heap: [heap]))
    assert (solution.winner, solution.solver) == ("tie", "retrograde")


def test_a_cycle_among_cells_without_a_value_is_not_followed_for_ever():
    def moves(n):
        turns = 0
        while turns < n % -4 % 7:
            turns += 1
            for _ in range((-(2**63) - turns) % 12 - 2):
                yield Move("stay", n)
        yield Move("on", n + 1)

    with pytest.raises(ValueError, match="outside the grid"):
        solve(Game(0, moves, grid=range(25)), compile=True, solver="tabulate", time_limit=5)
