"""What a function's code may read, by the names in it."""

from __future__ import annotations

import dis
import functools
import types
from typing import NamedTuple

# Code that uses one of these may read any attribute.
REFLECTION = frozenset(
    [
        "getattr",
        "vars",
        "__dict__",
        "__getattribute__",
        "attrgetter",
        "methodcaller",
        "asdict",
        "astuple",
        "deepcopy",
        "globals",
        "eval",
    ]
)


class Names(NamedTuple):
    variables: frozenset[str]
    attributes: frozenset[str]

    @property
    def is_reflective(self) -> bool:
        return not REFLECTION.isdisjoint(self.variables | self.attributes)


@functools.lru_cache(maxsize=256)
def names_in(code: types.CodeType) -> Names:
    """The global variables and the attributes that some code, or any nested in it, may read."""
    named = [each for each in dis.get_instructions(code) if each.opcode in dis.hasname]
    read = [(each.opname, each.argval) for each in named if not each.opname.startswith("STORE")]
    variables = frozenset(name for op, name in read if "ATTR" not in op and "METHOD" not in op)
    attributes = frozenset(name for op, name in read if "GLOBAL" not in op)
    if dis.opmap["MATCH_CLASS"] in code.co_code[::2]:
        variables |= {"getattr"}
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            variables |= names_in(inner).variables
            attributes |= names_in(inner).attributes
    return Names(variables, attributes)
