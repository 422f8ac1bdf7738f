"""A solution never mixes old data with new, however the rules come by it."""

import collections
import dataclasses
import functools
import random
import threading
import types

import numpy as np
import pytest

from gamesolve import Game, Move, ScoredGame, solve


def paying(coin):
    """A game of two moves, of which the first gains `coin()`."""
    return ScoredGame(0, lambda i: [Move(1, i + 1, 1 if i else int(coin()))] if i < 2 else [])


def assert_notices(game, change):
    solution = solve(game)
    assert solution.value == 4
    change()
    with pytest.raises(RuntimeError, match="rules have changed"):
        solution.best_moves()


class Sealed:
    """Its state is out of reach, but for the pickle protocol."""

    __slots__ = ("__row",)

    def __init__(self, row):
        self.__row = row

    def __getitem__(self, place):
        return self.__row[place]


class Locked(Sealed):
    """It cannot be pickled."""

    def __init__(self, row):
        super().__init__(row)
        self.lock = threading.Lock()


@pytest.mark.parametrize(
    "wrap", [collections.ChainMap, types.MappingProxyType, Sealed, Locked, lambda data: data]
)
def test_data_behind_any_object_is_watched(wrap):
    data = {0: 5}
    view = wrap(data)
    assert_notices(paying(lambda: view[0]), lambda: data.update({0: 9}))


@pytest.mark.parametrize(
    "row",
    [
        collections.UserList([5]),
        collections.deque([5]),
        bytearray([5]),
        np.ma.array([5, 1], mask=[False, True]),
        np.array([5], dtype=object),
        *([np.array(["5"], dtype="T")] if hasattr(np, "strings") else []),
    ],
    ids=lambda row: type(row).__name__,
)
def test_the_items_of_any_container_are_watched(row):
    assert_notices(paying(lambda: row[0]), lambda: row.__setitem__(0, 9))


def test_a_record_with_an_object_is_watched():
    records = np.array([(5, None)], dtype=[("coin", int), ("note", object)])
    assert_notices(paying(lambda: records["coin"][0]), lambda: records.__setitem__(0, (9, None)))


def test_an_attribute_with_a_computed_name_is_watched():
    thing = types.SimpleNamespace(coin_1=5)
    assert_notices(paying(lambda: getattr(thing, f"coin_{1}")), lambda: setattr(thing, "coin_1", 9))


def test_a_method_of_a_base_class_is_watched():
    row = [5]

    class Base:
        def coin(self):
            return row[0]

    class Derived(Base):
        def coin(self):
            return super().coin()

    assert_notices(paying(Derived().coin), lambda: row.__setitem__(0, 9))


def test_a_method_of_the_position_is_watched():
    row = [5, 1]

    @dataclasses.dataclass(frozen=True)
    class Place:
        i: int

        def moves(self):
            return [Move(1, Place(self.i + 1), row[self.i])] if self.i < 2 else []

    assert_notices(ScoredGame(Place(0), lambda place: place.moves()), row.reverse)


def test_no_proof_is_made_of_changed_rules():
    far = 2

    def moves(n):
        for k in range(1, min(n, 3 if n < 10**9 else far) + 1):
            yield Move(k, n - k)

    solution = solve(Game(5000, moves), time_limit=20)
    far = 3
    with pytest.raises(RuntimeError, match="`far` is different"):
        solution.value_of(10**18 + 3)


@pytest.mark.parametrize("compile", [None, False])
def test_moves_that_are_not_repeated_are_refused(compile):
    takes = functools.cache(lambda most: (k for k in (1, 2, 3) if k <= most))
    kept = {n: (Move(k, n - k) for k in (1, 2) if k <= min(n, 0) + 1) for n in range(1, 22)}
    chance = random.Random(0)

    def cached(n):
        for k in takes(min(n, 3)):
            yield Move(k, n - k)

    def looked_up(n):
        yield from kept.get(n, ())

    def by_chance(n):
        return [Move(0, chance.randrange(n))] if n else []

    for moves in (cached, looked_up, by_chance):
        with pytest.raises(TypeError, match="empty the second time"):
            solve(Game(21, moves), compile=compile)


def test_the_order_of_moves_may_change():
    chance = random.Random(0)

    def shuffled(n):
        return [Move(k, n - k) for k in chance.sample([1, 2, 3], 3) if k <= n]

    assert solve(Game(20, shuffled)).winner == "second"
