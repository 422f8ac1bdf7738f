"""Grundy values, and the position graph."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ._games import AnyGame, Builtin, Heaps, integer
from ._native import Session, save
from ._prepare import prepare
from ._sessions import limits_of
from ._warning import warning_if_long

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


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
