"""The functions of a game on integers, as the prover reads them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from .._coordinates import is_fixed
from .._native import Function
from .._shapes import Shape
from .game import Called, Lowering, placed
from .notes import Recipe
from .positions import Positions
from .results import Write, write_end, write_moves, write_options, write_truth, write_twin
from .values import NotCompilable, Value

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
    form: Value | None = None
    """That of the positions, once they have been widened to take all that it gives."""
    shape: Shape | None = None


def define(start: object, called: Called, role: str, form: Value | None = None) -> Defined:
    """A function with one of the `ROLES`, of positions of this `form`, or that of `start`."""
    try:
        lowering = Lowering(start, False, called, takes_notes=True)
        positions = lowering.positions
        before = positions.form = form or positions.form
        body = lowering.lower(called, ROLES[role](positions))
        if not is_fixed(shape := positions.shape()) or (
            role != "moves" and positions.form != before
        ):
            raise placed(NotCompilable("it gives a position of another form"), called.function)
        notes = lowering.notes
        places = (notes.places.get(slot) for slot in range(max(notes.places, default=0) + 1))
        texts = [f"{place[0]}, line {place[1]}: " if place and place[0] else "" for place in places]
        function = Function(positions.coordinates, body, lowering.data.columns, texts)
        return Defined(function, notes.recipes, positions.form, shape)
    except NotCompilable as refusal:
        return Defined(str(refusal), [])
    except OverflowError:
        return Defined("a constant needs more than 64 bits", [])
