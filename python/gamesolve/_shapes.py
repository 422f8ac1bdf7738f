"""The shape of a game's positions, by which the native part keeps them as numbers."""

from __future__ import annotations

import sys
from typing import Any

Shape = tuple[Any, ...]
"""Its name, and the fields of `Shape` in the native part."""

OBJECT: Shape = ("object",)
INTEGER: Shape = ("number", [int])
MOST_ITEMS = 8


def number_shape(kinds: list[type], has_grid: bool, is_compiled: bool) -> Shape:
    """A number that is given back as the first of the `kinds`."""
    numpy = sys.modules.get("numpy")
    # Compiled rules cannot tell `True` from 1.
    others = [int, bool] * is_compiled
    if numpy and kinds[0] is int:
        # A NumPy integer of 64 bits holds every coordinate, so it serves as an `int` does.
        others += [
            numpy.dtype(code).type for code in (numpy.typecodes["AllInteger"] if has_grid else "lq")
        ]
    return "number", [*kinds, *others]


def plain_shape(start: object) -> Shape:
    """That of rules which are not compiled, and have no grid."""
    if type(start) is int:
        return INTEGER
    if type(start) is tuple and 0 < len(start) <= MOST_ITEMS and set(map(type, start)) == {int}:
        return "tuple", tuple, [INTEGER] * len(start)
    return OBJECT


def count_of_integers(shape: Shape) -> int | None:
    """How many integers it is, if it is one or a flat tuple of them."""
    parts = shape[2] if shape[0] == "tuple" else [shape]
    return len(parts) if all(part[0] == "number" for part in parts) else None
