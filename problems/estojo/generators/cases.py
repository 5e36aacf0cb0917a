"""Jewellery cases for Estojo. Each shape is turned clockwise `turns` times, which is its answer."""

from __future__ import annotations

from collections.abc import Iterable

from generators import Random, generate

Case = list[list[int]]

MAX_VALUE = 10**5


def scattered(rng: Random, n: int, turns: int, low: int = 0, high: int = MAX_VALUE) -> Case:
    """Random values that include both `low` and `high`, in a random valid arrangement."""
    values = [low, *rng.distinct(n * n - 2, low + 1, high - 1), high]
    return as_input(arrange(rng, n, values), turns)


def by_rows(rng: Random, n: int, turns: int, first: int) -> Case:
    """Consecutive values, a row at a time: the top right corner is less than the bottom left."""
    return as_input([[first + r * n + c for c in range(n)] for r in range(n)], turns)


def by_columns(rng: Random, n: int, turns: int, first: int) -> Case:
    """Consecutive values, a column at a time: the top right corner exceeds the bottom left."""
    return as_input([[first + c * n + r for c in range(n)] for r in range(n)], turns)


def mixed_widths(rng: Random, n: int, turns: int) -> Case:
    """Values of one to six digits. As text, the smallest comes last and the largest first."""
    values = [9, MAX_VALUE]
    for low, high, widths_left in ((11, 89, 4), (101, 899, 3), (1001, 8999, 2), (10001, 89999, 1)):
        count = min((n * n - len(values)) // widths_left, high - low + 1)
        values += rng.distinct(count, low, high)
    return as_input(arrange(rng, n, values), turns)


def arrange(rng: Random, n: int, values: Iterable[int]) -> Case:
    """Place the values, smallest first, each where the boxes above and on the left are full."""
    case: Case = [[] for _ in range(n)]
    for value in sorted(values):
        limits = [n, *map(len, case)]
        rng.choice([row for row, limit in zip(case, limits) if len(row) < limit]).append(value)
    return case


def as_input(case: Case, turns: int) -> Case:
    for _ in range(turns):
        case = [list(column) for column in zip(*reversed(case))]
    return [[len(case)], *case]


if __name__ == "__main__":
    generate(scattered, by_rows, by_columns, mixed_widths)
