"""Writes random rules in the Python that compiles."""

import random

SMALL = [0, 1, 1, 2, 2, 3, 4, 5, 7, 8, -1, -2, -3, 13, 64]
LARGE = [2**27, 2**28, 2**29, 2**31 - 1, -(2**31), 2**32, 2**59, 2**60, 2**62, 2**63 - 1, -(2**63)]
OPERATORS = ["+", "+", "+", "-", "-", "-", "*", "//", "%", "&", "|", "^"]
COMPARISONS = ["<", "<=", ">", ">=", "==", "!="]
CONTAINERS = ["(1, 2, -3)", "row", "range(9, -a, -2)"]
TYPES = ["int64", "int64", "int32", "int8", "uint8", "uint16"]
DOUBLED = """\
def doubled(items):
    for item in items:
        yield from [item, 2 * item][: 1 + item % 2]"""
LOCALS = """\
    hand, v0 = [a % 7, 1, 2], 0
    def peek(x):
        return x + v0
    def bump(x):
        nonlocal v0
        v0 += 1
        return x + v0
    def swap(x):
        old, hand[0] = hand[0], x % 9
        return old"""


class Writer:
    """`kind` is `ScoredGame`, `Game` or `Heaps`."""

    def __init__(self, seed, kind):
        self.random = chance = random.Random(seed)
        self.kind = kind
        self.is_wild = chance.random() < 0.3
        self.large = chance.sample(LARGE, 2) if chance.random() < 0.25 else SMALL
        self.axes = ["a"] if kind == "Heaps" else ["a", "b", "c"][: chance.choice([1, 2, 2, 3])]
        longest = [0, chance.choice([40, 150, 1500]), 28, 8][len(self.axes)]
        self.lens = [chance.randint(longest // 3, longest) for _ in self.axes]
        self.ways = [1 if kind == "Heaps" else chance.choice([1, 1, -1]) for _ in self.axes]
        self.count = 0
        self.in_helper = False
        self.has_iterators = chance.random() < 0.5
        self.has_effects = self.has_iterators and chance.random() < 0.4
        """Whether iterators may change things, and so rightly fail to compile."""

    def pick(self, *choices):
        return self.random.choice(choices)

    def number(self, names, depth=2):
        if depth == 0 or self.random.random() < 0.25:
            constants = self.large if self.random.random() < 0.2 else SMALL
            return self.pick(*names * 2, f"({self.pick(*constants)})")

        def x():
            return self.number(names, depth - 1)

        def index(size):
            return x() if self.is_wild else f"({x()} % {2 * size} - {size})"

        def arithmetic():
            op = self.pick(*OPERATORS)
            is_risky = op in ("//", "%") and not self.is_wild
            return f"({x()} {op} {self.pick(2, 3, 4, -2, -5, 7) if is_risky else x()})"

        if self.has_iterators and not self.in_helper and self.random.random() < 0.3:
            return self.aggregate(names, depth)
        name = self.pick(*names)
        return self.pick(
            arithmetic,
            arithmetic,
            arithmetic,
            arithmetic,
            lambda: f"({x()} {self.pick('<<', '>>')} ({x()} % {self.pick(5, 40, 70)}))",
            lambda: f"({self.pick('-', '~', '+')}({x()} + 0))",
            lambda: f"{self.pick('min', 'max')}({x()}, {x()})",
            lambda: f"{self.pick('min', 'max')}({name}, {self.pick(*names)} + 1, {x()})",
            lambda: f"abs({x()})",
            lambda: f"({x()} ** ({x()} % 4))",
            lambda: f"divmod({x()}, {self.pick(3, -4)})[{self.pick(0, 1, -1)}]",
            lambda: f"math.gcd({x()}, {x()})",
            lambda: f"math.isqrt({x() if self.is_wild else f'abs({x()})'})",
            lambda: f"int({x()}).{self.pick('bit_count', 'bit_length')}()",
            lambda: f"({x()} if {self.test(names, depth - 1)} else {x()})",
            lambda: f"({x()} {self.pick('and', 'or')} {x()})",
            lambda: f"int({self.test(names, depth - 1)})",
            lambda: f"row[{index(30)}]",
            lambda: f"row[{self.pick('', '-', '29 - ')}{self.pick(*self.axes)}]",
            lambda: f"array[{index(30)}]",
            lambda: f"board[{index(6)}][{index(5)}]",
            lambda: f"len(ragged[{index(6)}])",
            lambda: f"(row if {self.test(names, 0)} else (1, {x()}, 3))[{index(3)}]",
            lambda: f"sum(row[{x()} % 9 :: {self.pick(2, 3)}])",
            lambda: f"int(({x()} % 3, {name}) in pairs)",
            lambda: f"sum(ragged[{index(6)}])",
            lambda: f"sum({self.pick('row', 'array')}[{x()}:{self.pick(x(), '')}])",
            lambda: f"({x()}, {x()}, {x()})[{index(3)}]",
            lambda: f"sum(k * {name} for k in range({x()} % 4) if k != 1)",
            lambda: f"max(row[{x()} % 9 : 12])",
            lambda: x() if self.in_helper else f"helper({x()}, q={x()})",
        )()

    def with_item(self, names, depth):
        """A new name, and a number that may depend on it."""
        self.count += 1
        item = f"x{self.count}"
        value = self.number([*names, item, item], depth)
        plain = [value, f"({item} + {value})", f"peek({item})", f"({item} + hand[0])"]
        effects = [f"bump({item})", f"swap({item})", f"({item} + sum(hand))"]
        return item, self.pick(*plain, *effects * self.has_effects)

    def items(self, names, depth):
        """An iterable of a few numbers."""
        if depth <= 0:
            name = self.pick(*names)
            return self.pick(
                "hand",
                f"hand[{self.pick(1, -2, f'{name} % 3')}:]",
                f"range({name} % 5)",
                f"row[{name} % 9 : 9]",
                f"ragged[{name} % 6]",
                f"({name}, 2, {self.pick(*names)})",
                f"[{name}] * ({self.pick(*names)} % 3)",
            )

        def inner():
            return self.items(names, depth - self.pick(1, 1, 2))

        item, value = self.with_item(names, depth - 1)
        key = f"lambda {item}: {value}"
        loop = f"for {item} in {inner()}"
        loop += self.pick("", "", f" if {self.test([*names, item], depth - 1)}")
        return self.pick(
            lambda: f"[{value} {loop}]",
            lambda: f"({value} {loop})",
            lambda: f"tuple({value} {loop})",
            lambda: f"[{value} + y {loop} for y in range({item} % 3)]",
            lambda: f"map({key}, {inner()})",
            lambda: f"filter({key}, {inner()})",
            lambda: f"sorted({inner()}{self.pick('', ', reverse=True', f', key={key}')})",
            lambda: f"reversed(list({inner()}))",
            lambda: f"(y - z for y, z in zip({inner()}, {inner()}))",
            lambda: f"[y * z for y, z in enumerate({inner()})]",
            lambda: f"(y - z for y, z in itertools.pairwise({inner()}))",
            lambda: f"itertools.chain({inner()}, {inner()})",
            lambda: f"itertools.accumulate({inner()})",
            lambda: f"doubled({inner()})",
            lambda: f"(list({inner()}) + hand)",
            lambda: self.items(names, 0),
        )()

    def aggregate(self, names, depth):
        items, (item, value) = self.items(names, depth), self.with_item(names, depth - 1)
        extreme = self.pick("min", "max")
        return self.pick(
            f"sum({items})",
            f"len(list({items}))",
            f"len(set({items}))",
            f"{extreme}({items}, default=1)",
            f"{extreme}([3, *{items}])",
            f"{extreme}({items}, key=lambda {item}: {value}, default=2)",
            f"int({self.pick('any', 'all')}({items}))",
            f"int({self.pick(*names)} in {items})",
            f"next(iter({items}), 4)",
            f"functools.reduce(lambda y, {item}: y - {value}, {items}, 1)",
            f"tuple({items}).count(2)",
        )

    def change(self, names):
        """A statement on the list `hand`, which never gets long or empty."""
        value = self.number(names, 1)
        return self.pick(
            [f"hand[{self.pick(0, -1)}] {self.pick('=', '+=')} {value} % 50"],
            ["if len(hand) < 6:", f"    hand.append({value})"],
            ["if len(hand) > 1:", "    v0 = hand.pop()"],
            [
                "if len(hand) < 4:",
                f"    hand.extend({self.items(names, 1).replace('hand', 'pad')})",
            ],
            [f"hand.{self.pick('sort', 'reverse')}()"],
            [f"v0 = {self.pick('peek', 'bump', 'swap')}({value}) % 50"],
        )

    def test(self, names, depth=1):
        def x():
            return self.number(names, depth)

        def compare():
            return f"{x()} {self.pick(*COMPARISONS)} {x()}"

        return self.pick(
            compare,
            compare,
            lambda: f"{self.pick(*names)} {self.pick(*COMPARISONS)} {self.pick(*names, 3, 9)}",
            lambda: f"{compare()} {self.pick(*COMPARISONS)} {x()}",
            lambda: f"({compare()} {self.pick('and', 'or')} {compare()})",
            lambda: f"(not ({compare()} {self.pick('and', 'or')} {x()}))",
            lambda: f"{x()} % 2",
            lambda: f"{x()} {self.pick('in', 'not in')} {self.pick(*CONTAINERS)}",
        )()

    def fresh(self):
        self.count += 1
        return f"v{self.count}"

    def move(self, names):
        """Nearly always one that leads nearer the end, and stays in the grid."""
        steps = [self.pick(0, 1, 1, 2, 5, f"{self.number(names, 1)} % 4") for _ in self.axes]
        steps[self.random.randrange(len(steps))] = self.pick(
            1, 1, 2, 3, f"1 + abs({self.pick(*names)})", f"1 + {self.number(names, 1)} % 6"
        )
        if self.is_wild and self.random.random() < 0.1:
            steps[-1] = self.pick(-1, 0)
        to = [
            f"{axis} {'-' if way > 0 else '+'} ({step})"
            for axis, way, step in zip(self.axes, self.ways, steps, strict=True)
        ]
        guard = " and ".join(f"0 <= {t} < {n}" for t, n in zip(to, self.lens, strict=True))
        # Without a guard, a heap could grow for ever.
        if self.is_wild and self.random.random() < 0.3 and self.kind != "Heaps":
            guard = "True"
        if self.kind == "Heaps":
            option = self.pick(to[0], to[0], "()", f"({to[0]}, {self.number(names, 1)} % (a or 1))")
            return [f"if {guard}:", f"    yield {option}"]
        gain = f", gain={self.number(names)}" if self.kind == "ScoredGame" else ""
        again = self.pick("", "", "", ", again=True", f", again={self.test(names, 0)}")
        return [f"if {guard}:", f"    yield Move({self.count}, to=({', '.join(to)}){gain}{again})"]

    def body(self, names, depth, in_loop=False, length=None):
        lines, names = [], list(names)
        for _ in range(length or self.random.randint(1, 3)):
            lines += self.statement(names, depth, in_loop)
        return ["    " + line for line in lines]

    def statement(self, names, depth, in_loop):
        own = [name for name in names if name.startswith("v")]
        if self.has_iterators and not self.in_helper and self.random.random() < 0.15:
            return self.change(names)
        if depth and self.random.random() < 0.15:
            cells = zip(self.axes, self.lens, strict=True)
            rare = " and ".join(f"{axis} == {self.random.randrange(n)}" for axis, n in cells)
            return [f"if {rare}:", *self.body(names, depth - 1, in_loop, 3)]
        choice = self.random.randrange(11 if depth else 6)
        if choice < 3 and not self.in_helper:
            return self.move(names)
        if choice <= 3 or (choice == 4 and not own):
            value, name = self.number(names), self.fresh()
            names.append(name)
            return [f"{name} = {value}"]
        if choice == 4:
            first, second = self.pick(*own), self.pick(*own)
            return [
                self.pick(
                    f"{first} {self.pick('+', '-', '^')}= {self.number(names, 1)}",
                    f"{first}, {second} = {second}, {self.number(names, 1)}",
                )
            ]
        if choice == 5:
            leave = f"return {self.number(names, 1)}" if self.in_helper else "return"
            leaves = [
                leave,
                *["break", "continue"] * 2 * in_loop,
                *["raise KeyError"] * self.is_wild,
            ]
            return [f"if {self.test(names)}:", f"    {self.pick(*leaves)}"]
        if choice <= 7:
            lines = [f"if {self.test(names)}:", *self.body(names, depth - 1, in_loop)]
            if choice == 7:
                lines += ["else:", *self.body(names, depth - 1, in_loop)]
            # It may be read where it has no value.
            if self.is_wild and self.random.random() < 0.3:
                lines.append(f"    {(name := self.fresh())} = 2")
                names.append(name)
            return lines
        self.count += 1
        item = f"k{self.count}"
        if choice == 8:
            head = [
                f"{item} = {self.pick(0, '-a % 3')}",
                f"while {item} < {self.number(names, 1)} % 7:",
            ]
            return [*head, f"    {item} += 1", *self.body([*names, item], depth - 1, True)]
        bound = f"{self.number(names, 1)} % 12"
        items = self.pick(
            "(1, 3, 4)",
            "row[:3]",
            f"((1, 2), range({bound}), row)[{self.pick(*self.axes)} % {3 if depth == 2 else 2}]",
            f"ragged[{self.pick(*self.axes)} % 6]",
            f"range({bound} - 2)",
            f"range({bound}, -1, {self.pick(-1, -2, 1)})",
            f"range(0, {bound}, 1 + a % 3)",
            f"range(min({self.pick(*self.axes)}, {120 if depth == 2 else 3}))",
        )
        if self.has_iterators and not self.in_helper and self.random.random() < 0.6:
            items = self.items(names, 2)
        return [f"for {item} in {items}:", *self.body([*names, item], depth - 1, True)]

    def data(self, count):
        return [self.pick(*self.large, *range(-9, 20)) for _ in range(count)]

    def source(self):
        self.in_helper = True
        inner = [*self.axes, "p", "q"]
        helper = [*self.body(inner, 1), f"    return {self.number(inner, 1)}"]
        self.in_helper = False
        parameters, dtype = ", ".join(self.axes), self.pick(*TYPES)
        has_iterators, self.has_iterators = self.has_iterators, False
        end = self.number(self.axes)
        if self.kind == "Game":
            end = f"WIN if {self.test(self.axes)} else {self.pick('LOSS', 'DRAW')}"
        self.has_iterators = has_iterators
        end = self.pick(f", end=lambda {parameters}: {end}", "")
        corner = [n - 1 if way > 0 else 0 for n, way in zip(self.lens, self.ways, strict=True)]
        grid = ", ".join(f"range({n})" for n in self.lens)
        game = f"{self.kind}(({', '.join(map(str, corner))}), moves{end}, grid=({grid}))"
        names = self.axes + ["v0"] * self.has_iterators
        return "\n".join(
            [
                "import functools, itertools, math",
                "import numpy as np",
                "from gamesolve import *",
                f"row = {self.data(30)}",
                "pairs = [(k % 3, k) for k in range(0, 40, 2)]",
                f"array = np.array({self.data(30)}).astype(np.{dtype})",
                f"board = {[self.data(5) for _ in range(6)]}",
                f"ragged = {[tuple(self.data(n)) for n in (2, 0, 3, 1, 4, 2)]}",
                f"def helper(p, q, {', '.join(f'{axis}=3' for axis in self.axes)}):",
                *helper,
                "pad = [4, 0, 2]",
                DOUBLED,
                f"def moves({parameters}):",
                LOCALS * self.has_iterators,
                *self.body(names, 2, length=self.random.randint(1, 4)),
                *["    " + line for line in self.move(names)],
                f"game = {f'Heaps([{corner[0]}, 7], moves)' if self.kind == 'Heaps' else game}",
                "",
            ]
        )
