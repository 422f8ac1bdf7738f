"""A plain DP for each game, for Numba to compile. Each is the twin of one in Rust."""

import numpy as np
from games import Coins

LEAST = -(2**63)


def two_stacks(n: int, coins: Coins) -> int:
    first, second, row = coins[:n], coins[n:], np.zeros(n + 1, np.int64)
    for b in range(1, n + 1):
        row[b] = second[b - 1] - row[b - 1]
    for a in range(1, n + 1):
        row[0] = first[a - 1] - row[0]
        for b in range(1, n + 1):
            row[b] = max(first[a - 1] - row[b], second[b - 1] - row[b - 1])
    return int(row[n])


def three_stacks(n: int, coins: Coins) -> int:
    stacks, plane = coins.reshape(3, n), np.zeros((n + 1, n + 1), np.int64)
    for a in range(n + 1):
        for b in range(n + 1):
            for c in range(n + 1):
                best = 0 if a + b + c == 0 else LEAST
                if a > 0:
                    best = max(best, stacks[0, a - 1] - plane[b, c])
                if b > 0:
                    best = max(best, stacks[1, b - 1] - plane[b - 1, c])
                if c > 0:
                    best = max(best, stacks[2, c - 1] - plane[b, c - 1])
                plane[b, c] = best
    return int(plane[n, n])


def token(n: int, coins: Coins) -> int:
    board, below, here = coins.reshape(n, n), np.zeros(n, np.int64), np.zeros(n, np.int64)
    for row in range(n - 1, -1, -1):
        for column in range(n - 1, -1, -1):
            best = 0 if row + 1 == n and column + 1 == n else LEAST
            if column + 1 < n:
                best = max(best, board[row, column + 1] - here[column + 1])
            if row + 1 < n:
                best = max(best, board[row + 1, column] - below[column])
            if row + 1 < n and column + 1 < n:
                best = max(best, board[row + 1, column + 1] - below[column + 1])
            here[column] = best
        here, below = below, here
    return int(below[0])


def listed_takes(n: int, coins: Coins) -> int:
    sums, table = np.append(0, np.cumsum(coins)), np.zeros((8, n + 1), np.int64)
    takes = np.array([1, 3, 4])
    for length in range(1, n + 1):
        for i in range(n - length + 1):
            j, best = i + length, LEAST
            for take in takes:
                if take <= length:
                    shorter = (length - take) & 7
                    best = max(best, sums[i + take] - sums[i] - table[shorter, i + take])
                    best = max(best, sums[j] - sums[j - take] - table[shorter, i])
            table[length & 7, i] = best
    return int(table[n & 7, 0])


def any_take(n: int, coins: Coins) -> int:
    sums, table = np.append(0, np.cumsum(coins)), np.zeros((n + 1, n + 1), np.int64)
    for i in range(n - 1, -1, -1):
        for j in range(i + 1, n + 1):
            best = LEAST
            for take in range(1, j - i + 1):
                best = max(best, sums[i + take] - sums[i] - table[i + take, j])
                best = max(best, sums[j] - sums[j - take] - table[i, j - take])
            table[i, j] = best
    return int(table[0, n])


def stone_game_2(n: int, coins: Coins) -> int:
    sums, table = np.append(0, np.cumsum(coins)), np.zeros((n + 1, n + 1), np.int64)
    for i in range(n - 1, -1, -1):
        for m in range(1, n + 1):
            best = LEAST
            for take in range(1, min(2 * m, n - i) + 1):
                best = max(best, sums[i + take] - sums[i] - table[i + take, max(m, take)])
            table[i, m] = best
    return int(table[0, 1])


def two_heaps(n: int, _: Coins) -> int:
    wins = np.zeros((4, n + 1), np.bool_)
    for a in range(n + 1):
        for b in range(n + 1):
            wins[a & 3, b] = False
            for x, y in ((2, 1), (1, 2), (1, 0), (0, 1), (3, 0), (0, 3)):
                if x <= a and y <= b and not wins[(a - x) & 3, b - y]:
                    wins[a & 3, b] = True
                    break
    return 1 if wins[n & 3, n] else -1


def up_to_three(n: int, coins: Coins) -> int:
    margins = np.zeros(n + 1, np.int64)
    for i in range(n - 1, -1, -1):
        best, taken = LEAST, 0
        for take in range(1, min(3, n - i) + 1):
            taken += coins[i + take - 1]
            best = max(best, taken - margins[i + take])
        margins[i] = best
    return int(margins[0])


def at_most_half(n: int, _: Coins) -> int:
    values, seen_at = np.zeros(n + 1, np.uint32), np.full(n + 2, -1, np.int32)
    for heap in range(n + 1):
        for take in range(1, heap // 2 + 1):
            seen_at[values[heap - take]] = heap
        while seen_at[values[heap]] == heap:
            values[heap] += 1
    return 1 if values[n] else -1
