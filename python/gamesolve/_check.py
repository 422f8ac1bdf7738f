"""`check`: a DP against the engine, on many inputs."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

from ._asked import KINDS, Asked, understood
from ._errors import Counterexample
from ._games import AnyGame, integer
from ._inputs import VALUES, Bounds, Inputs
from ._native import Session, search_inputs
from ._outcome import Outcome
from ._prepare import prepare
from ._sessions import limits_of
from ._solution import Ply, solve

# A DP is right under another `answer` if it passes this many cases so.
CASES_FOR_A_HINT = 100
SECONDS_FOR_A_HINT = 0.25
SECONDS_FOR_THE_LINE = 2.0


class Passed(int):
    """How many cases `check` has tried."""

    winners: dict[str, int]
    """How many of them the `first` player wins, the `second`, and neither (`tie`)."""


class _Wrong(NamedTuple):
    expected: object
    got: object


class _Raised(_Wrong):
    """A class of its own, since shrinking keeps to one class of failure."""


class Problem(NamedTuple):
    """What the native search asks about each input."""

    game: Callable[..., AnyGame]
    dp: Callable[..., object]
    inputs: Inputs
    asked: Asked
    seconds: float | None = None
    """The time for each exact answer."""
    deadline: float | None = None

    def _seconds_left(self) -> float | None:
        if self.deadline is None:
            return self.seconds
        if (left := self.deadline - time.monotonic()) <= 0:
            raise TimeoutError("the time limit was reached; raise time_limit or use fewer cases")
        return min(left, self.seconds or left)

    def line(self, numbers: list[int]) -> list[Ply]:
        """Best play on this input, if that is quick to find."""
        with contextlib.suppress(TimeoutError, MemoryError, ValueError):
            game = self.inputs.call(self.game, numbers)
            return solve(game, time_limit=SECONDS_FOR_THE_LINE).line()
        return []

    def solve(self, numbers: list[int]) -> tuple[int, int | Outcome]:
        game = self.inputs.call(self.game, numbers)
        solution = solve(game, compile=False, time_limit=self._seconds_left(), threads=1)
        value = solution.value
        return value.value if isinstance(value, Outcome) else value, self.asked.right(solution)

    def after_winning_move(self, numbers: list[int]) -> list[int] | None:
        game = prepare(self.inputs.call(self.game, numbers), compile=False)
        return Session(game, None, self._seconds_left(), threads=1).input_after_winning_move(
            numbers
        )

    def test(self, numbers: list[int], expected: int | Outcome) -> _Wrong | None:
        try:
            got = self.inputs.call(self.dp, numbers)
        except Exception as error:
            return _Raised(expected, error)
        return None if understood(got, expected) == expected else _Wrong(expected, got)

    def search(self, cases: int, seed: int) -> tuple[list[int], tuple[list[int], _Wrong] | None]:
        return search_inputs(self, self.inputs.numbers, self.inputs.row, cases, seed)

    def right_with(self, numbers: list[int], seed: int) -> str | None:
        """The keywords under which a DP that fails on these `numbers` seems to be right."""
        ties = [Asked("winner", tie) for tie in ("first", "second")]
        for asked in [Asked(kind, "nobody") for kind in KINDS] + ties:
            other = self._replace(asked=asked, seconds=SECONDS_FOR_A_HINT)
            # The game may have no such answer, or none that is in reach.
            with contextlib.suppress(ValueError, TimeoutError, MemoryError):
                is_right_here = other.test(numbers, other.solve(numbers)[1]) is None
                if is_right_here and other.search(CASES_FOR_A_HINT, seed)[1] is None:
                    return str(asked)
        return None


def check(
    game: Callable[..., AnyGame],
    dp: Callable[..., object],
    length: Bounds | None = None,
    values: Bounds | Mapping[str, Bounds] = VALUES,
    *,
    answer: str | None = None,
    tie: str = "nobody",
    cases: int = 2000,
    seed: int = 0,
    time_limit: float | None = None,
) -> Passed:
    """Holds `dp` to the engine on small inputs and then random ones, and returns how many it tried.

    `game` and `dp` take the same arguments: some integers, and perhaps one row, of 1 to 40 numbers
    unless `length` says otherwise. `length` and `values` are each a range, a pair of ends that are
    both included, or one number. `values` may also be a dict of those, by the name of a parameter.

    `answer` says what the DP returns: the `"margin"`, the total of the `"first"` or the `"second"`
    player, the `"winner"`, or the `"grundy"` value. By default it is the margin, or the winner in a
    game without points. A winner is an outcome, a name, or whether the first player wins. `tie`
    gives ties to the `"first"` or the `"second"` player.

    A wrong answer or an exception raises `Counterexample`. After `time_limit` seconds in all it
    raises TimeoutError; a call of `dp` is not stopped.
    """
    if integer(cases, "cases") < 1:
        raise ValueError("`cases` must be at least 1")
    seconds = limits_of(time_limit, None, None, None).seconds
    deadline = None if seconds is None else time.monotonic() + seconds
    problem = Problem(game, dp, Inputs(game, length, values), Asked(answer, tie), None, deadline)
    winners, found = problem.search(cases, seed)
    if found is None:
        passed = Passed(sum(winners))
        passed.winners = dict(zip(("first", "second", "tie"), winners, strict=True))
        if tie != "nobody":
            passed.winners[tie] += passed.winners["tie"]
            passed.winners["tie"] = 0
        return passed
    numbers, (expected, got) = found
    arguments, line = problem.inputs.arguments(numbers), problem.line(numbers)
    if isinstance(got, Exception):
        raise Counterexample(numbers, expected, got, arguments, None, line) from got
    raise Counterexample(numbers, expected, got, arguments, problem.right_with(numbers, seed), line)
