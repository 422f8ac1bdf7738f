"""The functions of a game on integers, as the prover reads them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from .._native import Function
from .._shapes import count_of_integers
from .game import Called, Lowering, placed
from .notes import Recipe
from .positions import Positions
from .results import Write, write_end, write_moves, write_options, write_truth, write_twin
from .values import NotCompilable

ROLES: dict[str, Callable[[Positions], Write]] = {
    "moves": lambda positions: partial(write_moves, positions, False),
    "options": lambda _: write_options,
    "canonical": lambda positions: partial(write_twin, positions),
    "end": lambda _: partial(write_end, False),
    "truth": lambda _: write_truth,
    "number": lambda _: partial(write_end, True),
}


class Defined(NamedTuple):
    function: Function | str
    """Or what prevents it."""
    recipes: list[Recipe]


def define(start: object, called: Called, role: str) -> Defined:
    """A function of positions like `start`, which has one of the `ROLES`."""
    try:
        lowering = Lowering(start, False, called, takes_notes=True)
        positions, axes = lowering.positions, lowering.positions.coordinates
        body = lowering.lower(called, ROLES[role](positions))
        if count_of_integers(positions.shape()) != axes:
            raise placed(NotCompilable("it gives a position of another form"), called.function)
        notes = lowering.notes
        places = (notes.places.get(slot) for slot in range(max(notes.places, default=0) + 1))
        texts = [f"{place[0]}, line {place[1]}: " if place and place[0] else "" for place in places]
        return Defined(Function(axes, body, lowering.data.columns, texts), notes.recipes)
    except NotCompilable as refusal:
        return Defined(str(refusal), [])
    except OverflowError:
        return Defined("a constant needs more than 64 bits", [])
