"""The package's exceptions, and what the native part does with others."""

import sys
from typing import Any

MOST_PLIES_SHOWN = 20
CHANGED_POSITION = (
    "`moves` changed a position; give each `Move` a new object, and leave the old one as it is"
)
UNREPEATABLE = (
    "the rules give other moves when they are asked again about one position; let them use no "
    "chance and no moves of an earlier call, and keep a list in place of an iterator, which is "
    "empty the second time"
)
SPENT_ITERATOR = (
    "the rules keep an iterator, as a cache does, and it is empty the second time; "
    "keep a list in its place"
)


class CycleError(ValueError):
    """Play can return to a position, and this solver needs every game to end."""


class NotTiny(Exception):
    """A game is plainly too large to be tried without compiling, or its rules read too much."""


class Outgrown(Exception):
    """A game that was taken to be tiny needs compiling, or a thread of its own."""


class Spinning(BaseException):
    """Stops rules that run long on a position that play may never reach."""


class RulesChanged(RuntimeError):
    """Data that the rules read is not what it was. No position has a value after that."""


class CompilerMistake(RuntimeWarning):
    """Compiled rules differ from the same rules in CPython."""


class Unproved(ValueError):
    """A formula could not be proved, or only a conjecture answers a question."""

    __module__ = "gamesolve"

    pattern: Any
    """The conjecture, as a `Pattern`."""

    def __init__(self, message: str, pattern: Any = None) -> None:
        super().__init__(message)
        self.pattern = pattern


class Counterexample(AssertionError):
    """An input on which a DP is wrong, shrunk as far as it stays wrong."""

    __module__ = "gamesolve"

    row: list[int]
    """All the numbers of the input."""
    expected: object
    """The engine's answer."""
    got: object
    """The DP's answer, or the exception that it raised."""
    arguments: dict[str, object]
    """The input, by the names of the game's parameters."""
    right_with: str | None
    """The keywords of `check` under which the DP seems to be right, if there are such."""
    line: list[Any]
    """Best play on the input, as `Solution.line` gives it; empty if that took too long."""

    def __init__(
        self,
        row: list[int],
        expected: object,
        got: object,
        arguments: dict[str, object] | None = None,
        right_with: str | None = None,
        line: list[Any] | None = None,
    ) -> None:
        super().__init__(row, expected, got, arguments, right_with, line)
        self.line = line or []
        self.row, self.expected, self.got = row, expected, got
        self.arguments, self.right_with = arguments or {"row": row}, right_with

    def __str__(self) -> str:
        where = ", ".join(f"{name}={value}" for name, value in self.arguments.items())
        if list(self.arguments.values()) == [self.row]:
            where = f"the row {self.row}"
        verb = "raises" if isinstance(self.got, Exception) else "gives"
        hint = f"; it seems to be right with {self.right_with}" if self.right_with else ""
        return (
            f"on {where} the DP {verb} {self.got!r}, and the engine gives {self.expected!r}{hint}"
            + self._play()
        )

    def _play(self) -> str:
        has_points, shown = any(ply.gain for ply in self.line), self.line[:MOST_PLIES_SHOWN]
        rows = [
            f"\n{turn:4}  {ply.player:6}  {ply.move}" + f", gaining {ply.gain}" * has_points
            for turn, ply in enumerate(shown, 1)
        ]
        more = f"\n      and {len(self.line) - len(shown)} more" * (len(self.line) > len(shown))
        return f"\nOptimal play:{''.join(rows)}{more}" if rows else ""


class WrongFormula(Counterexample):
    """A position in which a formula is wrong.

    `expected` and `got` are a heap's Grundy value, or whether the mover loses.
    """

    __module__ = "gamesolve"

    position: object

    def __init__(self, position: object, row: list[int], expected: object, got: object) -> None:
        super().__init__(row, expected, got, {"position": position})
        self.position, self.args = position, (position, row, expected, got)

    def __str__(self) -> str:
        return (
            f"in position {self.position!r} the formula gives {self.got!r}, and the rules give "
            f"{self.expected!r}"
        )


def note_position(error: BaseException, position: object) -> None:
    """Makes the traceback of `error` end with the position in which it was raised."""
    note = f"in position {position!r}"
    notes = vars(error).setdefault("__notes__", [])
    if note in notes:
        return
    notes.append(note)
    # Python 3.10 shows no notes.
    if sys.version_info < (3, 11) and len(error.args) == 1 and str(error) == error.args[0]:
        error.args = (f"{error.args[0]} ({note})",)
