"""What a function's syntax tree shows without being run."""

from __future__ import annotations

import ast
import functools
import inspect
from collections.abc import Iterator
from typing import NamedTuple

from .source import Definition
from .values import NotCompilable

COMPREHENSIONS = (ast.ListComp, ast.GeneratorExp, ast.SetComp, ast.DictComp)
REMEDIES: dict[type, str] = {
    ast.Try: "test for the case in place of catching it",
    ast.With: "open what the rules need before the game is made",
    ast.Match: "use if and elif",
    ast.Global: "return the value in place of storing it",
    ast.Nonlocal: "return the value in place of storing it",
    ast.Dict: "make the dict outside the rules, or use a list",
    ast.DictComp: "make the dict outside the rules, or use a list",
    ast.Set: "use a sorted tuple, or the bits of an integer",
    ast.SetComp: "use a sorted tuple, or the bits of an integer",
    ast.Call: "write it as a function in plain Python, or work it out before the game is made",
}


class Outline(NamedTuple):
    signature: inspect.Signature
    own_names: frozenset[str]
    is_generator: bool
    result: str | None
    """A list that it only adds to and then returns, whose items can be passed on as they come."""


def excerpt(node: ast.AST) -> str:
    text = ast.unparse(node).partition("\n")[0]
    return f"`{text if len(text) <= 60 else text[:57] + '...'}`"


def unsupported(node: ast.AST, remedy: str = "") -> NotCompilable:
    remedy = remedy or REMEDIES.get(type(node), "say it with integers, tuples, lists and strings")
    return NotCompilable(f"{excerpt(node)} does not compile; {remedy}")


@functools.lru_cache(maxsize=1024)
def nodes_in(node: ast.AST) -> tuple[ast.AST, ...]:
    return tuple(ast.walk(node))


def names_in(node: ast.AST, context: type) -> set[str]:
    every = (each for each in nodes_in(node) if isinstance(each, ast.Name))
    return {each.id for each in every if isinstance(each.ctx, context)}


def targets_of(clauses: list[ast.comprehension]) -> set[str]:
    return {name for clause in clauses for name in names_in(clause.target, ast.Store)}


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Those within it, but not within a scope of their own."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, (ast.FunctionDef, ast.Lambda, ast.ClassDef, *COMPREHENSIONS)):
            yield from _own_nodes(child)


@functools.lru_cache(maxsize=256)
def outline(function: Definition) -> Outline:
    nodes, given = list(_own_nodes(function)), function.args
    for node in nodes:
        if isinstance(node, ast.Global | ast.Nonlocal | ast.Await | ast.Import | ast.ImportFrom):
            raise unsupported(node, REMEDIES.get(type(node), "do it at the top of the file"))
    if given.kwarg:
        raise NotCompilable(f"a function takes `**{given.kwarg.arg}`; name its parameters")
    kind = inspect.Parameter
    by_kind = {
        kind.POSITIONAL_ONLY: given.posonlyargs,
        kind.POSITIONAL_OR_KEYWORD: given.args,
        kind.VAR_POSITIONAL: [given.vararg] if given.vararg else [],
        kind.KEYWORD_ONLY: given.kwonlyargs,
    }
    signature = inspect.Signature(
        [kind(each.arg, how) for how, own in by_kind.items() for each in own]
    )
    stored = {
        each.id
        for each in nodes
        if isinstance(each, ast.Name) and not isinstance(each.ctx, ast.Load)
    }
    defined = {each.name for each in nodes if isinstance(each, ast.FunctionDef)}
    is_generator = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in nodes)
    result = None if is_generator or isinstance(function, ast.Lambda) else _result(function, nodes)
    return Outline(
        signature, frozenset({*signature.parameters, *stored, *defined}), is_generator, result
    )


def addition(statement: ast.AST, name: str | None) -> tuple[ast.expr, bool] | None:
    """What a statement adds to the list of this name, and whether that is a single item."""
    match statement:
        case ast.Expr(
            ast.Call(ast.Attribute(ast.Name(own), "append" | "extend" as how), [added], [])
        ) if own == name:
            return added, how == "append"
        case ast.AugAssign(ast.Name(own), ast.Add(), added) if own == name:
            return added, False
    return None


def beginning(statement: ast.AST, name: str | None) -> ast.expr | None:
    """The list that a statement gives this name, if it does."""
    match statement:
        case ast.Assign([ast.Name(own)], ast.List() | ast.ListComp() as items) | ast.AnnAssign(
            ast.Name(own), _, ast.List() | ast.ListComp() as items
        ) if own == name:
            return items
    return None


def continued(returned: ast.expr | None) -> tuple[str | None, list[ast.expr]]:
    """The name in `name` or `name + [...] + [...]`, and the lists that follow it."""
    match returned:
        case ast.Name(name):
            return name, []
        case ast.BinOp(left, ast.Add(), ast.List() | ast.ListComp() as last):
            first, lists = continued(left)
            return first, [*lists, last]
    return None, []


def _result(function: ast.FunctionDef, nodes: list[ast.AST]) -> str | None:
    last = function.body[-1]
    if not isinstance(last, ast.Return) or not (name := continued(last.value)[0]):
        return None
    first = next((each for each in function.body if beginning(each, name)), None)
    if first is None:
        return None
    later = nodes[nodes.index(first) :]
    returns = [each.value for each in later if isinstance(each, ast.Return)]
    if not all(continued(each)[0] == name for each in returns):
        return None
    uses = sum(isinstance(each, ast.Name) and each.id == name for each in ast.walk(function))
    return (
        name
        if uses == 1 + len(returns) + sum(bool(addition(each, name)) for each in later)
        else None
    )
