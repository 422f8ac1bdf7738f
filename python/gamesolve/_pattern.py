"""Who wins at every size: `find_pattern`, `prove`, and the `Pattern` that they give."""

from __future__ import annotations

import contextlib
import dataclasses
import decimal
import functools
import itertools
import math
import operator
import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from . import _native
from ._captured import Captured
from ._compile import Called
from ._coordinates import integers_of, small_like
from ._errors import Unproved, WrongFormula
from ._functions import Parameters
from ._games import AnyGame, Builtin, Game, Heaps, integer
from ._guard import parts_of
from ._native import Move, Session
from ._outcome import LOSS, WIN, Outcome
from ._prepare import prepare
from ._provable import NO_CLAIMS, Claims, Functions, Provable
from ._sessions import limits_of
from ._source import Source

# Rules that are stuck in CPython are stopped this long after the search should have given up.
SECONDS_OF_GRACE = 1.0
# A `where` that is not linear is counted position by position, up to this many.
MOST_COUNTED = 2_000_000


class Pattern:
    """Who wins in every position: proved, or a conjecture. `str` says it in words.

    Its questions take integers of any size. One about anything but a position raises ValueError.
    """

    proved: bool
    """Whether it is proved for every position."""
    obstacle: str | None
    """What prevents a proof, if it is a conjecture."""
    checked: int
    """On how many positions it was compared with a table."""
    formula: str | None
    """A Python expression that is true where the mover loses, or gives a heap's Grundy value."""
    formula_proved: bool
    """Whether the formula too is proved, and not only an automaton."""
    base: int | str | None
    """The digits that its automaton reads: a base, `"fibonacci"` or `"pell"`."""
    states: int | None
    """How many states its automaton has."""

    def __init__(
        self, native: _native.Pattern, rules: Provable, is_own: bool, seconds: float
    ) -> None:
        self._native, self._rules, self._seconds = native, rules, seconds
        self.obstacle, self.proved = native.obstacle, native.obstacle is None
        self.checked, self.formula = native.checked, native.formula
        self.formula_proved = native.formula_proved
        self.base, self.states = native.base, native.states
        self._is_own_conjecture = is_own and not self.proved
        # A value takes these functions at most, and a move takes the rules too.
        of_values, of_moves = rules.functions(with_formula=self._is_own_conjecture)
        self._of_values, self._of_moves = Captured(of_values, {}), Captured(of_moves, {})

    def __str__(self) -> str:
        return str(self._native)

    def __repr__(self) -> str:
        return f"<Pattern {'proved' if self.proved else 'conjecture'} formula={self.formula!r}>"

    @functools.cached_property
    def period(self) -> tuple[int, int] | None:
        """`(start, length)`, if it is proved that one heap's outcome or Grundy value repeats so."""
        return self._native.period()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the automaton: as `.svg`, as `.dot` for Graphviz, or as `.txt` for Walnut."""
        _native.save(Path(path), self._native.automaton(Path(path)))

    def _repr_svg_(self) -> str | None:
        with contextlib.suppress(ValueError):  # It has no automaton, or one too large to draw.
            return self._native.automaton(Path("pattern.svg"))
        return None

    def value_of(self, position: Any) -> Outcome:
        """The outcome for the mover. A position of heaps is one heap, or several.

        A conjecture raises `Unproved` outside its table, as for `grundy` and `best_move`.
        """
        with self._of_values.watching():
            return self._value_of(position)

    def guess(self, position: Any) -> Outcome:
        """Like `value_of`, but a conjecture answers everywhere, and may be wrong."""
        with self._of_values.watching():
            return self._guess(self._numbers(position))

    def _value_of(self, position: Any) -> Outcome:
        self._require_certain(numbers := self._numbers(position))
        return self._guess(numbers)

    def _guess(self, numbers: list[int]) -> Outcome:
        rules = self._rules
        if not self._is_own_conjecture:
            return Outcome(self._native.guess(numbers))
        self._native.is_certain(numbers)  # It refuses what is no position.
        if rules.is_heaps:
            values = (rules.formula_at([heap]) for heap in numbers)
            return WIN if functools.reduce(operator.xor, values, 0) else LOSS
        return LOSS if rules.formula_at(numbers) else WIN

    def grundy(self, heap: int) -> int:
        """The Grundy value of a heap, in a game of heaps."""
        if not self._rules.is_heaps:
            raise ValueError("only a pattern of heaps has Grundy values; use value_of")
        with self._of_values.watching():
            return self._grundy(heap)

    def _grundy(self, heap: int) -> int:
        self._require_certain(numbers := self._numbers([heap]))
        if self._is_own_conjecture:
            return self._rules.formula_at(numbers)
        return self._native.grundy(numbers[0])

    def best_move(self, position: Any) -> Move | None:
        """The first winning move, or None if there is none."""
        with self._of_values.watching(), self._of_moves.watching():
            return self._best_move(position)

    def _best_move(self, position: Any) -> Move | None:
        rules, numbers = self._rules, self._numbers(position)
        if self._value_of(position) is LOSS:
            return None
        # The moves of a twin are not those of the position.
        is_own = rules.is_heaps or numbers == rules.numbers(position)
        found = self._native.winning_move(numbers) if is_own else None
        if found is None:
            return self._listed_in_heaps(numbers) if rules.is_heaps else self._listed(position)
        for heap, to, name_numbers, name in found:
            if rules.is_heaps:
                return _heap_move(numbers, heap, to, name)
            return (
                Move(name, rules.position(to)) if name else rules.move(position, to, name_numbers)
            )
        return None

    def count(self, up_to: int, where: Callable[..., object] | None = None) -> int:
        """The lost positions whose numbers are all from 0 to `up_to`; or the lost single heaps.

        With `where`, it counts only those for which that is true. It raises `Unproved` unless the
        pattern is proved.
        """
        if not self.proved:
            raise Unproved(
                f"only a proved pattern is counted, and this is not: {self.obstacle}", self
            )
        if self._rules.has_words():
            raise ValueError("only positions of integers are counted; number the words and None")
        if (up_to := integer(up_to, "up_to")) < 0:
            return 0
        if where is None:
            return self._native.count(up_to, None)
        rules, called = self._rules, self._rules.called(where, "where")
        try:
            if isinstance(function := rules.define(called, "truth").function, str):
                raise ValueError(function)
            return self._native.count(up_to, function)
        except ValueError as obstacle:
            if (up_to + 1) ** rules.axes > MOST_COUNTED:
                raise ValueError(f"`where` cannot be counted so far, since {obstacle}") from None
        cells = itertools.product(range(up_to + 1), repeat=rules.axes)
        inside = (cell for cell in cells if self._has(cell) and rules.call(called, cell))
        with self._of_values.watching():
            return sum(self._native.guess(cell) == LOSS.value for cell in inside)

    def _has(self, numbers: Sequence[int]) -> bool:
        try:
            self._native.is_certain(numbers)
        except ValueError:
            return False
        return self._rules.is_position(numbers)

    def _require_certain(self, numbers: list[int]) -> None:
        # Its table has trusted `canonical`, and only a proof tests that.
        if not self._native.is_certain(numbers) or (not self.proved and self._rules.joins_twins):
            raise Unproved(
                f"here the pattern is only a conjecture, since {self.obstacle}; "
                "guess(position) gives its guess",
                self,
            )

    def _numbers(self, position: Any) -> list[int]:
        """Those of a position or, if only that is within `where`, of its canonical twin."""
        rules = self._rules
        if rules.is_heaps:
            heaps = position if isinstance(position, Iterable) else [position]
            numbers = [rules.numbers(heap)[0] for heap in heaps]
            if all(rules.is_position([heap]) for heap in numbers):
                return numbers
        elif rules.is_position(numbers := rules.numbers(position)):
            return numbers
        elif min(numbers) >= 0 and (twin := rules.twin(numbers)) and rules.is_position(twin):
            return twin
        raise ValueError(
            f"{position!r} is no position of this pattern, which has only natural numbers "
            "within `where`"
        )

    def _xor(self, heaps: Iterable[int]) -> int:
        return functools.reduce(operator.xor, map(self._grundy, heaps), 0)

    def _listed(self, position: Any) -> Move | None:
        moves = self._rules.listed(self._rules.numbers(position), self._seconds)
        return next(
            (mv for mv in moves if self._value_of(mv.to) is (WIN if mv.again else LOSS)), None
        )

    def _listed_in_heaps(self, heaps: list[int]) -> Move | None:
        total = self._xor(heaps)
        for place, heap in enumerate(heaps):
            for parts in map(parts_of, self._rules.listed([heap], self._seconds)):
                if self._xor(parts) == total ^ self._grundy(heap):
                    return _heap_move(heaps, place, parts, None)
        return None


def _heap_move(heaps: list[int], place: int, parts: Sequence[int], name: str | None) -> Move:
    """As `solve` has it. A built-in game gives the `name`, and a second part of 0 means none."""
    others = [part for part in parts[1:] if part or not name]
    to = (*heaps[:place], *parts[:1], *heaps[place + 1 :], *others)
    # `str` refuses an integer of several thousand digits.
    left = "+".join(str(decimal.Decimal(part)) for part in parts)
    return Move(name or f"heap {place + 1} leave {left or 'nothing'}", to)


def _not_listed(_: object) -> Iterable[Move]:
    raise ValueError("a conjecture about a built-in game gives no moves; use solve")


def _of_builtin(native: _native.Pattern) -> Provable:
    """Only the form of its positions, since its rules are in the native part."""
    start = (0,) * native.axes if native.axes > 1 else 0
    functions = Functions(Called(_not_listed, False), -1, None, Parameters(_not_listed, "moves"))
    return Provable(start, functions, NO_CLAIMS, None if native.is_heaps else ("object",), False)


def _source(game: AnyGame, claims: Claims) -> Source | Builtin:
    """With a small start, since only the positions of a pattern may depend on that."""
    if isinstance(game, Builtin):
        return game
    start = getattr(game, "start", 0)
    if isinstance(game, Heaps):
        game = Heaps((), game.options)
    elif isinstance(game, Game) and integers_of(game.start):
        game = dataclasses.replace(game, start=small_like(game.start), grid=None, split=None)
    else:
        raise ValueError(
            "a pattern needs a Game whose positions are one to four integers, Heaps, or a "
            "built-in game of those kinds"
        )
    source = prepare(game, claims=claims)
    assert isinstance(source, Source)
    if source.rules.provable:
        source.rules.provable.start_of_play = start
    return source


def _examine(
    game: AnyGame,
    claims: Claims,
    time_limit: float | None,
    memory_limit: int | str | None,
    threads: int | None,
) -> Pattern | None:
    limits, source = limits_of(time_limit, memory_limit, threads, None), _source(game, claims)
    seconds = math.inf if time_limit is None else time_limit
    session = Session(source, None, seconds + SECONDS_OF_GRACE, limits.memory, limits.threads)
    found = session.find_pattern(seconds)
    rules = source.rules.provable if isinstance(source, Source) else None
    if isinstance(found, _native.Pattern):
        rules = rules or _of_builtin(found)
        return Pattern(found, rules, claims.formula is not None, max(seconds, SECONDS_OF_GRACE))
    if isinstance(found[0], list) and rules:
        numbers, value = found
        got: Any = rules.formula_at(numbers)
        expected: Any = value
        if not rules.is_heaps:
            expected, got = value == 0, bool(got)
        raise WrongFormula(rules.position(numbers), numbers, expected, got)
    remedy = "; say with `where` which numbers are positions" if found[1] else ""
    warnings.warn(f"no pattern, since {found[0]}{remedy}", RuntimeWarning, stacklevel=3)
    return None


def find_pattern(
    game: AnyGame,
    *,
    where: Callable[..., object] | None = None,
    time_limit: float | None = 10,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> Pattern | None:
    """Guesses who wins from the small positions, and tries to prove that for all.

    The game is a `Game` on one to four integers, `Heaps`, or a built-in game of those kinds.
    `where` says which tuples of natural numbers are positions. By default all are or, where the
    rules do not allow that, those around the positions that play reaches. If it has not even a
    conjecture within the limits, which are those of `solve`, it warns why and gives None.

    >>> from gamesolve import builtin
    >>> find_pattern(builtin("last-coin", 5)).formula
    'n % 3 == 0'
    """
    try:
        return _examine(game, Claims(where), time_limit, memory_limit, threads)
    except TimeoutError:
        warnings.warn("no pattern, since the time limit was reached", RuntimeWarning, stacklevel=2)
        return None


def prove(
    game: AnyGame,
    formula: Callable[..., object],
    *,
    where: Callable[..., object] | None = None,
    time_limit: float | None = 10,
    memory_limit: int | str | None = None,
    threads: int | None = None,
) -> Pattern:
    """The pattern of your own `formula`, which is true where the mover loses, or for heaps gives
    the Grundy value. The other arguments are those of `find_pattern`.

    A wrong formula raises `WrongFormula`. One that is neither proved nor refuted raises
    `Unproved`, whose `pattern` is the conjecture.
    """
    pattern = _examine(game, Claims(where, formula), time_limit, memory_limit, threads)
    assert pattern is not None
    if not pattern.proved:
        agreed = f" agrees with {pattern.checked:,} positions, but" if pattern.checked else ""
        raise Unproved(f"the formula{agreed} is not proved: {pattern.obstacle}", pattern)
    return pattern
