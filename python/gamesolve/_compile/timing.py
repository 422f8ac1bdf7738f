"""The one check on code that runs at another time, or another number of times, than in CPython.

A list that is only looped over is never built, `zip` takes all of a generator at once, and a sort
calls its key again and again. Nobody can tell, if such code changes nothing but what it has made
itself, and reads nothing that changes meanwhile.
"""

from __future__ import annotations

import contextlib
import dataclasses
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field

from .flow import Flow
from .values import Consumer, NotCompilable, Stream, Value

Subject = tuple[Hashable, str]
"""What can change: a scope and one of its names, or a list and no name."""


@dataclass(eq=False)
class Displaced:
    """Code that runs out of its time."""

    site: object
    """That of a list which can be built in its time instead; otherwise None."""
    made: set[Hashable] = field(default_factory=set)
    read: set[Subject] = field(default_factory=set)
    changed_meanwhile: set[Subject] = field(default_factory=set)


class Timing:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self.open: list[Displaced] = []
        """All whose results may still be in use."""
        self._running: tuple[Displaced, ...] = ()

    def note_made(self, owner: Hashable) -> None:
        for code in self._running:
            code.made.add(owner)

    def note_read(self, owner: Hashable, name: str = "") -> None:
        for code in self._running:
            code.read.add((owner, name))

    def note_change(self, owner: Hashable, name: str = "") -> None:
        for code in self.open:
            if code not in self._running:
                code.changed_meanwhile.add((owner, name))
            elif owner not in code.made:
                self._refuse(code, "has an effect")

    def close(self, kept: int) -> None:
        """The results of all but the first `kept` are used up."""
        while len(self.open) > kept:
            code = self.open.pop()
            if code.read & code.changed_meanwhile:
                self._refuse(code, "reads what changes meanwhile")

    def must_build(self, site: object) -> bool:
        """Whether the list of this site has failed the check."""
        return ("built", site) in self._flow.findings

    def unbuilt(self, site: object, stream: Stream) -> Stream:
        """A list whose items are worked out where they are used, and not here."""
        code = self._displace(site)

        def run(to: Consumer) -> None:
            outside = self._running

            def take(item: Value) -> None:
                with self._run(outside):
                    to.take(item)

            with self._run((*outside, code)):
                stream.run(dataclasses.replace(to, take=take))

        return Stream(run, stream.kind)

    def out_of_time(self, function: Callable[..., Value]) -> Callable[..., Value]:
        """A function that is called early, or more often than in CPython."""
        code = self._displace(None)

        def call(*values: Value) -> Value:
            with self._run((*self._running, code)):
                return function(*values)

        return call

    def _displace(self, site: object) -> Displaced:
        self.open.append(code := Displaced(site))
        return code

    @contextlib.contextmanager
    def _run(self, running: tuple[Displaced, ...]) -> Iterator[None]:
        outer, self._running = self._running, running
        yield
        self._running = outer

    def _refuse(self, code: Displaced, cause: str) -> None:
        if code.site is not None:
            self._flow.find_out(("built", code.site), True)
        raise NotCompilable(f"an iterator or a key {cause}; write it as a `for` loop")
