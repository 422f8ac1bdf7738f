"""What is called, or read as an attribute."""

from __future__ import annotations

import enum
import functools
import inspect
import types
from typing import Any

from .._functions import CACHED
from .._native import Move
from .arithmetic import index_of
from .code import Arguments, Builtin, Code
from .values import (
    BOOL,
    Group,
    NotCompilable,
    Number,
    Static,
    Value,
    acts_as_tuple,
    apart,
    described,
    is_array,
    lift,
)

MISSING = object()
# What these give for an object that does not change is always the same.
STEADY_DESCRIPTORS = (
    types.FunctionType,
    types.MemberDescriptorType,
    types.MethodDescriptorType,
    staticmethod,
    classmethod,
    CACHED,
)


@functools.lru_cache(maxsize=256)
def _signature(builtin: Builtin) -> inspect.Signature:
    return inspect.signature(builtin)


def call_builtin(code: Code, builtin: Builtin, arguments: Arguments) -> Value:
    site, positional, keywords = arguments
    try:
        _signature(builtin).bind(code, site, *positional, **keywords)
    except TypeError:
        raise NotCompilable(
            "this call does not compile with these arguments; use its plainest form"
        ) from None
    return builtin(code, site, *positional, **keywords)


def unwrapped(callee: Value, arguments: Arguments) -> tuple[Value, Arguments]:
    """The plain function behind a method, a partial or a cache, and all that it is passed."""
    held = callee.held if isinstance(callee, Static) else None
    site, positional, keywords = arguments
    if isinstance(held, CACHED):
        return unwrapped(Static(held.__wrapped__), arguments)
    if isinstance(held, types.MethodType):
        return unwrapped(
            Static(held.__func__), Arguments(site, [lift(held.__self__), *positional], keywords)
        )
    if type(held) is functools.partial:
        given = {name: lift(value) for name, value in held.keywords.items()}
        return unwrapped(
            Static(held.func),
            Arguments(site, [*map(lift, held.args), *positional], given | keywords),
        )
    if inspect.isfunction(vars(type(held)).get("__call__")) and not isinstance(held, type):
        return unwrapped(Static(held.__call__), arguments)  # type: ignore[operator]
    return callee, arguments


def record(kind: Any, arguments: Arguments) -> Value | None:
    """A new named tuple, if `kind` is the class of one that makes it in the usual way."""
    if not (isinstance(kind, type) and issubclass(kind, tuple) and "_fields" in vars(kind)):
        return None
    if not acts_as_tuple(kind):
        raise NotCompilable(f"`{kind.__name__}` has operators of its own; use functions instead")
    fields: dict[str, Value] = {name: lift(own) for name, own in kind._field_defaults.items()}  # type: ignore[attr-defined]
    try:
        fields |= (
            inspect.signature(kind).bind(*arguments.positional, **arguments.keywords).arguments
        )
    except TypeError as error:
        raise NotCompilable(str(error)) from None
    return Group(tuple(fields[name] for name in kind._fields), tuple, kind)  # type: ignore[attr-defined]


def attribute(code: Code, site: object, owner: Value, name: str) -> Value:
    group = apart(owner)
    if isinstance(group, Group) and name in getattr(group.record, "_fields", ()):
        return group.items[int(group.record._fields.index(name))]
    if isinstance(group, Group) and group.kind is Move and name in (fields := ("to", "gain")):
        return group.items[fields.index(name)]
    if isinstance(group, Group) and group.kind is Move and name == "again":
        return Number(index_of(group.items[2]), BOOL)
    held = owner.held if isinstance(owner, Static) else None
    if is_array(held) and name in ("shape", "size"):
        return lift(getattr(held, name))
    if held is None or inspect.isfunction(type(held).__getattribute__):
        raise NotCompilable(
            f"this reads an attribute of {described(owner)}; use a tuple or a NamedTuple"
        )
    found = inspect.getattr_static(held, name, MISSING)
    if type(found) is property and found.fget and not isinstance(held, type):
        return code.function(site, Static(found.fget))(owner)
    is_steady = not hasattr(type(found), "__get__") or isinstance(found, STEADY_DESCRIPTORS)
    is_of_enum = isinstance(held, enum.Enum | enum.EnumMeta)
    if (is_of_enum or (found is not MISSING and is_steady)) and hasattr(held, name):
        return lift(getattr(held, name))
    raise NotCompilable(f"`{name}` is no plain attribute; read it before the game is made")
