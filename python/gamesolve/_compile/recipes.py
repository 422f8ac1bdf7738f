"""Works out the name of one move among 10**18, by evaluating only its expression."""

from __future__ import annotations

import ast
import contextlib
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from .code import Code
from .flow import value_in
from .notes import Notes, Recipe
from .scopes import captured
from .source import UNNAMED, quietly
from .syntax import names_in
from .values import Choice, Group, Maybe, NotCompilable, Number, Opaque, Static, Value


def name_of(recipes: list[Recipe], numbers: Iterable[int]) -> object:
    """The name whose `Opaque.numbers` have these values."""
    which, *read = numbers
    return recipes[which].evaluate(iter(read))


def recipe_of(code: Code, notes: Notes, node: ast.expr) -> Recipe | None:
    function, variables = code.scopes.current.function, {}
    for name in names_in(node, ast.Load):
        if scope := code.scopes.owner(name):
            if value := value_in(code.flow.names, (scope.depth, name)):
                variables[name] = value
        else:
            # A comprehension's own variable is not defined outside it.
            with contextlib.suppress(NotCompilable):
                variables[name] = Static(captured(function, name))

    def evaluate(values: list[object]) -> object:
        with quietly():
            expression = compile(ast.Expression(node), UNNAMED, "eval")
        expression = expression.replace(co_filename=function.__code__.co_filename)
        return eval(expression, dict(zip(variables, values, strict=True)))

    return _joined((_of_value(code, notes, each) for each in variables.values()), evaluate)


def _of_value(code: Code, notes: Notes, value: Value) -> Recipe | None:
    def of_all(parts: Iterable[Value], join: Callable[[list[Any]], object]) -> Recipe | None:
        return _joined((_of_value(code, notes, part) for part in parts), join)

    match value if isinstance(value, Static) else code.sequences.short(value):
        case Static(held):
            return Recipe([], lambda _: held)
        case Number(atom, kinds) if len(kinds) == 1:
            (own,) = kinds
            return Recipe([atom], lambda numbers: (chr if own is str else own)(next(numbers)))
        case Opaque(_, atoms) if atoms:
            return Recipe(
                [*atoms], lambda numbers: name_of(notes.recipes, islice(numbers, len(atoms)))
            )
        case Maybe(_, inner):
            return _of_value(code, notes, inner)
        case Group(items, kind, record) if kind in (tuple, list):
            return of_all(items, record._make if record else kind)
        case Choice(options):
            pairs = (Group((Number(option.is_bound), option.value)) for option in options)
            return of_all(pairs, lambda each: next(own for is_bound, own in each if is_bound))
    return None


def _joined(recipes: Iterable[Recipe | None], join: Callable[[list[Any]], object]) -> Recipe | None:
    parts = []
    for recipe in recipes:
        if recipe is None:
            return None
        parts.append(recipe)

    def evaluate(numbers: Iterator[int]) -> object:
        return join([part.evaluate(numbers) for part in parts])

    return Recipe([atom for part in parts for atom in part.atoms], evaluate)
