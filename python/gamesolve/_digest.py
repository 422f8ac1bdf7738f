"""Notes the state of an object whose class is not the user's."""

from __future__ import annotations

import gc
import pickle
import types
import zlib
from collections.abc import Callable
from typing import Any

PLAIN = frozenset([int, bool, float, str, bytes, tuple, list, dict, type(None)])


class _Digest(pickle.Pickler):
    """Pickles into a checksum. What `is_apart` stands for itself, and is kept among the `parts`."""

    def __init__(self, root: object, is_apart: Callable[[Any], bool]) -> None:
        super().__init__(self, protocol=5, buffer_callback=self.write)
        # The memo would make the bytes depend on what else holds the objects.
        self.fast = True
        self.checksum, self.size = 0, 0
        self.parts: list[object] = []
        self._root, self._is_apart = root, is_apart

    def write(self, data: Any) -> None:
        view = data.raw() if isinstance(data, pickle.PickleBuffer) else memoryview(data)
        self.checksum, self.size = zlib.crc32(view, self.checksum), self.size + view.nbytes

    def persistent_id(self, held: object) -> int | None:
        if type(held) in PLAIN or held is self._root:
            return None
        if isinstance(held, type | types.FunctionType | types.ModuleType) or self._is_apart(held):
            self.parts.append(held)
            return id(held)
        return None


def digest(held: Any, is_apart: Callable[[Any], bool]) -> tuple[object, list[object], int]:
    """What changes with `held`, the objects in it that must be watched themselves, and its size.

    It goes by the pickle protocol or, where that fails, by the identity of what `held` refers to.
    """
    if type(held).__module__ == "numpy" and type(held).__name__ == "ndarray":
        # An axis that is broadcast repeats the same memory.
        held = held[(*(slice(None if stride else 1) for stride in held.strides), ...)]
    try:
        (pickler := _Digest(held, is_apart)).dump(held)
        return pickler.checksum, pickler.parts, pickler.size // 8
    except Exception:
        parts = gc.get_referents(held)
        return list(map(id, parts)), parts, len(parts)
