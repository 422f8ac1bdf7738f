"""A token on a scored grid: the input is the width, and then the squares row by row."""

from collections.abc import Iterator

from gamesolve import Move, ScoredGame


def game(width: int, squares: list[int]) -> ScoredGame:
    """Move the token right or down, and score the square that it lands on."""
    if width < 1 or not squares or len(squares) % width:
        raise ValueError("give the width, and then whole rows of that many squares")
    height = len(squares) // width

    def moves(row: int, column: int) -> Iterator[Move]:
        if column + 1 < width:
            yield Move("right", to=(row, column + 1), gain=squares[row * width + column + 1])
        if row + 1 < height:
            yield Move("down", to=(row + 1, column), gain=squares[(row + 1) * width + column])

    return ScoredGame(start=(0, 0), moves=moves, grid=(range(height), range(width)))
