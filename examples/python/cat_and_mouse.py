"""LeetCode 913, Cat and Mouse: play can go round in circles, which is a draw.

The input is text, such as "0-2 0-5 1-3 2-4 2-5 3-4 3-5".
"""

from collections import defaultdict
from collections.abc import Iterator

from gamesolve import LOSS, WIN, Game, Move, Outcome

HOLE = 0


def game(edges: str) -> Game:
    """The mouse runs from 1 to the hole at 0; the cat starts at 2, and may not enter the hole."""
    neighbours = defaultdict(list)
    for edge in edges.split():
        a, b = map(int, edge.split("-"))
        neighbours[a].append(b)
        neighbours[b].append(a)

    def moves(mouse: int, cat: int, turn: str) -> Iterator[Move]:
        if mouse in (HOLE, cat):
            return
        if turn == "mouse":
            yield from (Move(node, to=(node, cat, "cat")) for node in neighbours[mouse])
        else:
            yield from (
                Move(node, to=(mouse, node, "mouse")) for node in neighbours[cat] if node != HOLE
            )

    def end(mouse: int, cat: int, turn: str) -> Outcome:
        # The mouse may run into the cat. In any other end, the player to move has lost.
        return WIN if mouse == cat and turn == "cat" else LOSS

    return Game(start=(1, 2, "mouse"), moves=moves, end=end)
