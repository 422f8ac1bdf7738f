"""Makes a game of any kind ready for the native part."""

from __future__ import annotations

import contextlib
import copy
import dataclasses
import itertools
import random
from collections.abc import Hashable, Iterator
from typing import Any

from ._attempt import attempted
from ._compile import Called, compile_heaps
from ._coordinates import SMALL
from ._eager import eager_if_changing
from ._errors import NotTiny
from ._functions import Parameters, uncached
from ._games import AnyGame, Builtin, Game, Heaps, Partizan, ScoredGame, Sum
from ._guard import Edge, Guard, Reference, parts_of
from ._outcome import LOSS
from ._partizan import BothSides, both_sides, is_partizan
from ._provable import NO_CLAIMS, Claims, Functions, Provable
from ._rules import Rules
from ._sessions import Limits
from ._slips import watch_of
from ._source import AnySource, PreparedHeaps, Source, SumSource
from ._tuple_heaps import TupleHeaps, as_game


def _prepare_heaps(game: Heaps, compile: bool | None, claims: Claims) -> Source:
    parameters = Parameters(uncached(game.options), "options")
    # A solution reads the heaps again after it has given up its tables, so it needs a copy.
    options, heaps, sizes = parameters.function, copy.copy(game.heaps), [64]
    with contextlib.suppress(Exception):  # The native part says what is wrong.
        sizes = sorted({size for size in parts_of(heaps) if 0 <= size < 2**62}) or sizes

    def edges(heap: int) -> Iterator[Edge]:
        return ((parts_of(option), 0, False) for option in options(heap))

    def others(chance: random.Random) -> Iterator[int]:
        return (chance.randint(0, top) for top in itertools.cycle([0, SMALL, sizes[-1]]))

    program, remark, refusal = attempted(compile, lambda: compile_heaps(options))
    listing = options if program else eager_if_changing(options)
    watch, require_sound = watch_of([options], program, listing, parts_of)
    reference = Reference(edges, None, None, None, others, require_sound)
    guard = program and Guard(program, reference, sizes[-2:], bool(compile))
    functions = Functions(Called(options, False), LOSS.value, None, parameters)
    provable = Provable(0, functions, claims, None, program is not None)
    rules = PreparedHeaps(heaps, listing, guard, remark, watch, provable)
    return Source("Heaps", rules, refusal)


def _kind_of(part: AnyGame) -> Hashable:
    """Games that differ only in their starts are of one kind, and share one solution."""
    if isinstance(part, Game):
        functions = part.moves, part.end, part.canonical, part.show, part.split
        items = part.start if type(part) is not TupleHeaps and isinstance(part.start, tuple) else ()
        return *map(id, functions), type(part.start), *map(type, items)
    if isinstance(part, Heaps):
        return id(part.options)
    return part if isinstance(part, Builtin) else id(part)


def _prepare_sum(game: Sum, compile: bool | None, is_tiny: bool) -> SumSource:
    kinds: dict[Hashable, list[Any]] = {}
    made: dict[Hashable, Any] = {}
    games = [both_sides(own, made) if isinstance(own, Partizan) else own for own in game.games]
    if any(map(is_partizan, games)):
        raise ValueError(
            "a partizan part of a Sum must be a Partizan, and not lie in another Sum or be built "
            "in; list all the games in one Sum"
        )
    for part in games:
        kinds.setdefault(_kind_of(part), []).append(part)
    sources: list[AnySource] = []
    checked: list[Rules] = []
    for first, *others in kinds.values():
        if not isinstance(first, Game):
            sources.append(prepare(first, compile, is_tiny=is_tiny))
            continue
        starts = [other.start for other in others]
        rules = Rules(dataclasses.replace(first, grid=None), other_starts=starts)
        sources.append(rules.source(compile, is_tiny))
        checked += [] if game.own_turns or isinstance(first, TupleHeaps | BothSides) else [rules]

    def start_of(part: AnyGame) -> list[Any]:
        return (
            [part.start]
            if isinstance(part, Game)
            else [copy.copy(part.heaps)]
            if isinstance(part, Heaps)
            else []
        )

    def require_impartial() -> None:
        for rules in checked:
            rules.require_no_turn()

    places = {kind: place for place, kind in enumerate(kinds)}
    parts = [(places[_kind_of(part)], start_of(part)) for part in games]
    are_partizan = [isinstance(first, BothSides) for first, *_ in kinds.values()]
    return SumSource(sources, parts, require_impartial, are_partizan)


def prepare(
    game: AnyGame, compile: bool | None = None, claims: Claims = NO_CLAIMS, is_tiny: bool = False
) -> AnySource:
    """`game` as the native part takes it."""
    game = as_game(game)
    if is_tiny and isinstance(game, Builtin | Heaps):
        raise NotTiny
    if isinstance(game, Builtin):
        return game
    if isinstance(game, Sum):
        return _prepare_sum(game, compile, is_tiny)
    if isinstance(game, Partizan):
        return _prepare_sum(Sum([game]), compile, is_tiny)._replace(is_lone=True)
    if isinstance(game, Heaps):
        return _prepare_heaps(game, compile, claims)
    if isinstance(game, Game | ScoredGame):
        return Rules(game, claims).source(compile, is_tiny)
    advice = "; call it with its input first" if callable(game) else ""
    raise TypeError(f"{game!r} is no Game, ScoredGame, Heaps or builtin(...){advice}")


def prepare_if_tiny(game: AnyGame, compile: bool | None, limits: Limits) -> AnySource | None:
    """`game` without compiling, for the caller's thread, where no limit could stop its rules."""
    if not compile and limits.seconds is None and not limits.memory:
        with contextlib.suppress(NotTiny):
            return prepare(game, compile, is_tiny=True)
    return None
