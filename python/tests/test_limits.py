"""Limits hold from the call on, and nothing outlives its use."""

import _thread
import copy
import gc
import pickle
import subprocess
import sys
import threading
import time
import weakref

import pytest

from gamesolve import Game, Heaps, Move, ScoredGame, builtin, find_pattern, graph, solve

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads Linux's counters")


def run(script, folder, before=""):
    """What it prints, and its most memory in MiB."""
    (folder / "script.py").write_text(f"""
import itertools, resource, sys, threading, warnings
from gamesolve import *
warnings.simplefilter("ignore")
resource.setrlimit(resource.RLIMIT_AS, (6 << 30, 6 << 30))
{before}
try:
    {script}
except (MemoryError, TimeoutError, ValueError) as error:
    print(type(error).__name__, error)
print(next(line for line in open("/proc/self/status") if "VmHWM" in line).split()[1])
""")
    ran = subprocess.run(
        [sys.executable, "script.py"], cwd=folder, capture_output=True, text=True, timeout=200
    )
    assert (ran.returncode, ran.stderr) == (0, "")
    *said, kibibytes = ran.stdout.splitlines()
    return "\n".join(said), int(kibibytes) >> 10


@needs_linux
@pytest.mark.parametrize(
    "game",
    [
        "Heaps([10**7], lambda heap: [(k, heap - k) for k in range(1, (heap + 1) // 2)])",
        "Game(10**7, lambda n: [Move(k, n - k) for k in range(1, n // 2 + 1)])",
        "Game(10**8, lambda n: (Move(k, n - k) for k in sorted(k + 1 for k in range(n // 2))))",
    ],
)
def test_the_guard_keeps_to_the_limits(game, tmp_path):
    said, mebibytes = run(f"print(solve({game}, time_limit=1, memory_limit='50MiB'))", tmp_path)
    assert said.startswith(("TimeoutError", "MemoryError", "<Solution"))
    assert mebibytes < 250


@needs_linux
def test_a_dict_in_a_position_is_counted(tmp_path):
    board = """
class Board:
    def __init__(self, rows): self.rows = rows
    def __hash__(self): return hash(tuple(map(tuple, self.rows.values())))
    def __eq__(self, other): return self.rows == other.rows
def moves(board):
    for name, row in board.rows.items():
        if 0 in row:
            rows = {key: list(cells) for key, cells in board.rows.items()}
            rows[name][row.index(0)] = 1
            yield Move(name, Board(rows), 1)
start = Board({name: [0] * 100 for name in "abcde"})
"""
    said, mebibytes = run("solve(ScoredGame(start, moves), memory_limit='20MiB')", tmp_path, board)
    assert (said.split()[0], mebibytes < 100) == ("MemoryError", True)


def test_the_names_of_a_line_are_counted():
    game = Game(20_000, lambda n: [Move(f"{n:100000}", n - 1)] if n else [])
    with pytest.raises(MemoryError):
        solve(game, memory_limit="50MiB").line()


@pytest.mark.filterwarnings("ignore:the rules cannot be compiled")
def test_an_option_of_many_heaps_keeps_to_the_time_limit():
    calls = []

    def options(heap):
        calls.append(time.monotonic())
        yield (heap // 2,) * 9_999_999 if heap else ()

    with pytest.raises(TimeoutError):
        solve(Heaps([10**6], options), time_limit=1)
    time.sleep(0.5)
    count = len(calls)
    time.sleep(1)
    assert len(calls) == count


@needs_linux
def test_a_graph_of_moves_without_end_is_refused(tmp_path):
    said, _ = run("graph(Game(0, lambda n: (Move(k, 1) for k in itertools.count())))", tmp_path)
    assert "moves" in said


def test_endless_rules_with_a_default_parameter_keep_to_the_time_limit():
    def moves(a, b=0):
        while a > 0:
            pass

    with pytest.raises(TimeoutError):
        solve(Game((5, 1), moves), time_limit=0.3)


def test_a_count_hears_ctrl_c():
    pattern = find_pattern(builtin("wythoff", [1, 1]), time_limit=200)
    threading.Timer(0.3, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        pattern.count(10**400_000)
    time.sleep(1)
    worked = time.process_time()
    time.sleep(0.5)
    assert time.process_time() - worked < 0.25


@needs_linux
@pytest.mark.parametrize(
    "room",
    [
        "threading.stack_size(512 << 20)",
        "resource.setrlimit(resource.RLIMIT_STACK, (512 << 20, resource.RLIM_INFINITY))",
    ],
)
def test_a_deep_recursion_has_the_stack_that_was_asked_for(room, tmp_path):
    rules = f"""
import functools
sys.setrecursionlimit(10**6)
{room}
def game(row):
    return ScoredGame(0, lambda i: [Move(1, i + 1, row[i])] if i < len(row) else [])
def dp(row):
    best = functools.cache(lambda i: max(row[i] - best(i + k) for k in [1]) if i < len(row) else 0)
    return best(0)
"""
    coins = 30_000 if sys.version_info < (3, 12) else 300
    assert run(f"print(compare(game, dp, [1] * {coins}).agree)", tmp_path, rules)[0] == "True"


def test_a_solution_in_a_cycle_is_freed():
    class Owner:
        def moves(self, n):
            return [Move(1, n - 1, 1)] if n else []

    for start in (3, 5000):
        owner = Owner()
        owner.solution = solve(ScoredGame(start, owner.moves))
        assert owner.solution.best_moves() == [1]
        left, owner = weakref.ref(owner), None
        gc.collect()
        assert left() is None


@pytest.mark.parametrize("copied", [copy.deepcopy, pickle.dumps])
def test_a_solution_says_that_it_cannot_be_copied(copied):
    with pytest.raises(TypeError, match=r"cannot be copied.*value"):
        copied(solve(Game(3, lambda n: [Move(1, n - 1)] if n else [])))


def test_a_lone_surrogate_is_a_position():
    assert graph(Game("\ud800", lambda text: [Move(text, "")] if text else [])).nodes == 2
