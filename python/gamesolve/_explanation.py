"""What has run for a solution."""

from __future__ import annotations

from ._games import Builtin
from ._prepare import Source

Record = tuple[str, str, list[str], int]


class Explanation(str):
    """A few lines on what has run, and why. Its attributes say the same to a program."""

    solver: str
    """The solver that found the value."""
    solvers: list[str]
    """All that have answered a question."""
    positions: int
    """How many they have visited."""
    compiled: bool
    obstacle: str | None
    """What keeps the rules from being compiled, if something does."""
    redone: int
    """The positions on which compiled rules gave up, and which CPython then listed."""

    def __repr__(self) -> str:
        return str(self)


def explanation(record: Record, source: Source | Builtin) -> Explanation:
    made = Explanation(record[0])
    _, made.solver, made.solvers, made.positions = record
    compiled, refusal = (
        (None, None) if isinstance(source, Builtin) else (source.rules.compiled, source.refusal)
    )
    made.compiled, made.redone = compiled is not None, compiled.redone if compiled else 0
    made.obstacle = None if refusal is None else str(refusal)
    return made
