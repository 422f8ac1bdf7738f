"""The room for sequences that the rules make. Each place in the rules has its own."""

from __future__ import annotations

from .arithmetic import Arithmetic
from .flow import Flow
from .forms import size_of, with_atoms
from .values import Atom, Buffer, NotCompilable, Value

# The most numbers in a sequence whose length varies, as in the native part's `shape`.
MOST_ITEMS = 512
MOST_NUMBERS = 1 << 17
LENGTH, HAS_COPY = -2, -1
"""Where they lie, from a buffer's address."""


class Memory:
    def __init__(self, flow: Flow, numbers: Arithmetic, taken: int) -> None:
        """The first `taken` numbers are the items of the position."""
        self._flow, self._op = flow, numbers.op
        self.size = taken

    def allocate(self, count: Atom | None, form: Value | None) -> int:
        """The address of room for so many items, or for as many as there may be."""
        address = self.size
        self.size += count * size_of(form) if isinstance(count, int) else MOST_ITEMS
        if self.size > MOST_NUMBERS:
            raise NotCompilable("they make too many lists; make fewer, or shorter ones")
        return address

    def require_room(self, count: Atom, form: Value | None) -> None:
        """For a sequence whose length varies."""
        self._flow.give_up(self._op("Lt", MOST_ITEMS // max(size_of(form), 1), count))

    def read(self, address: Atom) -> Atom:
        return self._flow.result("read", address)

    def write(self, address: Atom, atom: Atom) -> None:
        self._flow.write(("write", address, atom))

    def item(self, address: Atom, place: Atom, form: Value | None) -> Value:
        if form is None:
            return self._flow.no_value()
        first = self._op("Add", address, self._op("Mul", place, size_of(form)))
        atoms = [self.read(self._op("Add", first, offset)) for offset in range(size_of(form))]
        return with_atoms(form, iter(atoms))

    def put(self, address: Atom, place: Atom, form: Value | None, item: Value) -> None:
        first = self._op("Add", address, self._op("Mul", place, size_of(form)))
        for offset, atom in enumerate(self._flow.pack(form, item, None)):
            self.write(self._op("Add", first, offset), atom)

    def length(self, buffer: Buffer) -> Atom:
        return self.read(buffer.address + LENGTH) if buffer.count is None else buffer.count
