"""Chomp from any position: the input is the length of each row."""

from collections.abc import Iterator

from gamesolve import Game, Move


def game(rows: list[int]) -> Game:
    """Eat a cell with all below and right of it; the top left one is poison."""

    def moves(bar: tuple[int, ...]) -> Iterator[Move]:
        for row, length in enumerate(bar):
            for column in range(row == 0, length):
                rest = tuple(min(below, column) for below in bar[row:])
                yield Move(f"row {row + 1} column {column + 1}", to=bar[:row] + rest)

    def show(bar: tuple[int, ...]) -> str:
        return "\n".join("#" * length for length in bar if length).replace("#", "X", 1)

    return Game(start=tuple(rows), moves=moves, show=show)
