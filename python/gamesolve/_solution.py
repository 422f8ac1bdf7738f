"""`solve`, and the questions that its result answers."""

from __future__ import annotations

import contextlib
import contextvars
import itertools
import os
import threading
import weakref
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ._errors import CycleError
from ._games import AnyGame, Builtin, integer, ranges_of
from ._native import Session
from ._outcome import Outcome
from ._prepare import Prepared, Source, prepare, warning_if_long

if TYPE_CHECKING:
    import numpy as np

T = TypeVar("T")

COMPILED_SOLVERS = ("tabulate", "grundy")

# Each solution that keeps its tables has threads. Beyond this many, the one that was asked longest
# ago gives them up, and solves its game again if it is asked once more.
MOST_KEPT = 32
_kept: weakref.WeakKeyDictionary[Solution, Session] = weakref.WeakKeyDictionary()
_kept_lock = threading.RLock()
if hasattr(os, "register_at_fork"):
    # A child has none of its parent's threads, so it must neither ask nor end them.
    _orphans: list[Session] = []

    def _forget_sessions() -> None:
        global _kept_lock
        _kept_lock = threading.RLock()
        for solution, session in list(_kept.items()):
            _orphans.append(session)
            if solution._limits.table:
                _let_go_of_lock(solution._limits.table)
        _kept.clear()

    os.register_at_fork(after_in_child=_forget_sessions)

_START: Any = object()


def _let_go_of_lock(table: str) -> None:
    """A table's lock lasts while any process has its file open, even after its writer has died."""
    with contextlib.suppress(OSError), open(os.devnull) as nothing:
        lock = os.stat(os.path.join(table, "gamesolve.lock"))
        for descriptor in map(int, os.listdir("/dev/fd")):
            with contextlib.suppress(OSError):
                if os.path.samestat(os.fstat(descriptor), lock):
                    os.dup2(nothing.fileno(), descriptor, inheritable=False)


class Ply(NamedTuple):
    """One move of a line of play."""

    player: str
    """`"first"` or `"second"`."""
    move: Any
    """The move's name."""
    gain: int
    position: Any
    """The position before the move."""


class Limits(NamedTuple):
    seconds: float | None = None
    memory: str | None = None
    threads: int | None = None
    table: str | None = None


