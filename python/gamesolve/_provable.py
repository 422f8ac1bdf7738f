"""A game on a few integers, as the native part needs it to find and prove a pattern."""

from __future__ import annotations

import ast
import contextlib
import copy
import functools
import inspect
import itertools
import operator
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from ._compile import Called, Defined, NotCompilable, define, definition, name_of
from ._coordinates import (
    MOST_AXES,
    Coordinate,
    coordinates,
    integers_of,
    numbers_of,
    position_of,
    shape_of_integers,
    small_like,
)
from ._functions import Parameters, taking_whole, uncached
from ._native import Function, Move
from ._outcome import Outcome
from ._shapes import INTEGER, Shape, count_of_integers

# CPython cannot build a list that has a move for each counter of a heap above this.
HUGE = 10**7
SECONDS_OF_LISTING = 10.0
# A list of more moves than about this is not built for the sake of one name.
LONGEST_LIST = 10**5

ONLY_BY_LISTING = (
    "this move can be found only by listing the others, and they are too many; ask about a smaller "
    "position"
)

Item = TypeVar("Item")


class Claims(NamedTuple):
    """The user's functions of a position, beside the rules."""

    where: Callable[..., object] | None = None
    formula: Callable[..., object] | None = None
    is_hint: bool = False
    """Whether `where` was not asked for, and so is dropped unless it holds at the start."""


NO_CLAIMS = Claims()


class Functions(NamedTuple):
    moves: Called
    """Or the options of a heap."""
    end: Called | int
    canonical: Called | None
    parameters: Parameters
    """Those of `moves`."""


def is_listed_slowly(moves: Callable[..., Any], numbers: Iterable[int]) -> bool:
    """Whether CPython may never come to the first move of a position with these numbers."""
    return any(number > HUGE for number in numbers) and not inspect.isgeneratorfunction(moves)


def in_time(items: Iterable[Item], seconds: float) -> Iterator[Item]:
    deadline = time.monotonic() + seconds
    for item in items:
        if time.monotonic() > deadline:
            raise TimeoutError(ONLY_BY_LISTING)
        yield item


