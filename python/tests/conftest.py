import runpy
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples" / "python"

# A script that starts the tests in the background leaves Ctrl-C ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def example():
    """The functions of an example, by its name."""
    return lambda name: runpy.run_path(str(EXAMPLES / f"{name}.py"))


@pytest.fixture
def command(tmp_path):
    """Runs the installed command in an empty folder. `@name` is an example's file."""

    def run(arguments, *more, stdin="", code=0):
        words = [
            str(EXAMPLES / f"{word[1:]}.py") if word[0] == "@" else word
            for word in arguments.split()
        ]
        program = Path(sys.executable).with_name("gamesolve")
        ran = subprocess.run(
            [program, *words, *more],
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert ran.returncode == code, ran.stdout + ran.stderr
        assert "panicked" not in ran.stderr
        return ran.stdout + ran.stderr

    return run
