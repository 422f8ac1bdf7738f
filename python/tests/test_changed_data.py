"""A solution never mixes old data with new, however the rules come by it."""

import collections
import dataclasses
import functools
import os
import random
import threading
import types

import numpy as np
import pytest

from gamesolve import LOSS, Game, Heaps, Move, ScoredGame, Sum, Unproved, find_pattern, prove, solve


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


def test_a_defaultdict_that_is_only_read_is_watched():
    rows = collections.defaultdict(list)
    assert_notices(paying(lambda: 5 + len(rows[0])), lambda: rows[0].append(1))


def test_a_setting_beside_a_counter_is_watched():
    with open(os.devnull, "w") as log:
        state = {"coin": 5, "calls": 0, "log": log}

        def coin():
            state["calls"] += 1
            return state["coin"]

        assert_notices(paying(coin), lambda: state.update(coin=9))
        solution = solve(paying(coin))
        state["calls"] = 0
        assert solution.best_moves() == [1]


@dataclasses.dataclass(eq=False)
class Purse:
    coin: int
    bonus = 0

    @functools.cached_property
    def row(self):
        return [5]


def test_attributes_that_an_object_gets_later_are_watched():
    purse = Purse(5)
    assert_notices(paying(lambda: purse.row[0]), lambda: purse.row.insert(0, 9))
    assert_notices(paying(lambda: 5 + purse.bonus), lambda: setattr(purse, "bonus", 1))


def test_a_key_and_what_a_match_reads_are_watched():
    purse = Purse(5)
    names = {purse: "first"}

    def matched():
        match purse:
            case Purse(found):
                return found

    for coin in (matched, lambda: sum(own.coin for own in names)):
        purse.coin = 5
        assert_notices(paying(coin), lambda: setattr(purse, "coin", 9))


def test_the_rules_of_another_game_are_watched():
    row = [5]
    base = paying(lambda: row[0])
    assert_notices(ScoredGame(0, lambda i: base.moves(i)), lambda: row.insert(0, 9))


def test_a_solution_has_its_own_copy_of_the_heaps():
    heaps, solutions = [1, 0], []
    for heaps[1] in range(1, 40):
        solutions.append(solve(Heaps(heaps, range)))
    assert (solutions[0].grundy, solutions[0].best_moves()) == (0, [])


def test_heaps_from_an_iterator_are_there_each_time():
    game = Heaps(map(int, "12"), range)
    assert [solve(each).grundy for each in (game, game, Sum([game]))] == [3, 3, 3]


def test_a_pattern_notices_changes_to_what_it_still_calls():
    takes, period = [1, 2], 3

    def moves(n):
        for place in range(2):
            if takes[place] <= n:
                yield Move(f"take {takes[place]}", n - takes[place])

    pattern = find_pattern(Game(9, moves), time_limit=100)
    with pytest.raises(Unproved) as unproved:
        prove(Game(9, moves), lambda n: n * n % period == 0)
    takes.reverse()
    period = 4
    assert pattern.value_of(3) is LOSS
    with pytest.raises(RuntimeError, match="`takes` is different"):
        pattern.best_move(5)
    with pytest.raises(RuntimeError, match="`period` is different"):
        unproved.value.pattern.value_of(3)


def test_a_list_of_moves_that_keeps_growing_is_refused():
    found = []

    def moves(n):
        found.extend(Move(k, k) for k in range(n))
        return found

    for start in (2, 100):
        with pytest.raises(TypeError, match="an earlier call"):
            solve(Game(start, moves))


@pytest.mark.parametrize("text", ["0 1 2", "7", "2"])
def test_an_iterator_that_the_end_uses_up_is_refused(text):
    bonus = map(int, text.split())
    game = ScoredGame(10, lambda n: [Move(k, n - k) for k in (3, 4) if k <= n])
    with pytest.raises(TypeError, match="empty the second time"):
        solve(dataclasses.replace(game, end=lambda n: 10 * (n in bonus)))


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
