"""Grundy values, checking and timing a DP, and the position graph."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ._errors import Counterexample
from ._games import AnyGame, Builtin, Heaps, integer
from ._native import Session, save, search_rows
from ._outcome import Outcome
from ._prepare import dp_value, numbered_dp, prepare
from ._sessions import limits_of
from ._solution import solve
from ._warning import warning_if_long

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Bounds = range | tuple[int, int] | int

SECONDS_A_SOLVER = 10.0


def grundy(
    game: Heaps | Builtin,
    up_to: int,
    *,
    compile: bool | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> NDArray[np.int64]:
    """The Grundy values of single heaps from 0 to `up_to`, both included.

    The keywords are those of `solve`.

    >>> from gamesolve import builtin
    >>> grundy(builtin("subtraction", set=[1, 2]), 5).tolist()
    [0, 1, 2, 0, 1, 2]
    """
    import numpy as np

    if integer(up_to, "up_to") < 0:
        raise ValueError("up_to is the last heap, and cannot be negative")
    limits, source = limits_of(time_limit, memory_limit, threads, None), prepare(game, compile)
    with warning_if_long(source):
        values = Session(source, None, *limits).sequence(up_to)
    return np.frombuffer(values, np.int64).copy()


def _ends(bounds: Bounds, name: str) -> tuple[int, int]:
    if isinstance(bounds, range):
        if bounds.step != 1:
            raise ValueError(f"{name} must be a range without a step")
        return bounds.start, bounds.stop - 1
    return bounds if isinstance(bounds, tuple) else (bounds, bounds)


class _Wrong(NamedTuple):
    expected: object
    got: object


class _Raised(_Wrong):
    """A class of its own, since shrinking keeps to one class of failure."""


def check(
    game: Callable[[list[int]], AnyGame],
    dp: Callable[[list[int]], object],
    length: Bounds = range(1, 41),
    values: Bounds = range(1, 101),
    *,
    cases: int = 2000,
    seed: int = 0,
) -> int:
    """Holds `dp` to the engine on short rows and then random ones, and returns how many it tried.

    `game` and `dp` are functions of a row. `length` and `values` are each a range, a pair of ends
    that are both included, or one number. A DP for a game without points returns an outcome, or
    whether the mover wins. A wrong value or an exception raises `Counterexample`.
    """

    def test(row: list[int]) -> _Wrong | None:
        expected = solve(game(list(row)), compile=False, threads=1).value
        try:
            got = dp(row)
        except Exception as error:
            return _Raised(expected, error)
        is_right = dp_value(got, not isinstance(expected, Outcome)) == expected
        return None if is_right else _Wrong(expected, got)

    tried, found = search_rows(test, _ends(length, "length"), _ends(values, "values"), cases, seed)
    if found is None:
        return tried
    row, (expected, got) = found
    raise Counterexample(row, expected, got) from (got if isinstance(got, Exception) else None)


class Run(NamedTuple):
    """One solver's part in a `Comparison`."""

    solver: str
    value: int | Outcome
    seconds: float
    ratio: float
    """Its time over the fastest."""


@dataclass(frozen=True, repr=False)
class Comparison:
    """The values and times of a DP, called `dp`, and of the engines. It prints as a table."""

    runs: list[Run]
    """The fastest first."""
    skipped: dict[str, str]
    """The solvers that did not finish, each with the reason."""

    @property
    def agree(self) -> bool:
        """Whether several solvers finished, all with the same value."""
        return len(self.runs) > 1 and len({run.value for run in self.runs}) == 1

    def __repr__(self) -> str:
        lines = [f"{'Solver':12} {'Value':>12} {'Seconds':>10} {'Ratio':>8}"]
        lines += [
            f"{run.solver:12} {run.value!r:>12} {run.seconds:10.3g} {run.ratio:8.2f}"
            for run in self.runs
        ]
        lines += [f"Skipped {solver}: {reason}." for solver, reason in self.skipped.items()]
        if len(self.runs) > 1:
            lines.append("All agree." if self.agree else "THE SOLVERS DISAGREE.")
        return "\n".join(lines)


def compare(
    game: Callable[[list[int]], AnyGame], dp: Callable[[list[int]], object], row: Iterable[int]
) -> Comparison:
    """Times `dp` and each engine on one `row`. `game` and `dp` are functions of a row.

    A quick solver is repeated, and gets its median time. An engine has ten seconds.
    """
    numbers = list(row)
    built = game(list(numbers))
    results = Session(prepare(built)).compare(
        numbered_dp(lambda: dp(list(numbers))), SECONDS_A_SOLVER
    )
    timed: list[tuple[float, str, int | Outcome]] = [
        (timing[1], solver, timing[0] if has_points else Outcome(timing[0]))
        for solver, timing, _, has_points in results
        if timing
    ]
    timed.sort(key=lambda run: run[0])
    runs = [
        Run(solver, value, seconds, seconds / max(timed[0][0], 1e-9))
        for seconds, solver, value in timed
    ]
    return Comparison(runs, {solver: reason for solver, timing, reason, _ in results if not timing})


@dataclass(frozen=True)
class Graph:
    """Every position and move of a game. A notebook shows it as a picture."""

    nodes: int
    edges: int
    dot: str = field(repr=False)
    """The graph in Graphviz's language."""
    _svg: str | None = field(repr=False)
    _refusal: str = field(repr=False)

    @property
    def svg(self) -> str:
        """The graph as SVG. It raises ValueError for one that is too tangled to draw."""
        if self._svg is None:
            raise ValueError(f"{self._refusal}; use a smaller game, or its `dot`")
        return self._svg

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes SVG if `path` ends in .svg, and otherwise DOT."""
        file = Path(path)
        save(file, self.svg if file.suffix.lower() == ".svg" else self.dot)

    def _repr_svg_(self) -> str | None:
        return self._svg


def graph(game: AnyGame, *, max_nodes: int = 200) -> Graph:
    """The position graph of a game with at most `max_nodes` positions."""
    title = game.name if isinstance(game, Builtin) else ""
    session = Session(prepare(game, compile=False))
    dot, svg, refusal, nodes, edges = session.graph(title, max_nodes)
    return Graph(nodes, edges, dot, svg, refusal)
