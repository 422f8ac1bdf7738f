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
from ._errors import Counterexample
from ._explanation import Explanation
from ._games import Builtin, Game, Heaps, ScoredGame, builtin
from ._native import Move
from ._outcome import DRAW, LOSS, WIN, Outcome
from ._solution import Ply, Solution, solve

__all__ = [
    "DRAW",
    "LOSS",
    "WIN",
    "Builtin",
    "Comparison",
    "Counterexample",
    "Explanation",
    "Game",
    "Graph",
    "Heaps",
    "Move",
    "Outcome",
    "Passed",
    "Ply",
    "Run",
    "ScoredGame",
    "Solution",
    "builtin",
    "check",
    "compare",
    "graph",
    "grundy",
    "solve",
]
