"""What the rules read besides their position, and whether that has changed since they were solved.

A solution goes on calling the rules, for later questions. If their data had changed meanwhile, it
would mix the values of two games.
"""

from __future__ import annotations

import abc
import collections
import contextlib
import functools
import gc
import inspect
import io
import itertools
import math
import numbers
import operator
import sys
import sysconfig
import types
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from ._digest import digest
from ._errors import SPENT_ITERATOR, NotTiny, RulesChanged
from ._functions import CACHED
from ._games import Game, Heaps, ScoredGame, Sum
from ._reads import names_in

SCALARS = {int, bool, float, complex, str, bytes, range, type(None), type(...)}
FROZEN = {tuple, frozenset}
CONTAINERS = (list, dict, set, collections.deque)
# These have no state but their attributes, or their items.
PLAIN_BASES = (object, abc.ABC, *FROZEN, *CONTAINERS)
# pytest writes calls of its own into each `assert`.
LIBRARIES = sys.stdlib_module_names | {"gamesolve", "numpy", "_pytest"}
INSTALLED = tuple({sysconfig.get_path("purelib"), sysconfig.get_path("platlib")})
# These methods read all of an object that is given to the rules, and the rules hardly call them.
IDLE_METHODS = frozenset(
    ["__init__", "__post_init__", "__repr__", "__str__", "__eq__", "__hash__", "__del__"]
)
MISSING = object()

Key = tuple[int, str]
"""The id of an object, and the name of one of its variables or else nothing."""
ENTRIES = "[]"
"""In place of a name, for those entries of a dict that the rules leave alone."""

# What rules have lately changed themselves, and when. One solution's memo may be another's too.
MOST_OWN = 4096
_own: dict[Key, int] = {}
_clock = itertools.count()


class Watch(NamedTuple):
    name: str
    is_unchanged: Callable[[], bool]
    go_on: Callable[[], None] | None = None
    """Watches what is left to watch, once the rules have made a change themselves."""


def _is_equal(old: Any, new: Any) -> bool:
    try:
        return old is new or (type(old) is type(new) and (old == new) is True)
    except Exception:
        return False


def _package(module: object) -> str:
    return module.partition(".")[0] if isinstance(module, str) else ""


def _is_of_a_library(module: object) -> bool:
    return _package(module) in LIBRARIES


def _is_constant(kind: type) -> bool:
    is_number = issubclass(kind, numbers.Number) or kind.__name__ in ("bool", "bool_")
    return kind in SCALARS or (is_number and _is_of_a_library(kind.__module__))


def _is_plain_base(base: type) -> bool:
    return base in PLAIN_BASES or base.__module__ in ("enum", "typing", "collections.abc")


def _cached_results(cached: object) -> Iterator[object]:
    for part in gc.get_referents(cached):
        yield from part.values() if isinstance(part, dict) else [part]


