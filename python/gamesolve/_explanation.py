"""What has run for a solution."""

from __future__ import annotations

from ._source import AnySource, SumSource, sources_in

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


def explanation(record: Record, source: AnySource) -> Explanation:
    # The solver of a sum sees only its parts' values.
    remarks = [each.rules.remark for each in sources_in(source) if isinstance(source, SumSource)]
    made = Explanation("\n".join([record[0], *dict.fromkeys(filter(None, remarks))]))
    _, made.solver, made.solvers, made.positions = record
    guards = [each.rules.guard for each in sources_in(source)]
    made.compiled = bool(guards) and all(own and not own.compiled.is_withdrawn for own in guards)
    made.redone = sum(guard.compiled.redone for guard in guards if guard)
    made.obstacle = next((str(each.refusal) for each in sources_in(source) if each.refusal), None)
    return made
