"""Baskets of shirts for Varal."""

from __future__ import annotations

from generators import Random, generate


def uniform(rng: Random, n: int, colours: int) -> list[list[int]]:
    """Random colours, with the first and the last among them."""
    return [[n], rng.shuffled([1, colours, *rng.integers(n - 2, 1, colours)])]


def dominated(rng: Random, n: int, colours: int, most: int) -> list[list[int]]:
    """Exactly `most` shirts of the last colour, which a plain sort puts at the wrong end."""
    return [[n], rng.shuffled([colours] * most + rng.integers(n - most, 1, colours - 1))]


if __name__ == "__main__":
    generate(uniform, dominated)