def cell_contents(cell: types.CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return MISSING


def _require_no_iterator(items: Iterable[object]) -> None:
    """For what the rules keep for a later call."""
    kinds = set(map(type, items))
    if any(issubclass(kind, Iterator) and not issubclass(kind, io.IOBase) for kind in kinds):
        raise TypeError(SPENT_ITERATOR)


def _is_spent(iterator: object) -> bool:
    """Whether it has plainly given its last item, or one that it draws on has."""
    if isinstance(iterator, types.GeneratorType):
        return iterator.gi_frame is None
    if isinstance(iterator, itertools.cycle) or not _is_of_a_library(type(iterator).__module__):
        return False
    parts = gc.get_referents(iterator)
    parts += [inner for part in parts if type(part) is tuple for inner in part]
    inner = (part for part in parts if isinstance(part, Iterator))
    return operator.length_hint(iterator, 1) == 0 or any(map(_is_spent, inner))


class Captured:
    """All that can be reached from the rules and the start.

    A module, and an object that a variable holds, are read by the names that the code uses, so
    that the rest of a program may go on changing. Anything else is read whole.
    """

    def __init__(
        self,
        roots: Iterable[Any],
        copied: Mapping[int, Callable[[], bool]],
        most_items: int | None = None,
    ) -> None:
        """`copied` compares an object, by its id, with the copy that compiled rules have of it."""
        self.has_iterator = False
        self._items_left = math.inf if most_items is None else most_items
        self._copied, self._born = copied, next(_clock)
        self._watches: dict[Key, Watch] = {}
        self._of_copies: list[Watch] = []
        self._stores: list[Callable[[], Iterable[object]]] = []
        """Each gives the items of a cache, or of a container that the rules have changed."""
        self._iterators: list[object] = []
        self._seen: dict[int, object] = {}
        self._attributes: set[str] = set()
        self._objects: list[tuple[str, object]] = []
        self._whole: set[int] = set()
        """The ids of those objects of which all attributes count."""
        self._is_reflective = False
        self._waiting = [
            (getattr(each, "__name__", "the rules" if callable(each) else "start"), each)
            for each in roots
            if type(each) not in SCALARS
        ]
        self._roots = {id(each) for _, each in self._waiting}
        self._packages = {_package(getattr(each, "__module__", "")) for _, each in self._waiting}
        self._whole |= {id(each) for _, each in self._waiting if not callable(each)}
        self._visit_all()
        for store in self._stores:
            _require_no_iterator(store())

    def _visit_all(self) -> None:
        old_objects, old_state = 0, None
        while self._waiting:
            while self._waiting:
                # An object may do anything when it is looked at, and is then watched by identity.
                with contextlib.suppress(Exception):
                    self._visit(*self._waiting.pop())
                if self._items_left < 0:
                    raise NotTiny
            state = len(self._attributes), self._is_reflective
            for name, owner in self._objects[old_objects if state == old_state else 0 :]:
                with contextlib.suppress(Exception):
                    self._watch_attributes(name, owner)
            old_objects, old_state = len(self._objects), state

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        """For one question, in which the rules may run."""
        self.verify()
        try:
            yield
        finally:
            self.settle()

    def verify(self) -> None:
        """Raises if anything but the rules has changed what they read."""
        watches = [watch for key, watch in self._watches.items() if _own.get(key, -1) < self._born]
        for watch in watches + self._of_copies:
            if not watch.is_unchanged():
                raise RulesChanged(
                    f"the rules have changed since the game was solved: `{watch.name}` is "
                    "different now; solve it again, or give each game its own copy of that"
                )

    def settle(self) -> None:
        """Takes note of what the rules have just changed themselves, such as a memo."""
        self._items_left = math.inf
        for key in [key for key, watch in self._watches.items() if not watch.is_unchanged()]:
            if go_on := self._watches.pop(key).go_on:
                go_on()
            if key[1] != ENTRIES:
                _own.pop(key, None)
                _own[key] = next(_clock)
        self._visit_all()
        while len(_own) > MOST_OWN:
            _own.pop(next(iter(_own)), None)
        if any(map(_is_spent, self._iterators)):
            raise TypeError(SPENT_ITERATOR)
        # A store may have had its iterator from the first, and then that is among those.
        for store in () if self.has_iterator else self._stores:
            _require_no_iterator(store())

    def _watch_variable(self, holder: object, name: str, read: Callable[[], object]) -> None:
        key = id(holder), name.rpartition(".")[2]
        if key not in self._watches:
            old = read()
            # What the rules fill in, as for a `cached_property`, is data from then on.
            go_on = (lambda: self._waiting.append((name, read()))) if old is MISSING else None
            self._watches[key] = Watch(name, lambda: _is_equal(old, read()), go_on)
            if type(old) not in SCALARS:
                self._waiting.append((name, old))

    def _watch_attributes(self, name: str, owner: Any) -> None:
        own, is_class = getattr(owner, "__dict__", {}), isinstance(owner, type)
        slots = (each for base in type(owner).__mro__ for each in vars(base).values())
        readers: dict[str, Callable[[], object]] = {
            slot.__name__: functools.partial(getattr, owner, slot.__name__, MISSING)
            for slot in (() if is_class else filter(inspect.ismemberdescriptor, slots))
        }
        is_whole = id(owner) in self._whole
        # An object may come to have a value of its own in place of its class's.
        classes = filter(self._is_the_users, () if is_class else type(owner).__mro__)
        shared = (name for base in classes for name, own in vars(base).items() if not callable(own))
        for attribute in [*own, *readers, *self._attributes.intersection(shared)]:
            if attribute.startswith("__") and attribute.endswith("__"):
                # Python calls these methods by itself.
                is_read = is_class and inspect.isfunction(own[attribute])
                is_read &= is_whole or attribute not in IDLE_METHODS
            else:
                is_any = self._is_reflective or (is_whole and not is_class)
                is_read = attribute in self._attributes or is_any
            if is_read:
                read = readers.get(attribute) or functools.partial(own.get, attribute, MISSING)
                self._watch_variable(owner, f"{name}.{attribute}", read)

    def _visit(self, name: str, held: Any) -> None:
        if id(held) in self._seen or held is MISSING:
            return
        self._seen[id(held)] = held
        kind = type(held)
        if id(held) in self._copied:
            self._of_copies.append(Watch(name, self._copied[id(held)]))
        elif kind is types.FunctionType:
            self._visit_function(name, held)
        elif kind is CACHED:
            self._waiting.append((name, held.__wrapped__))
            self._stores.append(functools.partial(_cached_results, held))
        elif kind is types.MethodType:
            self._waiting += [(name, held.__func__), ("self", held.__self__)]
        elif kind is functools.partial:
            self._waiting += [
                (name, each) for each in (held.func, *held.args, *held.keywords.values())
            ]
        elif isinstance(held, types.ModuleType | type):
            if not _is_of_a_library(held.__module__ if isinstance(held, type) else held.__name__):
                self._objects.append((name, held))
                self._waiting += [(name, base) for base in getattr(held, "__bases__", ())]
        elif isinstance(held, Iterator):
            self.has_iterator |= not isinstance(held, io.IOBase) or held.readable()
            self._iterators += [] if isinstance(held, io.IOBase) or _is_spent(held) else [held]
        elif isinstance(held, Game | ScoredGame | Heaps | Sum):
            self._waiting += [(name, part) for part in vars(held).values()]
        elif _package(kind.__module__) != "gamesolve" and not _is_constant(kind):
            self._visit_object(name, held)

    def _visit_object(self, name: str, held: Any) -> None:
        kind = type(held)
        if isinstance(held, CONTAINERS):
            self._visit_container(name, held)
        elif isinstance(held, tuple | frozenset):
            self._visit_items(name, held)
        if kind in FROZEN or kind in CONTAINERS:
            return
        self._waiting.append((name, kind))
        if id(held) in self._whole:
            self._whole.add(id(kind))
        if self._is_the_users(kind) or hasattr(held, "__dict__"):
            self._objects.append((name, held))
        if isinstance(held, collections.defaultdict):
            self._waiting.append((name, held.default_factory))
        elif not self._is_plain(held):
            old, parts, size = digest(held, self._is_plain)
            self._items_left -= size
            self._watches[id(held), " "] = Watch(
                name, lambda: digest(held, self._is_plain)[0] == old
            )
            self._waiting += [(name, part) for part in parts if type(part) not in SCALARS]
            self._seen[id(parts)] = parts

    def _is_the_users(self, kind: type) -> bool:
        file = getattr(sys.modules.get(kind.__module__), "__file__", None) or ""
        is_installed = (
            file.startswith(INSTALLED) and _package(kind.__module__) not in self._packages
        )
        return not is_installed and not _is_of_a_library(kind.__module__)

    def _is_plain(self, held: object) -> bool:
        """Whether it is an object with attributes that only the user's own code reads."""
        kind = type(held)
        bases = (base for base in kind.__mro__ if not self._is_the_users(base))
        is_namespace = kind.__name__ in ("Namespace", "SimpleNamespace")
        return is_namespace or (self._is_the_users(kind) and all(map(_is_plain_base, bases)))

    def _visit_function(self, name: str, function: types.FunctionType) -> None:
        outer, code = function.__globals__, function.__code__
        for variable, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            self._watch_variable(cell, variable, functools.partial(cell_contents, cell))
        if id(function) not in self._roots and _is_of_a_library(outer.get("__name__")):
            return
        variables, attributes = names = names_in(code)
        self._attributes |= attributes
        self._is_reflective |= names.is_reflective
        for variable in [*outer] if variables & {"globals", "eval"} else variables & outer.keys():
            self._watch_variable(outer, variable, functools.partial(outer.get, variable, MISSING))
            # The rules may make objects of a class that they name.
            if isinstance(outer[variable], type):
                self._whole.add(id(outer[variable]))
        imported = (variables & attributes & sys.modules.keys()) - outer.keys()
        self._waiting += [(module, sys.modules[module]) for module in imported]
        if vars(function):
            self._objects.append((name, function))
        if function.__defaults__ or function.__kwdefaults__:
            last = reversed(code.co_varnames[: code.co_argcount])
            self._waiting += zip(last, reversed(function.__defaults__ or ()), strict=False)
            self._waiting += (function.__kwdefaults__ or {}).items()

    def _visit_container(self, name: str, held: Any) -> None:
        base: Any = next(kind for kind in CONTAINERS if isinstance(held, kind))
        if len(held) > self._items_left:
            self._items_left = -1
            return
        copy = base(held)

        def is_unchanged() -> bool:
            with contextlib.suppress(Exception):  # An array is neither equal nor unequal.
                if base.__eq__(copy, held) is True:
                    return True
                # Reading a missing key adds an empty entry.
                if isinstance(held, collections.defaultdict):
                    now = {key: item for key, item in held.items() if item or key in copy}
                    return bool(now == copy)
            return False

        def go_on() -> None:
            self._stores.append(held.values if base is dict else held.__iter__)
            if base is dict:
                self._watch_entries(name, held, copy)

        self._watches[id(held), ""] = Watch(name, is_unchanged, go_on)
        self._visit_items(name, [*copy, *copy.values()] if base is dict else copy)

    def _watch_entries(self, name: str, held: dict[Any, Any], old: dict[Any, Any]) -> None:
        """Those that are still as in `old`, such as a setting beside a counter."""

        def is_same(entry: tuple[Any, Any]) -> bool:
            return _is_equal(entry[1], dict.get(held, entry[0], MISSING))

        kept = dict(filter(is_same, old.items()))
        go_on = functools.partial(self._watch_entries, name, held, kept)
        self._watches[id(held), ENTRIES] = Watch(
            name, lambda: all(map(is_same, kept.items())), go_on
        )

    def _visit_items(self, name: str, items: Any) -> None:
        self._items_left -= len(items)
        while self._items_left >= 0 and not all(map(_is_constant, kinds := set(map(type, items)))):
            if not kinds <= FROZEN:
                objects = [item for item in items if type(item) not in SCALARS]
                self._waiting += [(name, item) for item in objects]
                self._whole.update(map(id, objects))
                return
            items = list(itertools.chain.from_iterable(items))
