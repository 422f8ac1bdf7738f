"""What a function's source shows of how it uses a parameter."""

from __future__ import annotations

import ast
import inspect
from typing import Any

from ._compile.source import definition
from ._compile.values import NotCompilable


def is_used_as_tuple(function: Any, name: str) -> bool | None:
    """True if the parameter is plainly a tuple, False if it is plainly a number, and else None."""
    function = inspect.unwrap(getattr(function, "__func__", function))
    try:
        nodes = list(ast.walk(definition(function))) if inspect.isfunction(function) else []
    except NotCompilable:
        return None

    def is_it(node: ast.AST) -> bool:
        return isinstance(node, ast.Name) and node.id == name

    def tells(node: ast.AST) -> bool | None:
        match node:
            case (
                ast.Subscript(value=whole)
                | ast.Starred(value=whole)
                | ast.Assign(targets=[ast.Tuple()], value=whole)
                | ast.For(iter=whole)
                | ast.comprehension(iter=whole)
                | ast.Call(func=ast.Name("sum" | "len" | "min" | "max" | "sorted"), args=[whole])
                | ast.Compare(left=whole, ops=[ast.Eq()], comparators=[ast.Tuple()])
            ) if is_it(whole):
                return True
            case (
                ast.BinOp(left=number, op=ast.Sub() | ast.FloorDiv() | ast.Mod())
                | ast.BinOp(left=number, op=ast.Add(), right=ast.Constant())
                | ast.Compare(left=number, comparators=[ast.Constant(int()), *_])
            ) if is_it(number):
                return False
        return None

    verdicts = set(map(tells, nodes)) - {None}
    return verdicts.pop() if len(verdicts) == 1 else None
