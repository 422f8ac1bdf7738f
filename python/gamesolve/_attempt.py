"""An attempt to compile rules, and what has come of it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ._compile import NotCompilable, Program


class Attempt(NamedTuple):
    program: Program | None
    remark: str = ""
    refusal: NotCompilable | None = None


FORBIDDEN = Attempt(None, "The rules ran in CPython, as `compile=False` asks.")
NOT_WORTH_IT = Attempt(
    None, "The rules ran in CPython: the game was solved before compiling would pay."
)


def attempted(compile: bool | None, lower: Callable[[], Program]) -> Attempt:
    if compile is not None and not compile:
        return FORBIDDEN
    try:
        return Attempt(lower())
    except NotCompilable as refusal:
        if compile:
            raise refusal.with_traceback(None) from None
        return Attempt(
            None, f"The rules ran in CPython, since {refusal}.", refusal.with_traceback(None)
        )
