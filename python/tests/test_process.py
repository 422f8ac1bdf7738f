"""Exits, forks and threads."""

import concurrent.futures
import os
import subprocess
import sys
import warnings

import pytest

from gamesolve import Game, Move, solve

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="it has no fork")


def run(script, folder):
    (folder / "script.py").write_text(
        "import os, threading, time\nfrom gamesolve import *" + script
    )
    command = [sys.executable, "-W", "ignore::DeprecationWarning", "script.py"]
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=100)
    assert (ran.returncode, ran.stderr) == (0, "")
    return ran.stdout


@pytest.mark.parametrize(
    "game",
    [
        "Game('0', lambda text: [Move(0, str(int(text) + 1))])",
        "Game(0, lambda n: time.sleep(0.001) or [Move(0, n + 1)])",
        "Game((9000, 0), up, grid=(range(9001),) * 2)",
    ],
)
def test_python_exits_while_a_daemon_thread_solves(game, tmp_path):
    script = f"""
def up(a, b):
    for k in range(1, a + 1):
        yield Move(k, (a - k, (b * k + 1) % 9001), again=(a + b) % 3 == k % 5)
def work():
    while True:
        solve({game})
threading.Thread(target=work, daemon=True).start()
time.sleep(0.3)
"""
    for _ in range(3):
        run(script, tmp_path)


def test_python_exits_after_rules_that_swallow_their_stop(tmp_path):
    script = """
def moves(n):
    while True:
        try:
            while True:
                time.sleep(0.001)
        except BaseException:
            pass
try:
    solve(Game(0, moves), time_limit=0.1)
except TimeoutError:
    print("stopped")
"""
    assert run(script, tmp_path) == "stopped\n"


@needs_fork
def test_a_child_works_just_after_a_large_solution_is_dropped(tmp_path):
    script = """
import signal
def moves(text):
    return [Move(0, str(int(text) - 1))] if text != "0" else []
for round in range(6):
    solution = solve(Game("200000", moves))
    del solution
    time.sleep(round / 2000)
    if (child := os.fork()) == 0:
        signal.alarm(10)
        os._exit(solve(Game("3", moves)).winner != "first")
    assert os.waitpid(child, 0)[1] == 0
"""
    run(script, tmp_path)


@needs_fork
def test_a_child_does_not_keep_a_tables_lock(tmp_path):
    script = """
import fcntl, signal
threading.Thread(target=solve, args=[builtin("chomp", [13, 13])], kwargs={"table": "t"}).start()
while not os.path.exists("t/manifest.json"):
    time.sleep(0.01)
writer = os.getpid()
if os.fork():
    os.kill(writer, signal.SIGKILL)
signal.alarm(10)
fcntl.flock(open("t/gamesolve.lock"), fcntl.LOCK_EX)
print("free", flush=True)
os._exit(0)
"""
    (tmp_path / "script.py").write_text(
        "import os, threading, time\nfrom gamesolve import *" + script
    )
    ran = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert ran.stdout == "free\n"


def test_compiling_leaves_the_filters_of_warnings_alone(tmp_path, monkeypatch):
    def moves(n):
        return [Move(0, n - 1)] if n else []

    before = list(warnings.filters)
    monkeypatch.setattr(warnings, "catch_warnings", None)
    with concurrent.futures.ThreadPoolExecutor(4) as pool:
        solutions = list(pool.map(lambda n: solve(Game(n, moves, grid=range(n + 1))), range(40)))
    assert warnings.filters == before and all(solution.compiled for solution in solutions)


def test_rules_that_ask_their_own_solution_get_an_error():
    def moves(n):
        if n == 5:
            vars(moves)["solution"].value_of(3)
        return [Move(0, n - 1)] if n else []

    solution = moves.solution = solve(Game(3, moves), time_limit=60)
    with pytest.raises(RuntimeError, match="their own solution"):
        solution.value_of(5)


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are evaluated at once")
def test_an_annotation_may_name_what_was_never_imported(command, tmp_path):
    (tmp_path / "rules.py").write_text("""
from typing import TYPE_CHECKING
from gamesolve import *
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

def game(coins: Sequence[int]) -> ScoredGame:
    def moves(i: int) -> Iterator[Move]:
        if i < len(coins):
            yield Move(1, i + 1, coins[i])
    return ScoredGame(0, moves, grid=range(len(coins) + 1))
""")
    assert command("solve rules.py 5 1 --print margin") == "4\n"


def test_a_function_at_exit_may_solve_a_game(tmp_path):
    (tmp_path / "script.py").write_text(
        "import atexit\n"
        "atexit.register(lambda: print(solve(Game(1, lambda n: []), time_limit=60).winner))\n"
        "from gamesolve import Game, solve\n"
    )
    command = [sys.executable, "script.py"]
    assert subprocess.check_output(command, cwd=tmp_path, timeout=100).strip() == b"second"
