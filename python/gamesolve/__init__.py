"""Solve two-player games exactly, from their rules alone.

>>> from gamesolve import Game, Move, solve
>>> def moves(heap):
...     for take in (1, 3, 4):
...         if take <= heap:
...             yield Move(take, to=heap - take)
>>> solution = solve(Game(start=10, moves=moves))
>>> solution.winner, solution.best_moves()
('first', [1, 3])
"""

from . import _threads  # noqa: F401
from ._analysis import Graph, graph, grundy
from ._check import Passed, check
from ._compare import Comparison, Run, compare
from ._errors import Counterexample, Unproved, WrongFormula
from ._explanation import Explanation
from ._games import Builtin, Game, Heaps, Partizan, ScoredGame, Sum, SumMove, builtin
from ._native import Form, Move
from ._outcome import DRAW, LOSS, WIN, Outcome
from ._pattern import Pattern, find_pattern, prove
from ._solution import Ply, Solution, solve

__all__ = [
    "DRAW",
    "LOSS",
    "WIN",
    "Builtin",
    "Comparison",
    "Counterexample",
    "Explanation",
    "Form",
    "Game",
    "Graph",
    "Heaps",
    "Move",
    "Outcome",
    "Partizan",
    "Passed",
    "Pattern",
    "Ply",
    "Run",
    "ScoredGame",
    "Solution",
    "Sum",
    "SumMove",
    "Unproved",
    "WrongFormula",
    "builtin",
    "check",
    "compare",
    "find_pattern",
    "graph",
    "grundy",
    "prove",
    "solve",
]
