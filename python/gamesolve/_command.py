"""The `gamesolve` command."""

import os
import signal
import sys
import traceback
from typing import NoReturn

from ._native import run_command
from ._rules_file import Refusal, RulesFile

GAME_COMMANDS = {
    "solve",
    "compare",
    "positions",
    "check",
    "generate",
    "graph",
    "play",
    "grundy",
    "pattern",
}
FLAGS_WITH_VALUES = {"--threads", "--memory-limit", "--time-limit"}


def _rules_file(arguments: list[str]) -> RulesFile | None:
    """The file that stands where the game's name would, if one does."""
    words = [
        word
        for before, word in zip(["", *arguments], arguments, strict=False)
        if not word.startswith("-") and before not in FLAGS_WITH_VALUES
    ]
    if len(words) < 2 or words[0] not in GAME_COMMANDS or not words[1].lower().endswith(".py"):
        return None
    try:
        return RulesFile(words[1], words[0])
    except Refusal as refusal:
        raise Refusal(f"{words[1]}: {refusal}") from None


def _run(arguments: list[str]) -> int:
    try:
        return run_command(arguments, _rules_file(arguments))
    except Refusal as refusal:
        print(f"error: {refusal}", file=sys.stderr)
    except (Exception, SystemExit) as error:
        # The frames of this package are of no help in finding a mistake in the rules.
        report = traceback.TracebackException.from_exception(error)
        package = os.path.dirname(__file__)
        report.stack[:] = [
            frame for frame in report.stack if os.path.dirname(frame.filename) != package
        ]
        print(*report.format(), sep="", end="", file=sys.stderr)
        if isinstance(error, MemoryError):
            return 3
    return 2


def main() -> NoReturn:
    """Runs the command line on the program's arguments, and ends the process."""
    # The command watches for Ctrl-C itself.
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    code = _run(sys.argv[1:])
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        # A command that was stopped may still be running the rules on a thread of its own.
        os._exit(code)
