"""What the rules read besides their position, and whether that has changed since they were solved.

A solution goes on calling the rules, for later questions. If their data had changed meanwhile, it
would mix the values of two games.
"""

from __future__ import annotations

import array
import collections
import dis
import functools
import inspect
import itertools
import math
import operator
import sys
import types
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from ._functions import CACHED
from ._native import Move

SCALARS = {int, bool, float, complex, str, bytes, range, type(None)}
FROZEN = {tuple, frozenset}
CONTAINERS = (list, dict, set, bytearray, collections.deque, array.array)
# pytest writes calls of its own into each `assert`.
LIBRARIES = sys.stdlib_module_names | {"gamesolve", "numpy", "_pytest"}
MISSING = object()

Key = tuple[int, str]
"""The id of an object, and the name of one of its variables or else nothing."""

# What rules have lately changed themselves, and when. One solution's memo may be another's too.
MOST_OWN = 4096
_own: dict[Key, int] = {}
_clock = itertools.count()


class TooMuchData(Exception):
    """The rules read more than it is cheap to watch."""


class Watch(NamedTuple):
    name: str
    is_unchanged: Callable[[], bool]


class Names(NamedTuple):
    variables: frozenset[str]
    attributes: frozenset[str]


@functools.lru_cache(maxsize=256)
def _names(code: types.CodeType) -> Names:
    """The global variables and the attributes that some code, or any nested in it, reads."""
    read = [(each.opname, each.argval) for each in dis.get_instructions(code)]
    variables = frozenset(name for op, name in read if op in ("LOAD_GLOBAL", "LOAD_NAME"))
    attributes = frozenset(name for op, name in read if op in ("LOAD_ATTR", "LOAD_METHOD"))
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            variables |= _names(inner).variables
            attributes |= _names(inner).attributes
    return Names(variables, attributes)


def _is_equal(old: Any, new: Any) -> bool:
    try:
        return old is new or (type(old) is type(new) and (old == new) is True)
    except Exception:
        return False


def _is_of_a_library(module: object) -> bool:
    return isinstance(module, str) and module.partition(".")[0] in LIBRARIES


