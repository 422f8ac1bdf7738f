"""One function's code under way, with the parts that write it."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from .arithmetic import Arithmetic
from .comparisons import Comparisons
from .data import Data
from .flow import Flow
from .iteration import Iteration
from .lists import Lists
from .mappings import Mappings, is_mapping
from .memory import Memory
from .packing import Packing
from .scopes import Scopes
from .sequences import Sequences
from .texts import Texts
from .timing import Timing
from .values import Consumer, Value


class Arguments(NamedTuple):
    site: object
    """The call that has them."""
    positional: list[Value]
    keywords: dict[str, Value]


class Caller(Protocol):
    def call(self, callee: Value, arguments: Arguments) -> Value:
        """What a call gives, which may be an iterator."""

    def items(self, callee: Value, arguments: Arguments, to: Consumer) -> None:
        """Passes on the items of what a call gives."""


class Code:
    functions: Caller

    def __init__(self, flow: Flow, data: Data, items: int, most_copies: int) -> None:
        """The position's sequences have at most so many `items`."""
        self.data = data
        self.flow = flow
        self.timing = timing = Timing(flow)
        self.numbers = numbers = Arithmetic(flow)
        self.memory = memory = Memory(flow, numbers, items)
        self.sequences = sequences = Sequences(flow, numbers, memory, data, timing)
        flow.pack = Packing(flow, sequences).atoms
        self.iteration = iteration = Iteration(flow, numbers, memory, sequences, most_copies)
        self.comparisons = comparisons = Comparisons(flow, numbers, sequences, iteration)
        self.lists = Lists(flow, numbers, memory, sequences, comparisons, timing)
        self.mappings = Mappings(flow, numbers, sequences, comparisons, data)
        self.texts = Texts(flow, numbers, sequences, iteration, data)
        self.scopes = Scopes(flow, timing)

    def iterable(self, value: Value) -> Value:
        return self.mappings.view(value) if is_mapping(value) else value

    def each(self, site: object, value: Value, to: Consumer) -> None:
        self.iteration.each(site, self.iterable(value), to)

    def sequence(self, site: object, value: Value) -> Value:
        """The items of any iterable, as they are now."""
        return self.sequences.snapshot(self.iteration.whole(site, self.iterable(value)))

    def early(self, site: object, value: Value) -> Value:
        """Like `sequence`, where CPython takes each item only when it is needed."""
        return self.timing.out_of_time(functools.partial(self.sequence, site))(value)

    def function(self, site: object, callee: Value) -> Callable[..., Value]:
        """A callable value, as a function of values."""

        def call(*positional: Value) -> Value:
            result = self.functions.call(callee, Arguments((site, "call"), list(positional), {}))
            return self.iteration.whole((site, "call"), result)

        return call


Builtin = Callable[..., Value]
"""It takes the code and the site of the call, and then the values that are passed."""
Library = dict[Any, Builtin]
