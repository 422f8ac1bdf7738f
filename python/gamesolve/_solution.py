"""`solve`, and the questions that its result answers."""

from __future__ import annotations

import contextlib
import contextvars
import functools
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn, TypeVar

from ._errors import Outgrown
from ._explanation import Explanation, explanation
from ._games import AnyGame, Builtin, ranges_of
from ._native import Form, Session
from ._outcome import Outcome
from ._partizan import is_partizan
from ._prepare import prepare, prepare_if_tiny
from ._sessions import Keeper, Limits, limits_of
from ._source import AnySource, Prepared, sources_in
from ._tuple_heaps import as_game, position_in
from ._warning import telling, warning_if_long

if TYPE_CHECKING:
    import numpy as np

T = TypeVar("T")
_START: Any = object()
_OUTCOMES = {outcome.value: outcome for outcome in Outcome}


class Ply(NamedTuple):
    """One move of a line of play."""

    player: str
    """`"first"` or `"second"`."""
    move: Any
    """The move's name."""
    gain: int
    position: Any
    """The position before the move."""


class Solution:
    """A solved game. Further questions may need more work, each within the same limits."""

    value: int | Outcome
    """The first player's margin, or outcome."""
    winner: str
    """`"first"`, `"second"` or `"tie"`."""
    distance: int | None
    """The plies of the fastest win against the slowest loss, by `retrograde` or `tiers`.
    `distance_of` finds them with any solver."""
    solver: str
    compiled: bool
    """Whether rules in Python ran as compiled code, and not in CPython."""

    def __init__(
        self, game: AnyGame, solver: str | None, compile: bool | None, limits: Limits
    ) -> None:
        game = as_game(game)
        self._game, self._limits, self._asked, self._compile = game, limits, solver, compile
        self._context, self._keeper = contextvars.copy_context(), Keeper(limits)
        self._source: AnySource
        self._tiny: Session | None = None
        if not solver and (source := prepare_if_tiny(game, compile, limits)):
            with contextlib.suppress(Outgrown):
                solved = (session := Session.of_tiny(source)).solve()
                self._source, self._tiny = source, session
        if not self._tiny:
            self._source = prepare(game, compile)
            keeper = self._keeper
            obstacle = telling(lambda: keeper.held and keeper.held.obstacle, self._source)
            with warning_if_long(self._source), obstacle:
                solved = self._ask(Session.solve)
        self._has_points, value, self.distance, record = solved
        self.value, self.solver = self._value(value), record[1]
        self.winner = "first" if value > 0 else "second" if value < 0 else "tie"
        self.compiled = explanation(record, self._source).compiled

    def __repr__(self) -> str:
        return f"<Solution value={self.value!r} winner={self.winner!r} solver={self.solver!r}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a Solution cannot be copied or pickled, since its tables lie outside Python; keep its "
            "value, best_moves(), line() or positions(), or keep the game and solve it again"
        )

    @property
    def first(self) -> int | None:
        """The first player's total, or None in a game without points.

        It raises ValueError if optimal lines of play differ in their totals.
        """
        return self._totals[0]

    @property
    def second(self) -> int | None:
        """The second player's total, as for `first`."""
        return self._totals[1]

    @functools.cached_property
    def _totals(self) -> tuple[int, int] | tuple[None, None]:
        return (self._ask(Session.totals) if self._has_points else None) or (None, None)

    @property
    def grundy(self) -> int | None:
        """The Grundy value of the start."""
        return self.grundy_of()

    def grundy_of(self, position: Any = _START) -> int | None:
        """The Grundy value of `position`, or None in a game with points.

        It raises ValueError unless the game is in normal play, with neither `again` nor cycles.
        """
        return self._ask(Session.grundy_of, self._place(position))

    @functools.cached_property
    def form(self) -> Form:
        """The canonical form of the start. That of a sum can take far longer than its winner."""
        return self.form_of()

    def form_of(self, position: Any = _START) -> Form:
        """The canonical form of `position`. That of an impartial game is a nimber."""
        if is_partizan(self._game) and (form := self._ask(Session.form_of, self._place(position))):
            return form
        if (value := self.grundy_of(position)) is None:
            raise ValueError("a game with points has no form; use its value")
        return Form(f"*{value}")

    def explain(self) -> Explanation:
        """What has run so far, and why."""
        return explanation(self._ask(Session.explain), self._source)

    def value_of(self, position: Any) -> int | Outcome:
        """The value for its mover of a position that play can reach."""
        return self._value(self._ask(Session.value_of, [self._position(position)]))

    def distance_of(self, position: Any = _START) -> int | None:
        """The plies of the fastest win against the slowest loss, from `position` or else the start.

        It is None for a draw, and in a game with points.
        """
        return self._ask(Session.distance_of, self._place(position))

    def best_moves(self, position: Any = _START) -> list[Any]:
        """The names of the moves that keep the value of `position`, or else of the start.

        A lost position of a game without points has none. In a game with cycles, the fastest win
        comes first. `None` stands for the start too, unless it is a position.
        """
        return self._ask(Session.best_moves, self._place(position))

    def move_values(self, position: Any = _START) -> list[tuple[Any, int | Outcome]]:
        """Each move of `position`, or else of the start: its name and its value for the mover."""
        values = self._ask(Session.move_values, self._place(position))
        return [(name, self._value(value)) for name, value in values]

    def line(self) -> list[Ply]:
        """A whole game in which both sides play their best. A drawn one stops where it repeats."""
        plies = self._ask(Session.line)
        return [Ply("first" if is_first else "second", *rest) for is_first, *rest in plies]

    def positions(self) -> list[tuple[Any, int | Outcome]]:
        """Each position with its value, in any order.

        With a grid these are its cells that have a value. Otherwise they are the positions that
        play can reach, one of each symmetry class.
        """
        if is_partizan(self._game) and not isinstance(self._game, Builtin):
            raise ValueError("a partizan position has a value for each side; use form_of")
        # Listing a grid needs a solver of its own, and a built-in game is best listed by an engine.
        if ranges_of(self._game) or (isinstance(self._game, Builtin) and not self._asked):
            listed = self._new_session().positions(True)
        else:
            listed = self._ask(Session.positions, False)
        return [(position, self._value(own)) for position, own in listed]

    def array(self) -> np.ma.MaskedArray[Any, np.dtype[np.int64]]:
        """The values of a game with a grid, indexed by each coordinate's place in its range.

        An outcome is 1, 0 or -1. Cells without a value are masked.
        """
        import numpy as np

        if not ranges_of(self._game) and not isinstance(self._game, Builtin):
            raise ValueError("only a game with a `grid` has an array; use positions()")
        values, mask = self._ask(Session.array)
        return np.ma.masked_array(np.asarray(values), np.asarray(mask), copy=False, shrink=False)

    def _value(self, number: int) -> int | Outcome:
        return number if self._has_points else _OUTCOMES[number]

    def _place(self, position: Any) -> list[Any]:
        """The position in a list, or none for the start."""
        is_start = position is _START or (position is None and not self._is_none_a_position())
        return [] if is_start else [self._position(position)]

    def _position(self, position: Any) -> Any:
        return position_in(self._game, position)

    def _is_none_a_position(self) -> bool:
        rules = getattr(self._source, "rules", None)
        if not isinstance(rules, Prepared) or rules.grid or rules.listing.spread:
            return False
        try:
            next(iter(rules.listing.moves(None)), None)
        except Exception:
            return False
        return self._ask(Session.reaches, None)

    def _new_session(self) -> Session:
        return Session(self._source, self._asked, *self._limits, self._context)

    def _ask(self, question: Callable[..., T], *arguments: object) -> T:
        if tiny := self._tiny:
            for source in sources_in(self._source):
                source.rules.watch.require_unchanged()
            with contextlib.suppress(Outgrown):
                return self._context.copy().run(question, tiny, *arguments)
            self._source, self._tiny = prepare(self._game, self._compile), None
        return question(self._keeper.session(self._new_session), *arguments)


def solve(
    game: AnyGame,
    *,
    solver: str | None = None,
    compile: bool | None = None,
    time_limit: float | None = None,
    memory_limit: int | str | None = None,
    threads: int | None = None,
    table: str | os.PathLike[str] | None = None,
) -> Solution:
    """Solves `game` exactly.

    It chooses how to solve the game, unless a `solver` is named. `Solution.explain` says what it
    chose, and why.

    Rules in plain Python are compiled, unless the game is tiny. `compile=False` forbids that, and
    `compile=True` demands it, and raises ValueError with whatever prevents it.

    `time_limit` is in seconds, and raises TimeoutError. `memory_limit` is in bytes, or text such as
    `"2GiB"`, and raises MemoryError; by default it is most of what is free. Compiled rules and
    built-in games use several `threads`.

    `table` is a folder that keeps every position's value, for a built-in game with the solver
    `tiers`. It is built if it is missing, finished if it is partial, and otherwise only opened.
    """
    if table is not None and not isinstance(game, Builtin):
        raise ValueError("only a built-in game can have a table; leave out `table`")
    return Solution(game, solver, compile, limits_of(time_limit, memory_limit, threads, table))