def _cell_contents(cell: types.CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return MISSING


class Captured:
    """All that can be reached from some functions by the names that their code uses."""

    def __init__(
        self,
        functions: Iterable[Any],
        copied: Mapping[int, Callable[[], bool]],
        most_items: int | None = None,
    ) -> None:
        """`copied` compares an object, by its id, with the copy that compiled rules have of it."""
        self.has_iterator = False
        self._items_left = math.inf if most_items is None else most_items
        self._copied, self._born = copied, next(_clock)
        self._watches: dict[Key, Watch] = {}
        self._of_copies: list[Watch] = []
        self._seen: dict[int, object] = {}
        self._attributes = {"__call__", "__getitem__", "__contains__", "__iter__", "__len__"}
        self._objects: list[tuple[str, object]] = []
        self._waiting = [(getattr(each, "__name__", "the rules"), each) for each in functions]
        self._roots = {id(each) for _, each in self._waiting}
        old_objects, old_attributes = 0, set[str]()
        while self._waiting:
            while self._waiting:
                self._visit(*self._waiting.pop())
            new_attributes = self._attributes - old_attributes
            for index in range(0 if new_attributes else old_objects, len(self._objects)):
                attributes = new_attributes if index < old_objects else self._attributes
                self._watch_attributes(*self._objects[index], attributes)
            old_objects, old_attributes = len(self._objects), set(self._attributes)

    def verify(self) -> None:
        """Raises if anything but the rules has changed what they read."""
        watches = [watch for key, watch in self._watches.items() if _own.get(key, -1) < self._born]
        for watch in watches + self._of_copies:
            if not watch.is_unchanged():
                raise RuntimeError(
                    f"the rules have changed since the game was solved: `{watch.name}` is "
                    "different now; solve it again, or give each game its own copy of that"
                )

    def settle(self) -> None:
        """Takes note of what the rules have just changed themselves, such as a memo."""
        for key in [key for key, watch in self._watches.items() if not watch.is_unchanged()]:
            del self._watches[key]
            _own.pop(key, None)
            _own[key] = next(_clock)
        while len(_own) > MOST_OWN:
            _own.pop(next(iter(_own)), None)

    def _watch_variable(self, holder: object, name: str, read: Callable[[], object]) -> None:
        key = id(holder), name.rpartition(".")[2]
        if key not in self._watches:
            old = read()
            self._watches[key] = Watch(name, lambda: _is_equal(old, read()))
            if type(old) not in SCALARS and old is not Move:
                self._waiting.append((name, old))

    def _watch_attributes(self, name: str, owner: Any, attributes: set[str]) -> None:
        own = getattr(owner, "__dict__", {})
        for attribute in attributes:
            if attribute in own:
                read = functools.partial(own.get, attribute, MISSING)
            elif inspect.ismemberdescriptor(getattr(type(owner), attribute, None)):
                read = functools.partial(getattr, owner, attribute, MISSING)
            else:
                continue
            self._watch_variable(owner, f"{name}.{attribute}", read)

    def _visit(self, name: str, held: Any) -> None:
        if id(held) in self._seen or held is MISSING:
            return
        self._seen[id(held)] = held
        kind, numpy = type(held), sys.modules.get("numpy")
        if id(held) in self._copied:
            self._of_copies.append(Watch(name, self._copied[id(held)]))
        elif kind is types.FunctionType:
            self._visit_function(name, held)
        elif kind is list:
            self._visit_container(name, held)
        elif kind is CACHED:
            if inspect.isgeneratorfunction(held.__wrapped__):
                raise TypeError(
                    f"`{name}` is a generator under a cache, so it is empty from its second call "
                    "on; take the cache off, or let it return a list"
                )
            self._waiting.append((name, held.__wrapped__))
        elif kind is types.MethodType:
            self._waiting += [(name, held.__func__), ("self", held.__self__)]
        elif kind is types.BuiltinMethodType:
            self._waiting.append((name, held.__self__))
        elif kind is functools.partial:
            self._waiting += [(name, each) for each in (held.func, held.args, held.keywords)]
        elif isinstance(held, property | staticmethod | classmethod):
            self._waiting.append((name, getattr(held, "fget", None) or held.__func__))  # type: ignore[union-attr]
        elif numpy and isinstance(held, numpy.ndarray):
            self._visit_array(name, held)
        elif isinstance(held, CONTAINERS):
            self._visit_container(name, held)
        elif isinstance(held, tuple | frozenset):
            self._count(len(held))
            self._visit_items(name, held)
        elif isinstance(held, types.ModuleType | type):
            if not _is_of_a_library(held.__module__ if isinstance(held, type) else held.__name__):
                self._objects.append((name, held))
                self._waiting += [(name, base) for base in getattr(held, "__bases__", ())]
        elif isinstance(held, Iterator):
            self.has_iterator = True
        elif kind is types.SimpleNamespace or kind.__name__ == "Namespace":
            self._objects.append((name, held))
        elif not _is_of_a_library(kind.__module__):
            self._objects.append((name, held))
            self._waiting.append((name, kind))

    def _count(self, items: int) -> None:
        self._items_left -= items
        if self._items_left < 0:
            raise TooMuchData

    def _visit_function(self, name: str, function: types.FunctionType) -> None:
        outer, code = function.__globals__, function.__code__
        for variable, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            self._watch_variable(cell, variable, functools.partial(_cell_contents, cell))
        if id(function) not in self._roots and _is_of_a_library(outer.get("__name__")):
            return
        variables, attributes = _names(code)
        self._attributes |= attributes
        for variable in variables & outer.keys():
            self._watch_variable(outer, variable, functools.partial(outer.get, variable, MISSING))
        if function.__defaults__ or function.__kwdefaults__:
            last = reversed(code.co_varnames[: code.co_argcount])
            self._waiting += zip(last, reversed(function.__defaults__ or ()), strict=False)
            self._waiting += (function.__kwdefaults__ or {}).items()

    def _visit_container(self, name: str, held: Any) -> None:
        self._count(len(held))
        base: Any = next(kind for kind in CONTAINERS if isinstance(held, kind))
        copy = held[:] if base is array.array else base(held)

        def is_unchanged() -> bool:
            try:
                return base.__eq__(copy, held) is True
            except Exception:  # A new item is an array, which is neither equal nor unequal.
                return False

        self._watches[id(held), ""] = Watch(name, is_unchanged)
        if base not in (bytearray, array.array):
            self._visit_items(name, held.values() if base is dict else held)

    def _visit_items(self, name: str, items: Iterable[Any]) -> None:
        while not (kinds := set(map(type, items))) <= SCALARS:
            if not kinds <= FROZEN:
                self._waiting += [(name, item) for item in items if type(item) not in SCALARS]
                return
            items = list(itertools.chain.from_iterable(items))

    def _visit_array(self, name: str, held: Any) -> None:
        self._count(held.size)
        if held.dtype == object:
            items = list(held.flat)
            self._watches[id(held), ""] = Watch(
                name, lambda: all(map(operator.is_, items, held.flat))
            )
            self._visit_items(name, items)
            return
        # An axis that is broadcast repeats the same memory.
        distinct = held[(*(slice(None if stride else 1) for stride in held.strides), ...)]

        def checksum() -> int:
            whole = distinct if distinct.flags.c_contiguous else distinct.copy()
            return zlib.crc32(whole.reshape(-1).view("u1"))

        old = checksum()
        self._watches[id(held), ""] = Watch(name, lambda: checksum() == old)
