"""What a DP is asked to return, and how that is read."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ._games import as_number
from ._outcome import LOSS, WIN, Outcome
from ._solution import Solution

KINDS = ("margin", "first", "second", "winner", "grundy")
TIES = {"nobody": Outcome.DRAW, "first": WIN, "second": LOSS}
WINNERS = {"first": WIN, "second": LOSS, "tie": Outcome.DRAW}


@dataclass(frozen=True)
class Asked:
    answer: str | None
    """None for the game's value: its margin, or else its outcome."""
    tie: str

    def __post_init__(self) -> None:
        if self.answer is not None and self.answer not in KINDS:
            raise ValueError(f"`answer` is one of {', '.join(KINDS)}, not {self.answer!r}")
        if self.tie not in TIES:
            raise ValueError(f"`tie` is one of {', '.join(TIES)}, not {self.tie!r}")
        if self.tie != "nobody" and self.answer not in (None, "winner"):
            raise ValueError('`tie` says who wins a tie; give answer="winner", or leave it out')

    def __str__(self) -> str:
        return f'answer="{self.answer}"' + f', tie="{self.tie}"' * (self.tie != "nobody")

    def right(self, solution: Solution, value: int | Outcome | None = None) -> int | Outcome:
        """The answer of a solver that gives this `value`, or else the solution's own."""
        value = solution.value if value is None else value
        if self.answer == "grundy":
            if (grundy := solution.grundy) is None:
                raise ValueError('a game with points has no Grundy value; use answer="margin"')
            return grundy
        if isinstance(value, Outcome):
            if self.answer not in (None, "winner"):
                raise ValueError('this game has no points; use answer="winner"')
            return value if value is not Outcome.DRAW else TIES[self.tie]
        if self.answer == "winner":
            return WIN if value > 0 else LOSS if value < 0 else TIES[self.tie]
        if self.tie != "nobody":
            raise ValueError('`tie` says who wins a tie; give answer="winner", or leave it out')
        if self.answer in ("first", "second"):
            both = (solution.first or 0) + (solution.second or 0)
            return (both + value) // 2 if self.answer == "first" else (both - value) // 2
        return value


def understood(got: object, right: int | Outcome) -> object:
    """Where the winner is asked for, a DP may give a truth, or the winner's name."""
    if isinstance(right, Outcome) and isinstance(got, str):
        return WINNERS.get(got.lower(), got)
    return dp_value(got, not isinstance(right, Outcome))


def numbered_dp(dp: Callable[[], object]) -> Callable[[bool], int]:
    """`dp` as the native part takes it, which says whether the game has points."""
    return lambda has_points: as_number(dp_value(dp(), has_points), has_points, "the DP's value")


def dp_value(value: Any, has_points: bool) -> object:
    """A DP for a game without points may say whether the mover wins."""
    is_truth = isinstance(value, bool) or getattr(value, "dtype", None) == "bool"
    return (WIN if value else LOSS) if is_truth and not has_points else value
