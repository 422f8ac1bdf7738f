"""A function's syntax tree, if that recompiles to the very code that the function runs."""

from __future__ import annotations
import __future__

import ast
import contextlib
import copy
import functools
import inspect
import linecache
import re
import sys
import types
import warnings
import weakref
from collections.abc import Iterator
from typing import Any

from .values import NotCompilable

Definition = ast.FunctionDef | ast.Lambda

UNNAMED = "<gamesolve>"
"""The file name under which source is compiled again."""
_IGNORING = ("ignore", None, Warning, re.compile(UNNAMED), 0)

_found: weakref.WeakKeyDictionary[types.CodeType, Definition] = weakref.WeakKeyDictionary()


def definition(function: types.FunctionType) -> Definition:
    code = function.__code__
    if code in _found:
        return _found[code]
    linecache.checkcache(code.co_filename)
    lines, found = linecache.getlines(code.co_filename, function.__globals__), None
    # `inspect` also finds what was typed, but its first call takes as long as compiling.
    with contextlib.suppress(OSError):
        lines = lines or inspect.findsource(function)[0]
    # The statement around the function is far quicker to parse than a long file.
    for text in (_around(lines, code.co_firstlineno, function), "".join(lines)):
        with contextlib.suppress(SyntaxError, ValueError), quietly():
            found = found or next(_matches(code, _parse(text), text), None)
    if found is None:
        cause = "has changed since it was run" if lines else "is in no file"
        raise NotCompilable(
            f"the source of `{code.co_name}` {cause}; save it in a file, and run that"
        )
    return _found.setdefault(code, found)


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """Python has given its warnings about the source once already."""
    # `catch_warnings` would undo what other threads do to the filters meanwhile.
    filters: Any = warnings.filters
    filters.insert(0, _IGNORING)
    try:
        yield
    finally:
        with contextlib.suppress(ValueError):
            filters.remove(_IGNORING)


def _around(lines: list[str], line: int, function: types.FunctionType) -> str:
    """A guess at the top-level statement with this line, in its place, and its imports."""

    def is_top(number: int) -> bool:
        return lines[number][:1].isidentifier() or lines[number].startswith("@")

    first = next(filter(is_top, range(min(line, len(lines)) - 1, -1, -1)), 0)
    head = next((at for at in range(first, len(lines)) if not lines[at].startswith("@")), first)
    end = next(filter(is_top, range(max(head + 1, line), len(lines))), len(lines))
    used = {name for code in _codes(function.__code__) for name in code.co_names}
    modules = (
        name for name in used if isinstance(function.__globals__.get(name), types.ModuleType)
    )
    return (
        "\n" * first + "".join(lines[first:end]) + "".join(f"\nimport {name}" for name in modules)
    )


@functools.lru_cache(maxsize=8)
def _parse(text: str) -> ast.Module:
    return ast.parse(text, UNNAMED)


def _matches(code: types.CodeType, module: ast.Module, text: str) -> Iterator[Definition]:
    line = code.co_firstlineno
    for top in module.body:
        if not _first_line(top) <= line <= (top.end_lineno or 0):
            continue
        candidates = _definitions(top, line)
        for place, candidate in enumerate(candidates):
            if getattr(candidate, "name", "<lambda>") != code.co_name:
                continue
            if isinstance(candidate, ast.Lambda) and _depth(candidate) != _depth_of_code(code):
                continue
            alone = top if len(candidates) == 1 else _with_only(top, line, place)
            # A call of a module's function compiles differently if the import is in sight, and a
            # notebook compiles each statement by itself.
            imports = [
                each for each in module.body if isinstance(each, ast.Import | ast.ImportFrom)
            ]
            whole = [alone if each is top else each for each in module.body]
            if any(_compiles_to(code, body, text) for body in ([*imports, alone], [alone], whole)):
                yield _mangled(candidate, top) if "__" in text else candidate


def _mangled(function: Definition, top: ast.stmt) -> Definition:
    """The function with its private names, such as `__step`, as a class around it has them."""
    classes = (each for each in ast.walk(top) if isinstance(each, ast.ClassDef))
    around = [
        each.name.lstrip("_")
        for each in classes
        if any(function in ast.walk(statement) for statement in each.body)
    ]
    if not around or not around[-1]:
        return function
    function = copy.deepcopy(function)
    for node in ast.walk(function):
        if field := {ast.Name: "id", ast.Attribute: "attr", ast.arg: "arg"}.get(type(node)):
            name = getattr(node, field)
            if name.startswith("__") and not name.endswith("__"):
                setattr(node, field, f"_{around[-1]}{name}")
    return function


def _first_line(node: ast.stmt | ast.expr) -> int:
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])


def _definitions(node: ast.AST, line: int) -> list[Definition]:
    """Those in `node` that begin on this line."""
    if isinstance(node, ast.stmt) and not _first_line(node) <= line <= (node.end_lineno or line):
        return []
    own = [node] if isinstance(node, Definition) and _first_line(node) == line else []
    return own + [
        each for child in ast.iter_child_nodes(node) for each in _definitions(child, line)
    ]


def _with_only(top: ast.stmt, line: int, place: int) -> ast.stmt:
    """A copy in which no lambda beside the one at `place` of the line can be taken for it."""
    top = copy.deepcopy(top)
    nodes = _definitions(top, line)
    kept = nodes[place]
    for node in nodes:
        is_related = node is kept or _holds(node, kept) or _holds(kept, node)
        if isinstance(node, ast.Lambda) and not is_related:
            node.body = ast.copy_location(ast.Constant("\0 another lambda"), node.body)
    return top


def _holds(outer: Definition, inner: Definition) -> bool:
    return isinstance(outer, ast.Lambda) and inner in ast.walk(outer.body)


def _depth(node: ast.Lambda) -> int:
    """How deep its lambdas nest, which tells it from those within it and around it."""
    inner = (each for each in ast.walk(node.body) if isinstance(each, ast.Lambda))
    return 1 + max(map(_depth, inner), default=0)


def _depth_of_code(code: types.CodeType) -> int:
    inner = (each for each in code.co_consts if isinstance(each, types.CodeType))
    return (code.co_name == "<lambda>") + max(map(_depth_of_code, inner), default=0)


def _compiles_to(code: types.CodeType, body: list[ast.stmt], text: str) -> bool:
    flags, tree = code.co_flags & __future__.annotations.compiler_flag, ast.Module(body, [])
    # pytest rewrites each `assert` of a file that it runs, to say more when it fails.
    if any("@pytest_ar" in each.co_names for each in _codes(code)):
        tree = copy.deepcopy(tree)
        sys.modules["_pytest.assertion.rewrite"].rewrite_asserts(
            tree, text.encode(), code.co_filename
        )
    module = compile(tree, UNNAMED, "exec", flags, dont_inherit=True)
    return code in _codes(module)


def _codes(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _codes(constant)
