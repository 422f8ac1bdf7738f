"""Lowers rules in plain Python to the tree that the native part runs.

The lowering runs a function once, on symbols. It is made of parts, each of which uses only those
above it:

- `values`, `forms`: what a name may hold meanwhile, and what holds either of two values
- `source`, `syntax`: a function's syntax tree, if that is the one that runs, and what it shows
- `tree`, `notes`, `flow`: the statements written, their lines, and the way of names through them
- `timing`: the check on code that runs at another time than in CPython
- `arithmetic`, `data`, `memory`: numbers, the copies of lists, and the room for new ones
- `sequences`, `packing`, `iteration`, `comparisons`: operations on sequences, and loops over them
- `lists`, `mappings`, `texts`: lists that change, constant sets and dicts, and strings
- `scopes`, `code`: where names belong, and all those parts together
- `operators`, `aggregates`, `iterators`, `library`, `methods`: what is built into Python
- `calls`, `recipes`, `names`, `expressions`, `statements`, `functions`: Python's constructs
- `positions`, `results`, `game`, `proof`: a game's positions, and its functions
"""

from .data import Span
from .game import Called, Program, compile_game, compile_heaps
from .proof import Defined, define
from .recipes import name_of
from .source import definition
from .values import NotCompilable

__all__ = [
    "Called",
    "Defined",
    "NotCompilable",
    "Program",
    "Span",
    "compile_game",
    "compile_heaps",
    "define",
    "definition",
    "name_of",
]
