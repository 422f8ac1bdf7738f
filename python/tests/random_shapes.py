"""Writes random rules over positions and data that are more than a few numbers."""

import random

HEAD = """\
import itertools, math
from itertools import combinations, permutations, product
from typing import NamedTuple
from gamesolve import *
class Place(NamedTuple):
    row: int
    column: int
"""

# Each is a number made of the numbers {a} and {b}, which are not negative.
NUMBERS = {
    "strings": [
        "ord(text[{a} % len(text)])",
        "int(text[{a} % 9] == text[-1 - {b} % 9])",
        "int(text[{a} % 9] in 'ab')",
        "text[{a} % 5 : {b} % 12].count('a')",
        "int(words[{a} % 5][-1] < words[{b} % 5][0])",
        "len(words[{a} % 5])",
        "sum(int(digit) for digit in str({a} * 37 + {b}))",
        "bin({a} * 5 + {b}).count('1')",
    ],
    "sets and dicts": [
        "int({a} + {b} in numbers)",
        "int(({a} % 3, {b} % 3) not in pairs)",
        "prices.get({a} - {b}, -7)",
        "prices[{a} % 4]",
        "sum(graph[{a} % 5]) * len(graph[{b} % 5])",
        "sum(key * {a} + price for key, price in prices.items())",
        "worth[text[{a} % 9]]",
    ],
    "local lists": [
        "sorted([{a} % 5, {b} % 7, 3])[{b} % 3]",
        "len([k for k in range({a} % 6) if k != {b} % 3])",
        "max([k * ({a} - 3) for k in (1, 2, -1)])",
        "edited({a}, {b})",
    ],
    "wide products": [
        "({a} + 2**40) * ({b} + 2**41) % 1000003",
        "({a} + 2**50) * ({b} - 2**30) // 2**33",
        "pow({a} + 2**40, {b}, 2**61 - 1) % 1009",
    ],
    "itertools": [
        "sum(i * {a} - j for i, j in product(range(3), range({b} % 3)))",
        "sum(i - j * {b} for i, j in combinations(range({a} % 5), 2))",
        "sum(i * i - j for i, j in permutations(({a}, {b}, 2), 2))",
        "max(itertools.accumulate((1, {a} - 4, {b}, -2)))",
        "sum(i * j for i, j in enumerate(itertools.chain(({a},), range({b} % 4))))",
        "sum(i * j for i, j in itertools.pairwise(({a}, 3, {b})))",
    ],
}

# Each has a start, and moves that name two numbers `a` and `b` for the gain.
POSITIONS = {
    "numbers": (
        lambda chance: (chance.randint(3, 14), chance.randint(3, 14)),
        """\
def moves(a, b):
    for k in (1, 2, 5):
        if k <= a:
            yield Move(k, (a - k, b), GAIN)
        if k <= b:
            yield Move(-k, (a, b - k), GAIN, again=k == 2)""",
    ),
    "nested": (
        lambda chance: f"(Place({chance.randint(2, 6)}, 4), ({chance.randint(1, 5)}, True), None)",
        """\
def moves(place, purse, last):
    (a, b), (coins, is_first) = place, purse
    if place.row and last != 2:
        yield Move("up", (place._replace(row=a - 1), (coins, not is_first), 1), GAIN)
    if b and coins:
        yield Move("left", (Place(a, b - 1), (coins - is_first, is_first), 2), GAIN)""",
    ),
    "shrinking tuple": (
        lambda chance: tuple(chance.randint(0, 9) for _ in range(chance.randint(2, 9))),
        """\
def moves(row):
    for i, a in enumerate(row):
        b = row[i - 1]
        if i in (0, len(row) - 1) or a < b:
            yield Move(i, row[:i] + row[i + 1 :], GAIN)""",
    ),
    "shrinking string": (
        lambda chance: repr("".join(chance.choices("ab+", k=chance.randint(2, 11)))),
        """\
def moves(line):
    for a in range(len(line) - 1):
        b = line.count("a")
        if line[a] == line[a + 1] or line.startswith("b"):
            yield Move(line[a], line[:a] + line[a + 2 :], GAIN)""",
    ),
    "edited list": (
        lambda chance: tuple(chance.randint(0, 4) for _ in range(chance.randint(2, 4))),
        """\
def moves(heaps):
    for a, b in enumerate(heaps):
        for take in range(1, b + 1):
            rest = list(heaps)
            rest[a] -= take
            yield Move((a, take), tuple(sorted(heap for heap in rest if heap)), GAIN)""",
    ),
    "canonical": (
        lambda chance: tuple(chance.randint(0, 5) for _ in range(3)),
        """\
def canonical(heaps):
    return tuple(sorted(heaps))
def moves(heaps):
    b = sum(heaps)
    for i in range(3):
        for a in range(heaps[i]):
            yield Move((i, a), (*heaps[:i], a, *heaps[i + 1 :]), GAIN)""",
    ),
}


def source(seed, position, number):
    chance = random.Random(f"{seed} {position} {number}")

    def gain(depth):
        if depth == 0:
            return chance.choice(["a", "b", "(a + b)", "(2 * a + 1)"])
        written = chance.choice(NUMBERS[number]).format(a=gain(depth - 1), b=gain(0))
        return f"({written})" if depth == 2 else f"(({written}) % 23)"

    start, moves = POSITIONS[position]
    while "GAIN" in moves:
        moves = moves.replace("GAIN", f"gain={gain(2)} % 101 - {gain(1)}", 1)
    words = ["".join(chance.choices("abcé", k=chance.randint(1, 4))) for _ in range(5)]
    return f"""{HEAD}
text = {"".join(chance.choices("abcé", k=9))!r}
words = {words}
worth = {{"a": 1, "b": -2, "c": 5, "é": 9}}
numbers = {set(chance.sample(range(30), 12))}
pairs = frozenset({chance.sample([(i, j) for i in range(3) for j in range(3)], 4)})
prices = { {key: chance.randint(-9, 9) for key in [2, -3, 0, 1000, 3, 1]} }
graph = { {vertex: chance.sample(range(9), chance.randint(0, 3)) for vertex in range(5)} }
def edited(p, q):
    items = [p, 4]
    items.append(q)
    items[p % 3] += 7
    return items.pop() - 2 * items[q % 2]
{moves}
game = ScoredGame({start(chance)}, moves{", canonical=canonical" * (position == "canonical")})
"""
