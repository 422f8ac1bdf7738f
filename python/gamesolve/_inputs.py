"""The arguments that `check` passes to a game and a DP."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from ._functions import signature, type_name
from ._games import AnyGame
from ._solution import solve

Bounds = range | tuple[int, int] | int
Ends = tuple[int, int]
Result = TypeVar("Result")

VALUES = range(1, 101)
LENGTH = range(1, 41)


def _ends(bounds: Bounds, name: str) -> Ends:
    if isinstance(bounds, range):
        if bounds.step != 1:
            raise ValueError(f"{name} must be a range without a step")
        bounds = bounds.start, bounds.stop - 1
    ends = bounds if isinstance(bounds, tuple) else (bounds, bounds)
    if len(ends) != 2 or not all(hasattr(end, "__index__") for end in ends):
        raise TypeError(f"{name} must be a range, a pair of ends or one integer, not {bounds!r}")
    if ends[0] > ends[1]:
        raise ValueError(f"the range of {name} is empty; put its lower end first")
    return ends


class Inputs:
    """An input is a list: a number for each parameter, and then any row for the last."""

    def __init__(
        self,
        game: Callable[..., AnyGame],
        length: Bounds | None,
        values: Bounds | Mapping[str, Bounds],
    ) -> None:
        named = dict(values) if isinstance(values, Mapping) else {}
        usual = VALUES if isinstance(values, Mapping) else values
        declared = signature(game, follow_wrapped=True).parameters
        if unknown := named.keys() - declared.keys():
            raise ValueError(
                f"`values`: the game has no parameter {min(unknown)!r}; "
                f"it has {', '.join(declared)}"
            )
        chosen = [
            each
            for place, each in enumerate(declared.values())
            if each.name in named
            or place == 0
            or (
                each.default is each.empty
                and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
            )
        ]
        # Those that follow the game's first ones without a gap go by place, since a DP may have
        # other names for them.
        self._by_place = [
            each.name
            for each, own in zip(chosen, declared.values(), strict=False)
            if each is own and each.kind is not each.KEYWORD_ONLY
        ]
        ends = {
            each.name: _ends(
                named.get(each.name, usual), f"values[{each.name!r}]" if named else "values"
            )
            for each in chosen
        }
        self.names = list(ends)
        self.row_name: str | None = None
        self._find_row(game, chosen, ends, length is not None)
        if self.row_name is None and length is not None:
            raise ValueError("`length` is for a row, and this game takes none; leave it out")
        self.numbers = [ends[name] for name in self.names if name != self.row_name]
        lengths = _ends(LENGTH if length is None else length, "length")
        self.row = (lengths, ends[self.row_name]) if self.row_name else None

    def _find_row(
        self,
        game: Callable[..., AnyGame],
        chosen: list[inspect.Parameter],
        ends: dict[str, Ends],
        has_length: bool,
    ) -> None:
        """It is the parameter that is annotated as a list or, failing that, works as one."""
        rows = [each.name for each in chosen if type_name(each) == "list[int]"]
        if len(rows) > 1:
            raise ValueError(f"a game may take one row, and this takes {' and '.join(rows)}")
        unsure = [each.name for each in reversed(chosen) if type_name(each) != "int"]
        guesses: list[str | None] = [*rows] or [*unsure, *[None] * (not has_length or not unsure)]
        for self.row_name in guesses:
            numbers = [ends[name][0] for name in self.names if name != self.row_name]
            row: list[int] = [ends[self.row_name][0]] * 2 if self.row_name else []
            try:
                if len(guesses) > 1:
                    solve(self.call(game, numbers + row), compile=False, threads=1)
                return
            except (TypeError, AttributeError):
                continue
            except Exception:  # The check itself meets that again, if it is a mistake.
                return
        self.row_name = guesses[0]

    def arguments(self, numbers: list[int]) -> dict[str, Any]:
        rest = iter(numbers)
        singles = {name: next(rest) for name in self.names if name != self.row_name}
        return {name: singles[name] if name in singles else list(rest) for name in self.names}

    def call(self, function: Callable[..., Result], numbers: list[int]) -> Result:
        arguments = self.arguments(numbers)
        return function(*[arguments.pop(name) for name in self._by_place], **arguments)
