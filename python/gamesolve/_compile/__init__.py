"""Lowers rules in plain integer Python to the tree that the native part evaluates.

The lowering runs a function once, on symbols. Read the parts in this order:

- `values`: what a name may hold meanwhile
- `source`: a function's syntax tree, if that is the one that runs
- `tree`, `flow`, `tidy`: the statements written, and how names come through branches and loops
- `arithmetic`, `sequences`, `data`: operations on numbers and lists, and the copies of lists
- `expressions`, `iteration`, `calls`, `statements`: Python's constructs
- `game`: the moves, the end and the options of a game
"""

from .game import Program, compile_grid, compile_heaps
from .values import NotCompilable

__all__ = ["NotCompilable", "Program", "compile_grid", "compile_heaps"]
