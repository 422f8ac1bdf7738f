"""`compare`: a DP in a race with the engines."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from ._asked import Asked, understood
from ._games import AnyGame, as_number
from ._native import Session
from ._outcome import Outcome
from ._prepare import prepare
from ._sessions import limits_of
from ._solution import solve


class Run(NamedTuple):
    """One solver's part in a `Comparison`."""

    solver: str
    value: int | Outcome
    seconds: float
    ratio: float
    """Its time over the fastest."""


@dataclass(frozen=True, repr=False)
class Comparison:
    """The values and times of a DP, called `dp`, and of the engines. It prints as a table."""

    runs: list[Run]
    """The fastest first."""
    skipped: dict[str, str]
    """The solvers that did not finish, each with the reason."""

    @property
    def agree(self) -> bool:
        """Whether several solvers finished, all with the same value."""
        return len(self.runs) > 1 and len({run.value for run in self.runs}) == 1

    def __repr__(self) -> str:
        lines = [f"{'Solver':12} {'Value':>12} {'Seconds':>10} {'Ratio':>8}"]
        lines += [
            f"{run.solver:12} {run.value!r:>12} {run.seconds:10.3g} {run.ratio:8.2f}"
            for run in self.runs
        ]
        lines += [f"Skipped {solver}: {reason}." for solver, reason in self.skipped.items()]
        if len(self.runs) > 1:
            lines.append("All agree." if self.agree else "THE SOLVERS DISAGREE.")
        return "\n".join(lines)


def compare(
    game: Callable[[list[int]], AnyGame],
    dp: Callable[[list[int]], object],
    row: Iterable[int],
    *,
    answer: str | None = None,
    tie: str = "nobody",
    time_limit: float | None = 10,
) -> Comparison:
    """Times `dp` and each engine on one `row`. `game` and `dp` are functions of a row.

    `answer` and `tie` say what the DP returns, as for `check`; each engine's value is shown in the
    same terms. A quick solver is repeated, and gets its median time. An engine is skipped after
    `time_limit` seconds.
    """
    asked, numbers = Asked(answer, tie), list(row)
    limits_of(time_limit, None, None, None)
    built = game(list(numbers))
    last: dict[str, Any] = {}

    def timed_dp(has_points: bool) -> int:
        """Its answer need not be a value of the game, so it is kept here."""
        last.update(got=dp(list(numbers)), has_points=has_points)
        return 0

    finished, skipped = Session(prepare(built)).compare(
        timed_dp, math.inf if time_limit is None else time_limit
    )
    solution = None if asked == Asked(None, "nobody") else solve(built, time_limit=time_limit)

    def answer_of(solver: str, number: int) -> int | Outcome:
        value = number if last["has_points"] else Outcome(number)
        if solution is not None:
            value = asked.right(solution, value)
        if solver != "dp":
            return value
        is_number = not isinstance(value, Outcome)
        got = as_number(understood(last["got"], value), is_number, "the DP's value")
        return got if is_number else Outcome(got)

    runs = [Run(solver, answer_of(solver, number), *time) for solver, number, *time in finished]
    return Comparison(sorted(runs, key=lambda run: run.seconds), dict(skipped))
