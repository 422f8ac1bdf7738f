"""A game in the form that the native part takes."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from ._compile import NotCompilable
from ._games import Builtin
from ._grid import Grid
from ._guard import Guard
from ._native import Move, Watch
from ._provable import Provable
from ._shapes import Shape


class Listing(NamedTuple):
    moves: Callable[..., Iterable[Move]]
    spread: int | None


class Prepared(NamedTuple):
    """Rules for the native part. All functions but `moves` take a position whole."""

    start: Hashable
    other_starts: Sequence[Hashable]
    shape: Shape
    listing: Listing
    end: int | Callable[[Any], int]
    canonical: Callable[[Any], Hashable] | None
    split: Callable[[Any], Iterable[Hashable]] | None
    is_split_trusted: bool
    show: Callable[[Any], str]
    axes: list[str]
    grid: Grid | None
    guard: Guard | None
    remark: str
    watch: Watch
    verify_canonical: Callable[[bool], bool]
    require_unchanged: Callable[[Any], None]
    move_at: Callable[[Any, int], Move | None]
    provable: Provable | None
    most_moves: int | None
    """How many moves CPython may list, if the game is taken to be tiny."""


class PreparedHeaps(NamedTuple):
    heaps: Sequence[Any] | int
    options: Callable[[int], Iterable[int | tuple[int, ...]]]
    guard: Guard | None
    remark: str
    watch: Watch
    provable: Provable


class Source(NamedTuple):
    kind: str
    rules: Prepared | PreparedHeaps
    refusal: NotCompilable | None
    """Why the rules are not compiled, though that was allowed."""


class SumSource(NamedTuple):
    sources: list[AnySource]
    """One for each kind of rules."""
    parts: list[tuple[int, list[Any]]]
    """Each game's place among those, and its start in a list unless it is the source's own."""
    require_impartial: Callable[[], None]
    are_partizan: list[bool]
    """For each of the sources."""
    is_lone: bool = False
    """Whether it stands for its one part."""


AnySource = Source | Builtin | SumSource


def sources_in(source: AnySource) -> list[Source]:
    """All the rules in Python that it has."""
    if isinstance(source, SumSource):
        return [inner for part in source.sources for inner in sources_in(part)]
    return [source] if isinstance(source, Source) else []