class Provable:
    """Its methods take a position as a list of numbers, unless they say otherwise."""

    def __init__(
        self,
        start: Any,
        functions: Functions,
        claims: Claims,
        shape: Shape | None,
        is_tried: bool,
    ) -> None:
        """The `shape` is that of the game's keys; None for heaps."""
        self._start, self._functions, self._shape = start, functions, shape
        self.is_heaps, self.is_tried = shape is None, is_tried
        self.start_of_play = start
        self._formula = claims.formula and self.called(claims.formula, "formula")
        self._where = None
        if claims.where and not claims.is_hint:
            self._where = self.called(claims.where, "where")
        elif claims.where and not self.is_heaps:
            with contextlib.suppress(Exception):  # It may be any function of that name.
                where = self.called(claims.where, "where")
                self._where = where if self._whole(where)(start) else None

    @functools.cached_property
    def _defined_moves(self) -> Defined:
        role = "options" if self.is_heaps else "moves"
        return define(small_like(self._start), self._functions.moves, role)

    @functools.cached_property
    def _own_shape(self) -> Shape:
        return self._defined_moves.shape or shape_of_integers(self._start) or INTEGER

    @functools.cached_property
    def _coordinates(self) -> list[Coordinate]:
        given, start = self._functions.parameters.names, self._start
        if isinstance(start, tuple) and self._functions.moves.is_spread:
            names = given if len(given) >= len(start) else "abcd"
            return coordinates(self._own_shape, "", names)
        usual = "position" if isinstance(start, tuple) else "n"
        return coordinates(self._own_shape, given[0] if given else usual)

    def refusal(self) -> str | None:
        """Why its positions are no one to four integers."""
        if not self._defined_moves.shape and not shape_of_integers(self._start):
            return str(self._defined_moves.function)
        return None if self.axes <= MOST_AXES else "a position needs more than four integers"

    def seeds(self) -> list[tuple[int, list[int] | None]] | None:
        """Each number of the start, with the labels that it is known to have."""
        if self.is_heaps:
            return None
        pairs = zip(self.numbers(self.start_of_play), self._coordinates, strict=True)
        return [(at, None if own.labels is None else [*own.labels] or [at]) for at, own in pairs]

    def has_words(self) -> bool:
        """Whether some item of a position may be other than an integer or a truth."""
        return any(own.name != own.item for own in self._coordinates)

    def label_test(self, axis: int, number: int) -> str | None:
        _, item, labels = self._coordinates[axis]
        if labels is None or (label := labels.get(number, ...) if labels else chr(number)) is ...:
            return None
        return f"{item} is None" if label is None else f"{item} == {label!r}"

    def called(self, function: Callable[..., Any], name: str) -> Called:
        """A further function of a position."""
        function, (moves, _, _, parameters) = uncached(function), self._functions
        spread = Parameters(function, name).spread(self._start, parameters if moves[1] else None)
        if spread and (not isinstance(self._start, tuple) or spread != len(self._start)):
            raise TypeError(f"`{name}` must take a position, as the rules do")
        return Called(function, spread is not None)

    def _whole(self, called: Called) -> Callable[[Any], Any]:
        return taking_whole(called.function, len(self._start) if called.is_spread else None)

    def call(self, called: Called, numbers: Sequence[int]) -> Any:
        return self._whole(called)(self.position(numbers))

    @property
    def axes(self) -> int:
        return len(self._coordinates)

    @property
    def names(self) -> list[str]:
        """What a formula calls the coordinates."""
        return [own.name for own in self._coordinates]

    @property
    def joins_twins(self) -> bool:
        """Whether `canonical` brings positions back into `where`."""
        return bool(self._where and self._functions.canonical)

    def functions(self, with_formula: bool) -> tuple[list[Any], list[Any]]:
        """Those of the user that give a position's value, and those that give its moves."""
        twin = self._functions.canonical if self.joins_twins else None
        of_values = self._where, twin, self._formula if with_formula else None
        return [each.function for each in of_values if each], [self._functions.moves.function]

    def outline(self) -> tuple[list[str], bool]:
        return self.names, self._where is not None

    def has_plain_keys(self) -> bool:
        shapes = self._shape or ("object",), self._own_shape
        return shapes[0] == shapes[1] or {*map(count_of_integers, shapes)} == {self.axes}

    def position(self, numbers: Sequence[int]) -> Any:
        return position_of(self._own_shape, iter(numbers))

    def numbers(self, position: Any) -> list[int]:
        """Those of a position as the rules have it."""
        if (numbers := self.numbers_if_any(position)) is None:
            raise ValueError(
                f"{position!r} is no position of {self.axes} integer(s), as the start is"
            )
        return numbers

    def numbers_if_any(self, position: Any) -> list[int] | None:
        with contextlib.suppress(TypeError, ValueError):
            return numbers_of(self._own_shape, position)
        return None

    def is_position(self, numbers: Sequence[int]) -> bool:
        """Whether `where` holds, if there is one. A pattern may ask for more."""
        return not self._where or (min(numbers) >= 0 and bool(self.call(self._where, numbers)))

    def twin(self, numbers: Sequence[int]) -> list[int] | None:
        canonical = self._functions.canonical
        return self.numbers(self.call(canonical, numbers)) if canonical else None

    def moves(self, numbers: Sequence[int]) -> Iterable[Any]:
        """Its moves, or a heap's options, as CPython lists them."""
        return self.call(self._functions.moves, numbers) or ()

    def is_huge(self) -> bool:
        return any(abs(number) > HUGE for number in integers_of(self._start) or ())

    def is_beyond_search(self) -> bool:
        """Whether the start is past 64 bits, and seems to have moves in proportion."""
        is_beyond = self.is_tried and max(integers_of(self._start) or [0]) >= 2**63
        return is_beyond and self._has_moves_in_proportion(self.numbers_if_any(self._start) or [])

    def _has_moves_in_proportion(self, numbers: Sequence[int]) -> bool:
        with contextlib.suppress(Exception):  # The solvers say what is wrong with the rules.
            clipped = [[min(number, most) for number in numbers] for most in (200, 400)]
            fewer, more = (sum(1 for _ in self.moves(own)) for own in clipped)
            return more >= fewer + 10
        return False

    def listed(self, numbers: Sequence[int], seconds: float) -> Iterator[Any]:
        """Like `moves`, for a position of any size."""
        is_lazy = inspect.isgeneratorfunction(self._functions.moves.function)
        if not is_lazy and max(numbers) > LONGEST_LIST and self._has_moves_in_proportion(numbers):
            raise MemoryError(f"{ONLY_BY_LISTING}, or let the rules yield their moves")
        return in_time(self.moves(numbers), seconds)

    def define(self, called: Called, role: str) -> Defined:
        return define(small_like(self._start), called, role, self._defined_moves.form)

    def definition(self) -> tuple[Function | str | int | None, ...]:
        _, end, canonical, _ = self._functions
        return (
            self._defined_moves.function,
            end if isinstance(end, int) else self.define(end, "end").function,
            self.define(self._where, "truth").function if self._where else None,
            self.define(canonical, "canonical").function if canonical else None,
        )

    def claim(self) -> tuple[str, Function | str] | None:
        if not self._formula:
            return None
        defined = self.define(self._formula, "number" if self.is_heaps else "truth")
        return self._formula_text(self._formula), defined.function

    def formula_at(self, numbers: Sequence[int]) -> int:
        """By the user's formula: a heap's Grundy value, or 1 where the mover loses."""
        value = self.call(self._formula, numbers) if self._formula else None
        if isinstance(value, Outcome):
            raise TypeError("`formula` must be true where the mover loses, and give no outcome")
        return operator.index(value) if self.is_heaps else int(bool(value))  # type: ignore[arg-type]

    def claimed_value(self, numbers: Sequence[int]) -> int:
        """Within 64 bits. No value in a table comes near that."""
        return max(-1, min(self.formula_at(numbers), 2**62))

    def _formula_text(self, formula: Called) -> str:
        """The one expression that it returns, in the rules' names; or else a call of it."""
        is_whole = isinstance(self._start, tuple) and not formula.is_spread
        given = self._functions.parameters.names
        if self._functions.moves.is_spread:
            items = given[: len(self._start)] if len(given) >= len(self._start) else self.names
        elif isinstance(self._start, tuple):
            whole = given[0] if given else "position"
            items = [f"{whole}[{place}]" for place in range(len(self._start))]
        else:
            items = self.names
        arguments = [f"({', '.join(items)},)"] if is_whole else items
        if is_whole and items[0].endswith("[0]"):
            arguments = [items[0].removesuffix("[0]")]
        with contextlib.suppress(NotCompilable, AttributeError):
            node = copy.deepcopy(definition(formula.function))  # type: ignore[arg-type]
            match node.body:
                case (
                    [ast.Return(ast.expr() as result)]
                    | [ast.Expr(ast.Constant()), ast.Return(ast.expr() as result)]
                    | (ast.expr() as result)
                ):
                    own = [each.arg for each in node.args.posonlyargs + node.args.args]
                    renamed = dict(zip(own, arguments, strict=False))
                    if text := _renamed(result, renamed, formula.function):
                        return text
        name = getattr(formula.function, "__name__", "")
        return f"{name if name.isidentifier() else 'formula'}({', '.join(arguments)})"

    def move(
        self, position: Any, to: Sequence[int], name_numbers: Sequence[int] | None, earlier: int = 0
    ) -> Move:
        """The move from a whole `position` to these numbers, after so many `earlier` ones."""
        target = self.position(to)
        if name_numbers:
            return Move(name_of(self._defined_moves.recipes, name_numbers), target)
        listed = self.listed(self.numbers(position), SECONDS_OF_LISTING)
        alike = (move for move in listed if move.to == target)
        found: Move = next(itertools.islice(alike, earlier, None))
        return found


def _renamed(expression: ast.expr, names: dict[str, str], function: Any) -> str | None:
    """Its text with these new `names`, and with its value for a variable that has one of those.

    It is None if the meaning would change.
    """
    outer = inspect.getclosurevars(function)
    values = {**outer.globals, **outer.nonlocals}
    taken = {word for name in names.values() for word in re.findall(r"\w+", name)}
    for each in ast.walk(expression):
        is_bound = isinstance(each, ast.arg) or isinstance(getattr(each, "ctx", None), ast.Store)
        name = getattr(each, "id", None) or getattr(each, "arg", "")
        if is_bound and (name in taken or name in names):
            return None
        if isinstance(each, ast.Name) and name in names:
            each.id = names[name]
        elif isinstance(each, ast.Name) and name in taken:
            if type(values.get(name)) is not int:
                return None
            each.id = f"({values[name]})" if values[name] < 0 else str(values[name])
    return ast.unparse(expression)
