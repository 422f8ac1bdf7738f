"""How the functions of a game are called."""

from __future__ import annotations

import functools
import inspect
import itertools
import re
import sys
import types
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ._native import Move
from ._uses import is_used_as_tuple

CACHED = type(functools.cache(abs))


def signature(function: Callable[..., Any], *, follow_wrapped: bool = False) -> inspect.Signature:
    """A function's signature, even if its annotations name what was never imported."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(
            function, follow_wrapped=follow_wrapped, annotation_format=Format.STRING
        )
    return inspect.signature(function, follow_wrapped=follow_wrapped)


def type_name(parameter: inspect.Parameter) -> str:
    """`int`, `list[int]` and the like, from the annotation or else from the default."""
    annotation = parameter.annotation
    if annotation is parameter.empty:
        annotation = "" if parameter.default is parameter.empty else type(parameter.default)
    text = annotation.__name__ if type(annotation) is type else str(annotation)
    text = re.sub(r"[\w.]+\.(?=\w)| |\| ?None", "", text).lower()
    is_row = re.fullmatch(r"(list|sequence|tuple)(\[int(,\.\.\.)?\])?", text)
    return "list[int]" if is_row else text


def uncached(function: Any) -> Any:
    """The function behind a `functools.cache`, which would hand out a spent generator again."""
    if isinstance(function, CACHED):
        return uncached(function.__wrapped__)
    if isinstance(function, types.MethodType) and isinstance(function.__func__, CACHED):
        return types.MethodType(uncached(function.__func__), function.__self__)
    return function


class Parameters:
    """The positional parameters of a function."""

    def __init__(self, function: Any, name: str) -> None:
        if not callable(function):
            raise TypeError(
                f"`{name}` must be a function, not {function!r}; pass it without calling it"
            )
        self.function = function
        self.names: list[str] = []
        self.required = 0
        self.takes_any_number = False
        if type(function) is types.FunctionType and not vars(function):
            # This is many times quicker than a signature, which matters to a tiny game.
            code = function.__code__
            self.names = list(code.co_varnames[: code.co_argcount])
            self.required = len(self.names) - len(function.__defaults__ or ())
            self.takes_any_number = bool(code.co_flags & inspect.CO_VARARGS)
            return
        self._read(follow_wrapped=False)
        # Only a wrapper that passes on whatever it gets has the parameters of what it wraps.
        if not self.names:
            self._read(follow_wrapped=True)

    def _read(self, follow_wrapped: bool) -> None:
        try:
            every = signature(self.function, follow_wrapped=follow_wrapped).parameters.values()
        except ValueError:
            return
        positional = [each for each in every if each.kind <= each.POSITIONAL_OR_KEYWORD]
        self.names = [each.name for each in positional]
        self.required = sum(each.default is each.empty for each in positional)
        self.takes_any_number = any(each.kind is each.VAR_POSITIONAL for each in every)

    def spread(self, start: object, moves: Parameters | None = None) -> int | None:
        """How many of them a position like `start` is spread over; None if it is passed whole.

        A function other than `moves` is given the parameters of that, if those are spread.
        """
        if not isinstance(start, tuple):
            return self.required if self.required > 1 else None
        if self.takes_any_number or 1 < self.required <= len(start) <= len(self.names):
            return len(start)
        if self.required > 1:
            return self.required
        if 1 < len(start) <= len(self.names) and self._defaults_are_coordinates(start, moves):
            return len(start)
        return None

    def _defaults_are_coordinates(self, start: tuple[Any, ...], moves: Parameters | None) -> bool:
        """Tells `lambda i, j=0` from `lambda position, n=n`."""
        names = self.names[: len(start)]
        if moves and names == moves.names[: len(start)]:
            return True
        if any(self._repeats_a_variable(name, moves) for name in names[1:]):
            return False
        is_tuple = is_used_as_tuple(self.function, names[0]) if type(start[0]) is int else None
        if is_tuple is not None:
            return not is_tuple
        declared = signature(self.function, follow_wrapped=True).parameters
        defaults = tuple(declared[name].default for name in names[1:])
        if defaults == start[1:]:
            return True
        if any(type(own) is not type(item) for own, item in zip(defaults, start[1:], strict=True)):
            return False
        raise TypeError(
            f"`{names[0]}` could be the whole position or its first item; if `{names[1]}` is an "
            "item, leave out its default, and otherwise put `*,` before it"
        )

    def _repeats_a_variable(self, name: str, moves: Parameters | None) -> bool:
        """Whether the parameter is there to keep the value of a variable of the same name."""
        functions = [self.function, *([moves.function] if moves else [])]
        for function in filter(inspect.isfunction, functions):
            if name in function.__code__.co_freevars:
                return True
        default = signature(self.function, follow_wrapped=True).parameters.get(name)
        outer = getattr(self.function, "__globals__", {})
        is_global = default is not None and name in outer and outer[name] is default.default
        return is_global or (moves is not None and name in moves.names[moves.required :])


def taking_whole(function: Callable[..., Any], spread: int | None) -> Callable[[Any], Any]:
    return function if spread is None else lambda position: function(*position)


class MoveAt:
    """Gives a position's move by its number. They are mostly asked for in order."""

    def __init__(self, listing: Callable[[Any], Iterable[Move]]) -> None:
        self._listing = listing
        self._kept: list[tuple[Any, int, Move, Iterator[Move]]] = []

    def __call__(self, position: Any, number: int) -> Move | None:
        kept, self._kept = self._kept, []
        if kept and kept[0][0] == position and kept[0][1] <= number:
            _, first, last, rest = kept[0]
            moves: Iterator[Move] = itertools.chain([last], rest)
        else:
            first, moves = 0, (rest := iter(self._listing(position)))
        move = next(itertools.islice(moves, number - first, None), None)
        self._kept = [(position, number, move, rest)] if move else []
        return move