class Solution:
    """A solved game. Further questions may need more work, each within the same limits."""

    value: int | Outcome
    """The first player's margin, or outcome."""
    winner: str
    """`"first"`, `"second"` or `"tie"`."""
    distance: int | None
    """The plies of the fastest win against the slowest loss, by `retrograde` or `tiers`."""
    solver: str
    compiled: bool
    """Whether rules in Python ran as compiled code, and not in CPython."""

    def __init__(
        self, game: AnyGame, solver: str | None, compile: bool | None, limits: Limits
    ) -> None:
        self._game, self._limits, self._is_named = game, limits, solver is not None
        self._source = source = prepare(game, compile=compile)
        self._asked, self._context = solver, contextvars.copy_context()
        with warning_if_long(source):
            self.solver, self._has_points, value, self.distance = self._session().solve()
        self.value = self._value(value)
        self.winner = "first" if value > 0 else "second" if value < 0 else "tie"
        is_compiled = isinstance(source, Source) and source.is_compiled
        self.compiled = is_compiled and self.solver in COMPILED_SOLVERS

    def __repr__(self) -> str:
        return f"<Solution value={self.value!r} winner={self.winner!r} solver={self.solver!r}>"

    def value_of(self, position: Any) -> int | Outcome:
        """The value for its mover of a position that play can reach."""
        return self._value(self._ask(lambda session: session.value_of(position)))

    def best_moves(self, position: Any = _START) -> list[Any]:
        """The names of the moves that keep the value of `position`, or else of the start.

        A lost position of a game without points has none. In a game with cycles, the fastest win
        comes first. `None` stands for the start too, unless it is a position.
        """
        is_start = position is _START or (position is None and not self._is_none_a_position())
        return self._ask(lambda session: session.best_moves([] if is_start else [position]))

    def line(self) -> list[Ply]:
        """A whole game in which both sides play their best. A drawn one stops where it repeats."""
        plies = self._ask(Session.line)
        return [Ply("first" if is_first else "second", *rest) for is_first, *rest in plies]

    def positions(self) -> list[tuple[Any, int | Outcome]]:
        """Each position with its value, in any order.

        With a grid these are its cells that have a value. Otherwise they are the positions that
        play can reach, one of each symmetry class.
        """
        return [(position, self._value(value)) for position, value in self._numbered_positions()]

    def array(self) -> np.ma.MaskedArray[Any, np.dtype[np.int64]]:
        """The values of a game with a grid, indexed by each coordinate's place in its range.

        An outcome is 1, 0 or -1. Cells without a value are masked.
        """
        import numpy as np

        ranges = ranges_of(self._game)
        if ranges:
            listed = self._numbered_positions()
        elif isinstance(self._game, Builtin):
            session = self._new_session("tabulate")
            listed = session.positions(False)
        else:
            raise ValueError("only a game with a `grid` has an array; use positions()")
        cells = np.array([position for position, _ in listed], np.int64).reshape(len(listed), -1)
        ranges = ranges or tuple(range(last + 1) for last in cells.max(axis=0))
        places = (cells - [axis.start for axis in ranges]) // [axis.step for axis in ranges]
        array = np.ma.masked_array(np.zeros([len(axis) for axis in ranges], np.int64), mask=True)
        array[tuple(places.T)] = [value for _, value in listed]
        return array

    def _value(self, number: int) -> int | Outcome:
        return number if self._has_points else Outcome(number)

    def _is_none_a_position(self) -> bool:
        rules = getattr(self._source, "rules", None)
        if not isinstance(rules, Prepared) or rules.axes or rules.listing.spread:
            return False
        try:
            next(iter(rules.listing.moves(None)), None)
        except Exception:
            return False
        return self._ask(lambda session: session.reaches(None))

    def _new_session(self, solver: str | None) -> Session:
        return Session(self._source, solver, *self._limits, self._context)

    def _session(self) -> Session:
        with _kept_lock:
            session = _kept.pop(self, None)
            if session is None or session.is_spent:
                session = self._new_session(self._asked)
            _kept[self] = session
            if len(_kept) > MOST_KEPT:
                del _kept[next(iter(_kept))]
            return session

    def _ask(self, question: Callable[[Session], T]) -> T:
        try:
            return question(self._session())
        except CycleError:
            # A search that prunes can solve the start without meeting a cycle that lies elsewhere.
            if self._has_points or self._is_named or self._asked == "retrograde":
                raise
        self._asked = "retrograde"
        _kept.pop(self, None)
        return question(self._session())

    def _numbered_positions(self) -> list[tuple[Any, int]]:
        ranges = ranges_of(self._game)
        if isinstance(self._game, Builtin) and not self._is_named:
            return self._new_session(None).positions(True)
        grid = getattr(getattr(self._source, "rules", None), "axes", None)
        if not grid or (grid.has_mixed_types and self.solver != "tabulate"):
            return self._ask(lambda session: session.positions(False))

        is_single = isinstance(getattr(self._game, "grid", None), range)
        cells = ranges[0] if is_single else itertools.product(*ranges)
        listed: dict[Any, int] = {}
        try:
            table = (
                self._session()
                if self.solver == "tabulate" and self._asked != "retrograde"
                else self._new_session("tabulate")
            )
            listed = dict(table.positions(False))
        except CycleError:
            pass
        # The table has no value for a cell on a cycle, which in a Game has one.
        missing = [] if self._has_points else [cell for cell in cells if cell not in listed]
        if missing and self._has_cycles():
            session = self._new_session("retrograde")
            for cell in missing:
                try:
                    listed[cell] = session.value_of(grid.typed(cell))
                except (TimeoutError, MemoryError):
                    raise
                except Exception:  # The rules may raise on a cell that play does not reach.
                    continue
        return list(listed.items())

    def _has_cycles(self) -> bool:
        try:
            self._new_session("minimax").solve()
        except CycleError:
            return True
        return False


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

    Without a `solver` it picks the engine: `tabulate` for a game with a grid, `grundy` for heaps,
    `negamax` for any other, and `retrograde` on meeting a cycle.

    The rules of a game with a grid, or of `Heaps`, are compiled if they are plain integer Python.
    `compile=False` forbids that, and `compile=True` raises ValueError with whatever prevents it.

    `time_limit` is in seconds, and raises TimeoutError. `memory_limit` is in bytes, or text such as
    `"2GiB"`, and raises MemoryError; by default it is most of what is free. Compiled rules and
    built-in games use several `threads`.

    `table` is a folder that keeps every position's value, for a built-in game with the solver
    `tiers`. It is built if it is missing, finished if it is partial, and otherwise only opened.
    """
    if solver not in (None, *COMPILED_SOLVERS) and not isinstance(game, Builtin):
        if compile:
            raise ValueError(f"{solver} does not run compiled rules; leave out `solver`")
        compile = False
    if table is not None and not isinstance(game, Builtin):
        raise ValueError("only a built-in game can have a table; leave out `table`")
    if time_limit is not None and not time_limit >= 0:
        raise ValueError(f"time_limit is a number of seconds, such as 30, not {time_limit!r}")
    if threads is not None and not 1 <= threads <= 1024:
        raise ValueError(f"threads is a number from 1 to 1024, not {threads!r}")
    if memory_limit is not None and not isinstance(memory_limit, str):
        memory_limit = f"{integer(memory_limit, 'memory_limit')}B"
    folder = None if table is None else os.path.abspath(table)
    return Solution(game, solver, compile, Limits(time_limit, memory_limit, threads, folder))
