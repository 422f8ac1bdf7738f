"""Our answers as the other entrants of a race give them."""

from gamesolve import Outcome


def number(value: int | Outcome) -> int:
    return value.value if isinstance(value, Outcome) else value
