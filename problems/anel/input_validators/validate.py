"""Checks an input of Passa-anel."""

from generators import Reader, validate


def check(reader: Reader) -> None:
    n = reader.integer(2, 10**9, "N")
    reader.space()
    reader.integer(1, n, "the child with the ring")
    reader.newline()


if __name__ == "__main__":
    validate(check)
