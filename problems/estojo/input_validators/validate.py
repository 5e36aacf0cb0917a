"""Checks an input of Estojo."""

from __future__ import annotations

from generators import Reader, validate

MAX_N = 50
MAX_VALUE = 10**5


def check(reader: Reader) -> None:
    n = reader.integer(2, MAX_N, "N")
    reader.newline()
    case = [reader.integer_line(n, 0, MAX_VALUE, "a number of pearls") for _ in range(n)]

    seen: set[int] = set()
    for line, row in enumerate(case, start=2):
        for value in row:
            reader.require(value not in seen, f"line {line}: the value {value} is repeated")
            seen.add(value)

    rotations = [case]
    for _ in range(3):
        rotations.append([list(column) for column in zip(*reversed(rotations[-1]))])
    reader.require(
        any(map(is_sorted, rotations)), "no rotation increases along every row and column"
    )


def is_sorted(case: list[list[int]]) -> bool:
    lines = [*case, *map(list, zip(*case))]
    return all(line == sorted(line) for line in lines)


if __name__ == "__main__":
    validate(check)
