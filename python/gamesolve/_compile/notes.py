"""What a proof needs to know of the source, beside the tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from .values import Atom

Place = tuple[str, int]
"""A file and a line."""


class Recipe(NamedTuple):
    """How to work out a value in CPython, from the numbers that it depends on."""

    atoms: list[Atom]
    evaluate: Callable[[Iterator[int]], object]
    """It takes one number for each atom."""


@dataclass
class Notes:
    place: Place = ("", 0)
    places: dict[int, Place] = field(default_factory=dict)
    """That of each slot."""
    recipes: list[Recipe] = field(default_factory=list)
    """One for each name of a move, unless that reads what no numbers can stand for."""
