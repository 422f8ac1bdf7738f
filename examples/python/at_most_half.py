"""A sum of heaps, solved by Grundy values."""

from collections.abc import Iterator

from gamesolve import Heaps


def game(heaps: list[int]) -> Heaps:
    """Take at most half of one heap."""

    def options(heap: int) -> Iterator[int]:
        for take in range(1, heap // 2 + 1):
            yield heap - take

    return Heaps(heaps, options)
