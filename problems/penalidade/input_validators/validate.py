"""Checks an input of Penalidade. A subtask narrows it with `max_n=...`."""

from __future__ import annotations

from generators import Reader, validate

MAX_N = 1000
MAX_VALUE = 10**6


def check(reader: Reader, max_n: int = MAX_N) -> None:
    n = reader.integer(1, min(max_n, MAX_N), "N")
    reader.newline()
    # The piece enters the first cell as if from above.
    reachable = [True] + [False] * (n - 1)
    for _ in range(n):
        reachable = reachable_in(reader.integer_line(n, 0, MAX_VALUE, "a cell"), reachable)
    reader.require(reachable[-1], f"no path of non-zero cells leads from (1, 1) to ({n}, {n})")


def reachable_in(row: list[int], reachable_above: list[bool]) -> list[bool]:
    reachable = []
    here = False
    for value, above in zip(row, reachable_above):
        here = value != 0 and (here or above)
        reachable.append(here)
    return reachable


if __name__ == "__main__":
    validate(check)
