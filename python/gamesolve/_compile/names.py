"""The names of moves, and texts that serve only as such. CPython works them out when shown."""

from __future__ import annotations

import ast

from .code import Code
from .flow import value_in
from .methods import CHANGING
from .recipes import recipe_of
from .syntax import names_in, nodes_in, unsupported
from .values import TEXT, Opaque, kind_of

# These leave their arguments as they are.
HARMLESS = frozenset(["len", "list", "max", "min", "repr", "sorted", "str", "sum", "tuple"])


def is_text(node: ast.expr) -> bool:
    """Whether it builds a string, as far as its syntax shows."""
    match node:
        case ast.BinOp(left, ast.Add() | ast.Mod(), right):
            return any(
                is_text(own) or isinstance(getattr(own, "value", None), str)
                for own in (left, right)
            )
        case ast.JoinedStr() | ast.Call(
            ast.Attribute(ast.Constant(str())) | ast.Name("repr" | "str")
        ):
            return True
    return False


def move_name(code: Code, node: ast.expr, text: Opaque = TEXT) -> Opaque:
    """It is never evaluated, and so must have no effect."""
    for inner in nodes_in(node):
        if isinstance(inner, ast.NamedExpr | ast.Yield | ast.YieldFrom) or (
            isinstance(inner, ast.Call) and _may_change_a_list(code, inner)
        ):
            raise unsupported(inner, "do that on a line of its own, and not in a move's name")
    first, last = (node.lineno, node.col_offset), (node.end_lineno or 0, node.end_col_offset or 0)
    code.data.names.append((code.scopes.current.function.__code__.co_filename, first, last))
    if notes := code.flow.notes:
        notes.recipes.append(recipe_of(code, notes, node))
        return Opaque(text.description, len(notes.recipes) - 1)
    return text


def _may_change_a_list(code: Code, call: ast.Call) -> bool:
    if isinstance(call.func, ast.Attribute) and (
        call.func.attr in CHANGING or call.func.attr == "clear"
    ):
        return True
    if getattr(call.func, "id", "") in HARMLESS or getattr(call.func, "attr", "") in (
        "join",
        "format",
    ):
        return False
    owners = ((code.scopes.owner(name), name) for name in names_in(call, ast.Load))
    values = (value_in(code.flow.names, (scope.depth, name)) for scope, name in owners if scope)
    return any(
        value and kind_of(value) is list and getattr(value, "site", None) for value in values
    )
