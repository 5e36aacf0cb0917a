"""A product ends in min(twos, fives) zeros, so minimise each prime on its own, a row at a time."""

from __future__ import annotations

import sys

MAX_VALUE = 10**6
UNREACHABLE = 10**9


def exponents_of(prime: int) -> bytearray:
    """Return a table of how many times the prime divides each value."""
    table = bytearray(MAX_VALUE + 1)
    exponent, power = 1, prime
    while power <= MAX_VALUE:
        table[power::power] = bytes([exponent]) * (MAX_VALUE // power)
        exponent, power = exponent + 1, power * prime
    return table


def next_row(fewest_above: list[int], row: list[int], exponents: bytearray) -> list[int]:
    """Return the fewest factors on a path to each cell of the row."""
    fewest = []
    best = UNREACHABLE  # Holds the result of the cell on the left as each step begins.
    for above, value in zip(fewest_above, row):
        if above < best:
            best = above
        best = best + exponents[value] if value else UNREACHABLE
        fewest.append(best)
    return fewest


def main() -> None:
    n = int(sys.stdin.buffer.readline())
    twos_in, fives_in = exponents_of(2), exponents_of(5)
    # The piece enters the first cell as if from above.
    twos = fives = [0] + [UNREACHABLE] * (n - 1)
    for _ in range(n):
        row = list(map(int, sys.stdin.buffer.readline().split()))
        twos = next_row(twos, row, twos_in)
        fives = next_row(fives, row, fives_in)
    print(min(twos[-1], fives[-1]))


if __name__ == "__main__":
    main()
