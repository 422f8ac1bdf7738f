"""The values of a game without points."""

from __future__ import annotations

import enum
from typing import NoReturn


class Outcome(enum.Enum):
    """The result for the player who moves. Compare it with `==` or `is`: it has no truth value."""

    LOSS = -1
    DRAW = 0
    WIN = 1

    def __bool__(self) -> NoReturn:
        raise TypeError("an outcome is neither true nor false; compare it, as in `value == WIN`")

    def __neg__(self) -> Outcome:
        return Outcome(-self.value)

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__


WIN, LOSS, DRAW = Outcome.WIN, Outcome.LOSS, Outcome.DRAW
