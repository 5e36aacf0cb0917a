"""Circles for Passa-anel: the number of children, and who has the ring."""

from __future__ import annotations

from generators import Random, generate


def anywhere(rng: Random, n: int) -> list[list[int]]:
    return [[n, rng.integer(1, n)]]


def first_half(rng: Random, n: int) -> list[list[int]]:
    return [[n, rng.integer(2, n // 2)]]


def second_half(rng: Random, n: int) -> list[list[int]]:
    """The shorter way from child 1 goes through child N."""
    return [[n, rng.integer(n // 2 + 2, n)]]


if __name__ == "__main__":
    generate(anywhere, first_half, second_half)
