"""Sets and dicts that are the same in every position."""

from __future__ import annotations

import collections
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from .._outcome import Outcome
from .arithmetic import Arithmetic, index_of, number_of
from .comparisons import Comparisons
from .data import Data
from .flow import Flow
from .sequences import Sequences
from .values import (
    MOST_APART,
    VARIES,
    Atom,
    Group,
    NotCompilable,
    Number,
    Static,
    Value,
    constant_of,
    is_letter,
    is_number_kind,
    kind_of,
    lift,
)

DICTS = (dict, collections.defaultdict, collections.OrderedDict, collections.Counter)
# The keys' box gets a column with a place for each of its cells, if it has so few to a key.
CELLS_A_KEY, FEW_CELLS = 16, 4096


class Index(NamedTuple):
    """Keys that are each a few numbers, by their cell in the box around them."""

    kinds: type | tuple[type, ...]
    """`int` or `str`, for a key or for each of its items."""
    lows: list[int]
    highs: list[int]
    places: int
    """The column of the keys' places, plus one: for each cell, or else for each of the `cells`."""
    cells: int | None
    """The column of the cells that are keys, in order."""
    size: int


def is_mapping(value: Value) -> bool:
    return isinstance(value, Static) and type(value.held) in (set, frozenset, *DICTS)


def _kinds(key: Value) -> Any:
    if isinstance(key, Group) and key.kind is tuple:
        return tuple(map(_kinds, key.items))
    if not isinstance(key, Number) or Outcome in key.kinds:
        return None
    return str if is_letter(key) else int


def _kinds_of_held(key: Any) -> Any:
    if type(key) is tuple:
        return tuple(map(_kinds_of_held, key))
    return int if is_number_kind(type(key)) else str if is_letter(lift(key)) else None


class Mappings:
    def __init__(
        self,
        flow: Flow,
        numbers: Arithmetic,
        sequences: Sequences,
        comparisons: Comparisons,
        data: Data,
    ) -> None:
        self._flow, self._numbers, self._sequences = flow, numbers, sequences
        self._comparisons, self._data = comparisons, data

    def view(self, mapping: Value, name: str = "keys") -> Static:
        """The list of its `keys`, its `values` or its `items`."""
        held = constant_of(mapping)
        return Static(
            self._data.derived(
                held, name, lambda: list(held if name == "keys" else getattr(held, name)())
            )
        )

    def contains(self, mapping: Value, key: Value) -> Atom:
        return self._numbers.op("Le", 0, self._place(mapping, key))

    def get(self, mapping: Value, key: Value, default: Callable[[], Value] | None) -> Value:
        """Without a `default`, CPython says what becomes of a missing key."""
        if not isinstance(constant_of(mapping), dict):
            raise NotCompilable("a set has no items by key")
        values = self._sequences.series(self.view(mapping, "values"))

        def missing() -> Value:
            if default:
                return default()
            nothing, self._flow.is_reached = self._flow.no_value(), False
            return nothing

        def of_key(key: Value) -> Value:
            place = self._place(mapping, key)
            return self._flow.select(
                self._numbers.op("Le", 0, place), lambda: values.item(place), missing
            )

        return self._flow.of_option(key, of_key)

    def _place(self, mapping: Value, key: Value) -> Atom:
        """That of a key among all, or else -1."""
        return index_of(self._flow.of_option(key, lambda own: Number(self._place_of(mapping, own))))

    def _place_of(self, mapping: Value, key: Value) -> Atom:
        keys, key = self.view(mapping).held, self._sequences.short(key)
        if kind_of(key) in (list, set, dict):
            raise NotCompilable("this key is not hashable")
        if (known := constant_of(key)) is not VARIES:
            places = self._data.derived(
                keys, "places", lambda: {own: at for at, own in enumerate(keys)}
            )
            return int(places.get(known, -1))
        index = self._data.derived(keys, "index", lambda: self._index(keys))
        if index and index.kinds == _kinds(key):
            return self._look_up(index, key.items if isinstance(key, Group) else (key,))
        if len(keys) > MOST_APART:
            raise NotCompilable(
                f"this set or dict has over {MOST_APART} keys that are not integers, letters or "
                "tuples of them; number the keys"
            )
        with self._flow.block() as done:
            for place, own in enumerate(keys):
                is_found = self._comparisons.equal(key, lift(own))
                self._flow.keep(Number(place))
                self._flow.exit(done, is_found)
            self._flow.keep(Number(-1))
        return index_of(self._flow.kept())

    def _index(self, keys: list[Any]) -> Index | None:
        every: set[Any] = {int} if set(map(type, keys)) == {int} else set(map(_kinds_of_held, keys))
        kinds = every.pop() if len(every) == 1 else None
        if not kinds or not {*(kinds if isinstance(kinds, tuple) else [kinds])} <= {int, str}:
            return None
        axes = (
            zip(zip(*keys, strict=True), kinds, strict=True)
            if isinstance(kinds, tuple)
            else [(keys, kinds)]
        )
        coordinates = [list(map(ord if kind is str else int, axis)) for axis, kind in axes]
        lows, highs = list(map(min, coordinates)), list(map(max, coordinates))
        size = math.prod(high - low + 1 for low, high in zip(lows, highs, strict=True))
        if max(size, *highs, -min(lows)) >= 2**62:
            return None
        cells = [0] * len(keys)
        for axis, low, high in zip(coordinates, lows, highs, strict=True):
            cells = [
                cell * (high - low + 1) + own - low for cell, own in zip(cells, axis, strict=True)
            ]
        if size > CELLS_A_KEY * len(keys) + FEW_CELLS:
            order = sorted(range(len(keys)), key=cells.__getitem__)
            columns = self._data.column([at + 1 for at in order]), self._data.column(sorted(cells))
            return Index(kinds, lows, highs, *columns, len(keys))
        places = [0] * size
        for place, cell in enumerate(cells):
            places[cell] = place + 1
        return Index(kinds, lows, highs, self._data.column(places), None, len(keys))

    def _look_up(self, index: Index, key: tuple[Value, ...]) -> Atom:
        """It has no branch, so that a batch stays whole."""
        op, load = self._numbers.op, self._sequences.load
        cell: Atom = 0
        is_found: Atom = 1
        for number, low, high in zip(map(number_of, key), index.lows, index.highs, strict=True):
            nearest = op("Min", op("Max", number.atom, low), high)
            is_found = op("Mul", is_found, op("Eq", nearest, number.atom))
            cell = op("Add", op("Mul", cell, high - low + 1), op("Sub", nearest, low))
        if index.cells is not None:
            sought, cell, left = cell, 0, index.size
            while left > 1:
                is_beyond = op("Le", load(index.cells, op("Add", cell, left // 2)), sought)
                cell, left = op("Add", cell, op("Mul", is_beyond, left // 2)), left - left // 2
            is_found = op("Mul", is_found, op("Eq", load(index.cells, cell), sought))
        return op("Sub", op("Mul", is_found, load(index.places, cell)), 1)
