"""The names of moves, and texts that serve only as such. CPython works them out when shown."""

from __future__ import annotations

import ast

from .code import Code
from .flow import value_in
from .forms import parts_of
from .methods import CHANGING
from .recipes import recipe_of
from .syntax import names_in, nodes_in, unsupported
from .values import TEXT, Closure, Opaque, Static, Value, kind_of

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
    if (notes := code.flow.notes) and (recipe := recipe_of(code, notes, node)):
        notes.recipes.append(recipe)
        return Opaque(text.description, (len(notes.recipes) - 1, *recipe.atoms))
    return text


def _may_change_a_list(code: Code, call: ast.Call) -> bool:
    method, name = getattr(call.func, "attr", ""), getattr(call.func, "id", "")
    if method in CHANGING or method == "clear":
        return True
    is_harmless = name in HARMLESS and not call.keywords and not code.scopes.owner(name)
    if is_harmless or method in ("join", "format"):
        return False
    return _reaches_a_list(code, call, {call})


def _reaches_a_list(code: Code, node: ast.AST, seen: set[ast.AST]) -> bool:
    """Whether the names in `node` lead to a list that the rules have made."""

    def holds(value: Value | None) -> bool:
        if isinstance(value, Closure):
            if value.node in seen:
                return False
            with code.scopes.within(value.scope):
                is_read = _reaches_a_list(code, value.node, seen | {value.node})
            return is_read or any(map(holds, value.defaults.values()))
        if value is None or isinstance(value, Static):
            return False
        return kind_of(value) is list or any(map(holds, parts_of(value)))

    owners = ((code.scopes.owner(name), name) for name in names_in(node, ast.Load))
    return any(holds(value_in(code.flow.names, (own.depth, name))) for own, name in owners if own)
